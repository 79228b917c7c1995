//! Posteriors of more unknowns than quadrature can take, as weighted points.

mod blend;
mod combine;
mod matrix;
mod proposal;
mod search;
mod thin;

pub use search::PointSearch;

use crate::check::{length, parameter};
use crate::error::Result;
use crate::quantile_spline::QuantileSpline;
use crate::univariate::{Interval, Tail};

/// The number of independent scramblings, whose spread measures the error.
const SCRAMBLINGS: usize = 8;

/// A stated error is this many standard errors: a 96% bound at seven degrees of freedom.
const STANDARD_ERRORS: f64 = 2.5;

/// A smooth distribution of several numbers, as points with weights. Made by a [`PointSearch`].
///
/// The points are scrambled Sobol points of a heavy-tailed proposal, and the weights correct for
/// its difference from the target. They come from eight fixed scramblings, so the same input gives
/// the same bytes, and the spread between the scramblings states the error.
///
/// # Example
/// The logarithms of a Gamma(3, 1) and of a Gamma(5, 1) variable, whose sum is Gamma(8, 1):
/// ```
/// use conjugate_distributions::{Gamma, Interval, PointSearch, Univariate};
///
/// let ln_density = |x: &[f64]| 3.0 * x[0] - x[0].exp() + 5.0 * x[1] - x[1].exp();
/// let points = PointSearch::from_start(&[0.0, 0.0])
///     .run(&mut |batch| Ok(batch.chunks(2).map(ln_density).collect()))?;
///
/// let sums: Vec<f64> = points.iter().map(|(_, x)| x[0].exp() + x[1].exp()).collect();
/// let (found, exact) = (points.marginal(&sums, Interval::POSITIVE)?, Gamma::new(8.0, 1.0)?);
/// assert!((found.median() - exact.median()).abs() < 0.05 * 8f64.sqrt());
/// assert!(points.error() < 0.05);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct WeightedPoints {
    dimension: usize,
    coordinates: Vec<f64>,
    weights: Vec<f64>,
    /// Whether each point stands for a cell, with neighbouring cells in order. Otherwise the
    /// scramblings lie one after another.
    is_thinned: bool,
    ln_integral: f64,
}

impl WeightedPoints {
    /// The number of coordinates of a point.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The weights, which sum to one. A point outside the target's support has the weight zero.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Each weight with its point.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (f64, &[f64])> + Clone {
        let points = self.coordinates.chunks(self.dimension);
        self.weights.iter().copied().zip(points)
    }

    /// ln of the integral of the target's density, which need not have been normalised.
    pub fn ln_integral(&self) -> f64 {
        self.ln_integral
    }

    /// The number of equally weighted points that these are worth: 1/Σw².
    pub fn effective_number(&self) -> f64 {
        self.weights.iter().map(|w| w * w).sum::<f64>().recip()
    }

    /// The largest [error in](Self::error_in) any coordinate.
    pub fn error(&self) -> f64 {
        let in_coordinate = |index: usize| {
            self.quantile_error(&Vec::from_iter(self.iter().map(|(_, point)| point[index])))
        };
        (0..self.dimension).map(in_coordinate).fold(0.0, f64::max)
    }

    /// The largest error in the median and in the ends of the 95% interval of a quantity, in its sds.
    ///
    /// It is 2.5 standard errors. The sd is that of a normal distribution with the same interval, so
    /// it exists however heavy the tails are.
    ///
    /// # Errors
    /// Unless there is one value for each point, which is finite if the point has weight.
    pub fn error_in(&self, values: &[f64]) -> Result<f64> {
        self.check(values)?;
        Ok(self.quantile_error(values))
    }

    /// The mean of a quantity, and 2.5 standard errors of it, in the quantity's own units.
    ///
    /// # Errors
    /// As for [`error_in`](Self::error_in).
    pub fn expectation(&self, values: &[f64]) -> Result<(f64, f64)> {
        self.check(values)?;
        Ok(self.average(&|index| values[index]))
    }

    /// The smoothed distribution on `support` of a quantity that has these `values` at the points.
    ///
    /// Tails below 0.001 are extrapolated.
    ///
    /// # Errors
    /// As for [`error_in`](Self::error_in), or if `support` is empty.
    pub fn marginal(&self, values: &[f64], support: Interval) -> Result<QuantileSpline> {
        self.check(values)?;
        let ranked = ranked(values, &self.weights);
        let of_points = |tail, probability: f64| {
            Ok(match tail {
                Tail::Lower => quantile(&ranked, probability),
                Tail::Upper => quantile(&ranked, 1.0 - probability),
            })
        };
        // The fourth knot on each side is an end of the 95% interval.
        QuantileSpline::through(support, 6, 0.49, &of_points)?
            .refined(self.effective_number(), &of_points)
    }

    fn check(&self, values: &[f64]) -> Result<()> {
        length("values", values.len(), self.weights.len())?;
        let mut weighty = self.weighty();
        weighty.try_for_each(|index| parameter("a value", values[index]).finite().map(drop))
    }

    /// The indices of the points that have weight.
    fn weighty(&self) -> impl Iterator<Item = usize> {
        (0..self.weights.len()).filter(|&index| self.weights[index] > 0.0)
    }

    /// The mean of a value that is given by a point's index, and its error.
    fn average(&self, value: &dyn Fn(usize) -> f64) -> (f64, f64) {
        let mean: f64 = self.weighty().map(|i| self.weights[i] * value(i)).sum();
        let residual = |index: usize| self.weights[index] * (value(index) - mean);
        let variance = if self.is_thinned {
            // The cells are disjoint, and a pair's difference bounds the variance within them.
            let pairs = (1..self.weights.len()).step_by(2);
            pairs.map(|i| (residual(i) - residual(i - 1)).powi(2)).sum()
        } else {
            let (mut sums, each) = ([0.0; SCRAMBLINGS], self.weights.len() / SCRAMBLINGS);
            self.weighty().for_each(|i| sums[i / each] += residual(i));
            let count = SCRAMBLINGS as f64;
            sums.iter().map(|sum| sum * sum).sum::<f64>() * count / (count - 1.0)
        };
        (mean, STANDARD_ERRORS * variance.sqrt())
    }

    fn quantile_error(&self, values: &[f64]) -> f64 {
        let ranked = ranked(values, &self.weights);
        let at = |probability| quantile(&ranked, probability);
        let error = |probability: f64| {
            let x = at(probability);
            let (_, doubt) = self.average(&|index| f64::from(values[index] <= x));
            0.5 * (at(probability + doubt) - at(probability - doubt))
        };
        let worst = [0.025, 0.5, 0.975]
            .map(error)
            .into_iter()
            .fold(0.0, f64::max);
        let sd = (at(0.975) - at(0.025)) / 3.92;
        if worst > 0.0 { worst / sd } else { 0.0 }
    }
}

/// The values that have weight, in order, each with the weight below it and half its own.
fn ranked(values: &[f64], weights: &[f64]) -> Vec<(f64, f64)> {
    let pairs = values.iter().copied().zip(weights.iter().copied());
    let mut ranked = Vec::from_iter(pairs.filter(|pair| pair.1 > 0.0));
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut below = 0.0;
    for (_, weight) in &mut ranked {
        (*weight, below) = (below + 0.5 * *weight, below + *weight);
    }
    ranked
}

/// Interpolates between ranked values.
fn quantile(ranked: &[(f64, f64)], probability: f64) -> f64 {
    let next = ranked.partition_point(|pair| pair.1 < probability);
    let (low, high) = (
        ranked[next.saturating_sub(1)],
        ranked[next.min(ranked.len() - 1)],
    );
    if low.1 == high.1 {
        return low.0;
    }
    low.0 + (high.0 - low.0) * (probability - low.1) / (high.1 - low.1)
}
