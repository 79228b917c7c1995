//! What a table's columns hold, judged by its first rows.

use std::collections::HashSet;

use conjugate_world::{Error, Result};

use crate::cell::Row;
use crate::computed::Source;
use crate::filter::Filter;
use crate::layout::{Layout, SAMPLE_ROWS};
use crate::profile::Profile;
use crate::sample::Sample;
use crate::sheet_row::SheetRow;

#[derive(Debug, Clone, Default)]
pub struct Survey {
    /// Each column that was asked for, or why it cannot be found.
    pub asked: Vec<Result<Profile>>,
    /// The columns that were neither asked for nor used in arithmetic.
    pub others: Vec<Profile>,
}

impl Survey {
    pub(crate) fn new(layout: &Layout<'_>, rows: &[impl Row]) -> Self {
        let Layout {
            request, header, ..
        } = layout;
        let found = request.columns.iter();
        let found = Vec::from_iter(found.map(|column| Source::find(header, &column.name)));
        let taken = HashSet::<_>::from_iter(found.iter().flatten().flat_map(Source::positions));
        let profile = |(position, name)| {
            let cells = rows.iter().map(|row| row.cell(position));
            Profile::new(name, &Vec::from_iter(cells), request)
        };
        let others = header
            .columns()
            .filter(|(position, _)| !taken.contains(position));
        let asked = found
            .into_iter()
            .zip(request.columns)
            .map(|(source, column)| {
                Ok(match source? {
                    Source::Heading(position, name) => profile((position, name)),
                    Source::Arithmetic(quantity, operands) => {
                        let sample = Sample::new(request, rows, &layout.shape);
                        let operands = sample.operands(&quantity, &operands);
                        Profile::computed(&column.name, &quantity, &operands, rows, request)
                    }
                })
            });
        Self {
            others: others.map(profile).collect(),
            asked: asked.collect(),
        }
    }
}

/// The rows held for a survey under `--where` stop at this many cells.
const KEPT_CELLS: usize = 1_000_000;

/// Gathers the first rows that `--where` keeps, however far down the table they lie.
pub struct KeptRows<'a> {
    layout: &'a Layout<'a>,
    filter: &'a Filter<'a>,
    rows: Vec<SheetRow<'static>>,
    cells: usize,
    left_out: u64,
    unknown: u64,
    /// Reading reports it in its turn, so it matters here only if no row is kept.
    first_fault: Option<Error>,
}

impl<'a> KeptRows<'a> {
    /// `None` if there is no condition.
    pub fn new(layout: &'a Layout<'a>) -> Option<Self> {
        Some(Self {
            layout,
            filter: layout.filter.as_ref()?,
            rows: Vec::new(),
            cells: 0,
            left_out: 0,
            unknown: 0,
            first_fault: None,
        })
    }

    pub fn is_full(&self) -> bool {
        self.rows.len() >= SAMPLE_ROWS || self.cells >= KEPT_CELLS
    }

    pub fn offer(&mut self, row: &impl Row, line: impl FnOnce() -> u64) {
        if row.is_blank() {
            return;
        }
        match self.filter.keeps(row) {
            Ok(Some(true)) => {
                let copy = SheetRow::copy_of(row);
                self.cells += copy.values.len();
                self.rows.push(copy);
            }
            Ok(Some(false)) => self.left_out += 1,
            Ok(None) => self.unknown += 1,
            Err(cell) => {
                (self.first_fault).get_or_insert_with(|| self.layout.unreadable(cell, line()));
            }
        }
    }

    pub fn survey(self) -> Result<Survey> {
        if self.rows.is_empty() {
            self.first_fault.map_or(Ok(()), Err)?;
            self.filter.finish(0, self.left_out, self.unknown)?;
        }
        Ok(Survey::new(self.layout, &self.rows))
    }
}
