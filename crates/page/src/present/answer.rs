//! The result in sentences.

use conjugate_analysis::Subject;

use super::exhibit::FEW_GROUPS;
use super::scene::Scene;
use super::{counted, decision, family, regression};
use crate::words::say;

pub fn sentences(scene: &Scene<'_>) -> Vec<String> {
    let outcome = scene.outcome;
    let mut sentences = decision::sentences(scene);
    if outcome.has_no_data {
        sentences.push(say!(scene.words, "answer-prior-alone"));
    }
    if outcome.fits.len() > FEW_GROUPS {
        sentences.extend(counted::sentence(scene));
        return sentences;
    }
    for (group, subject) in outcome.subjects() {
        let own = match subject {
            Subject::Family(subject) => family::answer::sentences(scene, &subject),
            Subject::Regression(subject) => regression::answer::sentences(scene, &subject),
        };
        sentences.extend(if group.is_some() {
            vec![scene.for_group(group, own.join(" "))]
        } else {
            own
        });
    }
    sentences.extend(counted::sentence(scene));
    sentences
}
