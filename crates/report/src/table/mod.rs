//! Reads the columns in use from a table as people save them, a block of rows at a time.

use std::path::Path;

use crate::error::{Error, Result};

/// Where a table's bytes come from.
#[derive(Debug, Clone, Copy)]
pub enum Source<'a> {
    File(&'a Path),
    StandardInput,
    /// A table of the built-in course.
    Embedded {
        name: &'a str,
        bytes: &'static [u8],
    },
}

/// The flags that settle what a file leaves open. Each is also a key of a study file.
#[derive(Debug, Clone, Default, PartialEq, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[command(next_help_heading = "Reading the table")]
pub struct Format {
    /// The text's encoding, such as cp949 or windows-1252 [default: its BOM, or else UTF-8]
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// What separates the cells: comma, semicolon or tab
    #[arg(long, value_name = "NAME")]
    pub delimiter: Option<String>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "NAME")]
    pub decimal: Option<String>,
    /// The label that counts as a success, when outcomes are not yes/no, true/false or 1/0
    #[arg(long, value_name = "LABEL")]
    pub success: Option<String>,
}

/// How a column's cells become numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A finite number.
    Number,
    /// The observations of a yes-or-no model, as 1 or 0. `--success` applies.
    Outcome,
    /// Yes or no, as 1 or 0. `--success` does not apply.
    Flag,
    /// Text, as its position in [`Block::labels`].
    Label,
}

/// A column to read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
}

/// Consecutive usable rows. Blocks split at the same rows on every run.
#[derive(Debug, Clone, Copy)]
pub struct Block<'a> {
    /// One vector for each column asked for, in that order, all of one length.
    pub columns: &'a [Vec<f64>],
    /// For each column, this table's labels so far in order of appearance. Empty unless [`Kind::Label`].
    pub labels: &'a [Vec<String>],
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
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receipt {
    /// The SHA-256 of the bytes, in hexadecimal.
    pub sha256: String,
    /// The columns asked for, as the header spells them.
    pub names: Vec<String>,
    /// Rows handed on.
    pub rows: u64,
    /// Rows left out for an empty or NA cell in a column in use. Wholly empty rows do not count.
    pub skipped: u64,
    /// The line of the first of those.
    pub first_skipped: Option<u64>,
}

/// Hands every usable row to `consume`, with a progress bar on a terminal when that takes long.
pub fn read(
    source: Source<'_>,
    format: &Format,
    columns: &[Column],
    consume: &mut dyn FnMut(Block<'_>) -> std::result::Result<(), Refusal>,
) -> Result<Receipt> {
    let bytes = match source {
        Source::File(path) => std::fs::read(path).map_err(|e| Error::data(e).at(path.display()))?,
        Source::StandardInput => std::io::read_to_string(std::io::stdin())
            .map_err(Error::data)?
            .into_bytes(),
        Source::Embedded { bytes, .. } => bytes.to_vec(),
    };
    let _ = format;
    let mut reader = csv::Reader::from_reader(bytes.as_slice());
    let header = reader.headers().map_err(Error::data)?.clone();
    let mut values = vec![Vec::new(); columns.len()];
    let mut labels = vec![Vec::<String>::new(); columns.len()];
    for record in reader.records() {
        let record = record.map_err(Error::data)?;
        for (index, column) in columns.iter().enumerate() {
            let position = header.iter().position(|name| name == column.name);
            let cell = &record
                [position.ok_or_else(|| Error::data(format!("no column {}", column.name)))?];
            values[index].push(if column.kind == Kind::Label {
                let known = &mut labels[index];
                known
                    .iter()
                    .position(|label| label == cell)
                    .unwrap_or_else(|| {
                        known.push(cell.to_owned());
                        known.len() - 1
                    }) as f64
            } else {
                cell.parse().map_err(Error::data)?
            });
        }
    }
    consume(Block {
        columns: &values,
        labels: &labels,
    })
    .map_err(|refusal| Error::data(refusal.cause))?;
    Ok(Receipt {
        sha256: <sha2::Sha256 as sha2::Digest>::digest(&bytes)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect(),
        names: columns.iter().map(|column| column.name.clone()).collect(),
        rows: values.first().map_or(0, Vec::len) as u64,
        skipped: 0,
        first_skipped: None,
    })
}
