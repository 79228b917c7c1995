//! What the curve leaves unexplained.

use conjugate_analysis::Role as Column;
use conjugate_chart::{Chart, Mark, Marker, Role};

use crate::present::curve::{self, layer};
use crate::present::digits;
use crate::present::exhibit::{Drawn, OfRegression, figure};
use crate::present::scene::{Scene, axis};
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, y, rows) = (
        scene.words,
        scene.column(Column::Y),
        subject.fit.residuals()?,
    );
    if rows.is_empty() || subject.fit.spans.is_empty() {
        return Ok(None);
    }
    let is_single = subject.fit.spans.len() == 1;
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
    let heading = if is_single {
        scene.column_heading(scene.column(Column::X))
    } else {
        scene.heading(say!(words, "fitted"), y)
    };
    let (label, caption) = match (rows[0].scale, scene.outcome.setup.noise) {
        (Some(_), _) => (say!(words, "scaled-residual"), "caption-residuals-scaled"),
        (None, noise) => (
            scene.heading(say!(words, "residual"), y),
            noise.map_or("caption-residuals", |_| "caption-residuals-ar1"),
        ),
    };
    let chart = Chart {
        title: None,
        x: axis(
            heading,
            curve::padded(curve::extent(points.iter().map(|(x, _)| *x)), 0.06),
        ),
        y: axis(
            label,
            curve::padded(curve::extent([-largest, largest]), 0.1),
        ),
        layers: vec![
            layer(Role::Guide, None, Mark::Horizontal(0.0)),
            layer(Role::Data, None, Mark::Points(points, Marker::Dot)),
        ],
    };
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
