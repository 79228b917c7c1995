//! The inputs behind readings, and the limits of detection.

use conjugate_analysis::Role as Column;
use conjugate_analysis::results::{DetectionLimits, Inversion};
use conjugate_chart::{Layer, Mark, Marker, Role};
use conjugate_distributions::Interval;

use super::{linked, noise};
use crate::document::Table;
use crate::present::curve::{Range, layer};
use crate::present::digits::{self, Digits};
use crate::present::exhibit::{self, Drawn, OfRegression};
use crate::present::scene::{Scene, bounds, number, text};
use crate::words::say;

/// More readings than this would hide the curve under their intervals.
const MOST_DRAWN: usize = 30;

/// The first `few` readings, and the limits.
pub fn sentences(scene: &Scene<'_>, subject: &OfRegression<'_>, few: usize) -> Vec<String> {
    let inversions = subject.results.inversions.iter().take(few);
    let mut sentences = Vec::from_iter(inversions.map(|one| inversion(scene, one)));
    // A blank means nothing for an input such as a year, whose 0 is far from the data.
    let is_amount =
        matches!(subject.fit.spans[..], [(low, high)] if (0.0..=high / 2.0).contains(&low));
    let Some(found) = subject.results.limits.filter(|_| is_amount) else {
        return sentences;
    };
    let mut sentence = limits(scene, found);
    // Beside a mean of several readings, it matters how many the limits are for.
    if found.detection.is_some()
        && subject
            .results
            .inversions
            .iter()
            .any(|one| one.replicates > 1)
    {
        let count = scene.outcome.spec.questions.replicates.unwrap_or(1);
        sentence = format!(
            "{sentence} {}",
            say!(scene.words, "answer-limits-readings", count = count)
        );
    }
    sentences.push(sentence);
    sentences
}

/// A mean has more digits than any reading had.
fn reading(inversion: &Inversion) -> digits::Shown {
    match inversion.sample {
        Some(_) if inversion.replicates > 1 => digits::significant(inversion.y, 6).trimmed(),
        _ => digits::given(inversion.y),
    }
}

fn others(scene: &Scene<'_>, inversion: &Inversion, digits: Digits) -> String {
    let piece = |piece: &Interval| match (piece.lower.is_finite(), piece.upper.is_finite()) {
        (true, false) => format!("≥\u{a0}{}", digits.show(piece.lower)),
        (false, true) => format!("≤\u{a0}{}", digits.show(piece.upper)),
        _ => scene.span(*piece, digits),
    };
    Vec::from_iter(inversion.alternatives.iter().map(piece)).join("; ")
}

fn inversion(scene: &Scene<'_>, inversion: &Inversion) -> String {
    if scene.link().is_some() {
        return linked::inversion(scene, inversion);
    }
    let (words, x, y) = (
        scene.words,
        scene.column(Column::X),
        scene.column(Column::Y),
    );
    let mut reading = format!(
        "{} = {}",
        scene.label(y),
        scene.with_unit(reading(inversion), y)
    );
    if inversion.replicates > 1 {
        reading = say!(
            words,
            "mean-of-readings",
            reading = reading,
            count = inversion.replicates
        );
    }
    let Some(interval) = inversion.interval else {
        let message = if inversion.region.is_empty() {
            "answer-unreached"
        } else {
            "answer-unbounded"
        };
        let sentence = say!(
            words,
            message,
            reading = reading,
            x = scene.label(x),
            level = scene.level()
        );
        return scene.for_group(inversion.sample.as_deref(), sentence);
    };
    let digits = scene.digits_for(None, interval);
    let mut sentence = say!(
        words,
        if inversion.x.is_some() {
            "answer-inversion"
        } else {
            "answer-within-noise"
        },
        reading = reading,
        x = scene.label(x),
        estimate = inversion.x.map_or(String::new(), |value| scene
            .with_unit(digits.show(value), x)),
        low = digits.show(interval.lower),
        high = digits.show(interval.upper),
        level = scene.level(),
    );
    if !inversion.alternatives.is_empty() {
        let others = others(scene, inversion, digits);
        sentence = format!(
            "{sentence} {}",
            say!(words, "answer-alternatives", others = others)
        );
    }
    scene.for_group(inversion.sample.as_deref(), sentence)
}

fn limits(scene: &Scene<'_>, limits: DetectionLimits) -> String {
    let x = scene.column(Column::X);
    let show = |value: Option<f64>| {
        value.map_or(String::new(), |value| {
            scene.with_unit(digits::significant(value, 3), x)
        })
    };
    say!(
        scene.words,
        if limits.decision.and(limits.detection).is_some() {
            "answer-limits"
        } else {
            "answer-no-detection"
        },
        x = scene.label(x),
        decision = show(limits.decision),
        detection = show(limits.detection),
        level = scene.level(),
    )
}

pub fn table(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, inversions) = (scene.words, &subject.results.inversions);
    let has_samples = inversions.iter().any(|one| one.sample.is_some());
    let has_replicates = inversions.iter().any(|one| one.replicates > 1);
    let has_others = inversions.iter().any(|one| !one.alternatives.is_empty());
    let [lower, upper] = scene.bound_headings();
    let header = [
        has_samples.then(|| say!(words, "column-sample")),
        Some(scene.link().map_or_else(
            || scene.column_heading(scene.column(Column::Y)),
            |_| scene.measure(),
        )),
        has_replicates.then(|| say!(words, "column-readings")),
        Some(scene.column_heading(scene.column(Column::X))),
        Some(lower),
        Some(upper),
        has_others.then(|| say!(words, "column-also")),
    ];
    let rows = inversions.iter().map(|one| {
        let digits = one
            .interval
            .map(|interval| scene.digits_for(None, interval));
        let missing = || {
            [(); 2].map(|()| {
                text(if one.region.is_empty() {
                    digits::NOTHING.to_owned()
                } else {
                    say!(words, "unbounded")
                })
            })
        };
        let [lower, upper] = one
            .interval
            .zip(digits)
            .map_or_else(missing, |(interval, digits)| bounds(interval, digits));
        let cells = [
            has_samples.then(|| text(one.sample.as_deref().unwrap_or(digits::NOTHING))),
            Some(number(one.y, |_| reading(one))),
            has_replicates.then(|| number(one.replicates as f64, digits::given)),
            Some(number(one.x, |x| {
                digits.map_or(digits::brief(x), |digits| digits.show(x))
            })),
            Some(lower),
            Some(upper),
            has_others
                .then(|| text(digits.map_or(String::new(), |digits| others(scene, one, digits)))),
        ];
        cells.into_iter().flatten().collect()
    });
    let mut caption = vec![say!(
        words,
        scene
            .link()
            .map_or("caption-inversions", |_| "caption-inversions-linked")
    )];
    caption.extend(noise::notes(scene, inversions.iter().map(|one| one.noise)));
    let header = header.into_iter().flatten().collect();
    exhibit::table(
        caption.join(" "),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}

/// Each reading on the curve, with a bar across the inputs in `range` that explain it.
pub fn layers(scene: &Scene<'_>, inversions: &[Inversion], (left, right): Range) -> Vec<Layer> {
    let drawn = inversions.iter().filter(|_| inversions.len() <= MOST_DRAWN);
    let bars = drawn.flat_map(|one| {
        let shown = one
            .region
            .iter()
            .filter(move |piece| piece.lower < right && piece.upper > left);
        shown.map(|piece| {
            vec![
                (piece.lower.max(left), one.y),
                (piece.upper.min(right), one.y),
            ]
        })
    });
    let mut layers = Vec::from_iter(bars.map(|bar| layer(Role::Emphasis, None, Mark::Line(bar))));
    let points = Vec::from_iter(inversions.iter().filter_map(|one| Some((one.x?, one.y))));
    if !points.is_empty() {
        layers.push(layer(
            Role::Emphasis,
            scene.link().is_none().then(|| say!(scene.words, "reading")),
            Mark::Points(points, Marker::Diamond),
        ));
    }
    layers
}
