//! The sentences that every kind of model shares.

use conjugate_analysis::results::{Bound, Estimate, OwnScale, PointHypothesis};
use conjugate_distributions::{Interval, Tail};

use super::digits::{self, Digits};
use super::scene::Scene;
use crate::words::say;

/// The digits for a quantity's numbers. A bound has no width to follow, so it gets four.
pub fn digits_of(scene: &Scene<'_>, estimate: &Estimate) -> Digits {
    match bound_of(estimate) {
        Some(end) => scene.digits_for(Some(end / 100.0), Interval::REAL),
        None => scene.digits(estimate),
    }
}

fn bound_of(estimate: &Estimate) -> Option<f64> {
    Some(match estimate.bound? {
        Bound::Lower => estimate.interval.lower,
        Bound::Upper => estimate.interval.upper,
    })
}

/// A quantity's estimate and interval, in the words of `message`, or else its bound.
pub fn estimate(scene: &Scene<'_>, message: &str, estimate: &Estimate) -> String {
    if let Some(end) = bound_of(estimate) {
        let shown = digits_of(scene, estimate).show(end);
        return say!(
            scene.words,
            match estimate.bound {
                Some(Bound::Lower) => "answer-bound-above",
                _ => "answer-bound-below",
            },
            name = scene.parameter_phrase(&estimate.name),
            bound = scene.with_unit(shown, scene.unit_key(&estimate.name)),
            level = scene.level(),
        );
    }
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
    let sentence = say!(
        scene.words,
        message,
        name = scene.parameter_phrase(&estimate.name),
        estimate = scene.with_unit(show(estimate.typical()), scene.unit_key(&estimate.name)),
        low = show(lower),
        high = show(upper),
        level = scene.level(),
    );
    with_own_scale(scene, sentence, estimate)
}

/// A `sentence` about an estimate, and then the same in a column's own units if it is of a transform.
pub fn with_own_scale(scene: &Scene<'_>, sentence: String, estimate: &Estimate) -> String {
    let Some(OwnScale { column, band }) = &estimate.own_units else {
        return sentence;
    };
    let digits = scene.digits_for(Some(band.interval.width() / 4.0), band.interval);
    let own = say!(
        scene.words,
        "answer-own-scale",
        y = scene.label(column),
        estimate = scene.with_unit(digits.show(band.median), column),
        low = digits.show(band.interval.lower),
        high = digits.show(band.interval.upper),
    );
    format!("{sentence} {own}")
}

/// What to multiply a quantity by in a sentence, and the sign that then follows it.
fn percentage(scene: &Scene<'_>, estimate: &Estimate) -> (f64, &'static str) {
    if scene.is_in_percent(&estimate.name) {
        (100.0, "%")
    } else {
        (1.0, "")
    }
}

/// A limit on a quantity as it was given, with its unit.
pub fn limit(scene: &Scene<'_>, estimate: &Estimate, limit: f64) -> String {
    let shown = match percentage(scene, estimate) {
        (_, "") => digits::given(limit).to_string(),
        (factor, sign) => {
            let scaled = digits::significant(factor * limit, 12).trimmed();
            format!("{scaled}{sign}")
        }
    };
    scene.with_unit(shown, scene.unit_key(&estimate.name))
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
                limit = self::limit(scene, estimate, limit),
                probability = digits::percent(probability)
            )
        })
    });
    sentences.collect()
}

pub fn point_hypothesis(scene: &Scene<'_>, hypothesis: &PointHypothesis) -> String {
    let (parameter, ln_factor) = (&hypothesis.parameter, hypothesis.ln_bayes_factor);
    // Among groups, “a difference” would be read as one between them.
    let has_groups = !scene.outcome.results.groups.is_empty();
    let message = match (hypothesis.cauchy_scale, ln_factor >= 0.0) {
        (Some(_), true) if has_groups => "answer-t-test-alone-for",
        (Some(_), false) if has_groups => "answer-t-test-alone-against",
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
