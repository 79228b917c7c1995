//! What a table's columns hold, judged by its first rows.

use std::collections::HashSet;

use conjugate_world::{Result, date};

use crate::cell::{Cell, Row, quoted};
use crate::decimal::is_number;
use crate::header::Header;
use crate::request::{Kind, Request};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Profile {
    /// As the header spells it.
    pub name: String,
    /// A number, a date or a label.
    pub kind: Kind,
    /// How many different cells the first rows have.
    pub distinct: usize,
    /// Those cells as text, a missing one being empty.
    pub cells: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Survey {
    /// Each column that was asked for, or why it cannot be found.
    pub asked: Vec<Result<Profile>>,
    pub others: Vec<Profile>,
}

impl Survey {
    pub(crate) fn new(request: &Request<'_>, header: &Header, sample: &[impl Row]) -> Self {
        let found = Vec::from_iter(
            request
                .columns
                .iter()
                .map(|column| header.locate(&column.name)),
        );
        let taken = HashSet::<_>::from_iter(found.iter().flatten().map(|(position, _)| *position));
        let profile = |(position, name)| {
            let cells = sample.iter().map(|row| row.cell(position));
            let is_given = |&cell: &Cell<'_>| !request.missing.is_value(cell);
            let text = |cell: Cell<'_>| {
                if is_given(&cell) {
                    cell.text().to_string()
                } else {
                    String::new()
                }
            };
            Profile {
                cells: cells.clone().map(text).collect(),
                ..profile(name, cells.filter(is_given))
            }
        };
        let others = header
            .columns()
            .filter(|(position, _)| !taken.contains(position));
        Self {
            others: others.map(profile).collect(),
            asked: found.into_iter().map(|found| found.map(profile)).collect(),
        }
    }
}

/// Stray words must not make labels of numbers, which would hide the slip. So words have to
/// outnumber the rest, both as cells and as different values.
fn profile<'a>(name: String, cells: impl Iterator<Item = Cell<'a>>) -> Profile {
    let mut seen = HashSet::new();
    let [mut numbers, mut dates, mut words] = [(0, 0); 3];
    for cell in cells {
        let text = cell.text();
        let (cells, values) = if is_number(cell) {
            &mut numbers
        } else if date::parse(&text).is_some() || year_last(&text).is_some() {
            &mut dates
        } else {
            &mut words
        };
        *cells += 1;
        *values += usize::from(seen.insert(text));
    }
    let kind = if words.0 > numbers.0 + dates.0 && words.1 > numbers.1 + dates.1 {
        Kind::Label
    } else if dates.0 > numbers.0 {
        Kind::Date
    } else {
        Kind::Number
    };
    Profile {
        name,
        kind,
        distinct: seen.len(),
        cells: Vec::new(),
    }
}

/// The first two numbers of a date such as `3/4/2024`.
fn year_last(text: &str) -> Option<(u32, u32)> {
    let date = text.split(' ').next()?;
    let separator = date
        .chars()
        .find(|letter| matches!(letter, '/' | '.' | '-'))?;
    let [first, second, year] = Vec::from_iter(date.splitn(4, separator))[..] else {
        return None;
    };
    let day = |part: &str| {
        part.parse::<u32>()
            .ok()
            .filter(|day| (1..=31).contains(day))
    };
    // With two digits and points, it is as likely a version or a section.
    let is_year =
        year.parse::<u32>().is_ok() && (year.len() == 4 || year.len() == 2 && separator == '/');
    day(first)
        .zip(day(second))
        .filter(|&(first, second)| is_year && first.min(second) <= 12)
}

/// Why this text is not read as a date.
pub fn explain_date(text: &str) -> String {
    let cause = match year_last(text) {
        Some((first, second)) if first != second && first.max(second) <= 12 => {
            format!("is ambiguous: its month could be {first} or {second}")
        }
        Some(_) => {
            "has its year last, which leaves the order of day and month ambiguous".to_owned()
        }
        None => "is not a date".to_owned(),
    };
    format!(
        "{} {cause}; write dates with the year first, as in 2024-03-04",
        quoted(text)
    )
}
