//! The evidence over α and σ, with the optimum that empirical Bayes takes.

use conjugate_analysis::results::Optimum;
use conjugate_chart::{Axis, Chart, Mark, Marker, Role, Scale};

use super::naming;
use crate::present::curve::{self, layer};
use crate::present::digits;
use crate::present::exhibit::{Drawn, OfRegression, figure};
use crate::present::scene::{Scene, axis, nats};
use crate::words::say;

/// Nats below the peak.
const DROPS: [f64; 5] = [20.0, 10.0, 5.0, 2.0, 0.5];

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let Some(surface) = subject.fit.surface()? else {
        return Ok(None);
    };
    let (words, peak) = (scene.words, surface.peak);
    let x = Axis {
        label: say!(words, "slider-alpha"),
        range: curve::extent(surface.alphas.iter().copied()),
        scale: Scale::Log,
    };
    let y = axis(
        scene.heading(say!(words, "parameter-sigma"), "sigma"),
        curve::extent(surface.sigmas.iter().copied()),
    );
    let levels = DROPS
        .map(|drop| (peak.ln_evidence - drop, digits::given(-drop).to_string()))
        .into();

    let mut layers = vec![layer(
        Role::Posterior,
        None,
        Mark::Contours {
            xs: surface.alphas.clone(),
            ys: surface.sigmas.clone(),
            values: surface.ln_evidence.clone(),
            levels,
        },
    )];
    let mark = |role, key, at: Optimum, marker| {
        layer(
            role,
            say!(words, key),
            Mark::Points(vec![(at.alpha, at.sigma)], marker),
        )
    };
    layers.extend(
        subject
            .results
            .empirical_bayes_on_grid
            .map(|cell| mark(Role::Data, "best-cell", cell, Marker::Ring)),
    );
    layers.push(mark(Role::Emphasis, "optimum", peak, Marker::Cross));
    let description = say!(
        words,
        "describe-surface",
        alpha = digits::significant(peak.alpha, 3),
        sigma = digits::significant(peak.sigma, 3),
        value = nats(peak.ln_evidence)
    );
    figure(
        say!(
            words,
            "caption-surface",
            size = naming::size(scene, subject.results.degree)
        ),
        vec![Chart {
            title: None,
            x,
            y,
            layers,
        }],
        description,
    )
}
