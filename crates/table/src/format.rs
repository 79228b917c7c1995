//! How a table is to be read.

/// The options that settle what a file leaves open, by the same names.
#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Format {
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub delimiter: Option<String>,
    pub decimal: Option<String>,
    pub success: Option<String>,
    pub missing: Vec<String>,
    pub date_format: Option<String>,
    /// The zone of the dates that name none, in seconds east of UTC. No option gives it.
    #[serde(skip)]
    pub utc_offset: i32,
    /// The condition of `--where`, which a row must meet to be read.
    #[serde(skip)]
    pub filter: Option<String>,
    /// Whether blocks also show the unused columns that look like a design. No option gives it.
    #[serde(skip)]
    pub watches: bool,
    pub no_header: bool,
    pub first_line: Option<u64>,
    pub last_line: Option<u64>,
}
