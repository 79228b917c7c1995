//! Whether an answer would be another under a reasonable other prior.

use conjugate_distributions::Tail;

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
