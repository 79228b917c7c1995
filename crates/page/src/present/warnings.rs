//! Words each warning: what was seen, with its number, and what to do.

use conjugate_analysis::results::{Quantity, Results, Warning};
use conjugate_study::shell_line;

use super::digits;
use super::scene::Scene;
use crate::document::{self, Block};
use crate::words::say;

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

pub fn blocks(scene: &Scene<'_>) -> Vec<Block> {
    scene
        .outcome
        .results
        .warnings
        .iter()
        .map(|warning| Block::Warning(word(scene, warning)))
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

/// Without the name of its analysis.
pub fn word_alone(scene: &Scene<'_>, warning: &Warning) -> document::Warning {
    let show = |quantity: &Quantity| match quantity {
        Quantity::Number(number) => digits::significant(*number, 3).to_string(),
        Quantity::Given(number) => digits::given(*number).to_string(),
        Quantity::Probability(probability) => digits::probability(*probability),
        Quantity::Share(share) => digits::percent(*share),
        Quantity::Count(count) => count.to_string(),
        Quantity::Parameter(name) => scene.parameter_phrase(name),
        Quantity::Group(name) => scene.label(name),
        Quantity::Text(text) => text.clone(),
        Quantity::Point(values) => values
            .iter()
            .map(|&value| digits::significant(value, 6).trimmed().to_string())
            .collect::<Vec<_>>()
            .join(", "),
        Quantity::Belief(belief) => scene.belief(belief),
    };
    let details: Vec<_> = warning
        .details
        .iter()
        .map(|(name, quantity)| (*name, show(quantity)))
        .collect();
    let finding = scene.for_group(
        warning.group.as_deref(),
        scene
            .words
            .say(&format!("warning-{}", warning.topic), &details),
    );
    document::Warning {
        code: warning.code.to_owned(),
        finding,
        advice: scene
            .words
            .say(&format!("advice-{}", warning.topic), &details),
        command: warning.arguments.as_ref().map(|words| {
            shell_line(
                ["report"]
                    .into_iter()
                    .chain(words.iter().map(String::as_str)),
            )
        }),
    }
}
