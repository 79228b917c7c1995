//! Warns of words that may not hold for a study's results.

use std::collections::{BTreeMap, BTreeSet};

use conjugate_analysis::results::{Quantity, Warning};
use conjugate_study::{Lineage, Prose, Study};

use super::prose::{self, Context};

const CODE: &str = "stale-prose";

/// For readers too: the study has a lesson's words, but not its data or settings.
pub fn copied_lesson(study: &Study) -> Option<Warning> {
    let Lineage::ChangedLesson(lesson) = &study.lineage else {
        return None;
    };
    Some(Warning::new(
        CODE,
        "copied-lesson",
        Quantity::Text(lesson.clone()),
    ))
}

/// For the author: the lines whose claims failed, in every language, since the author reads only one.
pub fn failed_claims(study: &Study, context: &Context) -> Option<Warning> {
    let of_prose = |prose: &Prose| {
        let filled = prose.text.languages().filter_map(|language| {
            let lines = prose::fill(prose, language, context).ok()?.left_out;
            (!lines.is_empty()).then(|| (prose.place.get(language).to_owned(), lines))
        });
        Vec::from_iter(filled)
    };
    let places = BTreeMap::from_iter(study.answer.iter().chain(&study.prose).flat_map(of_prose));
    let count = places.values().map(BTreeSet::len).sum::<usize>();
    let lines = places.iter().map(|(place, lines)| {
        let numbers = Vec::from_iter(lines.iter().map(usize::to_string));
        format!("{place}:{}", numbers.join(","))
    });
    (count > 0).then(|| {
        Warning::new(CODE, "stale-claims", Quantity::Count(count as u64))
            .with("lines", Quantity::Text(Vec::from_iter(lines).join(", ")))
    })
}
