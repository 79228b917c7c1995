//! A table that the caller holds in memory, column by column.
//!
//! Numbers, labels and dates keep their types. Texts are judged as a file's cells are. The table
//! has no title, notes or totals, so none are looked for.

use std::ops::Range;
use std::sync::OnceLock;

use conjugate_world::{Error, Result};
use sha2::{Digest, Sha256};

use crate::batch::Batch;
use crate::cell::{Cell, Row, quoted};
use crate::cells::{Cells, hash_text};
use crate::delivery::Delivery;
use crate::field::{Field, Reader, rounded};
use crate::format::Format;
use crate::header::Header;
use crate::layout::{Layout, SAMPLE_ROWS};
use crate::limits::COLUMNS;
use crate::number::Mark;
use crate::options::request;
use crate::request::{Column, Consumer, Kind, Receipt, Request};
use crate::sample::Shape;
use crate::survey::{KeptRows, Survey};

const BATCH_ROWS: usize = 16_384;

#[derive(Debug, Clone)]
pub struct Frame {
    /// What errors and pages call it.
    name: String,
    columns: Vec<(String, Cells)>,
    sha256: OnceLock<String>,
}

impl Frame {
    pub fn new(name: String, columns: Vec<(String, Cells)>) -> Result<Self> {
        let Some((first, cells)) = columns.first() else {
            return Err(Error::data("there are no columns").at(name));
        };
        if columns.len() > COLUMNS {
            return Err(Error::data(format!(
                "there are more columns than the limit of {COLUMNS}"
            ))
            .at(name));
        }
        if let Some((other, own)) = columns.iter().find(|(_, own)| own.len() != cells.len()) {
            let (first, other) = (quoted(first), quoted(other));
            let cause = format!(
                "column {first} has {} rows, and column {other} has {}",
                cells.len(),
                own.len()
            );
            return Err(Error::data(cause).at(name));
        }
        Ok(Self {
            name,
            columns,
            sha256: OnceLock::new(),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Hands every usable row to `consume`. Rows are numbered from 1.
    pub fn read(
        &self,
        format: &Format,
        columns: &[Column],
        consume: &mut Consumer<'_>,
    ) -> Result<Receipt> {
        let mut run = || {
            let request = settled(request(format, columns)?);
            let layout = self.layout(&request)?;
            let mut delivery = Delivery::new(&layout, consume);
            for start in (0..self.len()).step_by(BATCH_ROWS) {
                let rows = start..self.len().min(start + BATCH_ROWS);
                let batch = (self.copied(&layout, rows.clone()))
                    .unwrap_or_else(|| self.row_by_row(&layout, rows));
                let lines = Vec::from_iter(batch.spots.iter().map(|&number| number as u64));
                delivery.deliver(batch, &lines, |number| number as u64)?;
            }
            delivery.finish()
        };
        // The hash takes about as long as the rows, so another thread makes it meanwhile.
        let receipt = rayon::in_place_scope(|scope| {
            scope.spawn(|_| _ = self.sha256());
            run()
        });
        Ok(Receipt {
            sha256: self.sha256().to_owned(),
            ..receipt.map_err(|error: Error| error.at(&self.name))?
        })
    }

    fn row_by_row(&self, layout: &Layout<'_>, rows: Range<usize>) -> Batch {
        let mut batch = Batch::new(layout, rows.start as u64 + 1);
        for index in rows {
            batch.push(layout, &FrameRow { frame: self, index }, index + 1);
            if batch.fault.is_some() {
                break;
            }
        }
        batch
    }

    /// The same batch many times sooner, if it holds only numbers and no row is left out.
    fn copied(&self, layout: &Layout<'_>, rows: Range<usize>) -> Option<Batch> {
        if layout.filter.is_some() || layout.request.missing.has_own() {
            return None;
        }
        let column = |field: &Field<'_>| match (field.reader, &self.columns[field.position].1) {
            (Reader::Computed, _) => Some(vec![0.0; rows.len()]),
            (Reader::Number(_), Cells::Numbers(numbers)) if field.kind != Kind::Code => {
                let numbers = &numbers[rows.clone()];
                // A fold is vectorised, and `all` is not.
                let are_finite = numbers.iter().fold(true, |all, own| all & own.is_finite());
                are_finite.then(|| match field.kind {
                    Kind::Count => numbers
                        .iter()
                        .map(|&own| rounded(Kind::Count, own))
                        .collect(),
                    _ => numbers.to_vec(),
                })
            }
            _ => None,
        };
        let mut batch = Batch {
            columns: layout.fields.iter().map(column).collect::<Option<_>>()?,
            spots: (rows.start + 1..=rows.end).collect(),
            ..Batch::new(layout, rows.start as u64 + 1)
        };
        if !layout.watched.is_empty() {
            for (position, index) in rows.enumerate() {
                let row = FrameRow { frame: self, index };
                (batch.watched).offer(&layout.watched, layout.request, &row, position);
            }
        }
        Some(batch)
    }

    /// The categories of the column `name` in their order, or none if it declares no order.
    pub fn declared_order(&self, name: &str) -> &[String] {
        let found = self.header().locate(name);
        found.map_or(&[], |(position, _)| {
            self.columns[position].1.declared_order()
        })
    }

    /// What its columns hold, `names` first.
    pub fn survey(&self, format: &Format, names: &[String]) -> Result<Survey> {
        let columns = Column::labels(names);
        let request = Request {
            is_survey: true,
            ..settled(request(format, &columns)?)
        };
        let run = || {
            let layout = self.layout(&request)?;
            let Some(mut kept) = KeptRows::new(&layout) else {
                return Ok(Survey::new(&layout, &self.sample()));
            };
            for index in 0..self.len() {
                if kept.is_full() {
                    break;
                }
                kept.offer(&FrameRow { frame: self, index }, || index as u64 + 1);
            }
            kept.survey()
        };
        run().map_err(|error| error.at(&self.name))
    }

    fn len(&self) -> usize {
        self.columns[0].1.len()
    }

    fn header(&self) -> Header {
        Header::named(self.columns.iter().map(|(name, _)| name.as_str()))
    }

    fn layout<'a>(&self, request: &'a Request<'a>) -> Result<Layout<'a>> {
        Layout::new(request, &self.header(), &self.sample(), Shape::Sheet)
    }

    fn sample(&self) -> Vec<FrameRow<'_>> {
        let indices = 0..self.len().min(SAMPLE_ROWS);
        indices
            .map(|index| FrameRow { frame: self, index })
            .collect()
    }

    fn sha256(&self) -> &str {
        self.sha256.get_or_init(|| {
            let mut hash = Sha256::new();
            hash.update((self.len() as u64).to_le_bytes());
            for (name, cells) in &self.columns {
                hash_text(&mut hash, name);
                cells.hash(&mut hash);
            }
            let bytes = hash.finalize();
            bytes.iter().map(|byte| format!("{byte:02x}")).collect()
        })
    }
}

/// A program writes decimals with a point, and all of its rows are data.
fn settled(request: Request<'_>) -> Request<'_> {
    Request {
        decimal: request.decimal.or(Some(Mark::Point)),
        last_line: Some(u64::MAX),
        is_typed: true,
        ..request
    }
}

struct FrameRow<'a> {
    frame: &'a Frame,
    index: usize,
}

impl Row for FrameRow<'_> {
    fn cells(&self) -> impl Iterator<Item = (usize, Cell<'_>)> {
        (0..self.width()).map(|position| (position, self.cell(position)))
    }

    fn cell(&self, position: usize) -> Cell<'_> {
        let column = self.frame.columns.get(position);
        column.map_or(Cell::Text(""), |(_, cells)| cells.cell(self.index))
    }

    fn width(&self) -> usize {
        self.frame.columns.len()
    }
}
