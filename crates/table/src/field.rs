//! One column in use: how its cells become numbers, and why a cell cannot.

use crate::cell::{Cell, is_formula_error, quoted, trim};
use crate::dates::{self, Spelling, looks_like_date};
use crate::decimal::Decimal;
use crate::limits::NAME_BYTES;
use crate::request::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader<'a> {
    Number(Decimal),
    /// A length of time such as 36:00:00, in days.
    Duration,
    Date(Spelling<'a>),
    YesOrNo,
    Label,
    /// Read as labels, which become 1 for `--success` and 0 otherwise.
    Success,
    /// Not read, but worked out from other fields when its batch is delivered.
    Computed,
}

pub struct Field<'a> {
    pub name: String,
    pub position: usize,
    pub kind: Kind,
    pub reader: Reader<'a>,
}

#[inline]
pub fn number(field: &Field<'_>, cell: Cell<'_>) -> Option<f64> {
    let value = match (field.reader, cell) {
        (_, Cell::Number(number)) => number,
        (Reader::Number(decimal), Cell::Text(text)) => decimal.parse(trim(text))?,
        _ => return None,
    };
    Some(rounded(field.kind, value))
}

/// What a cell holds under a reader that needs no labels. Marks for a missing value are not looked for.
pub fn value(field: &Field<'_>, cell: Cell<'_>, utc_offset: i32) -> Option<f64> {
    match field.reader {
        Reader::Date(spelling) => Some(spelling.read_cell(cell)?.in_utc(utc_offset)),
        Reader::Duration => dates::duration(&cell.text()),
        Reader::YesOrNo => cell.yes_or_no().map(f64::from),
        _ => number(field, cell),
    }
}

/// Why this text is not read as a number.
pub fn explain_number(text: &str) -> String {
    if looks_like_date(text) {
        format!(
            "{} is a date or a time, not a number; use a column of numbers, such as the days since the start",
            quoted(text)
        )
    } else if !text.contains(|c: char| c.is_numeric()) && text.len() <= 16 {
        format!(
            "{}; if it marks a missing value, name it with --missing",
            Decimal::explain(text)
        )
    } else {
        Decimal::explain(text)
    }
}

pub fn explain(field: &Field<'_>, cell: Cell<'_>) -> String {
    let text = cell.text();
    let shown = quoted(&text);
    match field.reader {
        _ if is_formula_error(&text) => {
            format!("{shown} is a spreadsheet error; mend the formula or empty the cell")
        }
        Reader::Date(spelling) => spelling.explain(&text),
        Reader::Duration => format!("{shown} is not a length of time such as 36:00:00"),
        Reader::Number(_) if matches!(cell, Cell::Label(_)) => {
            format!("{shown} is a label, not a number; convert the column if it holds numbers")
        }
        Reader::Number(_) => explain_number(&text),
        Reader::YesOrNo => {
            format!(
                "{shown} is not yes/no, true/false or 1/0; name the label that counts as a success with --success"
            )
        }

        _ => format!("{shown} is longer than the limit of {NAME_BYTES} bytes for a label"),
    }
}

/// Makes a count whole if it misses only by rounding.
#[inline]
pub fn rounded(kind: Kind, value: f64) -> f64 {
    // A spreadsheet shows 15 digits, so its owner sees =100*0.07 as 7.
    let is_whole_to_its_owner =
        || (value - value.round()).abs() <= (1e-14 * value.abs().max(1.0)).min(1e-3);
    if kind == Kind::Count && is_whole_to_its_owner() {
        value.round() + 0.0
    } else {
        value
    }
}
