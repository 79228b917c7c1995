//! A table that the caller holds in memory, column by column.
//!
//! Its cells are judged as a sheet's are, so that yes and no, dates and missing values mean the same.
//! It has no title, notes or totals, so none are looked for.

use conjugate_world::{Error, Result};
use sha2::{Digest, Sha256};

use crate::batch::Batch;
use crate::cell::{Cell, Row, quoted};
use crate::delivery::Delivery;
use crate::format::Format;
use crate::header::Header;
use crate::layout::{Layout, SAMPLE_ROWS};
use crate::limits::COLUMNS;
use crate::number::Mark;
use crate::read::request;
use crate::request::{Column, Consumer, Receipt, Request};
use crate::sample::Shape;
use crate::survey::{KeptRows, Survey};

const BATCH_ROWS: usize = 16_384;

/// The cells of one column.
#[derive(Debug, Clone, PartialEq)]
pub enum Cells {
    /// NaN is a missing value.
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

impl Cells {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Numbers(numbers) if numbers[row].is_nan() => Cell::Text("NA"),
            Self::Numbers(numbers) if numbers[row].is_infinite() => Cell::Text("inf"),
            Self::Numbers(numbers) => Cell::Number(numbers[row]),
            Self::Texts(texts) => Cell::Text(&texts[row]),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    /// What errors and pages call it.
    name: String,
    columns: Vec<(String, Cells)>,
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
        Ok(Self { name, columns })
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
                let mut batch = Batch::new(&layout, start as u64 + 1);
                for index in start..self.len().min(start + BATCH_ROWS) {
                    batch.push(&layout, &FrameRow { frame: self, index }, index + 1);
                    if batch.fault.is_some() {
                        break;
                    }
                }
                let lines = Vec::from_iter(batch.spots.iter().map(|&number| number as u64));
                delivery.deliver(batch, &lines, |number| number as u64)?;
            }
            Ok(Receipt {
                sha256: self.sha256(),
                ..delivery.finish()?
            })
        };
        run().map_err(|error: Error| error.at(&self.name))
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

    fn layout<'a>(&self, request: &'a Request<'a>) -> Result<Layout<'a>> {
        let header = Header::named(self.columns.iter().map(|(name, _)| name.as_str()));
        Layout::new(request, &header, &self.sample(), Shape::Sheet)
    }

    fn sample(&self) -> Vec<FrameRow<'_>> {
        let indices = 0..self.len().min(SAMPLE_ROWS);
        indices
            .map(|index| FrameRow { frame: self, index })
            .collect()
    }

    fn sha256(&self) -> String {
        let mut hash = Sha256::new();
        // Each text follows its length, so that no two tables give the same bytes.
        let text = |hash: &mut Sha256, text: &str| {
            hash.update((text.len() as u64).to_le_bytes());
            hash.update(text);
        };
        hash.update((self.len() as u64).to_le_bytes());
        for (name, cells) in &self.columns {
            text(&mut hash, name);
            match cells {
                Cells::Numbers(numbers) => numbers
                    .iter()
                    .for_each(|number| hash.update(number.to_le_bytes())),
                Cells::Texts(texts) => texts.iter().for_each(|cell| text(&mut hash, cell)),
            }
        }
        hash.finalize()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}

/// A program writes decimals with a point, and all of its rows are data.
fn settled(request: Request<'_>) -> Request<'_> {
    Request {
        decimal: request.decimal.or(Some(Mark::Point)),
        last_line: Some(u64::MAX),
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
