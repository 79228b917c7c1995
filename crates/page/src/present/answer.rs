//! The result in sentences.

use conjugate_analysis::Subject;

use super::exhibit::FEW_GROUPS;
use super::scene::Scene;
use super::{counted, decision, derived, family, groups, pool, regression, warnings};
use crate::words::say;

pub fn sentences(scene: &Scene<'_>) -> Vec<String> {
    let outcome = scene.outcome;
    let mut sentences = pool::sentences(scene);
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
        });
        own.extend(derived::sentences(scene, inference, true));
        sentences.extend(if group.is_some() {
            vec![scene.for_group(group, own.join(" "))]
        } else {
            own
        });
    }
    sentences.extend(warnings::doubts(scene));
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
