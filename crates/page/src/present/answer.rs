//! The result in sentences.

use conjugate_analysis::{Role, Subject};

use super::exhibit::FEW_GROUPS;
use super::scene::Scene;
use super::{
    counted, decision, derived, family, groups, hypotheses, pool, regression, repair, warnings,
};
use crate::words::say;

/// What the reader must know before any number: what was repaired, and what is still in doubt.
pub fn lead(scene: &Scene<'_>) -> Vec<String> {
    let mut sentences = repair::sentences(scene);
    sentences.extend(warnings::doubts(scene));
    sentences.extend(alternative(scene).into_iter().flatten());
    sentences
}

/// The result of a remedy that changes the question, and the way back to the question that was asked.
fn alternative(scene: &Scene<'_>) -> Option<[String; 2]> {
    let (outcome, other) = (
        scene.outcome,
        scene.of(scene.outcome.alternative.as_deref()?),
    );
    let code = outcome.results.alternative.as_ref()?.model.code;
    let details = warnings::details(
        scene,
        outcome
            .results
            .warnings
            .iter()
            .find(|one| one.code == code && one.remedy.is_some())?,
    );
    let mut inputs = Vec::from_iter(outcome.setup.names(Role::X).iter().map(String::as_str));
    inputs.sort_by_key(|input| !details.contains(&("name", scene.label(input))));
    let headlines = other
        .outcome
        .subjects()
        .take(FEW_GROUPS)
        .filter_map(|(group, subject)| match subject {
            Subject::Regression(subject) => Some(other.for_group(
                group,
                regression::answer::headline(&other, &subject, &inputs).join(" "),
            )),
            Subject::Family(_) | Subject::Hypotheses(_) => None,
        });
    let opening = scene.words.say("answer-alternative", &details);
    Some([
        format!("{opening} {}", Vec::from_iter(headlines).join(" ")),
        say!(scene.words, "answer-as-asked"),
    ])
}

pub fn sentences(scene: &Scene<'_>) -> Vec<String> {
    let outcome = scene.outcome;
    let mut sentences = lead(scene);
    sentences.extend(pool::sentences(scene));
    // Rows that were pooled for their scatter are not contenders.
    if !outcome.setup.rows_are_groups {
        sentences.extend(decision::sentences(scene));
        if outcome.fits.len() > FEW_GROUPS {
            sentences.extend(groups::overview::sentences(scene));
        }
    }
    if outcome.has_no_data {
        sentences.push(say!(scene.words, "answer-prior-alone"));
    }

    let each = outcome.subjects().zip(outcome.results.inferences());
    for ((group, subject), (_, inference)) in each.filter(|_| outcome.fits.len() <= FEW_GROUPS) {
        // What was asked for by name comes first, and what follows from the model's own answer after it.
        let mut own = derived::sentences(scene, inference, false);
        own.extend(match subject {
            Subject::Family(subject) => family::answer::sentences(scene, &subject),
            Subject::Regression(subject) => regression::answer::sentences(scene, &subject),
            Subject::Hypotheses(inference) => hypotheses::sentences(scene, inference),
        });
        own.extend(derived::sentences(scene, inference, true));
        sentences.extend(if group.is_some() {
            vec![scene.for_group(group, own.join(" "))]
        } else {
            own
        });
    }
    sentences.extend(counted::sentence(scene));
    sentences.extend(outcome.results.filter.as_ref().map(|filter| {
        say!(
            scene.words,
            "answer-where",
            condition = &filter.condition,
            kept = filter.kept,
            left_out = filter.left_out
        )
    }));
    sentences
}
