//! Bayes' rule for a few hypotheses: its sentences, its table, its figure and its steps.

use conjugate_analysis::results::{Hypothesis, Inference};
use conjugate_chart::{Axis, Chart, Mark, Marker, Role, Scale};

use super::curve::{self, layer};
use super::digits;
use super::exhibit::{Drawn, figure, slider, table};
use super::scene::{Scene, axis, number, text};
use crate::document::{Block, Cell, Formula, Frame, Table};
use crate::words::say;

/// Past this many hypotheses, only the likeliest are put in words or get a column.
const FEW: usize = 4;

/// The analysis's one inference, if it is about hypotheses.
fn inference<'a>(scene: &Scene<'a>) -> Option<&'a Inference> {
    scene
        .outcome
        .results
        .inference
        .as_ref()
        .filter(|own| !own.hypotheses.is_empty())
}

pub fn are_weighed(scene: &Scene<'_>) -> bool {
    inference(scene).is_some()
}

/// Such as `sick`, or `0.2`.
fn label(scene: &Scene<'_>, hypothesis: &Hypothesis) -> String {
    hypothesis.value.map_or_else(
        || scene.label(&hypothesis.name),
        |value| digits::significant(value, 6).trimmed().to_string(),
    )
}

/// The heading over those labels.
fn heading(scene: &Scene<'_>, inference: &Inference) -> String {
    match inference.parameters.first() {
        Some(parameter) => scene.parameter_heading(&parameter.name),
        None => say!(scene.words, "column-hypothesis"),
    }
}

/// Three digits of a probability, times `factor`. Only one that is ruled out, or left alone, is shown as 0 or 1.
fn shown(probability: f64, is_exact: bool, factor: f64) -> Option<String> {
    let is_plain = (1e-6..0.9995).contains(&probability);
    (is_plain || is_exact && probability.fract() == 0.0).then(|| {
        digits::significant(factor * probability, 3)
            .trimmed()
            .to_string()
    })
}

fn is_ruled_out(hypothesis: &Hypothesis) -> bool {
    hypothesis.prior == 0.0 || hypothesis.ln_likelihood == f64::NEG_INFINITY
}

fn is_settled(hypothesis: &Hypothesis, all: &[Hypothesis]) -> bool {
    is_ruled_out(hypothesis) || all.iter().filter(|other| !is_ruled_out(other)).count() == 1
}

fn percent(probability: f64, is_exact: bool) -> String {
    shown(probability, is_exact, 100.0)
        .map_or_else(|| digits::percent(probability), |number| number + "%")
}

fn cell(probability: f64, is_exact: bool) -> Cell {
    number(probability, |value| {
        shown(value, is_exact, 1.0).unwrap_or_else(|| digits::probability(value))
    })
}

/// A likelihood or a product, which may be too small for a float.
fn of_logarithm(ln_value: f64) -> Cell {
    match ln_value {
        f64::NEG_INFINITY | -690.0.. => number(ln_value.exp(), |value| {
            digits::significant(value, 4).trimmed()
        }),
        _ => text(format!("exp({})", digits::decimals(ln_value, 2))),
    }
}

/// All of a few hypotheses in their order, or else the likeliest few.
fn foremost(all: &[Hypothesis]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..all.len());
    if all.len() > FEW {
        order.sort_by(|&a, &b| all[b].probability.total_cmp(&all[a].probability));
        order.truncate(FEW - 1);
    }
    order
}

fn said(
    scene: &Scene<'_>,
    inference: &Inference,
    all: &[Hypothesis],
    has_data: bool,
) -> Vec<String> {
    let parameter = inference.parameters.first();
    let sentence = |index: usize| {
        let own = &all[index];
        let claim = match parameter {
            Some(parameter) => {
                let value = scene.with_unit(label(scene, own), scene.unit_key(&parameter.name));
                format!("{} = {value}", scene.parameter_phrase(&parameter.name))
            }
            None => label(scene, own),
        };
        say!(
            scene.words,
            if has_data {
                "answer-hypothesis"
            } else {
                "answer-hypothesis-prior"
            },
            claim = claim,
            prior = percent(own.prior, true),
            probability = percent(own.probability, is_settled(own, all)),
        )
    };
    let opening =
        (all.len() > FEW).then(|| say!(scene.words, "answer-likeliest", count = all.len()));
    opening
        .into_iter()
        .chain(foremost(all).into_iter().map(sentence))
        .collect()
}

pub fn sentences(scene: &Scene<'_>, inference: &Inference) -> Vec<String> {
    let mut sentences = said(
        scene,
        inference,
        &inference.hypotheses,
        !scene.outcome.has_no_data,
    );
    sentences.extend(inference.parameters.first().and_then(|own| {
        let mean = scene.with_unit(scene.digits(own).show(own.mean?), scene.unit_key(&own.name));
        Some(say!(
            scene.words,
            "answer-mean-of-values",
            name = scene.parameter_phrase(&own.name),
            mean = mean
        ))
    }));
    sentences
}

fn tabulated(scene: &Scene<'_>, inference: &Inference, all: &[Hypothesis]) -> Table {
    let ln_product = |own: &Hypothesis| own.prior.ln() + own.ln_likelihood;
    let row = |own: &Hypothesis| {
        vec![
            text(label(scene, own)),
            cell(own.prior, true),
            of_logarithm(own.ln_likelihood),
            of_logarithm(ln_product(own)),
            cell(own.probability, is_settled(own, all)),
        ]
    };
    // Any product over its probability is the sum of them all.
    let likeliest = all
        .iter()
        .max_by(|a, b| a.probability.total_cmp(&b.probability));
    let total = likeliest.map(|own| {
        let sum = of_logarithm(ln_product(own) - own.probability.ln());
        vec![
            text(say!(scene.words, "row-total")),
            cell(1.0, true),
            text(""),
            sum,
            cell(1.0, true),
        ]
    });
    let columns = [
        "column-prior",
        "likelihood",
        "column-product",
        "column-posterior-probability",
    ]
    .map(|key| say!(scene.words, key));
    Table {
        header: [heading(scene, inference)]
            .into_iter()
            .chain(columns)
            .collect(),
        rows: all.iter().map(row).chain(total).collect(),
        highlight: None,
    }
}

/// The table of prior × likelihood = posterior.
pub fn tabulate(scene: &Scene<'_>) -> Drawn {
    let Some(inference) = inference(scene) else {
        return Ok(None);
    };
    table(
        say!(scene.words, "caption-bayes-table"),
        tabulated(scene, inference, &inference.hypotheses),
    )
}

/// The probabilities before any row, and after each step.
pub fn updates(scene: &Scene<'_>) -> Drawn {
    let Some(inference) = inference(scene).filter(|own| !own.updates.is_empty()) else {
        return Ok(None);
    };
    let (all, shown) = (&inference.hypotheses, foremost(&inference.hypotheses));
    let names = shown.iter().map(|&index| label(scene, &all[index]));
    let before = [number(0.0, digits::given)]
        .into_iter()
        .chain(shown.iter().map(|&index| cell(all[index].prior, true)));
    let after = inference.updates.iter().map(|update| {
        let own = shown.iter().map(|&index| &update.hypotheses[index]);
        let cells = own.map(|own| cell(own.probability, is_settled(own, &update.hypotheses)));
        [number(update.rows as f64, digits::given)]
            .into_iter()
            .chain(cells)
            .collect()
    });
    let caption = match inference.parameters.first() {
        Some(parameter) => say!(
            scene.words,
            "caption-updates-of",
            name = scene.parameter_phrase(&parameter.name)
        ),
        None => say!(scene.words, "caption-updates"),
    };
    let header = [say!(scene.words, "column-rows")]
        .into_iter()
        .chain(names)
        .collect();
    table(
        caption,
        Table {
            header,
            rows: [before.collect()].into_iter().chain(after).collect(),
            highlight: None,
        },
    )
}

/// Each hypothesis's prior, its share of the likelihoods, and its posterior.
fn columns(all: &[Hypothesis]) -> [Vec<f64>; 3] {
    let top = all
        .iter()
        .map(|own| own.ln_likelihood)
        .fold(f64::NEG_INFINITY, f64::max);
    let total: f64 = all.iter().map(|own| (own.ln_likelihood - top).exp()).sum();
    [
        all.iter().map(|own| own.prior).collect(),
        all.iter()
            .map(|own| (own.ln_likelihood - top).exp() / total)
            .collect(),
        all.iter().map(|own| own.probability).collect(),
    ]
}

/// `top` is the highest probability that the axis must hold.
fn chart(scene: &Scene<'_>, inference: &Inference, all: &[Hypothesis], top: f64) -> Chart {
    let words = scene.words;
    let kinds = [
        (Role::Prior, "column-prior"),
        (Role::Likelihood, "likelihood"),
        (Role::Posterior, "column-posterior-probability"),
    ];
    let kinds = kinds
        .into_iter()
        .zip(columns(all))
        .take(if scene.outcome.has_no_data { 1 } else { 3 });
    let mut probability = curve::from_zero(say!(words, "probability"), top);
    probability.range.1 = probability.range.1.min(1.03);
    let Some(parameter) = inference.parameters.first() else {
        let rows = |(place, ((role, name), shares)): (usize, ((Role, &str), Vec<f64>))| {
            let row = |(index, share): (usize, f64)| {
                (
                    index as f64 + 0.25 * (place as f64 - 1.0),
                    0.0,
                    share,
                    share,
                )
            };
            layer(
                role,
                say!(words, name),
                Mark::Rows(shares.into_iter().enumerate().map(row).collect()),
            )
        };
        let names = all.iter().map(|own| label(scene, own)).collect();
        return Chart {
            title: None,
            x: probability,
            y: Axis {
                scale: Scale::Categories(names),
                ..Axis::default()
            },
            layers: kinds.enumerate().map(rows).collect(),
        };
    };
    let values = Vec::from_iter(all.iter().filter_map(|own| own.value));
    let (span, mut sorted) = (curve::extent(values.iter().copied()), values.clone());
    sorted.sort_by(f64::total_cmp);
    let gap = sorted
        .windows(2)
        .map(|pair| pair[1] - pair[0])
        .fold((span.1 - span.0) / 4.0, f64::min);
    let marks = kinds.rev().map(|((role, name), shares)| {
        let tops = Vec::from_iter(values.iter().copied().zip(shares));
        let mark = match role {
            Role::Prior => Mark::Points(tops, Marker::Ring),
            Role::Likelihood => Mark::Points(tops, Marker::Cross),
            _ => Mark::Bars {
                tops,
                width: 0.6 * gap,
            },
        };
        layer(role, say!(words, name), mark)
    });
    let range = (span.0 - 0.8 * gap, span.1 + 0.8 * gap);
    Chart {
        title: None,
        x: axis(scene.parameter_heading(&parameter.name), range),
        y: probability,
        layers: marks.collect(),
    }
}

fn highest<'a>(tables: impl Iterator<Item = &'a [Hypothesis]>) -> f64 {
    tables.flat_map(columns).flatten().fold(0.0, f64::max)
}

pub fn draw(scene: &Scene<'_>) -> Drawn {
    let Some(inference) = inference(scene) else {
        return Ok(None);
    };
    let (all, has_data) = (&inference.hypotheses[..], !scene.outcome.has_no_data);
    figure(
        say!(
            scene.words,
            if has_data {
                "caption-hypotheses"
            } else {
                "caption-hypotheses-prior"
            }
        ),
        vec![chart(scene, inference, all, highest([all].into_iter()))],
        said(scene, inference, all, has_data).join(" "),
    )
}

/// A slider over the steps, each with its own table.
pub fn sequential(scene: &Scene<'_>) -> Drawn {
    const MOST_TABULATED: usize = 12;
    let Some(inference) = inference(scene) else {
        return Ok(None);
    };
    let top = highest(
        inference
            .updates
            .iter()
            .map(|update| &update.hypotheses[..]),
    );
    let frames = Vec::from_iter(inference.updates.iter().map(|update| {
        let all = &update.hypotheses;
        let frame = Frame {
            charts: vec![chart(scene, inference, all, top)],
            description: said(scene, inference, all, true).join(" "),
            table: (all.len() <= MOST_TABULATED).then(|| tabulated(scene, inference, all)),
        };
        (update.rows.to_string(), frame)
    }));
    slider(
        say!(scene.words, "caption-updates-slider"),
        say!(scene.words, "slider-rows"),
        frames,
        0,
    )
}

pub fn formulas(scene: &Scene<'_>) -> Drawn {
    let rule = r"P(H_j \mid \mathcal{D}) = \frac{P(H_j)\, P(\mathcal{D} \mid H_j)}{\sum_k P(H_k)\, P(\mathcal{D} \mid H_k)}";
    let formula = Formula {
        label: say!(scene.words, "formula-bayes-rule"),
        general: rule.to_owned(),
        substituted: None,
    };
    Ok(inference(scene).map(|_| Block::Formulas(vec![formula])))
}
