//! How the choice of degree moves with the prior's precision α.

use conjugate_analysis::results::Criterion;
use conjugate_chart::{Axis, Chart, Mark, Marker, Role, Scale};

use super::evidence::degree_axis;
use super::{answer, naming, tables};
use crate::document::Frame;
use crate::present::curve::{self, layer};
use crate::present::digits;
use crate::present::exhibit::{self, Drawn, OfRegression, figure};
use crate::present::scene::Scene;
use crate::words::say;

pub fn slider(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let Some(own) = subject.fit.reference_alpha() else {
        return Ok(None);
    };
    let sweep = subject.fit.near_alphas(own)?;
    let frames = sweep.iter().map(|at| {
        let tops = at
            .models
            .iter()
            .map(|model| (model.degree as f64, model.probability))
            .collect();
        let y = Axis {
            range: (0.0, 1.04),
            ..curve::from_zero(say!(scene.words, "probability"), 1.0)
        };
        let chart = Chart {
            title: None,
            x: degree_axis(scene, &at.models),
            y,
            layers: vec![layer(
                Role::Posterior,
                None,
                Mark::Bars { tops, width: 0.7 },
            )],
        };
        let table = tables::of_models(scene, &at.models, Some(Criterion::Evidence), at.degree);
        let description = answer::choice(scene, &at.models).unwrap_or_default();
        (
            digits::significant(at.alpha, 3).trimmed().to_string(),
            Frame {
                charts: vec![chart],
                description,
                table: Some(table),
            },
        )
    });
    exhibit::slider(
        say!(scene.words, "caption-alpha"),
        say!(scene.words, "slider-alpha"),
        frames.collect(),
        sweep.len() / 2,
    )
}

/// The most probable degree over a very wide range of α.
pub fn winners(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let Some(own) = subject.fit.reference_alpha() else {
        return Ok(None);
    };
    let asked = subject
        .results
        .sensitivity
        .iter()
        .map(|at| at.alpha.log10());
    let decades = curve::padded(
        curve::extent(asked.chain([own.log10() - 6.0, own.log10() + 1.5])),
        0.015,
    );
    let sweep = subject.fit.far_alphas(decades)?;
    let (Some(first), Some(last)) = (sweep.first(), sweep.last()) else {
        return Ok(None);
    };

    let steps = sweep.windows(2).flat_map(|pair| {
        [
            (pair[0].alpha, pair[0].degree as f64),
            (pair[1].alpha, pair[0].degree as f64),
        ]
    });
    let mut layers = vec![layer(Role::Posterior, None, Mark::Line(steps.collect()))];
    layers.push(layer(
        Role::Emphasis,
        None,
        Mark::Points(
            subject
                .results
                .sensitivity
                .iter()
                .map(|at| (at.alpha, at.degree as f64))
                .collect(),
            Marker::Ring,
        ),
    ));
    let x = Axis {
        label: say!(scene.words, "slider-alpha"),
        range: (first.alpha, last.alpha),
        scale: Scale::Log,
    };
    let y = Axis {
        label: say!(scene.words, "column-most-probable"),
        ..degree_axis(scene, &first.models)
    };
    let ends = [first, last].map(|at| {
        say!(
            scene.words,
            "describe-winner",
            alpha = digits::significant(at.alpha, 1),
            size = naming::size(scene, at.degree)
        )
    });
    figure(
        say!(scene.words, "caption-prior-width"),
        vec![Chart {
            title: None,
            x,
            y,
            layers,
        }],
        ends.join(" "),
    )
}
