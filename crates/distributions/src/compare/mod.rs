//! Independent uncertain numbers, compared by quadrature.

mod convolution;
mod correction;
mod difference;
mod effect;
mod expectation;
mod interpolated;
mod ratio;
mod standing;
mod table;
mod trapezoid;

pub use difference::Difference;
pub use effect::ln_jzs_bayes_factor;
use expectation::{expectation, resolved};
pub use interpolated::Interpolated;
pub use ratio::Ratio;
pub use standing::{Standing, standings};

use crate::error::{Error, ErrorKind};
use crate::numeric::quadrature::TOLERANCE;
use crate::univariate::{Interval, Tail, Univariate, search};

/// P(first > second) for two independent continuous distributions, to 1e-9.
///
/// # Errors
/// If either is discrete.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, probability_greater};
///
/// let chance = probability_greater(&Beta::new(9.0, 15.0)?, &Beta::new(4.0, 18.0)?)?;
/// assert!((chance - 0.935_665_321_939).abs() < 1e-11);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
pub fn probability_greater(first: &dyn Univariate, second: &dyn Univariate) -> Result<f64, Error> {
    require_continuous(first, second)?;
    Ok(order_probability(first, Tail::Upper, second))
}

fn require_continuous(first: &dyn Univariate, second: &dyn Univariate) -> Result<(), Error> {
    if first.is_discrete() || second.is_discrete() {
        let message = "only continuous distributions can be compared, but one is discrete";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    Ok(())
}

/// The probability that `first` falls in this `tail` from `second`.
pub(crate) fn order_probability(
    first: &dyn Univariate,
    tail: Tail,
    second: &dyn Univariate,
) -> f64 {
    let reflected = |origin| {
        first
            .subtracted_from(origin)
            .zip(second.subtracted_from(origin))
    };
    let is_unit = second.support() == Interval::UNIT;
    let probability = match reflected(if is_unit { 1.0 } else { second.median() }) {
        // Floats are coarse near 1, so the upper half is done as a distance from it.
        Some((a, b)) if is_unit => {
            let half = Interval::new(0.0, 0.5);
            order_within(first, tail, second, half) + order_within(&a, tail.opposite(), &b, half)
        }
        Some((a, b)) => order_within(&a, tail.opposite(), &b, b.support()),
        None => order_within(first, tail, second, second.support()),
    };
    probability.clamp(0.0, 1.0)
}

/// The part of [`order_probability`] in which `second` is within `range`.
fn order_within(
    first: &dyn Univariate,
    tail: Tail,
    second: &dyn Univariate,
    range: Interval,
) -> f64 {
    let mut breaks = outline(first);
    breaks.extend(second.landmarks());
    expectation(second, range, breaks, TOLERANCE, |x| first.tail(tail, x))
        + beyond_floats(first, tail, second, range, [1.0, 0.0])
}

/// What the [`expectation`] of `first.tail(tail, slope * y + shift)` misses outside the range of
/// floats, where a vague prior can have most of its mass.
///
/// Both tails are power laws out there, and their exponents say which is the more extreme.
fn beyond_floats(
    first: &dyn Univariate,
    tail: Tail,
    second: &dyn Univariate,
    range: Interval,
    [slope, shift]: [f64; 2],
) -> f64 {
    let beyond = |side: Tail, edge: f64, cut: f64| {
        let image = slope * cut + shift;
        let masses = [first.tail(side, image), second.tail(side, cut)];
        if edge == cut || masses[0] * masses[1] == 0.0 {
            return 0.0;
        }
        let ln_hazards = [
            first.ln_density(image) + slope.ln() - masses[0].ln(),
            second.ln_density(cut) - masses[1].ln(),
        ];
        let share = (1.0 + (ln_hazards[1] - ln_hazards[0]).exp()).recip();
        let both = -side.sign() * tail.sign() * masses[0] * masses[1];
        if share.is_nan() { 0.0 } else { both * share }
    };
    let cuts = resolved(range);
    beyond(Tail::Lower, range.lower, cuts.lower) + beyond(Tail::Upper, range.upper, cuts.upper)
}

/// The landmarks and the finite ends of the support.
fn outline(distribution: &dyn Univariate) -> Vec<f64> {
    let support = distribution.support();
    search::in_order(
        distribution
            .landmarks()
            .into_iter()
            .chain([support.lower, support.upper]),
    )
}

/// Landmarks of `combine(a, b)`: an even selection of its values on two outlines.
fn combined_landmarks(
    first: &[f64],
    second: &[f64],
    combine: impl Fn(f64, f64) -> f64,
) -> Vec<f64> {
    const KEPT: usize = 64;
    let pairs = first
        .iter()
        .flat_map(|&a| second.iter().map(move |&b| (a, b)));
    let all = search::in_order(pairs.map(|(a, b)| combine(a, b)));
    let selection = all.iter().step_by(all.len() / KEPT + 1).chain(all.last());
    search::in_order(selection.copied())
}

/// A quantile, searched for between the two landmarks that enclose it.
fn invert_among(
    distribution: &dyn Univariate,
    landmarks: &[f64],
    tail: Tail,
    probability: f64,
) -> f64 {
    let is_short = |&x: &f64| tail.sign() * (distribution.tail(tail, x) - probability) < 0.0;
    let (before, after) = landmarks.split_at(landmarks.partition_point(is_short));
    let support = distribution.support();
    let range = Interval::new(
        *before.last().unwrap_or(&support.lower),
        *after.first().unwrap_or(&support.upper),
    );
    search::invert(distribution, tail, probability, range)
}
