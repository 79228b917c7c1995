//! A family's result in sentences.

use conjugate_analysis::results::{Estimate, Forecast, Predictive};
use conjugate_analysis::{Form, Marginal, Next, Role, View};

use crate::present::digits::{self, Digits};
use crate::present::exhibit::OfFamily;
use crate::present::scene::Scene;
use crate::present::sentence::{estimate, exceedances, point_hypothesis};
use crate::present::{counted, curve, hypotheses, mixed};
use crate::words::say;

/// Past this many categories, only the largest is put in words.
const FEW_CATEGORIES: usize = 4;

pub fn sentences(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Vec<String> {
    let (parameters, results) = (&subject.inference.parameters, subject.results);
    let mut sentences = if subject.fit.form == Form::Shaped {
        shape(scene, subject)
    } else if subject.fit.form == Form::Discrete {
        hypotheses::sentences(scene, subject.inference)
    } else if subject.fit.form == Form::Extra {
        extra(scene, subject)
    } else if parameters.len() <= FEW_CATEGORIES {
        (0..parameters.len())
            .map(|index| describe(scene, "answer-estimate", &subject.fit.view, index))
            .collect()
    } else {
        Vec::from_iter(
            parameters
                .iter()
                .max_by(|a, b| a.median.total_cmp(&b.median))
                .map(|share| estimate(scene, "answer-largest-share", share)),
        )
    };
    sentences
        .extend((subject.fit.form == Form::Choices).then(|| say!(scene.words, "answer-choices")));
    sentences.extend(
        counted::rate(scene, &parameters[0]).filter(|_| subject.fit.form != Form::Discrete),
    );
    let derived = &Vec::from_iter(subject.inference.own_derived().cloned());
    // Under a known shape the lives are multiples of each other, so one of them says all.
    let life = match scene.outcome.results.groups.is_empty() {
        true => "mean_life",
        false => "median_life",
    };
    let is_news = |one: &&Estimate| {
        subject.fit.form == Form::Shaped || !one.name.ends_with("_life") || one.name == life
    };
    let lives = derived.iter().rev().filter(is_news);
    let lives = lives.map(|one| estimate(scene, "answer-estimate", one));
    let is_one_sided = parameters[0].bound.is_some();
    if is_one_sided {
        let cause = say!(scene.words, "answer-no-events");
        sentences.splice(..0, [cause].into_iter().chain(lives));
    } else {
        sentences.extend(lives);
    }
    sentences.extend(exceedances(scene, parameters));
    sentences.extend(exceedances(scene, derived));
    sentences.extend(
        results
            .point_hypothesis
            .as_ref()
            .map(|hypothesis| point_hypothesis(scene, hypothesis)),
    );
    if let Some(predictive) = &results.predictive {
        let asked = foremost(scene, predictive).0.into_iter();
        sentences.extend(
            asked.filter_map(|(_, one)| exceeding(scene, subject.fit.next, predictive.next, one)),
        );
    }
    // One more yes or no has the posterior mean for its probability, which has been said.
    if let Some(predictive) = results
        .forecast()
        .filter(|_| !is_one_sided || scene.outcome.spec.questions.next.is_some())
        .filter(|predictive| subject.fit.next != Next::Trials || predictive.next > 1.0)
    {
        let (shown, rest) = foremost(scene, predictive);
        let said = |(_, one)| forecast(scene, subject.fit.next, predictive.next, one);
        sentences.extend(shown.into_iter().map(said).chain(rest));
    }
    sentences
}

/// The mean over the rows, and how the rows differ about it.
fn extra(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Vec<String> {
    let (parameters, new) = (&subject.inference.parameters, &subject.inference.new_group);
    // A shape or a strength says less than the range that follows from it, so it is left to the table.
    let sd = parameters.iter().filter(|one| one.name == "sd");
    let message = if parameters[0].name == "mean" {
        "answer-estimate"
    } else {
        "answer-over-rows"
    };
    let said = [estimate(scene, message, &parameters[0])]
        .into_iter()
        .chain(sd.map(|sd| mixed::spread(scene, sd)));
    said.chain(new.iter().map(|new| mixed::new_group(scene, new)))
        .collect()
}

/// A learned shape, and what it says of a Weibull's failures.
fn shape(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Vec<String> {
    let wears = subject.fit.view.marginals[0].posterior.survival(1.0);
    let hazard = scene.has_lives().then(|| {
        let message = match wears {
            0.95.. => "answer-hazard-rises",
            ..0.05 => "answer-hazard-falls",
            _ => "answer-hazard-open",
        };
        say!(
            scene.words,
            message,
            rises = digits::percent(wears),
            falls = digits::percent(1.0 - wears)
        )
    });
    [describe(scene, "answer-estimate", &subject.fit.view, 0)]
        .into_iter()
        .chain(hazard)
        .collect()
}

/// The answer to `--exceeds`.
pub fn exceeding(scene: &Scene<'_>, kind: Next, next: f64, forecast: &Forecast) -> Option<String> {
    let y = scene.column(Role::Y);
    Some(say!(
        scene.words,
        if scene.has_lives() && next == 1.0 {
            "answer-survives"
        } else {
            "answer-exceeds"
        },
        horizon = horizon(scene, kind, next),
        name = scene.label(forecast.name.as_deref().unwrap_or(y)),
        limit = scene.with_unit(digits::given(forecast.exceeds?), y),
        probability = digits::percent(forecast.probability_exceeds?),
    ))
}

/// The forecasts to show, each with its position, and a sentence about any that are left out.
pub fn foremost<'a>(
    scene: &Scene<'_>,
    predictive: &'a Predictive,
) -> (Vec<(usize, &'a Forecast)>, Option<String>) {
    const SHOWN: usize = 3;
    let all = predictive.total.iter().chain(&predictive.categories);
    let mut shown = Vec::from_iter(all.enumerate());
    let rest = shown.len().saturating_sub(SHOWN);
    if rest > 0 {
        shown.sort_by(|(_, a), (_, b)| b.mean.unwrap_or(0.0).total_cmp(&a.mean.unwrap_or(0.0)));
        shown.truncate(SHOWN);
    }
    let note = (rest > 0).then(|| say!(scene.words, "answer-other-categories", count = rest));
    (shown, note)
}

/// Each parameter's estimate in a few words, for a slider's readout.
pub fn readout(scene: &Scene<'_>, view: &View) -> String {
    let parameters = 0..view.estimates.len().min(FEW_CATEGORIES);
    let sentences = parameters.map(|index| describe(scene, "readout-estimate", view, index));
    Vec::from_iter(sentences).join(" ")
}

/// The peaks inside a densest region that is in one piece.
fn peaks(marginal: &Marginal, estimate: &Estimate) -> Vec<f64> {
    match estimate.hdr[..] {
        [region] => curve::peaks(&*marginal.posterior, region),
        _ => Vec::new(),
    }
}

/// Whether [`describe`] gives the densest region in place of the interval, as a figure must too.
pub fn has_several_peaks(marginal: &Marginal, estimate: &Estimate) -> bool {
    estimate.hdr.len() > 1 || peaks(marginal, estimate).len() > 1
}

/// One parameter in the words of `message`, unless it has several peaks: its mean may lie between them.
pub fn describe(scene: &Scene<'_>, message: &str, view: &View, index: usize) -> String {
    let own = &view.estimates[index];
    let (name, level, pieces) = (
        scene.parameter_phrase(&own.name),
        scene.level(),
        scene.hdr(own),
    );
    if own.hdr.len() > 1 {
        return say!(
            scene.words,
            "answer-pieces",
            name = name,
            level = level,
            pieces = pieces
        );
    }
    let peaks = peaks(&view.marginals[index], own);
    if peaks.len() < 2 {
        return estimate(scene, message, own);
    }
    let digits = scene.digits_for(own.sd, own.interval);
    let peaks = Vec::from_iter(peaks.iter().map(|&peak| digits.show(peak).to_string())).join(", ");
    say!(
        scene.words,
        "answer-peaks",
        name = name,
        peaks = peaks,
        level = level,
        region = pieces
    )
}

pub fn forecast(scene: &Scene<'_>, kind: Next, next: f64, forecast: &Forecast) -> String {
    let y = scene.column(Role::Y);
    // A count's mean needs no more decimals than its spread warrants, whatever the study fixes.
    let digits = if forecast.is_discrete {
        Digits::new(forecast.sd.unwrap_or(1.0), None)
    } else {
        scene.digits_for(forecast.sd, forecast.interval)
    };
    let digits = digits.within((forecast.support.lower, forecast.support.upper));
    let ends = if forecast.is_discrete {
        Digits::whole()
    } else {
        digits
    };
    let typical = forecast.mean.filter(|&mean| {
        forecast.sd.is_some() && (forecast.is_discrete || forecast.interval.contains(mean))
    });
    say!(
        scene.words,
        match (forecast.is_discrete, typical) {
            (true, Some(_)) => "answer-next-count",
            (true, None) => "answer-next-count-median",
            (false, None) if forecast.support.lower.is_finite() => "answer-next-median",
            (false, _) => "answer-next",
        },
        horizon = horizon(scene, kind, next),
        name = scene.label(forecast.name.as_deref().unwrap_or(y)),
        estimate = scene.with_unit(
            typical.map_or(ends.show(forecast.median), |mean| digits.show(mean)),
            y
        ),
        low = ends.show(forecast.interval.lower),
        high = ends.show(forecast.interval.upper),
        level = scene.level(),
    )
}

pub fn horizon(scene: &Scene<'_>, kind: Next, next: f64) -> String {
    let exposure = scene.column(Role::Exposure);
    match kind {
        Next::Trials => say!(scene.words, "next-trials", next = digits::given(next)),
        Next::Exposure if scene.unit(exposure).is_some() => say!(
            scene.words,
            "next-time",
            next = scene.with_unit(digits::given(next), exposure)
        ),
        Next::Exposure if !exposure.is_empty() => say!(
            scene.words,
            "next-exposure",
            next = digits::given(next),
            exposure = scene.label(exposure)
        ),
        _ => say!(scene.words, "next-observations", next = digits::given(next)),
    }
}
