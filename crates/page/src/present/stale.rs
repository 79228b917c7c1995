//! Tells a study's author what its page leaves out, and what to rewrite.

use std::collections::{BTreeMap, BTreeSet};

use conjugate_analysis::results::{Quantity, Warning};
use conjugate_study::{Prose, Study};

use super::prose::{self, Context};
use crate::words::{Words, say};

/// `undrawn` are the lesson's figures that these data cannot give.
pub fn warning(
    study: &Study,
    context: &Context<'_>,
    undrawn: &BTreeSet<String>,
    words: &Words,
) -> Option<Warning> {
    let places = left_out(study, context);
    let count = places.values().map(BTreeSet::len).sum::<usize>();
    let lines = places.iter().map(|(place, lines)| {
        let numbers = Vec::from_iter(lines.iter().map(usize::to_string));
        format!("{place}:{}", numbers.join(","))
    });
    let listed = |message: &str, items: Vec<String>| {
        (!items.is_empty()).then(|| say!(words, message, list = items.join(", ")))
    };
    let lines = listed("stale-lines", lines.collect());
    let warning = |topic| Warning::new("stale-prose", topic, Quantity::Count(count as u64));
    let Some(departure) = &study.departure else {
        return Some(warning("stale-claims").with("omitted", Quantity::Text(lines?)));
    };

    let omitted = [
        lines,
        listed("stale-keys", quoted(&departure.unused)),
        listed("stale-figures", quoted(undrawn)),
    ];
    let omitted = Vec::from_iter(omitted.into_iter().flatten());
    let untouched = study.prose.iter().flat_map(|prose| {
        let is_untouched = |language: &&str| {
            let mut lines = prose.text.get(language).lines().map(str::trim);
            lines.all(|line| line.is_empty() || departure.is_borrowed(line))
        };
        let languages = prose.text.languages().filter(is_untouched);
        languages.map(|language| prose.place.get(language).to_owned())
    });
    let chores = [
        listed("stale-untouched", untouched.collect()),
        listed("stale-assumed", quoted(&departure.assumed)),
        Some(say!(words, "stale-own")),
    ];
    let chores = Vec::from_iter(chores.into_iter().flatten());
    (!omitted.is_empty()).then(|| {
        warning("stale-lesson")
            .with("lesson", Quantity::Text(departure.lesson.clone()))
            .with("omitted", Quantity::Text(omitted.join(" ")))
            .with("chores", Quantity::Text(chores.join(" ")))
    })
}

fn quoted(names: &BTreeSet<impl AsRef<str>>) -> Vec<String> {
    Vec::from_iter(names.iter().map(|name| format!("`{}`", name.as_ref())))
}

/// The lines of each file that lose something, in every language, since the author reads only one.
fn left_out(study: &Study, context: &Context<'_>) -> BTreeMap<String, BTreeSet<usize>> {
    let of_prose = |prose: &Prose| {
        let filled = prose.text.languages().filter_map(|language| {
            let lines = prose::fill(prose, language, context).ok()?.left_out;
            (!lines.is_empty()).then(|| (prose.place.get(language).to_owned(), lines))
        });
        Vec::from_iter(filled)
    };
    study
        .answer
        .iter()
        .chain(&study.prose)
        .flat_map(of_prose)
        .collect()
}
