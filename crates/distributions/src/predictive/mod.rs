//! Distributions of future data, with the parameter integrated out.

mod beta_binomial;
mod beta_negative_binomial;
mod beta_prime;
mod double_lomax;
mod exponentiated;
mod negative_binomial;
mod uniform_pareto;

pub(crate) use beta_binomial::Successes;
pub(crate) use beta_negative_binomial::Failures;
pub(crate) use beta_prime::BetaPrime;
pub(crate) use double_lomax::DoubleLomax;
pub(crate) use exponentiated::Exponentiated;
pub(crate) use negative_binomial::Events;
pub(crate) use uniform_pareto::UniformPareto;

use crate::check::{parameter, shown};
use crate::continuous::Beta;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::special::binomial_deviance;
use crate::univariate::{Interval, Tail, Univariate};

/// The predictive distribution of each outcome.
pub(crate) type Predictives = Vec<Box<dyn Univariate>>;

/// The predictives of a model with one outcome.
pub(crate) fn one(distribution: impl Univariate + 'static) -> Result<Predictives> {
    Ok(vec![Box::new(distribution)])
}

/// Checks a number of future trials or observations.
pub(crate) fn how_many(next: f64) -> Result<f64> {
    parameter("next", next).positive_count()
}

/// Refuses all but one future observation, for a model whose totals have no closed form.
pub(crate) fn only_one(model: &str, next: f64) -> Result<()> {
    if how_many(next)? == 1.0 {
        return Ok(());
    }
    let next = shown(next);
    let message = format!(
        "{model} predicts one observation at a time: the total of the next {next} has no closed form"
    );
    Err(Error::new(ErrorKind::Unsupported, message))
}

/// `ln_probability(x)` where x is a whole number of the support, and −∞ elsewhere.
fn on_counts(support: Interval, x: f64, ln_probability: impl FnOnce() -> f64) -> f64 {
    if x.is_nan() {
        x
    } else if support.contains(x) && x.fract() == 0.0 {
        ln_probability().min(0.0)
    } else {
        f64::NEG_INFINITY
    }
}

/// A tail of a distribution of counts. `inside` gives it at a count that has others above it.
fn count_tail(support: Interval, tail: Tail, x: f64, inside: impl FnOnce(f64) -> f64) -> f64 {
    if x.is_nan() {
        x
    } else if x < 0.0 {
        f64::from(tail == Tail::Upper)
    } else if x >= support.upper {
        f64::from(tail == Tail::Lower)
    } else {
        inside(x.floor()).min(1.0)
    }
}

/// A tail as a sum of probabilities, if one side of `count` is short enough for that.
///
/// The `ratio` at a count is the next count's probability over its own.
fn summed_tail(
    distribution: &impl Univariate,
    ratio: impl Fn(f64) -> f64,
    tail: Tail,
    count: f64,
) -> Option<f64> {
    const MOST_TERMS: f64 = 2000.0;
    /// Ratios carry a probability this far at most, so that their rounding does not build up.
    const RUN: u32 = 32;
    let sum = |side| {
        let (first, last) = match side {
            Tail::Lower => (0.0, count),
            Tail::Upper => (count + 1.0, distribution.support().upper),
        };
        let terms = last - first + 1.0;
        let mut before = 0.0_f64;
        let probability = |term| {
            let count = first + f64::from(term);
            let carried = before * ratio(count - 1.0);
            before = match term % RUN > 0 && before > 1e-30 && carried.is_normal() {
                true => carried,
                false => distribution.density(count),
            };
            before
        };
        (terms <= MOST_TERMS).then(|| (0..terms as u32).map(probability).sum::<f64>())
    };
    // A complement smaller than this would have lost too many digits.
    let complement = || {
        sum(tail.opposite())
            .map(|other| 1.0 - other)
            .filter(|&rest| rest > 0.01)
    };
    sum(tail).or_else(complement)
}

/// ln E[exp(−deviance)] under `belief`: how far the marginal lies below the likelihood's peak.
fn ln_average_over_peak(belief: &Beta, successes: f64, failures: f64) -> f64 {
    let posterior = Beta::unchecked(belief.a() + successes, belief.b() + failures);
    let p = Interval::UNIT.interior(posterior.a() / (posterior.a() + posterior.b()));
    belief.ln_density(p) - posterior.ln_density(p) - binomial_deviance(successes, failures, p)
}

/// A tail of p / (1 − p), read from the end of [0, 1] at which floats are fine.
fn odds_tail(belief: &Beta, tail: Tail, odds: f64) -> f64 {
    if odds <= 1.0 {
        belief.tail(tail, odds / (1.0 + odds))
    } else {
        belief
            .mirrored()
            .tail(tail.opposite(), (1.0 + odds).recip())
    }
}
