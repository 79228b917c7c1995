//! Groups of rows that share an effect: what they are, and how much of the variation is theirs.

pub mod effects;
pub mod forest;
pub mod formulas;
pub mod lines;

use conjugate_analysis::results::{Band, Estimate, GroupCoverage, KnownGroup, TermSummary};
use conjugate_spec::values::NoiseKind;

use super::digits::{self, Digits};
use super::exhibit::{Drawn, OfRegression, table};
use super::scene::{Scene, number, text};
use super::sentence::{estimate, with_own_scale};
use crate::document::Table;
use crate::words::say;

/// An integral's error, in posterior sds, is mentioned from here on, where it may show in a last digit.
const NOTICEABLE_ERROR: f64 = 0.01;
/// The library gives this error where an interval ends between two peaks, and may be off by far more.
const UNBOUNDED_ERROR: f64 = 0.3;

pub fn sentences(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Vec<String> {
    let (words, inference, Some(mixed)) = (scene.words, subject.inference, &subject.results.mixed)
    else {
        return Vec::new();
    };
    let mut terms = Vec::from_iter(&mixed.random_terms);
    terms.dedup_by_key(|term| &term.factor);
    // Where each row is a study, there is nothing to say of its group.
    terms.retain(|term| term.sizes[1] > 1.0);
    let mut sentences = Vec::from_iter(terms.iter().map(|term| groups(scene, term)));
    sentences.extend((!terms.is_empty()).then(|| say!(words, "answer-groups-allowed")));
    let message = match (terms.is_empty(), subject.fit.inputs.is_empty()) {
        (true, _) => "answer-share-studies",
        (false, true) => "answer-share-between",
        (false, false) => "answer-share-left",
    };
    sentences.push(share(scene, message, mixed.share_between));
    let spreads = inference
        .parameters
        .iter()
        .filter(|one| scene.outcome.spread(&one.name).is_some());
    sentences.extend(spreads.map(|one| spread(scene, one)));
    sentences.extend(inference.new_group.iter().map(|new| new_group(scene, new)));
    sentences.extend(
        mixed
            .group_coverage
            .iter()
            .filter_map(|own| simulated(scene, own)),
    );
    let error = inference
        .quadrature_error
        .filter(|&error| error >= NOTICEABLE_ERROR);
    sentences.extend(error.map(|error| match error < UNBOUNDED_ERROR {
        true => say!(
            words,
            "answer-integral-error",
            error = digits::significant(error, 1)
        ),
        false => say!(words, "answer-integral-doubt"),
    }));
    sentences
}

/// An sd between few groups has a long tail, so it is told by its median and not by its mean.
pub fn spread(scene: &Scene<'_>, spread: &Estimate) -> String {
    estimate(
        scene,
        "answer-estimate",
        &Estimate {
            mean: None,
            ..spread.clone()
        },
    )
}

fn groups(scene: &Scene<'_>, term: &TermSummary) -> String {
    let [fewest, most] = term
        .sizes
        .map(|size| digits::significant(size, 9).trimmed());
    say!(
        scene.words,
        if term.sizes[0] == term.sizes[1] {
            "answer-groups-even"
        } else {
            "answer-groups"
        },
        factor = scene.label(&term.factor),
        groups = term.groups,
        fewest = fewest,
        most = most,
    )
}

fn share(scene: &Scene<'_>, message: &str, share: Band) -> String {
    let digits = Digits::new(100.0 * share.interval.width() / 2.0, None).within((0.0, 100.0));
    let percent = |value: f64| format!("{}%", digits.show(100.0 * value));
    let [median, low, high] =
        [share.median, share.interval.lower, share.interval.upper].map(percent);
    say!(
        scene.words,
        message,
        estimate = median,
        low = low,
        high = high,
        level = scene.level()
    )
}

/// The range of a new study's, row's or group's true value.
pub fn new_group(scene: &Scene<'_>, new: &Estimate) -> String {
    let unit = match scene.outcome.setup.noise {
        _ if scene.is_meta_analysis() => "study",
        Some(NoiseKind::Extra) => "row",
        _ => "group",
    };
    let digits = scene.digits(new);
    let sentence = say!(
        scene.words,
        "answer-new-unit",
        unit = unit,
        name = match new.name.as_str() {
            "intercept" => say!(scene.words, "parameter-mean"),
            name => scene.parameter_phrase(name),
        },
        level = scene.level(),
        low = digits.show(new.interval.lower),
        high = scene.with_unit(digits.show(new.interval.upper), scene.unit_key(&new.name)),
    );
    with_own_scale(scene, sentence, new)
}

/// A prediction's group in one factor.
pub fn group_name(scene: &Scene<'_>, group: &KnownGroup) -> String {
    group.label.as_ref().map_or_else(
        || say!(scene.words, "new-group"),
        |label| scene.label(label),
    )
}

/// Of the weight whose interval suffers most where the groups are ignored.
fn simulated(scene: &Scene<'_>, coverage: &GroupCoverage) -> Option<String> {
    let is_alone = coverage.weights.len() == 1;
    let weights = coverage
        .weights
        .iter()
        .filter(|one| is_alone || one.name != "intercept");
    let worst = weights.min_by(|a, b| a.independent.total_cmp(&b.independent))?;
    Some(say!(
        scene.words,
        "answer-group-coverage",
        sets = coverage.sets,
        level = scene.level(),
        name = scene.parameter_phrase(&worst.name),
        mixed = digits::share(worst.mixed),
        independent = digits::share(worst.independent),
    ))
}

pub fn coverage(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let mixed = subject.results.mixed.as_ref();
    let Some(coverage) = mixed.and_then(|mixed| mixed.group_coverage.as_ref()) else {
        return Ok(None);
    };
    let header = ["column-parameter", "column-mixed", "column-independent"];
    let rows = coverage.weights.iter().map(|one| {
        vec![
            text(scene.parameter(&one.name)),
            number(one.mixed, digits::share),
            number(one.independent, digits::share),
        ]
    });
    table(
        say!(
            scene.words,
            "caption-group-coverage",
            sets = coverage.sets,
            level = scene.level()
        ),
        Table {
            header: header.map(|key| say!(scene.words, key)).into(),
            rows: rows.collect(),
            highlight: None,
        },
    )
}
