//! The result in sentences.

use super::exhibit::{FEW_GROUPS, Subject};
use super::scene::Scene;
use super::{digits, family, groups, regression};
use crate::analysis::Fit;
use crate::results::Estimate;
use crate::words::say;

pub fn sentences(scene: &Scene<'_>) -> Vec<String> {
    let outcome = scene.outcome;
    let mut sentences =
        Vec::from_iter(outcome.leading.as_ref().map(|leading| {
            groups::sentence(scene, &outcome.results.comparisons[leading.comparison])
        }));
    if outcome.fits.len() > 2 {
        sentences.insert(
            0,
            say!(scene.words, "answer-groups", groups = outcome.fits.len()),
        );
    }
    if outcome.fits.len() > FEW_GROUPS {
        return sentences;
    }
    for (fit, (group, inference)) in outcome.fits.iter().zip(outcome.results.inferences()) {
        let own = match (fit, &inference.family, &inference.regression) {
            (Fit::Family(fit), Some(results), _) => family::answer::sentences(
                scene,
                &Subject {
                    fit,
                    inference,
                    results,
                },
            ),
            (Fit::Regression(fit), _, Some(results)) => regression::answer::sentences(
                scene,
                &Subject {
                    fit,
                    inference,
                    results,
                },
            ),
            _ => Vec::new(),
        };
        sentences.extend(if group.is_some() {
            vec![scene.for_group(group, own.join(" "))]
        } else {
            own
        });
    }
    sentences
}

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
