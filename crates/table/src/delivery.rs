//! Hands batches to the caller in order, and keeps what spans them: labels, counts and totals.

use std::collections::HashSet;

use conjugate_world::{Error, Result};

use crate::batch::{Batch, Fault, Labels};
use crate::cell::{fold, listed, quoted};
use crate::layout::{Layout, Reader};
use crate::limits::LABELS;
use crate::number::{self, Mark};
use crate::request::{Block, Consumer, Receipt};
use crate::totals::{self, Watch};

pub struct Delivery<'a, 'c> {
    layout: &'a Layout<'a>,
    consume: &'a mut Consumer<'c>,
    labels: Vec<Labels>,
    /// The labels as the caller sees them, which is not at all for `--success`.
    shown: Vec<Vec<String>>,
    watch: Watch,
    receipt: Receipt,
}

impl<'a, 'c> Delivery<'a, 'c> {
    pub fn new(layout: &'a Layout<'a>, consume: &'a mut Consumer<'c>) -> Self {
        Self {
            layout,
            consume,
            labels: layout.fields.iter().map(|_| Labels::default()).collect(),
            shown: vec![Vec::new(); layout.fields.len()],
            watch: Watch::default(),
            receipt: Receipt::default(),
        }
    }

    /// `lines` are those of the batch's usable rows, and `line` gives that of any other spot.
    pub fn deliver(
        &mut self,
        mut batch: Batch,
        lines: &[u64],
        line: impl Fn(usize) -> u64,
    ) -> Result<()> {
        if !batch.spots.is_empty() {
            self.renumber(&mut batch)?;
            (self.consume)(Block {
                columns: &batch.columns,
                labels: &self.shown,
                lines,
            })
            .map_err(|refusal| {
                let line = refusal.row.and_then(|row| lines.get(row));
                self.error(line.copied(), &refusal.columns, refusal.cause)
            })?;
        }
        if let Some((spot, fault)) = batch.fault {
            return Err(self.explain(
                line(spot),
                fault,
                self.receipt.rows + batch.spots.len() as u64,
            ));
        }
        self.watch.observe(self.layout, &batch, &line);
        self.receipt.rows += batch.spots.len() as u64;
        self.receipt.skipped += batch.skipped;
        self.receipt.first_skipped = self
            .receipt
            .first_skipped
            .or_else(|| batch.first_skipped.map(line));
        Ok(())
    }

    /// The receipt, but for the hash.
    pub fn finish(mut self) -> Result<Receipt> {
        if let (0, Some(line)) = (self.receipt.rows, self.receipt.first_skipped) {
            let fields = Vec::from_iter(0..self.layout.fields.len());
            let cause = "a cell is empty or NA here and in every other row, which leaves no data";
            return Err(self.error(Some(line), &fields, cause.to_owned()));
        }
        if let (None, Some((line, sign))) = (self.layout.request.last_line, self.watch.suspect()) {
            return Err(self.error(Some(line), &[], totals::refusal(line, &sign)));
        }
        for (index, labels) in self.labels.iter().enumerate() {
            // One other label alone is a run of failures; several suggest a mistyped success.
            if self.layout.fields[index].reader == Reader::Success
                && labels.names.len() > 1
                && !labels.names.iter().any(|name| self.is_success(name))
            {
                let success = quoted(self.layout.request.success.unwrap_or_default());
                let cause = format!(
                    "--success {success} never occurs; the labels are {}",
                    listed(&labels.names)
                );
                return Err(self.error(None, &[index], cause));
            }
            if self.layout.fields[index].reader == Reader::Success {
                let mut seen = HashSet::new();
                let failures = labels
                    .names
                    .iter()
                    .filter(|name| !self.is_success(name) && seen.insert(fold(name)));
                self.receipt.failures = failures.cloned().collect();
            }
        }
        Ok(self.receipt)
    }

    /// Replaces the batch's own numbering of labels by the table's.
    fn renumber(&mut self, batch: &mut Batch) -> Result<()> {
        for (index, own) in batch
            .labels
            .iter()
            .enumerate()
            .filter(|(_, own)| !own.names.is_empty())
        {
            let is_shown = self.layout.fields[index].reader == Reader::Label;
            let mut values = Vec::new();
            for name in &own.names {
                let number = self.labels[index].number(name);
                if number >= LABELS {
                    let cause =
                        format!("there are more different labels than the limit of {LABELS}");
                    return Err(self.error(None, &[index], cause));
                }
                if is_shown && number == self.shown[index].len() {
                    self.shown[index].push(name.clone());
                }
                values.push(if is_shown {
                    number as f64
                } else {
                    f64::from(self.is_success(name))
                });
            }
            batch.columns[index]
                .iter_mut()
                .for_each(|cell| *cell = values[*cell as usize]);
        }
        Ok(())
    }

    fn is_success(&self, label: &str) -> bool {
        self.layout.request.success.is_some_and(|success| {
            let value = |text| number::parse(text, Mark::Point);
            fold(success) == fold(label)
                || value(success).is_some_and(|own| value(label) == Some(own))
        })
    }

    fn explain(&self, line: u64, fault: Fault, rows_before: u64) -> Error {
        let (field, cause) = match fault {
            Fault::Row(cause) => (None, cause),
            Fault::Totals(caption) => (None, totals::refusal(line, &totals::starts_with(&caption))),
            Fault::Cell { field, cause } => (Some(field), cause),
            Fault::Prose { field, cause } if rows_before == 0 => (
                Some(field),
                format!(
                    "{cause}; if this is a row of units or a second header, give the first line of data with --first-line"
                ),
            ),
            Fault::Prose { field, cause } => (
                Some(field),
                format!(
                    "{cause}; if the table ends above this, pass --last-line {}",
                    line - 1
                ),
            ),
        };
        self.error(Some(line), field.as_slice(), cause)
    }

    fn error(&self, line: Option<u64>, fields: &[usize], cause: String) -> Error {
        match self.layout.place(line, fields) {
            place if place.is_empty() => Error::data(cause),
            place => Error::data(cause).at(place),
        }
    }
}
