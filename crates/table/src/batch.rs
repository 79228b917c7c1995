//! Turns rows into columns of numbers. Batches know nothing of each other, so many can be made at
//! once. A row's *spot* is whatever its source needs to find the line later.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::caption::{Caption, caption};
use crate::cell::{Cell, Row, is_formula_error, quoted, tidy};
use crate::dates;
use crate::decimal::is_number;
use crate::field::{Field, Reader, explain, number};
use crate::filter::Unreadable;
use crate::layout::Layout;
use crate::limits::NAME_BYTES;
use crate::request::{Kind, Skipped, Watched};
use crate::sample::Shape;

/// What stopped a batch.
pub enum Fault {
    Row(String),
    Cell {
        field: usize,
        cause: String,
    },
    Condition(Unreadable),
    /// A row that starts with a word such as "Total".
    Totals(String),
    /// A bad cell in a row with no number in it, which is more likely a note than data.
    Prose {
        field: usize,
        cause: String,
    },
}

/// Labels, numbered in order of appearance.
#[derive(Default)]
pub struct Labels {
    pub names: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Labels {
    pub fn number(&mut self, name: &str) -> usize {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }
}

pub struct Batch {
    pub columns: Vec<Vec<f64>>,
    pub labels: Vec<Labels>,
    /// The spot of each usable row.
    pub spots: Vec<usize>,
    pub skipped: Vec<Skipped>,
    pub first_skipped: Option<usize>,
    /// How many rows `--where` is false for.
    pub left_out: u64,
    /// The usable rows that start with a word such as "Mean", which may also be a category.
    pub statistics: Vec<(usize, String)>,
    /// The usable rows whose first cell is empty: how many, and the last.
    pub unnamed: (u64, Option<usize>),
    pub watched: Watched,
    pub fault: Option<(usize, Fault)>,
}

impl Batch {
    pub fn new(layout: &Layout<'_>, first_line: u64) -> Self {
        Self {
            watched: Watched::new(&layout.watched, first_line),
            columns: vec![Vec::new(); layout.fields.len()],
            labels: layout.fields.iter().map(|_| Labels::default()).collect(),
            spots: Vec::new(),
            skipped: Vec::new(),
            first_skipped: None,
            left_out: 0,
            statistics: Vec::new(),
            unnamed: (0, None),
            fault: None,
        }
    }

    pub fn push(&mut self, layout: &Layout<'_>, row: &impl Row, spot: usize) {
        let Some((position, first)) = row.filled().next() else {
            return;
        };
        let caption = if layout.request.last_line.is_none() {
            caption(first)
        } else {
            None
        };
        let verdict = match &layout.filter {
            None => Ok(Some(true)),
            // In a row of the wrong width, the condition's cells may have shifted too.
            Some(filter) => check_width(layout, row).and_then(|()| match filter.keeps(row) {
                Err(_)
                    if is_note(row)
                        && layout.fields.iter().any(|field| field.position != position) =>
                {
                    Ok(None)
                }
                verdict => verdict.map_err(Fault::Condition),
            }),
        };
        let outcome = match (verdict, &caption) {
            (Ok(Some(false)), _) => return self.left_out += 1,
            (Ok(None), _) => Ok(false),
            (_, Some(Caption::Total)) => Err(Fault::Totals(first.text().into_owned())),
            (Err(fault), _) => Err(fault),
            _ => check_width(layout, row).and_then(|()| self.push_cells(layout, row)),
        };
        match outcome {
            Ok(true) => {
                if caption.is_some() {
                    self.statistics
                        .push((self.spots.len(), first.text().into_owned()));
                }
                if position > 0 {
                    self.unnamed = (self.unnamed.0 + 1, Some(self.spots.len()));
                }
                self.watched
                    .offer(&layout.watched, layout.request, row, self.spots.len());
                return self.spots.push(spot);
            }
            Ok(false) => {
                let fields = layout.fields.iter().enumerate();
                let labels = fields
                    .filter(|(_, field)| field.reader == Reader::Label)
                    .filter_map(|(index, field)| {
                        Some((index, tidy(&label(row.cell(field.position))?).into_owned()))
                    });
                self.skipped.push(Skipped {
                    after: self.spots.len(),
                    labels: labels.collect(),
                });
                self.first_skipped.get_or_insert(spot);
            }
            Err(fault) => self.fault = Some((spot, fault)),
        }
        self.columns
            .iter_mut()
            .for_each(|column| column.truncate(self.spots.len()));
    }

    /// Whether the row is usable. If not, some of its cells may have been pushed.
    fn push_cells(&mut self, layout: &Layout<'_>, row: &impl Row) -> Result<bool, Fault> {
        let missing = &layout.request.missing;
        let is_missing = |field: &Field<'_>| match field.reader {
            Reader::Label | Reader::Success => missing.is_label(row.cell(field.position)),
            Reader::Computed => false,
            _ => {
                missing.is_value(row.cell(field.position))
                    || number(field, row.cell(field.position))
                        .is_some_and(|value| missing.is_number(value))
            }
        };
        let is_incomplete = || layout.fields.iter().any(is_missing);
        let mut usable = true;
        for (index, field) in layout.fields.iter().enumerate() {
            let cell = row.cell(field.position);
            let value = match (field.reader, cell) {
                (Reader::Date(spelling), _) => spelling
                    .read_cell(cell)
                    .filter(|_| !missing.is_own(cell))
                    .map(|moment| moment.in_utc(layout.request.utc_offset)),
                (Reader::Computed, _) => Some(0.0),
                (Reader::Duration, _) => dates::duration(&cell.text()),
                (Reader::Number(_), _) => {
                    if field.kind == Kind::Code {
                        self.labels[index].number(&cell.text());
                    }
                    number(field, cell).filter(|&value| !missing.is_number(value))
                }
                (Reader::YesOrNo, _) => cell
                    .yes_or_no()
                    .map(f64::from)
                    .filter(|_| !missing.is_own(cell)),
                // A skipped row must not bring its label into being.
                (Reader::Label | Reader::Success, _) if is_incomplete() => {
                    usable = false;
                    continue;
                }
                (Reader::Label | Reader::Success, _) => {
                    label(cell).map(|text| self.labels[index].number(&tidy(&text)) as f64)
                }
            };
            match value {
                Some(value) => self.columns[index].push(value),
                None if is_missing(field) || (is_incomplete() && is_note(row)) => usable = false,
                None if is_prose(row)
                    && (matches!(field.reader, Reader::Number(_) | Reader::Date(_))
                        || cell.text().split(' ').count() > 2) =>
                {
                    return Err(Fault::Prose {
                        field: index,
                        cause: explain(field, cell),
                    });
                }
                None => {
                    return Err(Fault::Cell {
                        field: index,
                        cause: explain(field, cell),
                    });
                }
            }
        }
        Ok(usable)
    }
}

fn label(cell: Cell<'_>) -> Option<Cow<'_, str>> {
    Some(cell.text()).filter(|text| text.len() <= NAME_BYTES && !is_formula_error(text))
}

/// A cell beyond the header means that the cells before it may have shifted.
fn check_width(layout: &Layout<'_>, row: &impl Row) -> Result<(), Fault> {
    let Shape::Delimited { delimiter, width } = layout.shape else {
        return Ok(());
    };
    if delimiter == b' ' && row.width() != width && !is_prose(row) {
        return Err(Fault::Row(format!(
            "there are {} cells where there should be {width}; between spaces, write NA for an empty cell, and put quotes around a label that contains one",
            row.width()
        )));
    }
    if row.width() <= width {
        return Ok(());
    }
    row.filled().find(|(position, _)| *position >= width).map_or(Ok(()), |(position, cell)| {
        Err(Fault::Row(format!(
            "cell {} holds {}, but the header has only {width}; a cell that contains the delimiter, \
             such as a number with a decimal comma, needs quotes around it",
            position + 1,
            quoted(&cell.text())
        )))
    })
}

/// Whether no cell is a number, or a failed attempt at one.
fn is_prose(row: &impl Row) -> bool {
    row.filled().all(|(_, cell)| {
        let text = cell.text();
        let is_attempt = text.starts_with(|c: char| c.is_ascii_digit())
            || text.parse::<f64>().is_ok()
            || is_formula_error(&text);
        !is_attempt && !is_number(cell)
    })
}

/// Words alone in their row, as under a table.
fn is_note(row: &impl Row) -> bool {
    is_prose(row) && row.filled().count() == 1
}
