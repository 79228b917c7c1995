//! Which checks the model passed, which it failed, and which could not be made.

use std::collections::BTreeMap;

use conjugate_analysis::Fit;
use conjugate_analysis::results::{Check, CheckOutcome};

use super::scene::Scene;
use crate::document::Block;
use crate::words::say;

/// One sentence for each outcome. With groups, it says in how many of them that was the outcome.
pub fn block(scene: &Scene<'_>) -> Option<Block> {
    // Made-up data are held to their true curve, and often under assumptions that are wrong on purpose.
    if scene.has_truth() {
        return None;
    }
    let (words, outcome) = (scene.words, scene.outcome);
    let mut groups_with = BTreeMap::<(CheckOutcome, Check), usize>::new();
    for (_, inference) in outcome.results.inferences() {
        for report in &inference.checks {
            *groups_with
                .entry((report.outcome, report.code))
                .or_default() += 1;
        }
    }
    let mut alike = BTreeMap::<(CheckOutcome, usize), Vec<String>>::new();
    for ((result, check), groups) in groups_with {
        let name = say!(words, &format!("check-{}", <&str>::from(check)));
        alike.entry((result, groups)).or_default().push(name);
    }

    let has_run = (alike.keys()).any(|(result, _)| !matches!(result, CheckOutcome::NotRun(_)));
    let sentence = |((result, groups), names): ((CheckOutcome, usize), Vec<String>)| {
        let all = outcome.fits.len();
        let scope = match groups {
            _ if groups == all => String::new(),
            _ => say!(words, "checks-in-groups", groups = groups, all = all),
        };
        let (key, reason) = match result {
            CheckOutcome::Passed => ("checks-passed", ""),
            CheckOutcome::Failed => ("checks-failed", ""),
            CheckOutcome::NotRun(reason) => ("checks-not-run", reason.into()),
        };
        let checks = match &names[..] {
            [others @ .., last] if !others.is_empty() => {
                say!(
                    words,
                    "checks-joined",
                    others = others.join(", "),
                    last = last
                )
            }
            _ => names.concat(),
        };
        say!(words, key, checks = checks, scope = scope, reason = reason)
    };
    let mut sentences = Vec::from_iter(alike.into_iter().map(sentence));
    if sentences.is_empty() {
        return None;
    }
    let reads_some = |fit: &Fit| !fit.has_all_rows();
    if has_run && outcome.fits.iter().any(reads_some) {
        sentences.push(say!(words, "checks-of-some-rows"));
    }
    let mut text = sentences.join(" ");
    if scene.study.0.len() > 1 {
        text = say!(words, "about", subject = scene.title(), text = text);
    }
    Some(Block::ModelChecks(text))
}
