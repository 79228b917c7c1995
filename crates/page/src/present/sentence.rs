//! The sentences that every kind of model shares.

use conjugate_analysis::results::Estimate;

use super::digits;
use super::scene::Scene;
use crate::words::say;

/// A quantity's estimate and interval, in the words of `message`.
pub fn estimate(scene: &Scene<'_>, message: &str, estimate: &Estimate) -> String {
    let digits = scene.digits(estimate);
    say!(
        scene.words,
        message,
        name = scene.parameter_phrase(&estimate.name),
        estimate = scene.with_unit(
            digits.show(estimate.typical()),
            scene.unit_key(&estimate.name)
        ),
        low = digits.show(estimate.interval.lower),
        high = digits.show(estimate.interval.upper),
        level = scene.level(),
    )
}

/// The chance of exceeding each limit that was asked about.
pub fn exceedances(scene: &Scene<'_>, parameters: &[Estimate]) -> Vec<String> {
    let sentences = parameters.iter().filter_map(|estimate| {
        let above = estimate.exceedance?;
        let limit = scene.with_unit(digits::given(above.limit), scene.unit_key(&estimate.name));
        Some(say!(
            scene.words,
            "answer-above",
            name = scene.parameter_phrase(&estimate.name),
            limit = limit,
            probability = digits::percent(above.probability_above)
        ))
    });
    sentences.collect()
}
