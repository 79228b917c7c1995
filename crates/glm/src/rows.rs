//! The caller's data, how they are checked, and how equal rows are merged.

use std::hash::{BuildHasher, Hasher};

use conjugate_distributions::{Link, PointSearch};
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::error::{Error, ErrorKind, LARGEST, Result, require, require_inputs, require_length};
use crate::family::Family;

/// A design matrix and its responses. They are checked when they are used.
///
/// # Example
/// Claims in three districts, with an intercept and a column for each district but the first:
/// ```
/// use conjugate_glm::Rows;
///
/// let design = [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 0.0, 1.0]];
/// let (claims, years) = ([38.0, 35.0, 20.0], [197.0, 264.0, 246.0]);
/// let rows = Rows::new(design.as_flattened(), 3, &claims).with_exposures(&years);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    design: &'a [f64],
    pub(crate) columns: usize,
    pub(crate) responses: &'a [f64],
    trials: Option<&'a [f64]>,
    exposures: Option<&'a [f64]>,
    frequencies: Option<&'a [f64]>,
}

/// The distinct rows that carry information, by column.
#[derive(Default)]
pub(crate) struct Merged {
    pub columns: Vec<Vec<f64>>,
    pub responses: Vec<f64>,
    /// The trials or the exposures.
    pub sizes: Vec<f64>,
    pub frequencies: Vec<f64>,
}

impl<'a> Rows<'a> {
    /// The most columns that a design can have.
    pub const MAX_COLUMNS: usize = PointSearch::MAX_DIMENSION - 1;

    /// The most numbers that a design can hold, which is its rows times its columns.
    pub const MAX_CELLS: usize = 1 << 27;

    /// The most trials, events or measurements in all. Beyond it, rounding would blur the likelihood.
    pub const MAX_TOTAL: f64 = 1e12;

    /// Rows whose inputs lie one row after another in `design`, with this many `columns` in each.
    ///
    /// No column is added, so an intercept needs a column of ones.
    pub fn new(design: &'a [f64], columns: usize, responses: &'a [f64]) -> Self {
        Self {
            design,
            columns,
            responses,
            trials: None,
            exposures: None,
            frequencies: None,
        }
    }

    /// Makes each response a number of successes in this many trials. Otherwise each row is one trial.
    #[must_use]
    pub fn with_trials(mut self, trials: &'a [f64]) -> Self {
        self.trials = Some(trials);
        self
    }

    /// Gives the time, area or population in which each row's events were counted. Otherwise it is 1.
    #[must_use]
    pub fn with_exposures(mut self, exposures: &'a [f64]) -> Self {
        self.exposures = Some(exposures);
        self
    }

    /// Counts each row this many times, which need not be a whole number. Zero leaves it out.
    #[must_use]
    pub fn with_frequencies(mut self, frequencies: &'a [f64]) -> Self {
        self.frequencies = Some(frequencies);
        self
    }

    pub(crate) fn inputs(&self, row: usize) -> &'a [f64] {
        &self.design[row * self.columns..][..self.columns]
    }

    pub(crate) fn size(&self, row: usize) -> f64 {
        let sizes = self.trials.or(self.exposures);
        sizes.map_or(1.0, |sizes| sizes[row])
    }

    pub(crate) fn frequency(&self, row: usize) -> f64 {
        self.frequencies.map_or(1.0, |frequencies| frequencies[row])
    }

    /// Checks the rows without fitting them.
    ///
    /// # Errors
    /// If a row is impossible in this `family`, if the lengths disagree, or if they are past a limit.
    pub fn check(&self, family: Family) -> Result<()> {
        self.check_shape(family)?;
        let mut total = 0.0;
        for row in 0..self.responses.len() {
            let checked = self.check_row(family, row);
            checked.map_err(|error| error.in_row(row))?;
            total += self.frequency(row)
                * match family.link() {
                    Some(Link::Log) => self.responses[row].max(1.0),
                    _ => self.size(row),
                };
        }
        let limit = "the total of trials, events or measurements must be at most 1e12";
        require(total <= Self::MAX_TOTAL, ErrorKind::TooLarge, limit, total)
    }

    fn check_shape(&self, family: Family) -> Result<()> {
        let (rows, columns) = (self.responses.len(), self.columns);
        if columns == 0 {
            let message = "the design needs at least one column";
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        if columns > Self::MAX_COLUMNS || rows.saturating_mul(columns) > Self::MAX_CELLS {
            let message = format!(
                "a design can have {} columns and {} cells, but this has {columns} columns of {rows} rows",
                Self::MAX_COLUMNS,
                Self::MAX_CELLS
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        require_length("cells in the design", self.design.len(), rows * columns)?;
        for (name, values, is_allowed) in [
            ("trials", self.trials, family.link() == Some(Link::Logit)),
            (
                "exposures",
                self.exposures,
                family.link() == Some(Link::Log),
            ),
            ("frequencies", self.frequencies, true),
        ] {
            let Some(values) = values else { continue };
            if !is_allowed {
                let message = format!("the {family:?} family takes no {name}");
                return Err(Error::new(ErrorKind::InvalidParameter, message));
            }
            require_length(name, values.len(), rows)?;
        }
        Ok(())
    }

    fn check_row(&self, family: Family, row: usize) -> Result<()> {
        let need = |holds, text: &str, value| require(holds, ErrorKind::InvalidData, text, value);
        let is_count = |value: f64| value >= 0.0 && value.fract() == 0.0;
        let is_amount = |value: f64| value == 0.0 || (1.0 / LARGEST..=LARGEST).contains(&value);
        let (y, size, frequency) = (self.responses[row], self.size(row), self.frequency(row));
        require_inputs(self.inputs(row), ErrorKind::InvalidData)?;
        let text = "the frequency must be 0 or between 1e-100 and 1e100";
        need(is_amount(frequency), text, frequency)?;
        match family.link() {
            None => {
                let text = "the response must be between -1e100 and 1e100";
                need(y.abs() <= LARGEST, text, y)
            }
            Some(Link::Logit) if self.trials.is_none() => {
                let text = "the response must be 0 or 1 unless trials are given";
                need(y == 0.0 || y == 1.0, text, y)
            }
            Some(Link::Logit) => {
                let text = "the number of trials must be a whole number, 0 or more";
                need(is_count(size), text, size)?;
                let text = "the number of successes must be a whole number from 0 to the trials";
                need(is_count(y) && y <= size, text, y)
            }
            Some(_) => {
                let text = "the exposure must be 0 or between 1e-100 and 1e100";
                need(is_amount(size), text, size)?;
                let text = "the count must be a whole number, 0 or more";
                need(is_count(y), text, y)?;
                let text = "the count must be 0 where the exposure is 0";
                need(size > 0.0 || y == 0.0, text, y)
            }
        }
    }

    /// Checks the rows, and merges those that the likelihood cannot tell apart.
    ///
    /// Binomial and Poisson rows with the same inputs add their counts. In a family with a dispersion,
    /// the scatter of such rows matters, so only rows that are equal throughout are merged.
    pub(crate) fn merged(&self, family: Family) -> Result<Merged> {
        self.check(family)?;
        let count = self.responses.len();
        let is_whole_row = family.has_dispersion();
        let state = RandomState::default();
        let hashes = Vec::from_iter((0..count).map(|row| {
            let mut hasher = state.build_hasher();
            let outcome = self.outcome(row, is_whole_row);
            for value in self.inputs(row).iter().chain(&outcome) {
                // Adding zero turns −0 into 0.
                hasher.write_u64((value + 0.0).to_bits());
            }
            hasher.finish()
        }));
        // The table holds only each distinct row's place, so that a long one mostly stays in the cache.
        let mut places: HashTable<u32> = HashTable::with_capacity(count);
        let mut firsts: Vec<usize> = Vec::new();
        let mut merged = Merged::default();
        for (row, &y) in self.responses.iter().enumerate() {
            let (size, frequency) = (self.size(row), self.frequency(row));
            if size == 0.0 || frequency == 0.0 {
                continue;
            }
            let is_same = |&place: &u32| {
                let first = firsts[place as usize];
                self.inputs(first) == self.inputs(row)
                    && self.outcome(first, is_whole_row) == self.outcome(row, is_whole_row)
            };
            let entry = places.entry(hashes[row], is_same, |&place| {
                hashes[firsts[place as usize]]
            });
            let place = *entry.or_insert(firsts.len() as u32).get() as usize;
            if place == firsts.len() {
                firsts.push(row);
                merged.responses.push(0.0);
                merged.sizes.push(0.0);
                merged.frequencies.push(0.0);
            }
            if is_whole_row {
                (merged.responses[place], merged.sizes[place]) = (y, size);
                merged.frequencies[place] += frequency;
            } else {
                merged.responses[place] += frequency * y;
                merged.sizes[place] += frequency * size;
                merged.frequencies[place] = 1.0;
            }
        }
        merged.columns = self.columns_of(&firsts);
        if merged.responses.is_empty() {
            let message = "there are no rows, or none with a frequency, trials or exposure above 0";
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        Ok(merged)
    }

    /// What must be equal, beside their inputs, for two rows to be merged.
    fn outcome(&self, row: usize, is_whole_row: bool) -> [f64; 2] {
        match is_whole_row {
            true => [self.responses[row], self.size(row)],
            false => [0.0; 2],
        }
    }

    /// The inputs of these `rows`, by column.
    fn columns_of(&self, rows: &[usize]) -> Vec<Vec<f64>> {
        let mut columns = Vec::from_iter((0..self.columns).map(|_| Vec::with_capacity(rows.len())));
        // A few rows at a time stay in the cache while every column reads them.
        for rows in rows.chunks(256) {
            for (index, column) in columns.iter_mut().enumerate() {
                column.extend(
                    rows.iter()
                        .map(|row| self.design[row * self.columns + index]),
                );
            }
        }
        columns
    }
}
