//! What the curve leaves unexplained.

use conjugate_chart::{Chart, Mark, Marker, Role};
use conjugate_spec::values::NoiseKind;

use crate::present::curve::{self, layer};
use crate::present::digits;
use crate::present::exhibit::{Drawn, OfRegression, figure};
use crate::present::scene::{Scene, axis};
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    if scene.link().is_some() {
        return Ok(None);
    }
    let (words, y, rows) = (scene.words, scene.modelled(), subject.fit.residuals()?);
    if rows.is_empty() || subject.fit.spans.is_empty() {
        return Ok(None);
    }
    let single = match &subject.fit.inputs[..] {
        [only] if !only.is_factor() => Some(only),
        _ => None,
    };
    let is_single = single.is_some();
    let points: Vec<_> = rows
        .iter()
        .map(|row| {
            (
                if is_single {
                    row.first_input
                } else {
                    row.fitted
                },
                (row.observed - row.fitted) / row.scale.unwrap_or(1.0),
            )
        })
        .collect();
    let largest = points
        .iter()
        .map(|(_, residual)| residual.abs())
        .fold(0.0, f64::max);
    let range = curve::extent(points.iter().map(|(x, _)| *x));
    let x = match single {
        Some(input) => super::panels::input_axis(
            scene,
            input,
            curve::padded_on(input.is_logarithmic, range, 0.06),
        ),
        None => axis(
            scene.heading(say!(words, "fitted"), y),
            curve::padded(range, 0.06),
        ),
    };
    let (label, caption) = match (rows[0].scale, scene.outcome.setup.noise) {
        (Some(_), _) => (say!(words, "scaled-residual"), "caption-residuals-scaled"),
        (None, _) if subject.results.mixed.is_some() => (
            scene.heading(say!(words, "residual"), y),
            "caption-residuals-mixed",
        ),
        (None, noise) => (
            scene.heading(say!(words, "residual"), y),
            if noise == Some(NoiseKind::Ar1) {
                "caption-residuals-ar1"
            } else {
                "caption-residuals"
            },
        ),
    };
    let marks = super::noise::marks(scene, subject, &points);
    let mut chart = Chart {
        title: None,
        x,
        y: axis(
            label,
            curve::padded(curve::extent([-largest, largest]), 0.1),
        ),
        layers: vec![
            layer(Role::Guide, None, Mark::Horizontal(0.0)),
            layer(Role::Data, None, Mark::Points(points, Marker::Dot)),
        ],
    };
    chart.layers.extend(marks);
    let caption = super::fit::noting_sample(scene, subject, say!(words, caption));
    figure(
        caption,
        vec![chart],
        say!(
            words,
            "describe-residuals",
            rows = rows.len(),
            largest = digits::significant(largest, 2)
        ),
    )
}
