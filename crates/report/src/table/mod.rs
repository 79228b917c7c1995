//! Reads the columns in use from a table as people save them, a block of rows at a time.
//!
//! ```text
//! input ─► text ─► delimited ─┐ rows              batches
//!   └────► workbook ──────────┴─► header, layout ─► batch ─► delivery ─► the caller
//! ```

mod batch;
mod cell;
mod decimal;
mod delimited;
mod delivery;
mod header;
mod input;
mod layout;
mod limits;
mod number;
mod record;
#[cfg(test)]
mod tests;
mod text;
mod totals;
mod workbook;

use std::path::Path;

use crate::error::{Error, Result};
use input::{Container, Input};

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
    /// What separates the cells: comma, semicolon, tab or pipe
    #[arg(long, value_name = "NAME")]
    pub delimiter: Option<String>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "NAME")]
    pub decimal: Option<String>,
    /// The label that counts as a success, when outcomes are not yes/no, true/false or 1/0
    #[arg(long, value_name = "LABEL")]
    pub success: Option<String>,
    /// The table's last line or row, when totals or notes follow it
    #[arg(long, value_name = "N")]
    pub last_line: Option<u64>,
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
    /// Rows handed on.
    pub rows: u64,
    /// Rows left out for an empty or NA cell in a column in use. Wholly empty rows do not count.
    pub skipped: u64,
    /// The line of the first of those.
    pub first_skipped: Option<u64>,
}

type Consumer<'a> = dyn FnMut(Block<'_>) -> std::result::Result<(), Refusal> + 'a;

/// What the caller asked for, with the flags checked.
struct Request<'a> {
    columns: &'a [Column],
    encoding: &'static encoding_rs::Encoding,
    sheet: Option<&'a str>,
    delimiter: Option<u8>,
    decimal: Option<number::Mark>,
    success: Option<&'a str>,
    last_line: Option<u64>,
}

/// Hands every usable row to `consume`, with a progress bar on a terminal when that takes long.
pub fn read(
    source: Source<'_>,
    format: &Format,
    columns: &[Column],
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    let request = Request {
        columns,
        encoding: text::encoding(format.encoding.as_deref())?,
        sheet: format.sheet.as_deref(),
        delimiter: format
            .delimiter
            .as_deref()
            .map(delimited::delimiter)
            .transpose()?,
        decimal: format.decimal.as_deref().map(number::mark).transpose()?,
        success: format.success.as_deref(),
        last_line: format.last_line,
    };
    let name = match source {
        Source::File(path) => path.display().to_string(),
        Source::StandardInput => "standard input".to_owned(),
        Source::Embedded { name, .. } => name.to_owned(),
    };
    let mut run = || {
        let mut input = Input::open(source, &name)?;
        let receipt = match input.container()? {
            Container::Text => delimited::read(&mut input, &request, consume)?,
            Container::Zip => workbook::read(&mut input, &request, consume)?,
        };
        Ok(Receipt {
            sha256: input.sha256()?,
            ..receipt
        })
    };
    run().map_err(|error: Error| error.at(&name))
}
