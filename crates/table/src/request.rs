//! What the caller asks for, and what it gets.

use conjugate_formula::Condition;

use crate::dates::DateFormat;
use crate::missing::Missing;
use crate::number;

/// How a column's cells become numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A finite number.
    Number,
    /// A number that is meant to be whole, and is made so if it misses only by a formula's rounding.
    Count,
    /// Yes or no, as 1 or 0. `--success` applies.
    Outcome,
    /// Text, as its position in [`Block::labels`].
    Label,
    /// A date or a time, as days since 1970.
    Date,
    /// A label of a column that only its first rows have shown to hold labels. If numbers outnumber
    /// the words in the end, those words are slips, and the table is refused.
    Word,
    /// A number that stands for a label, so that 1.1 and 1.10 must not become one.
    Code,
}

/// A column to read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column {
    /// A heading. For a number or a count it may also be arithmetic on headings, such as `sqrt(vi)`.
    pub name: String,
    pub kind: Kind,
}

impl Column {
    /// These columns as a survey reads them, before it knows what they hold.
    pub(crate) fn labels(names: &[String]) -> Vec<Self> {
        let column = |name: &String| Self {
            name: name.clone(),
            kind: Kind::Label,
        };
        names.iter().map(column).collect()
    }
}

/// Consecutive usable rows. Blocks split at the same rows on every run.
#[derive(Debug, Clone, Copy)]
pub struct Block<'a> {
    /// One vector for each column asked for, in that order, all of one length.
    pub columns: &'a [Vec<f64>],
    /// For each column, this table's labels so far in order of appearance. Empty unless [`Kind::Label`].
    pub labels: &'a [Vec<String>],
    /// Each row's line in the file, or its row in the sheet.
    pub lines: &'a [u64],
    /// The rows that were left out since the block before, in order.
    pub skipped: &'a [Skipped],
    pub watched: &'a Watched,
}

/// The unused columns that look like a design, in some of a block's rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Watched {
    /// Each holds labels, whole numbers or dates.
    pub columns: Vec<Column>,
    /// For each column, its cell in each of the `rows`. A label is its hash, and a missing cell is NaN.
    pub cells: Vec<Vec<f64>>,
    /// A row's position in the block, and its depth. One row in 2ᵈ has a depth of d or more.
    pub rows: Vec<(usize, u32)>,
    /// The rows of less depth than this were passed over.
    pub depth: u32,
    pub(crate) first_line: u64,
}

/// A row that was left out for a missing cell. It still took its turn among the rows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    /// How many of the block's rows come before it.
    pub after: usize,
    /// Each label that it has, with the position of its column among those asked for.
    pub labels: Vec<(usize, String)>,
}

/// A row that the model cannot take. The reader adds the file, the line and the column's name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    /// The row within the block, unless the fault is not one row's.
    pub row: Option<usize>,
    /// The columns at fault, as positions among those asked for.
    pub columns: Vec<usize>,
    pub cause: String,
}

/// What reading one table found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Receipt {
    /// The SHA-256 of the bytes, in hexadecimal.
    pub sha256: String,
    /// Rows handed on.
    pub rows: u64,
    /// Rows left out for an empty or NA cell in a column in use. Wholly empty rows do not count.
    pub skipped: u64,
    /// The line of the first of those.
    pub first_skipped: Option<u64>,
    /// Rows for which `--where` is false. One for which it is unknown is among the skipped.
    pub left_out: u64,
    /// The names asked for that are arithmetic on headings.
    pub computed: Vec<String>,
    /// The labels that `--success` made a no, in order of appearance.
    pub failures: Vec<String>,
    /// The columns of numbers whose cells were lengths of time, which are counted in days.
    pub durations: Vec<String>,
}

pub type Consumer<'a> = dyn FnMut(Block<'_>) -> std::result::Result<(), Refusal> + 'a;

/// What the caller asked for, with the flags checked.
pub struct Request<'a> {
    pub columns: &'a [Column],
    pub condition: Option<Condition>,
    /// The columns that the header should have: those asked for, and the condition's.
    pub sought: Vec<Column>,
    /// Whether to describe the columns, and read none.
    pub is_survey: bool,
    pub watches: bool,
    /// Whether a program has said what each column holds.
    pub is_typed: bool,
    pub encoding: &'static encoding_rs::Encoding,
    pub sheet: Option<&'a str>,
    pub delimiter: Option<u8>,
    pub decimal: Option<number::Mark>,
    pub success: Option<&'a str>,
    pub missing: Missing,
    pub date_format: DateFormat<'a>,
    pub utc_offset: i32,
    pub no_header: bool,
    pub first_line: Option<u64>,
    pub last_line: Option<u64>,
}
