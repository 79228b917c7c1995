//! The merged rows, on columns that have been made orthonormal.

use std::ops::Range;

use conjugate_distributions::Link;

use crate::error::{Error, ErrorKind, Result};
use crate::family::Family;
use crate::matrix::Matrix;
use crate::rows::Merged;
use crate::vector::{add_multiple, dot, sort_by_first};

/// The data as the likelihood reads them. The multipliers of its columns are called *coefficients*,
/// to tell them from the weights of the caller's columns.
///
/// Columns under the default prior are orthonormal, which keeps a calendar year or a polynomial from
/// costing digits. A column with a prior of its own only loses its projection on those, so its
/// coefficient is still its weight.
pub(crate) struct Table {
    pub family: Family,
    pub columns: Vec<Vec<f64>>,
    /// The indices of the columns under the default prior.
    pub defaults: Vec<usize>,
    pub responses: Vec<f64>,
    pub sizes: Vec<f64>,
    pub frequencies: Vec<f64>,
    /// What each row adds to its predictor: see [`offset`].
    pub offsets: Vec<f64>,
    /// The factors of the likelihood that depend on the dispersion alone: see [`tallies`].
    pub tallies: Vec<(f64, f64)>,
    /// Row j holds the caller's weights that give this table's column j.
    pub recipes: Matrix,
    /// The coefficients of a rough fit by least squares.
    pub start: Vec<f64>,
}

/// The offset makes a Poisson row's predictor ln(mean / (count + ½)), so that huge counts do not
/// cancel. It makes a negative binomial row's ln mean, and a measurement's minus its residual.
fn offset(family: Family, response: f64, size: f64) -> f64 {
    match family {
        Family::Binomial | Family::BetaBinomial => 0.0,
        Family::Poisson => (size / (response + 0.5)).ln(),
        Family::NegativeBinomial => size.ln(),
        Family::StudentT => -response,
    }
}

/// Each distinct count, with the power that Γ(dispersion + count) / Γ(dispersion) has in the likelihood.
///
/// That ratio costs more than all the rest of a row, and many rows share a count.
fn tallies(family: Family, rows: &Merged) -> Vec<(f64, f64)> {
    let (counts, sign) = match family {
        Family::NegativeBinomial => (&rows.responses, 1.0),
        Family::BetaBinomial => (&rows.sizes, -1.0),
        _ => return Vec::new(),
    };
    let pairs = counts
        .iter()
        .zip(&rows.frequencies)
        .filter(|pair| *pair.0 > 0.0);
    let mut tallies = Vec::from_iter(pairs.map(|(&count, frequency)| (count, sign * frequency)));
    sort_by_first(&mut tallies);
    let total = |run: &[(f64, f64)]| (run[0].0, run.iter().map(|tally| tally.1).sum());
    tallies.chunk_by(|a, b| a.0 == b.0).map(total).collect()
}

/// What one row alone says of the linear predictor, and roughly with what precision.
fn rough_estimate(family: Family, response: f64, size: f64) -> (f64, f64) {
    let (successes, failures) = (response + 0.5, size - response + 0.5);
    let (estimate, precision) = match family.link() {
        Some(Link::Logit) => (
            (successes / failures).ln(),
            successes * failures / (successes + failures),
        ),
        Some(_) => ((successes / size).ln(), successes),
        None => (response, 1.0),
    };
    // Overdispersion caps what one row can say.
    let cap = if family.has_dispersion() {
        1.0
    } else {
        f64::MAX
    };
    (estimate, precision.min(cap))
}

impl Table {
    pub fn new(family: Family, rows: Merged, defaults: Vec<usize>) -> Result<Self> {
        let outcomes = || rows.responses.iter().zip(&rows.sizes);
        let (estimates, mut precisions): (Vec<f64>, Vec<f64>) = outcomes()
            .map(|(&y, &size)| rough_estimate(family, y, size))
            .unzip();
        for (precision, frequency) in precisions.iter_mut().zip(&rows.frequencies) {
            *precision *= frequency;
        }
        let mut table = Self {
            family,
            defaults,
            offsets: Vec::from_iter(outcomes().map(|(&y, &size)| offset(family, y, size))),
            tallies: tallies(family, &rows),
            recipes: Matrix::identity(rows.columns.len()),
            start: vec![0.0; rows.columns.len()],
            columns: rows.columns,
            responses: rows.responses,
            sizes: rows.sizes,
            frequencies: rows.frequencies,
        };
        table.orthonormalise(&precisions, estimates)?;
        Ok(table)
    }

    /// Modified Gram–Schmidt, in which each row counts by its precision. It also fits the `estimates`.
    fn orthonormalise(&mut self, precisions: &[f64], mut estimates: Vec<f64>) -> Result<()> {
        let length = |column: &[f64]| {
            let squares = column.iter().zip(precisions).map(|(x, w)| w * x * x);
            squares.sum::<f64>().sqrt()
        };
        let lengths = Vec::from_iter(self.columns.iter().map(|column| length(column)));
        let mut remaining = Vec::from_iter(0..self.columns.len());
        for &index in &self.defaults {
            let mut unit = std::mem::take(&mut self.columns[index]);
            let left = length(&unit);
            if left <= 1e-11 * lengths[index] || left < 1e-140 {
                return Err(self.collinear(index, &lengths));
            }
            let values = unit.iter_mut().chain(&mut self.recipes[index]);
            values.for_each(|value| *value /= left);
            let weighted = Vec::from_iter(unit.iter().zip(precisions).map(|(x, w)| x * w));
            let recipe = self.recipes[index].to_vec();
            remaining.retain(|&other| other != index);
            for &other in &remaining {
                let overlap = dot(&weighted, &self.columns[other]);
                add_multiple(&mut self.columns[other], -overlap, &unit);
                add_multiple(&mut self.recipes[other], -overlap, &recipe);
            }
            self.start[index] = dot(&weighted, &estimates);
            add_multiple(&mut estimates, -self.start[index], &unit);
            self.columns[index] = unit;
        }
        Ok(())
    }

    fn collinear(&self, index: usize, lengths: &[f64]) -> Error {
        let is_part = |&other: &usize| {
            (self.recipes[index][other] * lengths[other]).abs() > 1e-7 * lengths[index]
        };
        let parts = Vec::from_iter((0..index).filter(is_part));
        let cause = match parts.as_slice() {
            [] => "is zero in every row, or too small to compute with".to_owned(),
            [only] => format!("is a multiple of column {only}"),
            _ => format!("is a combination of the columns {parts:?}"),
        };
        let message = format!(
            "column {index} {cause}, so the rows say nothing of its weight; drop it, or give it a proper prior"
        );
        Error::new(ErrorKind::Collinear, message).in_columns([vec![index], parts].concat())
    }

    pub fn rows(&self) -> usize {
        self.responses.len()
    }

    /// The number of the caller's rows that a table with a dispersion stands for.
    pub fn total_frequency(&self) -> f64 {
        self.frequencies.iter().sum()
    }

    /// The caller's weights that these coefficients amount to.
    pub fn weights(&self, coefficients: &[f64]) -> Vec<f64> {
        self.recipes.combine_rows(coefficients)
    }

    /// Writes the predictors of some rows, with their offsets.
    #[inline(always)]
    pub fn predict(&self, coefficients: &[f64], rows: Range<usize>, predictors: &mut [f64]) {
        predictors.copy_from_slice(&self.offsets[rows.clone()]);
        for (column, &coefficient) in self.columns.iter().zip(coefficients) {
            add_multiple(predictors, coefficient, &column[rows.clone()]);
        }
    }

    pub fn predictors(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut predictors = vec![0.0; self.rows()];
        self.predict(coefficients, 0..self.rows(), &mut predictors);
        predictors
    }
}
