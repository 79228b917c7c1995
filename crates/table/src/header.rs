//! The header is the row that names the columns asked for, whatever stands above it.

use conjugate_world::{Error, Result};

use crate::cell::{Row, fold, listed, quoted, tidy};
use crate::decimal::is_number;
use crate::limits::{HEADER_ROWS, NAME_BYTES};
use crate::request::Column;

pub struct Header {
    /// Its position among the rows that were searched.
    pub row: usize,
    names: Vec<String>,
    positions: Vec<usize>,
    /// How many of the columns asked for it names.
    matched: usize,
    /// How many of its cells are not numbers.
    words: usize,
}

/// The first of the candidates that look most like the header. A title may be a column's name,
/// but it is narrower than the header.
pub fn likeliest<T>(
    candidates: impl Iterator<Item = T>,
    header: impl Fn(&T) -> &Header,
) -> Option<T> {
    candidates.min_by_key(|candidate| {
        std::cmp::Reverse((header(candidate).matched, header(candidate).words))
    })
}

pub fn empty() -> Error {
    Error::data("there is no table: it is empty")
}

impl Header {
    /// The likeliest of these rows, even if it lacks a column: it then says which ones exist.
    pub fn find(rows: &[impl Row], columns: &[Column]) -> Option<Self> {
        let wanted = Vec::from_iter(columns.iter().map(|column| fold(&column.name)));
        let mut found: Option<Self> = None;
        for (index, row) in rows.iter().take(HEADER_ROWS).enumerate() {
            let candidate = Self::of(index, row, &wanted);
            match found.as_ref().filter(|header| header.names_all(columns)) {
                Some(_) if candidate.words < candidate.names.len() => break,
                // A label may be a column's name, but its row reaches no further than the header.
                Some(header) if candidate.positions.last() <= header.positions.last() => continue,
                _ => {}
            }
            found = likeliest(found.into_iter().chain([candidate]), |header| header);
        }
        found
    }

    fn of(index: usize, row: &impl Row, wanted: &[impl AsRef<str>]) -> Self {
        let short = row
            .filled()
            .filter(|(_, cell)| cell.text().len() <= NAME_BYTES);
        let (positions, cells): (Vec<_>, Vec<_>) = short.unzip();
        let names = Vec::from_iter(cells.iter().map(|cell| tidy(&cell.text()).into_owned()));
        let folded = std::collections::HashSet::<_>::from_iter(names.iter().map(|name| fold(name)));
        let matched = wanted
            .iter()
            .filter(|name| folded.contains(name.as_ref()))
            .count();
        let words = cells.iter().filter(|cell| !is_number(**cell)).count();
        Self {
            row: index,
            names,
            positions,
            matched,
            words,
        }
    }

    pub fn names_all(&self, columns: &[Column]) -> bool {
        self.matched == columns.len()
    }

    /// A column's position and its name as the header spells it. The exact letter case wins.
    pub fn locate(&self, name: &str) -> Result<(usize, String)> {
        let matching = |is_same: &dyn Fn(&str) -> bool| {
            Vec::from_iter(
                self.positions
                    .iter()
                    .zip(&self.names)
                    .filter(|(_, own)| is_same(own)),
            )
        };
        let (exact, folded) = (tidy(name), fold(name));
        let mut found = matching(&|own| own == exact);
        if found.is_empty() {
            found = matching(&|own| fold(own) == folded);
        }
        let name = quoted(name);
        Err(Error::data(match found.as_slice() {
            [(position, spelled)] => return Ok((**position, (*spelled).clone())),
            [(first, _), (second, _), ..] => {
                format!(
                    "columns {} and {} are both named {name}; rename one",
                    *first + 1,
                    *second + 1
                )
            }
            [] if self.words == 0 => {
                format!(
                    "there is no column {name}, and no header; put the columns' names above the data"
                )
            }
            [] => format!(
                "there is no column {name}; the columns are {}",
                listed(&self.names)
            ),
        }))
    }
}
