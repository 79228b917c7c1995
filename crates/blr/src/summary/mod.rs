//! The one object that carries the data.

mod features;
mod inputs;
pub(crate) mod rank;
mod saved;
pub(crate) mod series;

use ndarray::AsArray;
use serde::{Deserialize, Serialize};

use crate::basis::{Basis, check_size};
use crate::error::{Error, Result, check_index, same_count};
use crate::frame::{Frame, Location};
use crate::reduce::{Reduced, reduce};
use crate::rows::{Columns, Rows, one_row};
use crate::triangle::Triangle;

/// Everything that a linear model needs to know of its rows, in O(D²) memory for D features.
///
/// It holds the triangular factor R of [Φ | y], so it is as accurate as a QR decomposition of all
/// the rows. It grows block by block, merges, forgets and serializes, and every prior is a small
/// computation on it. A call that fails leaves it unchanged.
///
/// ```
/// use conjugate_blr::{Basis, Prior, Summary};
///
/// let line = Basis::polynomial(1)?;
/// let mut monday = Summary::from_data(line.clone(), &[0.0, 1.0, 2.0], &[1.1, 1.9, 3.2])?;
/// let tuesday = Summary::from_data(line, &[3.0, 4.0], &[3.9, 5.1])?;
/// monday.merge(&tuesday)?;
///
/// let slope = monday.posterior(&Prior::reference())?.mean()[1];
/// assert!((slope - 1.0).abs() < 1e-12);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "saved::Saved", into = "saved::Saved")]
pub struct Summary {
    pub(crate) basis: Basis,
    pub(crate) frame: Frame,
    pub(crate) data: Reduced,
    locations: Vec<Location>,
    rows: u64,
}

impl Summary {
    /// A summary of no rows, for one output.
    pub fn new(basis: Basis) -> Self {
        Self::empty(basis, 1)
    }

    /// A summary of no rows, for several outputs that share the features.
    ///
    /// # Errors
    /// If `outputs` is 0 or past [`Basis::MAX_FEATURES`].
    pub fn with_outputs(basis: Basis, outputs: usize) -> Result<Self> {
        check_size("outputs", outputs, Basis::MAX_FEATURES)?;
        if outputs == 0 {
            return Err(Error::parameter("a summary needs at least one output"));
        }
        Ok(Self::empty(basis, outputs))
    }

    /// The summary of inputs `x` and outputs `y`, with as many outputs as `y` has columns.
    ///
    /// # Errors
    /// As for [`add_rows`](Self::add_rows).
    pub fn from_data<'a>(basis: Basis, x: impl Columns<'a>, y: impl Columns<'a>) -> Result<Self> {
        Self::from_rows(basis, Rows::new(x, y))
    }

    /// The summary of rows that may have weights, or noise of their own.
    ///
    /// # Errors
    /// As for [`add_rows`](Self::add_rows).
    pub fn from_rows(basis: Basis, rows: Rows<'_>) -> Result<Self> {
        let mut summary = Self::with_outputs(basis, rows.y.ncols())?;
        summary.add_rows(rows)?;
        Ok(summary)
    }

    /// Adds a block of inputs `x` and outputs `y`.
    ///
    /// # Errors
    /// As for [`add_rows`](Self::add_rows).
    pub fn add<'a>(&mut self, x: impl Columns<'a>, y: impl Columns<'a>) -> Result<()> {
        self.add_rows(Rows::new(x, y))
    }

    /// Adds one observation, in O(D²) time. Blocks are several times faster for each row.
    ///
    /// # Errors
    /// As for [`add_rows`](Self::add_rows).
    pub fn add_row<'a>(&mut self, x: impl AsArray<'a, f64>, y: f64) -> Result<()> {
        self.add(one_row(x).view(), &[y])
    }

    /// Adds a block of rows, on rayon's threads if it is large.
    ///
    /// # Errors
    /// If the shapes do not fit the summary, if a value is bad ([`Error::row`] is the first such
    /// row), or if the features overflow.
    pub fn add_rows(&mut self, rows: Rows<'_>) -> Result<()> {
        rows.check_shape(self.basis.inputs(), self.outputs())?;
        let (sample, weight) = Location::sample(&rows);
        if weight == 0.0 {
            rows.check_values()?;
            self.rows = self.rows.saturating_add(rows.len() as u64);
            return Ok(());
        }
        let locations = Location::pool(&self.locations, self.weight(), &sample, weight);
        let frame = Frame::around(&self.basis, &locations);
        let data = reduce(&self.basis, &frame, rows, self.data_in(&frame));
        let Some(data) = data.filter(Reduced::is_finite) else {
            rows.check_values()?;
            return Err(Error::overflow("the sums of these rows' features"));
        };
        (self.data, self.frame, self.locations) = (data, frame, locations);
        self.rows = self.rows.saturating_add(rows.len() as u64);
        Ok(())
    }

    /// Takes in another summary, with the result of having added its rows.
    ///
    /// # Errors
    /// If the bases or the numbers of outputs differ, or the sums overflow.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.basis.check_same(&other.basis)?;
        same_count("outputs", self.outputs(), other.outputs())?;
        if other.weight() > 0.0 {
            let locations = Location::pool(
                &self.locations,
                self.weight(),
                &other.locations,
                other.weight(),
            );
            let frame = Frame::around(&self.basis, &locations);
            let mut data = self.data_in(&frame);
            data.merge(&other.data_in(&frame));
            if !data.is_finite() {
                return Err(Error::overflow("the merged sums"));
            }
            (self.data, self.frame, self.locations) = (data, frame, locations);
        }
        self.rows = self.rows.saturating_add(other.rows);
        Ok(())
    }

    /// Multiplies the weight of every row so far by `factor`, so that newer rows count for more.
    ///
    /// Calling it before each new row gives a memory of about 1/(1 − `factor`) rows.
    ///
    /// # Errors
    /// Unless 0 ≤ `factor` ≤ 1.
    pub fn forget(&mut self, factor: f64) -> Result<()> {
        if !(0.0..=1.0).contains(&factor) {
            return Err(Error::parameter(format!(
                "a forgetting factor must be from 0 to 1, not {factor:?}"
            )));
        }
        if self.weight() * factor == 0.0 {
            *self = Self {
                rows: self.rows,
                ..Self::empty(self.basis.clone(), self.outputs())
            };
        }
        let root = factor.sqrt();
        self.data
            .factor
            .values_mut()
            .iter_mut()
            .for_each(|value| *value *= root);
        self.data.weight *= factor;
        self.data.ln_sigmas *= factor;
        Ok(())
    }

    /// The summary that the same rows would have given at a lower degree.
    ///
    /// # Errors
    /// If `degree` is above the summary's, leaves no feature, or is lower and the basis is not
    /// [nested](Basis::is_nested).
    pub fn at_degree(&self, degree: usize) -> Result<Self> {
        if degree > self.basis.degree() || (degree < self.basis.degree() && !self.basis.is_nested())
        {
            return Err(Error::mismatch(format!(
                "a summary of {} does not hold degree {degree}; summarize the rows again with that basis",
                self.basis
            )));
        }
        let basis = self.basis.clone().with_degree(degree)?;
        let outputs = self.basis.features()..self.data.factor.size();
        let columns: Vec<usize> = (0..basis.features()).chain(outputs).collect();
        Ok(Self {
            basis,
            ..self.select(&columns)
        })
    }

    /// The summary of one output alone.
    ///
    /// # Errors
    /// If there is no output with this index.
    pub fn output(&self, index: usize) -> Result<Self> {
        check_index("output", index, self.outputs())?;
        let (inputs, features) = (self.basis.inputs(), self.basis.features());
        let mut summary = self.select(&(0..features).chain([features + index]).collect::<Vec<_>>());
        summary.frame.outputs = vec![self.frame.outputs[index]];
        summary
            .locations
            .splice(inputs.., [self.locations[inputs + index]]);
        Ok(summary)
    }

    /// The basis that turns inputs into features.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.frame.outputs.len()
    }

    /// The number of rows added, whatever their weights and however much has been forgotten.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The total frequency weight: the n of every formula.
    pub fn weight(&self) -> f64 {
        self.data.weight
    }

    /// The lowest and highest value seen of an input; `None` with no rows, or no such input.
    pub fn range(&self, input: usize) -> Option<(f64, f64)> {
        self.data
            .ranges
            .get(input)
            .copied()
            .filter(|(low, high)| low <= high)
    }

    /// The geometric mean of the rows' own σᵢ, which is 1 if they had none.
    pub fn typical_row_sigma(&self) -> f64 {
        if self.data.ln_sigmas == 0.0 {
            1.0
        } else {
            (self.data.ln_sigmas / self.weight()).exp()
        }
    }

    /// The share of the first output's variation that least squares explains: about its mean, or about
    /// zero if there is no intercept. `None` if there is no variation.
    pub fn r_squared(&self) -> Option<f64> {
        let total = self
            .data
            .factor
            .column_norm(self.basis.features(), self.basis.first());
        (total > self.perfect_residual())
            .then(|| (1.0 - (self.residual().norm / total).powi(2)).max(0.0))
    }

    pub(crate) fn factor_in(&self, frame: &Frame) -> Triangle {
        let mut factor = self.data.factor.clone();
        if self.weight() > 0.0 {
            self.frame.carry_factor(frame, &self.basis, &mut factor);
        }
        factor
    }

    pub(crate) fn check_one_output(&self) -> Result<()> {
        if self.outputs() == 1 {
            return Ok(());
        }
        Err(Error::mismatch(format!(
            "this needs one output, and the summary has {}; take one with `output`, or use `matrix_posterior`",
            self.outputs()
        )))
    }

    fn empty(basis: Basis, outputs: usize) -> Self {
        Self {
            frame: Frame::of_user(&basis, outputs),
            data: Reduced::empty(basis.features() + outputs, basis.inputs()),
            locations: vec![Location::default(); basis.inputs() + outputs],
            rows: 0,
            basis,
        }
    }

    /// The same rows' summary with another factor, such as theirs once they are decorrelated.
    pub(crate) fn with_factor(&self, factor: Triangle) -> Self {
        Self {
            basis: self.basis.clone(),
            frame: self.frame.clone(),
            data: self.data.with_factor(factor),
            locations: self.locations.clone(),
            rows: self.rows,
        }
    }

    fn data_in(&self, frame: &Frame) -> Reduced {
        self.data.with_factor(self.factor_in(frame))
    }

    fn select(&self, columns: &[usize]) -> Self {
        self.with_factor(self.data.factor.select(columns))
    }
}
