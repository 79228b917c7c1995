//! Hands batches to the caller in order, and keeps what spans them: labels, counts and totals.

use std::collections::HashSet;

use conjugate_world::{Error, Result, stop};

use crate::batch::{Batch, Fault, Labels};
use crate::cell::{Cell, fold, listed, quoted};
use crate::dates::{DateFormat, looks_like_date};
use crate::decimal::is_number;
use crate::field::{Reader, explain_number, rounded};
use crate::layout::{Layout, SAMPLE_ROWS};
use crate::limits::LABELS;
use crate::number::{self, Mark};
use crate::request::{Block, Consumer, Kind, Receipt, Refusal, Skipped};
use crate::sentinels::{self, Sentinels};
use crate::totals::{self, Watch};

pub struct Delivery<'a, 'c> {
    layout: &'a Layout<'a>,
    consume: &'a mut Consumer<'c>,
    labels: Vec<Labels>,
    /// The labels as the caller sees them, which is not at all for `--success`.
    shown: Vec<Vec<String>>,
    /// The line of the first usable row.
    first_line: Option<u64>,
    /// The rows left out of batches that had none to hand on.
    skipped: Vec<Skipped>,
    watch: Watch,
    sentinels: Sentinels,
    receipt: Receipt,
}

impl<'a, 'c> Delivery<'a, 'c> {
    pub fn new(layout: &'a Layout<'a>, consume: &'a mut Consumer<'c>) -> Self {
        Self {
            layout,
            consume,
            labels: layout.fields.iter().map(|_| Labels::default()).collect(),
            shown: vec![Vec::new(); layout.fields.len()],
            first_line: None,
            skipped: Vec::new(),
            watch: Watch::default(),
            sentinels: Sentinels::new(layout),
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
        stop::check()?;
        self.receipt.skipped += batch.skipped.len() as u64;
        self.receipt.left_out += batch.left_out;
        self.skipped.append(&mut batch.skipped);
        if !batch.spots.is_empty() {
            self.first_line.get_or_insert(lines[0]);
            self.compute(&mut batch, lines)?;
            let asked = self.layout.request.columns.len();
            let handed = self.renumber(&mut batch).and_then(|()| {
                let block = Block {
                    columns: &batch.columns[..asked],
                    labels: &self.shown[..asked],
                    lines,
                    watched: &batch.watched,
                    skipped: &std::mem::take(&mut self.skipped),
                };
                (self.consume)(block).map_err(|refusal| self.refused(refusal, &batch, lines))
            });
            // Numbers that were taken for labels would be the true cause of there being too many.
            handed.map_err(|error| self.stray_word().unwrap_or(error))?;
        }
        if let Some((spot, fault)) = batch.fault {
            return Err(self.explain(
                line(spot),
                fault,
                self.receipt.rows + batch.spots.len() as u64,
            ));
        }
        if self.layout.request.last_line.is_none() {
            self.watch.observe(self.layout, &batch, &line);
        }
        if !self.layout.request.missing.trusts_numbers {
            self.sentinels.observe(self.layout, &batch, lines);
        }
        self.receipt.rows += batch.spots.len() as u64;
        self.receipt.first_skipped = self
            .receipt
            .first_skipped
            .or_else(|| batch.first_skipped.map(line));
        Ok(())
    }

    /// The receipt, but for the hash.
    pub fn finish(mut self) -> Result<Receipt> {
        if let Some(filter) = &self.layout.filter {
            filter.finish(
                self.receipt.rows,
                self.receipt.left_out,
                self.receipt.skipped,
            )?;
        }
        if let (0, Some(line)) = (self.receipt.rows, self.receipt.first_skipped) {
            let fields = Vec::from_iter(0..self.layout.request.columns.len());
            let cause = "a cell is empty or NA here and in every other row, which leaves no data";
            return Err(self.error(Some(line), &fields, cause.to_owned()));
        }
        if let (None, Some((line, sign))) = (self.layout.request.last_line, self.watch.suspect()) {
            return Err(self.error(Some(line), &[], totals::refusal(line, &sign)));
        }
        if let Some((field, line, cause)) = self.sentinels.suspect() {
            return Err(self.error(Some(line), &[field], cause));
        }
        if let Some(error) = self.stray_word().or_else(|| self.merged_codes()) {
            return Err(error);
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
        let fields = self.layout.fields.iter();
        let durations = fields.filter(|field| field.reader == Reader::Duration);
        self.receipt.durations = durations.map(|field| field.name.clone()).collect();
        let computed = self.layout.computed.iter();
        self.receipt.computed = computed
            .map(|own| self.layout.fields[own.field].name.clone())
            .collect();
        Ok(self.receipt)
    }

    /// Fills in the columns that are arithmetic on others.
    fn compute(&self, batch: &mut Batch, lines: &[u64]) -> Result<()> {
        for computed in &self.layout.computed {
            let operands = computed.operands.iter();
            let operands = Vec::from_iter(operands.map(|&field| &batch.columns[field][..]));
            let values = computed.quantity.values(&operands).map_err(|error| {
                let refusal = Refusal {
                    row: error.row(),
                    columns: (error.variables().iter())
                        .map(|&own| computed.operands[own])
                        .collect(),
                    cause: error.to_string(),
                };
                self.refused(refusal, batch, lines)
            })?;
            let kind = self.layout.fields[computed.field].kind;
            batch.columns[computed.field] =
                values.into_iter().map(|own| rounded(kind, own)).collect();
        }
        Ok(())
    }

    /// The caller's refusal at its place. A sentinel such as −999 may be all that is wrong there.
    fn refused(&self, refusal: Refusal, batch: &Batch, lines: &[u64]) -> Error {
        let Refusal {
            row,
            columns,
            mut cause,
        } = refusal;
        let mut values = columns
            .iter()
            .filter_map(|&column| batch.columns.get(column)?.get(row?).copied());
        if let Some(value) = values.find(|&value| value < 0.0 && sentinels::is_sentinel(value)) {
            cause += &format!("; if it stands for no value, pass --missing {value}");
        }
        self.error(row.and_then(|row| lines.get(row)).copied(), &columns, cause)
    }

    /// The error for a column that starts with words, and then turns out to hold numbers or dates.
    fn stray_word(&self) -> Option<Error> {
        let mut columns = self.layout.fields.iter().zip(&self.labels).enumerate();
        columns.find_map(|(index, (field, labels))| {
            let names = labels.names.iter().filter(|_| field.kind == Kind::Word);
            let has_dates = self.layout.request.date_format != DateFormat::None;
            let (values, words): (Vec<_>, Vec<_>) = names.partition(|name| {
                is_number(Cell::Text(name)) || has_dates && looks_like_date(name)
            });
            // Labels such as the seasons 2011-12 and 2012-13 look like dates in part.
            let word = words.first().filter(|word| {
                values.len() > words.len() && !word.contains(|letter: char| letter.is_numeric())
            })?;
            let line = self.first_line.filter(|_| labels.names[0] == **word);
            Some(self.error(line, &[index], explain_number(word)))
        })
    }

    /// The error for two codes that are one number, if the first rows did not show both.
    fn merged_codes(&self) -> Option<Error> {
        let mut columns = self.layout.fields.iter().zip(&self.labels).enumerate();
        columns.find_map(|(index, (field, labels))| {
            let names = labels.names.iter().filter(|_| field.kind == Kind::Code);
            let [first, second] = number::are_different_codes(names.map(String::as_str))?;
            let cause = format!(
                "{} and {} are one number; spell them alike if they are one label, or else move a row of each into the first {SAMPLE_ROWS}",
                quoted(first),
                quoted(second)
            );
            Some(self.error(None, &[index], cause))
        })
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
            // A code keeps its number, and its spelling is only remembered.
            if self.layout.fields[index].kind == Kind::Code {
                continue;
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
            Fault::Condition(cell) => return self.layout.unreadable(cell, line),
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
