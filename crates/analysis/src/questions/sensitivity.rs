//! Whether an answer would be another under a reasonable other prior.

use conjugate_distributions::{Tail, Univariate, probability_greater};

use crate::results::{Belief, Estimate, Quantity, Warning};

/// The prior dominates below this weight on the data. An even split does not, however it rounds.
pub const HALF: f64 = 0.5 - 1e-9;

/// Whether two probabilities of one claim would lead a reader to different conclusions.
pub fn tell_different_stories(own: f64, other: f64) -> bool {
    let verdict = |probability: f64| (probability > 0.95, probability < 0.05);
    let shift = (own - other).abs();
    shift > 0.2 || shift > 0.05 && verdict(own) != verdict(other)
}

/// Warns if the chance of passing a limit is another story under the prior `other`.
pub fn exceedance_shift(
    estimates: &[Estimate],
    other: &Belief,
    survival: impl Fn(usize, f64) -> Option<f64>,
) -> Option<Warning> {
    let asked = estimates.iter().enumerate();
    let mut asked = asked.flat_map(|(index, one)| one.limits().map(move |limit| (index, limit)));
    asked.find_map(|(index, (side, limit, own))| {
        let (topic, shifted) = match side {
            Tail::Upper => ("sensitive-limit", survival(index, limit)?),
            Tail::Lower => ("sensitive-below", 1.0 - survival(index, limit)?),
        };
        tell_different_stories(own, shifted).then(|| {
            Warning::new("prior-sensitive", topic, Quantity::Share(shifted))
                .with("own", Quantity::Share(own))
                .with("name", Quantity::Parameter(estimates[index].name.clone()))
                .with("limit", Quantity::Given(limit))
                .with("other", Quantity::Belief(other.clone()))
        })
    })
}

/// Warns if a parameter's median under the prior `other` is one that its `own` posterior finds surprising.
pub fn estimate_shift(
    name: &str,
    own: &dyn Univariate,
    other: &Belief,
    shifted: f64,
) -> Option<Warning> {
    (!(0.1..=0.9).contains(&own.cdf(shifted))).then(|| {
        Warning::new(
            "prior-sensitive",
            "sensitive-estimate",
            Quantity::Number(shifted),
        )
        .with("own", Quantity::Number(own.median()))
        .with("name", Quantity::Parameter(name.to_owned()))
        .with("other", Quantity::Belief(other.clone()))
    })
}

/// The p-value of what the data say under the priors, for `pairs` of a parameter's prior and its posterior under
/// the default one. It is two-sided, with Bonferroni's correction for several.
pub fn conflict_p_value<'a>(
    pairs: impl Iterator<Item = (&'a dyn Univariate, &'a dyn Univariate)>,
) -> Option<f64> {
    let two_sided = |(prior, usual)| {
        let sides = [
            probability_greater(prior, usual).ok()?,
            probability_greater(usual, prior).ok()?,
        ];
        Some(2.0 * sides[0].min(sides[1]))
    };
    let each = Vec::from_iter(pairs.filter_map(two_sided));
    each.iter()
        .map(|p_value| (each.len() as f64 * p_value).min(1.0))
        .reduce(f64::min)
}
