//! The evidence of each degree, and its split into fit and complexity.

use conjugate_analysis::results::{Criterion, Model};
use conjugate_chart::{Axis, Chart, Mark, Marker, Point, Role, Scale};

use super::answer::choice;
use super::naming;
use crate::present::curve::{self, Range, layer};
use crate::present::exhibit::{Drawn, OfRegression, figure};
use crate::present::scene::{Scene, axis, nats};
use crate::words::say;

/// A model this many nats below the best is out of the running, and would only flatten the rest.
const DEPTH: f64 = 45.0;

pub fn score(model: &Model) -> f64 {
    model.ln_evidence.unwrap_or(model.ln_bayes_factor)
}

pub fn score_heading(scene: &Scene<'_>, criterion: Option<Criterion>) -> String {
    say!(
        scene.words,
        if criterion == Some(Criterion::Evidence) {
            "column-ln-evidence"
        } else {
            "column-ln-bayes-factor"
        }
    )
}

/// The range of the values that are within [`DEPTH`] of the highest.
pub fn contenders(values: impl Iterator<Item = f64> + Clone) -> Range {
    let best = values
        .clone()
        .filter(|value| value.is_finite())
        .fold(f64::NEG_INFINITY, f64::max);
    curve::extent(
        values
            .filter(|value| best - value < DEPTH)
            .chain([best - 5.0]),
    )
}

pub fn degree_axis(scene: &Scene<'_>, models: &[Model]) -> Axis {
    let (first, last) = (
        models[0].degree as f64,
        models[models.len() - 1].degree as f64,
    );
    Axis {
        label: naming::size_heading(scene),
        range: (first - 0.6, last + 0.6),
        scale: Scale::Whole,
    }
}

/// Each model's score, with a ring round the best.
pub fn chart(
    scene: &Scene<'_>,
    models: &[Model],
    heading: String,
    best: usize,
    range: Range,
) -> Chart {
    let range = curve::padded(range, 0.12);
    let point = |model: &Model| (model.degree as f64, score(model));
    let points: Vec<Point> = models.iter().map(point).collect();
    let mut layers = vec![
        layer(Role::Posterior, None, Mark::Line(points.clone())),
        layer(
            Role::Posterior,
            None,
            Mark::Points(points.clone(), Marker::Dot),
        ),
    ];
    let marked = models
        .iter()
        .filter(|model| model.degree == best)
        .map(point);
    layers.push(layer(
        Role::Emphasis,
        None,
        Mark::Points(marked.collect(), Marker::Ring),
    ));
    Chart {
        title: None,
        x: degree_axis(scene, models),
        y: axis(heading, range),
        layers,
    }
}

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, models) = (scene.words, &subject.results.models);
    let Some(description) = choice(scene, models) else {
        return Ok(None);
    };
    let heading = score_heading(scene, subject.results.compared_by);
    let scores = chart(
        scene,
        models,
        heading.clone(),
        subject.results.degree,
        contenders(models.iter().map(score)),
    );

    let errors: Vec<Point> = models
        .iter()
        .map(|model| (model.degree as f64, model.rmse))
        .collect();
    let y = curve::from_zero(say!(words, "column-rmse"), curve::height(&errors));
    let layers = vec![
        layer(Role::Rival, None, Mark::Line(errors.clone())),
        layer(Role::Rival, None, Mark::Points(errors, Marker::Dot)),
    ];
    let errors = Chart {
        title: None,
        x: degree_axis(scene, models),
        y,
        layers,
    };
    let mut caption = vec![say!(words, "caption-evidence", score = heading)];
    let below = models
        .iter()
        .filter(|model| score(model) < scores.y.range.0)
        .map(|model| {
            format!(
                "{} ({})",
                nats(score(model)),
                naming::size(scene, model.degree)
            )
        });
    caption.extend(
        below
            .reduce(|list, next| format!("{list}, {next}"))
            .map(|values| say!(words, "caption-off-axis", values = values)),
    );
    figure(caption.join(" "), vec![scores, errors], description)
}

pub fn occam(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, models) = (scene.words, &subject.results.models);
    let splits: Option<Vec<_>> = models
        .iter()
        .map(|model| Some((model, model.split?)))
        .collect();
    let Some(splits) = splits.filter(|splits| splits.len() > 1) else {
        return Ok(None);
    };
    let series = [
        (
            "fit",
            Role::Likelihood,
            Marker::Triangle,
            Vec::from_iter(splits.iter().map(|(_, split)| split.fit)),
        ),
        (
            "minus-complexity",
            Role::Prior,
            Marker::Diamond,
            splits.iter().map(|(_, split)| -split.complexity).collect(),
        ),
        (
            "column-ln-evidence",
            Role::Posterior,
            Marker::Dot,
            models.iter().map(score).collect(),
        ),
    ];
    let range = curve::padded(
        curve::union(
            series
                .iter()
                .map(|(.., values)| contenders(values.iter().copied())),
        ),
        0.1,
    );
    let layers = series.into_iter().flat_map(|(key, role, marker, values)| {
        let points: Vec<Point> = models
            .iter()
            .map(|model| model.degree as f64)
            .zip(values)
            .collect();
        [
            layer(role, say!(words, key), Mark::Line(points.clone())),
            layer(role, None, Mark::Points(points, marker)),
        ]
    });
    let chart = Chart {
        title: None,
        x: degree_axis(scene, models),
        y: axis(say!(words, "nats"), range),
        layers: layers.collect(),
    };
    let ends = splits.iter().enumerate().filter(|(index, (model, _))| {
        model.degree == subject.results.degree || index + 1 == splits.len()
    });
    let described = ends.map(|(_, (model, split))| {
        say!(
            words,
            "describe-occam",
            size = naming::size(scene, model.degree),
            fit = nats(split.fit),
            complexity = nats(split.complexity)
        )
    });
    figure(
        say!(words, "caption-occam"),
        vec![chart],
        described.collect::<Vec<_>>().join(" "),
    )
}
