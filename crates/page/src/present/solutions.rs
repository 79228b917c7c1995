//! `{% solution %}`, and what makes a study an exercise.

use conjugate_study::{Prose, Solutions, Study};

use crate::tags;

/// The filter that the output of [`as_filters`] calls on the text of each solution.
pub const FILTER: &str = "_solution";

/// MiniJinja has no tags of one's own, so each solution becomes a `filter` block.
pub fn as_filters(source: &str) -> String {
    let edits = tags::find(source).into_iter().filter_map(|tag| {
        let replacement = match tag.keyword() {
            "solution" => format!("filter {FILTER}"),
            "endsolution" => "endfilter".to_owned(),
            _ => return None,
        };
        Some((tag.tokens[0].range(), replacement))
    });
    tags::edited(source, edits.collect())
}

/// Whether any language's text has one, so that all languages keep the same secrets.
pub fn are_in(prose: &Option<Prose>) -> bool {
    let has_one = |text: &str| {
        tags::find(text)
            .iter()
            .any(|tag| tag.keyword() == "solution")
    };
    prose.iter().any(|prose| {
        prose
            .text
            .languages()
            .any(|language| has_one(prose.text.get(language)))
    })
}

pub fn has_no_answer(study: &Study, language: &str) -> bool {
    study
        .answer
        .iter()
        .any(|answer| answer.text.get(language).trim().is_empty())
}

/// Whether the page is to hold nothing but what its prose shows outside of solutions.
pub fn is_students_copy(study: &Study) -> bool {
    let mut languages = study
        .answer
        .iter()
        .flat_map(|answer| answer.text.languages());
    study.output.solutions == Some(Solutions::Omit)
        && (are_in(&study.prose) || languages.any(|language| has_no_answer(study, language)))
}
