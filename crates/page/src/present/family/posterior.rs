//! Prior, likelihood and posterior: the main figure of a family.

use conjugate_analysis::results::Estimate;
use conjugate_analysis::{Fit, Form, Marginal, View};
use conjugate_chart::{Chart, Mark, Role};
use conjugate_distributions::Interval;

use super::answer::{describe, has_several_peaks, readout};
use super::peers::{self, limit};
use crate::present::curve::{self, Range, layer};
use crate::present::exhibit::{Drawn, figure};
use crate::present::scene::Scene;
use crate::words::say;

/// The axes of one parameter's chart, which a slider keeps for all its frames.
#[derive(Clone, Copy)]
pub struct Window {
    pub range: Range,
    pub top: f64,
}

impl Window {
    /// Shows every posterior and likelihood, and each prior unless it would dwarf them.
    pub fn around(marginals: &[&Marginal]) -> Self {
        let core = curve::union(
            marginals
                .iter()
                .flat_map(|one| {
                    [
                        Some(curve::bulk(&*one.posterior)),
                        one.likelihood
                            .as_ref()
                            .map(|likelihood| curve::bulk(&*likelihood.guide)),
                    ]
                })
                .flatten(),
        );
        let is_modest = |prior: &Range| prior.1 - prior.0 < 4.0 * (core.1 - core.0);
        let priors = marginals
            .iter()
            .filter_map(|one| one.prior.as_deref().map(curve::bulk))
            .filter(is_modest);
        let support = curve::union(marginals.iter().map(|one| one.support()).map(|support| {
            (
                support.lower.max(f64::MIN),
                support.upper.min(f64::MAX / 2.0),
            )
        }));
        let range = curve::framed(
            curve::union(priors.chain([core])),
            Interval::new(support.0, support.1),
        );
        let densities = marginals
            .iter()
            .flat_map(|one| [Some(&*one.posterior), one.prior.as_deref()])
            .flatten();
        Self {
            range,
            top: densities
                .map(|density| curve::height(&curve::density(density, range)))
                .fold(0.0, f64::max),
        }
    }
}

pub fn chart(
    scene: &Scene<'_>,
    marginal: &Marginal,
    estimate: &Estimate,
    Window { range, top }: Window,
) -> Chart {
    let words = scene.words;
    let shaded = if has_several_peaks(marginal, estimate) {
        &estimate.hdr[..]
    } else {
        &[estimate.interval]
    };
    let mut layers = Vec::from_iter(
        shaded
            .iter()
            .filter_map(|piece| curve::area(&*marginal.posterior, Role::Posterior, *piece, range)),
    );
    let prior = marginal
        .prior
        .as_deref()
        .map(|prior| curve::density(prior, range));
    let prior_top = prior.as_deref().map_or(top, curve::height).min(top);
    layers.extend(prior.map(|line| layer(Role::Prior, say!(words, "prior"), Mark::Line(line))));
    layers.extend(marginal.likelihood.as_ref().map(|likelihood| {
        // A likelihood has no height of its own. It gets an area of one where that leaves it in
        // view, and is never raised above the prior, which would make it look the more precise.
        let height = likelihood.area().recip().clamp(0.3 * prior_top, 1.05 * top);
        layer(
            Role::Likelihood,
            say!(words, "likelihood"),
            Mark::Line(curve::trace(
                |x| height * likelihood.relative(x),
                range,
                &likelihood.guide.landmarks(),
            )),
        )
    }));
    if !scene.outcome.has_no_data {
        layers.push(layer(
            Role::Posterior,
            say!(words, "posterior"),
            Mark::Line(curve::density(&*marginal.posterior, range)),
        ));
    }
    layers.extend(
        limit(scene, estimate)
            .filter(|(at, _)| (range.0..=range.1).contains(at))
            .map(|(at, label)| layer(Role::Emphasis, label, Mark::Vertical(at))),
    );
    Chart {
        title: None,
        x: scene.parameter_axis(&marginal.name, range),
        y: curve::density_axis(scene, top),
        layers,
    }
}

/// One chart for each parameter of each view, on axes that all the views share.
pub fn charts(scene: &Scene<'_>, views: &[&View]) -> Vec<Vec<Chart>> {
    let Some(first) = views.first() else {
        return Vec::new();
    };
    let windows: Vec<_> = (0..first.marginals.len().min(3))
        .map(|index| {
            Window::around(&Vec::from_iter(
                views.iter().map(|view| &view.marginals[index]),
            ))
        })
        .collect();
    let of_view = |view: &&View| {
        view.marginals
            .iter()
            .zip(&view.estimates)
            .zip(&windows)
            .map(|((marginal, estimate), window)| chart(scene, marginal, estimate, *window))
            .collect()
    };
    views.iter().map(of_view).collect()
}

pub fn draw(scene: &Scene<'_>) -> Drawn {
    let words = scene.words;
    let views: Vec<_> = scene
        .outcome
        .fits
        .iter()
        .filter_map(Fit::family)
        .filter(|fit| fit.form != Form::Discrete)
        .map(|fit| &fit.view)
        .collect();
    let Some(&first) = views.first() else {
        return Ok(None);
    };
    let has_categories = scene
        .outcome
        .fits
        .iter()
        .filter_map(Fit::family)
        .any(|fit| fit.has_categories);
    if scene.outcome.results.groups.is_empty() && !has_categories {
        let mut caption = vec![say!(
            words,
            if scene.outcome.has_no_data {
                "caption-prior-alone"
            } else if first.estimates[0].hdr.len() > 1 {
                "caption-posterior-pieces"
            } else if has_several_peaks(&first.marginals[0], &first.estimates[0]) {
                "caption-posterior-densest"
            } else {
                "caption-posterior"
            },
            level = scene.level()
        )];
        caption.extend(
            first.marginals[0]
                .likelihood
                .is_some()
                .then(|| say!(words, "caption-likelihood")),
        );
        caption.extend(first.marginals[0].prior.is_none().then(|| {
            say!(
                words,
                if scene.outcome.spec.has_extra_noise() {
                    "caption-prior-undrawn"
                } else {
                    "caption-improper"
                }
            )
        }));
        return figure(
            caption.join(" "),
            charts(scene, &views).concat(),
            readout(scene, first),
        );
    }
    peers::draw(scene, &views)
}

/// The first parameter of each of the study's analyses.
pub fn side_by_side(scene: &Scene<'_>) -> Drawn {
    let panels = Scene::all(scene.words, scene.study.0, scene.study.1).map(|scene| {
        let [Fit::Family(fit)] = scene.outcome.fits.as_slice() else {
            return None;
        };
        let view = (fit.form != Form::Discrete).then_some(&fit.view)?;
        let chart = charts(&scene, &[view]).concat().into_iter().next()?;
        Some((
            Chart {
                title: Some(scene.title()),
                ..chart
            },
            describe(&scene, "readout-estimate", &fit.view, 0),
        ))
    });
    match panels.collect::<Option<(Vec<_>, Vec<_>)>>() {
        Some((charts, descriptions)) if (2..=3).contains(&charts.len()) => figure(
            say!(scene.words, "caption-side-by-side"),
            charts,
            descriptions.join(" "),
        ),
        _ => Ok(None),
    }
}
