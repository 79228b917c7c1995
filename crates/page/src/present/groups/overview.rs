//! What was asked of each of many groups, which get no sentences of their own, said of them all.

use conjugate_analysis::Role;
use conjugate_analysis::results::{Forecast, Inference};
use conjugate_distributions::Tail;

use super::WORTH_A_MENTION;
use crate::present::digits::{self, Digits};
use crate::present::family::answer::{foremost, horizon};
use crate::present::scene::Scene;
use crate::present::sentence;
use crate::words::say;

pub fn sentences(scene: &Scene<'_>) -> Vec<String> {
    let Some((_, first)) = scene.outcome.results.inferences().next() else {
        return Vec::new();
    };
    let mut sentences = limits(scene, first);
    sentences.extend(forecasts(scene, first));
    sentences.extend(point_hypothesis(scene));
    sentences
}

/// Each group's label with its `value`, from the lowest up.
fn in_order(scene: &Scene<'_>, value: impl Fn(&Inference) -> Option<f64>) -> Vec<(String, f64)> {
    let inferences = scene.outcome.results.inferences();
    let values = inferences.filter_map(|(group, one)| Some((scene.label(group?), value(one)?)));
    let mut values = Vec::from_iter(values);
    values.sort_by(|a, b| a.1.total_cmp(&b.1));
    values
}

/// The range of the groups' chances of what `claim` says, and for how many it is settled.
fn chances(
    scene: &Scene<'_>,
    claim: String,
    chance: impl Fn(&Inference) -> Option<f64>,
) -> Option<String> {
    let (chances, level) = (in_order(scene, chance), scene.outcome.results.level);
    let (lowest, highest) = (chances.first()?, chances.last()?);
    let sure = level.max(1.0 - level);
    Some(say!(
        scene.words,
        "answer-chances",
        claim = claim,
        groups = chances.len(),
        lowest = lowest.0,
        low = digits::percent(lowest.1),
        highest = highest.0,
        high = digits::percent(highest.1),
        sure = digits::level(sure),
        likely = chances.iter().filter(|one| one.1 > sure).count(),
        unsure = digits::level(1.0 - sure),
        unlikely = chances.iter().filter(|one| one.1 < 1.0 - sure).count(),
    ))
}

/// The answers to `--above` and `--below`.
fn limits(scene: &Scene<'_>, first: &Inference) -> Vec<String> {
    let asked = first.estimates();
    let asked = asked.flat_map(|one| one.limits().map(move |limit| (one, limit)));
    let sentences = asked.filter_map(|(estimate, (side, limit, _))| {
        let claim = say!(
            scene.words,
            match side {
                Tail::Upper => "claim-above",
                Tail::Lower => "claim-below",
            },
            name = scene.parameter_phrase(&estimate.name),
            limit = sentence::limit(scene, estimate, limit),
        );
        chances(scene, claim, |inference| {
            let own = inference.estimates().find(|own| own.name == estimate.name);
            Some(own?.limits().find(|limit| limit.0 == side)?.2)
        })
    });
    sentences.collect()
}

/// A group's forecast at this position: that of its total, or of one of its categories.
fn forecast(inference: &Inference, position: usize) -> Option<&Forecast> {
    let predictive = inference.family.as_ref()?.predictive.as_ref()?;
    let mut all = predictive.total.iter().chain(&predictive.categories);
    all.nth(position)
}

/// The answers to `--exceeds`, or else to `--next`.
fn forecasts(scene: &Scene<'_>, first: &Inference) -> Vec<String> {
    let predictive = (first.family.as_ref()).and_then(|results| results.predictive.as_ref());
    let (Some(predictive), Some(fit)) = (predictive, scene.outcome.fits[0].family()) else {
        return Vec::new();
    };
    let (words, y) = (scene.words, scene.column(Role::Y));
    let horizon = horizon(scene, fit.next, predictive.next);
    let sentence = |(position, own): (usize, &Forecast)| {
        let name = scene.label(own.name.as_deref().unwrap_or(y));
        if let Some(limit) = own.exceeds {
            let claim = say!(
                words,
                match scene.has_lives() && predictive.next == 1.0 {
                    true => "claim-survives",
                    false => "claim-exceeds",
                },
                horizon = horizon,
                name = name,
                limit = scene.with_unit(digits::given(limit), y),
            );
            return chances(scene, claim, |one| {
                forecast(one, position)?.probability_exceeds
            });
        }
        let medians = in_order(scene, |one| Some(forecast(one, position)?.median));
        let (lowest, highest) = (medians.first()?, medians.last()?);
        let digits = match own.is_discrete {
            true => Digits::whole(),
            false => scene.digits_for(own.sd, own.interval),
        };
        scene.outcome.spec.questions.next.is_some().then(|| {
            say!(
                words,
                "answer-forecasts",
                horizon = horizon,
                name = name,
                lowest = lowest.0,
                low = digits.show(lowest.1),
                highest = highest.0,
                high = scene.with_unit(digits.show(highest.1), y),
            )
        })
    };
    let (shown, _) = foremost(scene, predictive);
    shown.into_iter().filter_map(sentence).collect()
}

/// The answer to `--equals`, which tests each group by itself.
fn point_hypothesis(scene: &Scene<'_>) -> Option<String> {
    let hypotheses = scene.outcome.results.inferences().filter_map(|(_, one)| {
        let of_family = (one.family.as_ref()).and_then(|own| own.point_hypothesis.as_ref());
        of_family.or_else(|| one.regression.as_ref()?.point_hypothesis.as_ref())
    });
    let hypotheses = Vec::from_iter(hypotheses);
    let first = hypotheses.first()?;
    let count = |sign: f64| {
        let ln_factors = hypotheses.iter().map(|one| sign * one.ln_bayes_factor);
        ln_factors.filter(|&one| one > WORTH_A_MENTION.ln()).count()
    };
    let unit = scene.unit_key(&first.parameter);
    Some(say!(
        scene.words,
        "answer-each-tested",
        groups = hypotheses.len(),
        name = scene.parameter_phrase(&first.parameter),
        value = scene.with_unit(digits::given(first.value), unit),
        factor = WORTH_A_MENTION,
        favoured = count(1.0),
        disfavoured = count(-1.0),
    ))
}
