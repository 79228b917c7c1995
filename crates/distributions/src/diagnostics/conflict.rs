//! P-values of a sufficient statistic under the prior predictive.

use crate::continuous::{Beta, Gamma};
use crate::predictive::{BetaPrime, Successes};
use crate::univariate::Univariate;
use crate::univariate::shape::Shape;

/// Twice the smaller tail at `x`, which both tails include.
pub(crate) fn two_sided(predictive: &impl Univariate, x: f64) -> f64 {
    let step = f64::from(predictive.is_discrete());
    (2.0 * predictive.cdf(x).min(predictive.survival(x - step))).min(1.0)
}

/// The larger of the two-sided p-value and the probability of counts no likelier than this one.
///
/// Tails alone would reject no successes under a flat prior; density alone would reject half of
/// them under Jeffreys'. A total of fractional weights is rounded.
pub(crate) fn of_count<D: Univariate>(predictive: &D, shape: &Shape<D>, count: f64) -> f64 {
    let tails = two_sided(predictive, count.round());
    if tails == 0.0 || tails == 1.0 {
        return tails;
    }

    tails.max(shape.mass_no_denser_than(count.round())).min(1.0)
}

pub(crate) fn of_successes(belief: Beta, successes: f64, trials: f64) -> Option<f64> {
    let predictive = Successes {
        belief,
        trials: trials.round(),
    };
    (trials >= 0.5).then(|| of_count(&predictive, &predictive.shape(), successes))
}

/// The p-value of the `exposure` that it took to see this many `events`.
///
/// Censored data are treated as if watching had stopped at the last event.
pub(crate) fn of_waiting(belief: &Gamma, events: f64, exposure: f64) -> Option<f64> {
    if exposure == 0.0 {
        None
    } else if events == 0.0 {
        Some((2.0 * BetaPrime::compound(1.0, belief).survival(exposure)).min(1.0))
    } else {
        Some(two_sided(&BetaPrime::compound(events, belief), exposure))
    }
}

/// Bonferroni's p-value for "none of these is extreme".
pub(crate) fn of_any(p_values: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    let p_values: Vec<f64> = p_values.into_iter().flatten().collect();
    let least = p_values.iter().copied().reduce(f64::min)?;
    Some((least * p_values.len() as f64).min(1.0))
}
