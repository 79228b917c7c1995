//! Quantiles by search, for distributions with no formula for them.

use super::{Interval, Tail, Univariate};
use crate::numeric::roots::{Lattice, bracket_root};

/// A tail this close to the target, relatively, has reached it. Without the allowance, rounding
/// would push a discrete quantile that lies exactly on a step to the next one.
const STEP_ALLOWANCE: f64 = 1e-13;

pub(crate) fn lattice(distribution: &(impl Univariate + ?Sized)) -> Lattice {
    if distribution.is_discrete() {
        Lattice::Integers
    } else {
        Lattice::Floats
    }
}

/// A range that holds both quantiles at `probability`, by Chebyshev's inequality.
pub(crate) fn quantile_bounds(
    distribution: &(impl Univariate + ?Sized),
    probability: f64,
) -> Interval {
    let support = distribution.support();
    let (Some(mean), Some(sd)) = (distribution.mean(), distribution.sd()) else {
        return support;
    };
    let reach = sd / probability.sqrt() + 1e-12 * mean.abs();
    Interval::new(
        (mean - reach).floor().max(support.lower),
        (mean + reach).ceil().min(support.upper),
    )
}

/// The smallest point of `range` whose lower tail has grown, or upper shrunk, to `probability`.
pub(crate) fn invert(
    distribution: &(impl Univariate + ?Sized),
    tail: Tail,
    probability: f64,
    range: Interval,
) -> f64 {
    let lattice = lattice(distribution);
    let allowance = match lattice {
        Lattice::Integers => STEP_ALLOWANCE,
        Lattice::Floats => 0.0,
    };
    // Tails are closer to straight lines on a logarithmic scale.
    let excess = |x| tail.sign() * (distribution.tail(tail, x) / probability).ln() + allowance;
    overflowed(bracket_root(excess, range.lower, range.upper, lattice).1)
}

/// Infinity, for a search that ran to the last float.
pub(crate) fn overflowed(x: f64) -> f64 {
    if x.abs() == f64::MAX {
        x * f64::INFINITY
    } else {
        x
    }
}

/// The distinct finite points, in increasing order.
pub(crate) fn in_order(points: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut points: Vec<f64> = points.into_iter().filter(|x| x.is_finite()).collect();
    points.sort_by(f64::total_cmp);
    points.dedup();
    points
}

/// P(lower < X ≤ upper), from the tail in which it does not cancel.
pub(crate) fn mass_between(
    distribution: &(impl Univariate + ?Sized),
    lower: f64,
    upper: f64,
) -> f64 {
    let below = distribution.cdf(lower);
    let mass = if below < 0.5 {
        distribution.cdf(upper) - below
    } else {
        distribution.survival(lower) - distribution.survival(upper)
    };
    mass.max(0.0)
}
