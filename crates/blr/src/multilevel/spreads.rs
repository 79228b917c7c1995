//! The joint posterior of the sds and correlations, from which each one's marginal is read.

use conjugate_distributions::{Interval, QuantileSpline, Tabulated, WeightedPoints};

use super::covariance::{Hyperparameters, Root};
use crate::error::Result;

#[derive(Clone, Debug)]
pub(super) enum Spreads {
    /// The one spread's posterior, and that of the spread times the conditional scale of σ.
    One {
        spread: Box<Tabulated>,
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
                QuantileSpline::of_increasing(&**spread, support, &|spread| {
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
                // Under independent priors this is the sd itself, which keeps to the bounds of its own.
                let Interval { lower, upper } = space.terms[term].priors[column].support();
                let bounds = space
                    .latents
                    .as_ref()
                    .map(|own| [lower, upper].map(|end| end * own.typical_sigma));
                points.marginal(
                    &Vec::from_iter(values),
                    bounds.map_or(Interval::POSITIVE, Interval::from),
                )?
            }
        })
    }
}

/// A result that is less sure than this many posterior sds is an error instead.
pub(crate) const WORST_ERROR: f64 = 0.3;

/// The standard normal density at an end of the 95% interval.
const DENSITY_AT_END: f64 = 0.0584;

/// The error to state for an interval's end that may be off by `shift` sds, and whose tail's probability
/// may be off by `doubt`.
///
/// In the valley between two peaks, an end moves far with no change in its probability, and no number
/// of points would pin it. Such an interval is sound, so it is marked with the worst error and kept.
pub(super) fn stated_error(shift: f64, doubt: f64) -> f64 {
    match shift > WORST_ERROR {
        true => WORST_ERROR.max(doubt / DENSITY_AT_END),
        false => shift,
    }
}

/// The error to state for a quantity that has these values at the points.
pub(super) fn error_in(points: &WeightedPoints, values: &[f64]) -> Result<f64> {
    let shift = points.error_in(values)?;
    if shift <= WORST_ERROR {
        return Ok(shift);
    }
    let mut order = Vec::from_iter(0..values.len());
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0.0);
    for index in order {
        below += points.weights()[index];
        ranks[index] = below;
    }
    let mut doubt: f64 = 0.0;
    for probability in [0.025, 0.975] {
        let is_below = ranks.iter().map(|&rank| f64::from(rank <= probability));
        doubt = doubt.max(points.expectation(&Vec::from_iter(is_below))?.1);
    }
    Ok(stated_error(shift, doubt))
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
            worst = worst.max(error_in(points, &Vec::from_iter(sds))?);
        }
        for (first, second) in term.pairs() {
            let correlations = own.clone().map(|root| root.correlation(first, second));
            worst = worst.max(error_in(points, &Vec::from_iter(correlations))?);
        }
    }
    Ok(worst)
}
