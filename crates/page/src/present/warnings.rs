//! Words each warning: what was seen, with its number, and what to do.

use std::collections::BTreeMap;

use conjugate_analysis::results::{Quantity, Rank, Results, Warning};
use conjugate_study::shell_line;

use super::digits;
use super::scene::Scene;
use crate::document::{self, Block};
use crate::words::say;

const MOST_ALIKE: usize = 3;

/// The results with a message in every warning.
pub fn worded(scene: &Scene<'_>) -> Results {
    let mut results = scene.outcome.results.clone();
    for warning in results.warnings_mut() {
        let document::Warning {
            finding, advice, ..
        } = word(scene, warning);
        warning.message = format!("{finding} {advice}");
    }
    results
}

/// Of many groups with the same warning, the first few stand for all.
pub fn blocks(scene: &Scene<'_>) -> Vec<Block> {
    let all = &scene.outcome.results.warnings;
    let mut counts = BTreeMap::<&str, (usize, usize)>::new();
    all.iter()
        .filter(|one| one.group.is_some())
        .for_each(|one| counts.entry(one.topic).or_default().1 += 1);
    let block = |warning: &Warning| {
        let mut rest = 0;
        if let Some((seen, count)) = counts
            .get_mut(warning.topic)
            .filter(|_| warning.group.is_some())
        {
            *seen += 1;
            if *seen > MOST_ALIKE {
                return None;
            }
            rest = if *seen == MOST_ALIKE {
                *count - MOST_ALIKE
            } else {
                0
            };
        }
        let mut worded = word(scene, warning);
        if rest > 0 {
            worded.finding = format!(
                "{} {}",
                worded.finding,
                say!(scene.words, "warning-in-more-groups", count = rest)
            );
        }
        Some(Block::Warning(worded))
    };
    all.iter().filter_map(block).collect()
}

/// What the likely fault spoils. It opens the answer, and goes with each figure and table.
pub fn doubts(scene: &Scene<'_>) -> Vec<String> {
    let all = scene.outcome.results.warnings.iter();
    let mut causes = Vec::from_iter(all.filter(|one| one.rank == Rank::Cause));
    causes.sort_by_key(|one| (one.fault.is_none(), one.fault, one.topic));
    let doubt = |alike: &[&Warning]| {
        let mut groups = Vec::from_iter(
            alike
                .iter()
                .filter_map(|one| Some(scene.label(one.group.as_ref()?))),
        );
        if groups.len() > MOST_ALIKE {
            groups.splice(MOST_ALIKE.., ["…".to_owned()]);
        }
        let doubt = scene.words.say(
            &format!("doubt-{}", alike[0].topic),
            &details(scene, alike[0]),
        );
        match groups.is_empty() {
            true => doubt,
            false => say!(
                scene.words,
                "doubt-of-groups",
                text = doubt,
                groups = groups.join(", ")
            ),
        }
    };
    causes
        .chunk_by(|a, b| a.topic == b.topic && a.code == b.code)
        .map(doubt)
        .collect()
}

fn word(scene: &Scene<'_>, warning: &Warning) -> document::Warning {
    let mut worded = word_alone(scene, warning);
    if scene.study.0.len() > 1 {
        let (subject, text) = (scene.title(), worded.finding);
        worded.finding = say!(scene.words, "about", subject = subject, text = text);
    }
    if scene.has_truth() && warning.code == "extrapolation" {
        worded.advice = say!(scene.words, "advice-made-up");
    }
    worded
}

pub fn details(scene: &Scene<'_>, warning: &Warning) -> Vec<(&'static str, String)> {
    let show = |quantity: &Quantity| match quantity {
        Quantity::Number(number) => digits::significant(*number, 3).to_string(),
        Quantity::Given(number) => digits::given(*number).to_string(),
        Quantity::Probability(probability) => digits::probability(*probability),
        Quantity::Share(share) => digits::percent(*share),
        Quantity::Counted(share) => digits::share(*share),
        Quantity::Lines(lines) => Vec::from_iter(lines.iter().map(u64::to_string)).join(", "),
        Quantity::Shifts(shifts) => Vec::from_iter(
            shifts
                .iter()
                .map(|shift| self::shift(scene, warning, shift)),
        )
        .join("; "),
        Quantity::Count(count) => count.to_string(),
        Quantity::Parameter(name) => scene.parameter_phrase(name),
        Quantity::Group(name) => scene.label(name),
        Quantity::Text(text) => text.clone(),
        Quantity::Point(values) => values
            .iter()
            .map(|value| {
                value
                    .text
                    .clone()
                    .unwrap_or_else(|| digits::significant(value.number, 6).trimmed().to_string())
            })
            .collect::<Vec<_>>()
            .join(", "),
        Quantity::Belief(belief) => scene.belief(belief),
        Quantity::Check(check) => say!(scene.words, &format!("check-{}", <&str>::from(*check))),
    };
    warning
        .details
        .iter()
        .map(|(name, quantity)| (*name, show(quantity)))
        .collect()
}

/// To the digits that the parameter has elsewhere, or more if it shrinks.
fn shift(scene: &Scene<'_>, warning: &Warning, (name, own, other): &(String, f64, f64)) -> String {
    let inference = scene
        .outcome
        .results
        .inferences()
        .find(|(group, _)| *group == warning.group.as_deref());
    let estimate = inference
        .and_then(|(_, inference)| inference.parameters.iter().find(|one| one.name == *name));
    let show = |value: f64| match estimate.filter(|one| value.abs() > one.interval.width() / 4.0) {
        Some(estimate) => scene.digits(estimate).show(value),
        None => digits::significant(value, 2),
    };
    say!(
        scene.words,
        "shift",
        name = scene.parameter_phrase(name),
        own = show(*own),
        other = show(*other)
    )
}

fn advice(scene: &Scene<'_>, warning: &Warning, details: &[(&str, String)]) -> String {
    let words = scene.words;
    let own = match warning.rank {
        Rank::Symptom => return say!(words, "advice-symptom"),
        Rank::Repaired => return say!(words, "advice-repaired"),
        Rank::Cause | Rank::Note => words.say(&format!("advice-{}", warning.topic), details),
    };
    match warning.dropped.is_empty() {
        true => own,
        false => format!(
            "{own} {}",
            say!(
                words,
                "advice-dropped",
                options = warning.dropped.join(", ")
            )
        ),
    }
}

/// Without the name of its analysis.
pub fn word_alone(scene: &Scene<'_>, warning: &Warning) -> document::Warning {
    let (details, is_symptom) = (details(scene, warning), warning.rank == Rank::Symptom);
    let finding = scene.for_group(
        warning.group.as_deref(),
        scene
            .words
            .say(&format!("warning-{}", warning.topic), &details),
    );
    document::Warning {
        code: warning.code.to_owned(),
        finding,
        advice: advice(scene, warning, &details),
        command: warning
            .arguments
            .as_ref()
            .filter(|_| !is_symptom)
            .map(|words| {
                shell_line(
                    ["report"]
                        .into_iter()
                        .chain(words.iter().map(String::as_str)),
                )
            }),
    }
}
