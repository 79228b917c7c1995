//! The joint posterior of the sds and correlations, from which each one's marginal is read.

use conjugate_distributions::{Interval, QuantileSpline, Tabulated, WeightedPoints};

use super::covariance::{Hyperparameters, Root};
use crate::error::Result;

#[derive(Clone, Debug)]
pub(super) enum Spreads {
    /// The one spread's posterior, and that of the spread times the conditional scale of σ.
    One {
        spread: Tabulated,
        scaled: QuantileSpline,
    },
    /// The points, and the conditional scale of σ at each.
    Several {
        points: WeightedPoints,
        scales: Vec<f64>,
    },
}

impl Spreads {
    /// The distribution of a function of the roots. With one spread, it must increase.
    pub fn marginal(
        &self,
        space: &Hyperparameters,
        support: Interval,
        function: &dyn Fn(&[Root]) -> f64,
    ) -> Result<QuantileSpline> {
        Ok(match self {
            Self::One { spread, .. } => {
                QuantileSpline::of_increasing(spread, support, &|spread| {
                    Ok(function(&[Root::diagonal(&[spread])]))
                })?
            }
            Self::Several { points, .. } => {
                let values = points.iter().map(|(_, point)| function(&space.at(point).0));
                points.marginal(&Vec::from_iter(values), support)?
            }
        })
    }

    /// The distribution of a spread times the conditional scale of σ. Given the spreads, σ over that
    /// scale always has the same distribution, so the sd is this times an independent factor.
    pub fn scaled(
        &self,
        space: &Hyperparameters,
        term: usize,
        column: usize,
    ) -> Result<QuantileSpline> {
        Ok(match self {
            Self::One { scaled, .. } => scaled.clone(),
            Self::Several { points, scales } => {
                let values = points.iter().zip(scales);
                let values = values.map(|((_, x), s)| s * space.at(x).0[term].spread(column));
                points.marginal(&Vec::from_iter(values), Interval::POSITIVE)?
            }
        })
    }
}

/// The largest error in an sd or a correlation, in its posterior sds.
pub(super) fn error(
    space: &Hyperparameters,
    points: &WeightedPoints,
    scales: &[f64],
) -> Result<f64> {
    let roots = Vec::from_iter(points.iter().map(|(_, point)| space.at(point).0));
    let mut worst: f64 = 0.0;
    for (index, term) in space.terms.iter().enumerate() {
        let own = roots.iter().map(|roots| &roots[index]);
        for column in 0..term.priors.len() {
            let sds = own
                .clone()
                .zip(scales)
                .map(|(root, s)| s * root.spread(column));
            worst = worst.max(points.error_in(&Vec::from_iter(sds))?);
        }
        for (first, second) in term.pairs() {
            let correlations = own.clone().map(|root| root.correlation(first, second));
            worst = worst.max(points.error_in(&Vec::from_iter(correlations))?);
        }
    }
    Ok(worst)
}
