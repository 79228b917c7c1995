//! Which terms matter, in sentences, tables and a figure.

use conjugate_analysis::results::Term;
use conjugate_chart::{Axis, Chart, Mark, Role, Scale};

use crate::document::Table;
use crate::present::curve::layer;
use crate::present::digits;
use crate::present::exhibit::{Drawn, OfRegression, figure, table};
use crate::present::scene::{Scene, axis, nats, number, text};
use crate::words::say;

/// A term is clearly in above this probability, and probably in above a half.
const CLEAR: f64 = 0.95;

fn ranked(terms: &[Term]) -> Vec<&Term> {
    let mut ranked = Vec::from_iter(terms);
    ranked.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    ranked
}

pub fn sentences(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Vec<String> {
    let (words, Some(selection)) = (scene.words, &subject.results.selection) else {
        return Vec::new();
    };
    let among = |message, low: f64, high: f64| {
        let terms = ranked(&selection.terms)
            .into_iter()
            .filter(|term| low < term.probability && term.probability <= high);
        let terms = Vec::from_iter(terms.map(|term| {
            format!(
                "{} ({})",
                scene.label(&term.name),
                digits::percent(term.probability)
            )
        }));
        (!terms.is_empty()).then(|| say!(words, message, terms = terms.join(", ")))
    };
    let found = [
        among("answer-terms-clear", CLEAR, f64::INFINITY),
        among("answer-terms-likely", 0.5, CLEAR),
    ];
    let mut sentences = Vec::from_iter(found.into_iter().flatten());
    if sentences.is_empty() {
        sentences.push(say!(words, "answer-terms-none"));
    }
    let probability = digits::percent(selection.subsets[0].probability);
    sentences.push(say!(
        words,
        "answer-subset",
        subsets = selection.subsets_weighed,
        probability = probability
    ));
    sentences
}

pub fn terms(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, Some(selection)) = (scene.words, &subject.results.selection) else {
        return Ok(None);
    };
    let rows = ranked(&selection.terms).into_iter().map(|term| {
        vec![
            text(scene.label(&term.name)),
            number(term.probability, digits::probability),
        ]
    });
    let header = vec![say!(words, "column-term"), say!(words, "column-inclusion")];
    table(
        say!(words, "caption-terms"),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}

pub fn inclusion(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, Some(selection)) = (scene.words, &subject.results.selection) else {
        return Ok(None);
    };
    let terms = ranked(&selection.terms);
    let rows = terms
        .iter()
        .enumerate()
        .map(|(row, term)| (row as f64, 0.0, term.probability, term.probability));
    let chart = Chart {
        title: None,
        x: axis(say!(words, "column-inclusion"), (0.0, 1.02)),
        y: Axis {
            scale: Scale::Categories(terms.iter().map(|term| scene.label(&term.name)).collect()),
            ..Axis::default()
        },
        layers: vec![
            layer(Role::Prior, None, Mark::Vertical(0.5)),
            layer(Role::Posterior, None, Mark::Rows(rows.collect())),
        ],
    };
    figure(
        say!(words, "caption-inclusion"),
        vec![chart],
        sentences(scene, subject).join(" "),
    )
}

pub fn subsets(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, Some(selection)) = (scene.words, &subject.results.selection) else {
        return Ok(None);
    };
    let rows = selection.subsets.iter().map(|subset| {
        let names = subset
            .terms
            .iter()
            .map(|name| scene.label(name))
            .reduce(|a, b| format!("{a} + {b}"));
        vec![
            text(names.unwrap_or_else(|| say!(words, "no-terms"))),
            number(subset.ln_bayes_factor, nats),
            number(subset.probability, digits::probability),
        ]
    });
    let header = ["column-terms", "column-ln-bayes-factor", "probability"]
        .map(|key| say!(words, key))
        .into();
    table(
        say!(words, "caption-subsets"),
        Table {
            header,
            rows: rows.collect(),
            highlight: Some(0),
        },
    )
}
