//! The sentences that every kind of model shares.

use conjugate_analysis::results::{Estimate, PointHypothesis};
use conjugate_distributions::Tail;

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

/// The chance of passing each limit that was asked about.
pub fn exceedances(scene: &Scene<'_>, parameters: &[Estimate]) -> Vec<String> {
    let sentences = parameters.iter().flat_map(|estimate| {
        estimate.limits().map(|(side, limit, probability)| {
            say!(
                scene.words,
                if side == Tail::Upper {
                    "answer-above"
                } else {
                    "answer-below"
                },
                name = scene.parameter_phrase(&estimate.name),
                limit = scene.with_unit(digits::given(limit), scene.unit_key(&estimate.name)),
                probability = digits::percent(probability)
            )
        })
    });
    sentences.collect()
}

pub fn point_hypothesis(scene: &Scene<'_>, hypothesis: &PointHypothesis) -> String {
    let (parameter, ln_factor) = (&hypothesis.parameter, hypothesis.ln_bayes_factor);
    let message = match (hypothesis.cauchy_scale, ln_factor >= 0.0) {
        (None, true) => "answer-point-for",
        (None, false) => "answer-point-against",
        (Some(_), true) => "answer-t-test-for",
        (Some(_), false) => "answer-t-test-against",
    };
    say!(
        scene.words,
        message,
        name = scene.parameter_phrase(parameter),
        value = scene.with_unit(digits::given(hypothesis.value), scene.unit_key(parameter)),
        factor = digits::factor(ln_factor.abs()),
    )
}
