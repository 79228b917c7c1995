//! The sentences that every kind of model shares.

use conjugate_analysis::results::{Estimate, PointHypothesis};
use conjugate_distributions::{Interval, Tail};

use super::digits;
use super::scene::Scene;
use crate::words::say;

/// A quantity's estimate and interval, in the words of `message`.
pub fn estimate(scene: &Scene<'_>, message: &str, estimate: &Estimate) -> String {
    let (factor, sign) = percentage(scene, estimate);
    let Interval { lower, upper } = estimate.interval;
    let sd = estimate.sd.map(|sd| factor * sd);
    let digits = scene
        .digits_for(sd, Interval::new(factor * lower, factor * upper))
        .within((
            factor * estimate.support.lower,
            factor * estimate.support.upper,
        ));
    let show = |value: f64| format!("{}{sign}", digits.show(factor * value));
    say!(
        scene.words,
        message,
        name = scene.parameter_phrase(&estimate.name),
        estimate = scene.with_unit(show(estimate.typical()), scene.unit_key(&estimate.name)),
        low = show(lower),
        high = show(upper),
        level = scene.level(),
    )
}

/// What to multiply a quantity by in a sentence, and the sign that then follows it.
fn percentage(scene: &Scene<'_>, estimate: &Estimate) -> (f64, &'static str) {
    if scene.is_in_percent(&estimate.name) {
        (100.0, "%")
    } else {
        (1.0, "")
    }
}

/// The chance of passing each limit that was asked about.
pub fn exceedances(scene: &Scene<'_>, parameters: &[Estimate]) -> Vec<String> {
    let sentences = parameters.iter().flat_map(|estimate| {
        estimate.limits().map(|(side, limit, probability)| {
            let limit = match percentage(scene, estimate) {
                (_, "") => digits::given(limit).to_string(),
                (factor, sign) => format!(
                    "{}{sign}",
                    digits::significant(factor * limit, 12).trimmed()
                ),
            };
            say!(
                scene.words,
                if side == Tail::Upper {
                    "answer-above"
                } else {
                    "answer-below"
                },
                name = scene.parameter_phrase(&estimate.name),
                limit = scene.with_unit(limit, scene.unit_key(&estimate.name)),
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
