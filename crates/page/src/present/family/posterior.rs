//! Prior, likelihood and posterior: the main figure of a family.

use conjugate_analysis::results::Estimate;
use conjugate_analysis::{Fit, Marginal, View};
use conjugate_chart::{Axis, Chart, Layer, Mark, Role, Scale};
use conjugate_distributions::{Interval, Univariate};

use super::answer::readout;
use crate::present::curve::{self, Range, layer};
use crate::present::digits;
use crate::present::exhibit::{Drawn, FEW_GROUPS, figure};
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
    let shaded = if estimate.hdr.len() > 1 {
        &estimate.hdr[..]
    } else {
        &[estimate.interval]
    };
    let mut layers = Vec::from_iter(
        shaded
            .iter()
            .filter_map(|piece| curve::area(&*marginal.posterior, Role::Posterior, *piece, range)),
    );
    layers.extend(marginal.prior.as_deref().map(|prior| {
        layer(
            Role::Prior,
            say!(words, "prior"),
            Mark::Line(curve::density(prior, range)),
        )
    }));
    layers.extend(marginal.likelihood.as_ref().map(|likelihood| {
        // A likelihood has no height of its own. It gets an area of one where that leaves it in view.
        let height = likelihood.area.recip().clamp(0.3 * top, 1.05 * top);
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
    layers.push(layer(
        Role::Posterior,
        say!(words, "posterior"),
        Mark::Line(curve::density(&*marginal.posterior, range)),
    ));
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

fn limit(scene: &Scene<'_>, estimate: &Estimate) -> Option<(f64, String)> {
    estimate.exceedance.map(|above| {
        (
            above.limit,
            say!(scene.words, "limit", limit = digits::given(above.limit)),
        )
    })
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
            if first.estimates[0].hdr.len() > 1 {
                "caption-posterior-pieces"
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
        caption.extend(
            first.marginals[0]
                .prior
                .is_none()
                .then(|| say!(words, "caption-improper")),
        );
        return figure(
            caption.join(" "),
            charts(scene, &views).concat(),
            readout(scene, &first.estimates),
        );
    }

    let groups: Vec<_> = scene
        .outcome
        .results
        .inferences()
        .filter_map(|(group, _)| group)
        .collect();
    let (charts, peers): (Vec<_>, _) = if groups.is_empty() {
        let shares = Vec::from_iter(first.marginals.iter().zip(&first.estimates).map(
            |(marginal, estimate)| (scene.label(&marginal.name), &*marginal.posterior, estimate),
        ));
        (
            vec![among_peers(scene, say!(words, "share"), &shares)],
            shares,
        )
    } else {
        let peers = |index: usize| {
            Vec::from_iter(groups.iter().zip(&views).map(|(group, view)| {
                (
                    scene.label(group),
                    &*view.marginals[index].posterior,
                    &view.estimates[index],
                )
            }))
        };
        let heading =
            |name: &str| scene.heading(scene.parameter_phrase(name), scene.unit_key(name));
        (
            first
                .marginals
                .iter()
                .take(3)
                .enumerate()
                .map(|(index, marginal)| among_peers(scene, heading(&marginal.name), &peers(index)))
                .collect(),
            peers(0),
        )
    };
    let described = peers.iter().take(FEW_GROUPS).map(|(name, _, estimate)| {
        let digits = scene.digits(estimate);
        format!(
            "{name}: {} ({}).",
            digits.show(estimate.typical()),
            scene.span(estimate.interval, digits)
        )
    });
    let caption = say!(
        words,
        if peers.len() > FEW_GROUPS {
            "caption-peers-intervals"
        } else {
            "caption-peers"
        },
        level = scene.level()
    );
    figure(caption, charts, described.collect::<Vec<_>>().join(" "))
}

/// The posteriors of groups or categories: curves while they can be told apart, then intervals.
fn among_peers(
    scene: &Scene<'_>,
    heading: String,
    peers: &[(String, &dyn Univariate, &Estimate)],
) -> Chart {
    let support = curve::union(peers.iter().map(|(.., estimate)| {
        (
            estimate.support.lower.max(f64::MIN),
            estimate.support.upper.min(f64::MAX / 2.0),
        )
    }));
    let range = curve::framed(
        curve::union(
            peers
                .iter()
                .map(|(_, posterior, _)| curve::bulk(*posterior)),
        ),
        Interval::new(support.0, support.1),
    );
    let values = crate::present::scene::axis(heading, range);
    let limit = peers
        .first()
        .and_then(|(.., estimate)| limit(scene, estimate))
        .filter(|(at, _)| (range.0..=range.1).contains(at));

    if peers.len() > FEW_GROUPS {
        let intervals = peers.iter().enumerate().map(|(index, (.., estimate))| {
            (
                index as f64,
                estimate.interval.lower,
                estimate.typical(),
                estimate.interval.upper,
            )
        });
        let mut layers = vec![layer(
            Role::Posterior,
            None,
            Mark::Intervals(intervals.collect()),
        )];
        layers.extend(limit.map(|(at, label)| layer(Role::Emphasis, label, Mark::Horizontal(at))));
        let names = Axis {
            label: String::new(),
            range: (-0.6, peers.len() as f64 - 0.4),
            scale: Scale::Categories(peers.iter().map(|(name, ..)| name.clone()).collect()),
        };
        return Chart {
            title: None,
            x: names,
            y: values,
            layers,
        };
    }
    let mut top = 0.0_f64;
    let mut layers: Vec<Layer> = Vec::new();
    for (index, (name, posterior, estimate)) in peers.iter().enumerate() {
        let line = curve::density(*posterior, range);
        top = top.max(curve::height(&line));
        layers.extend(curve::area(
            *posterior,
            Role::Series(index),
            estimate.interval,
            range,
        ));
        layers.push(layer(Role::Series(index), name.clone(), Mark::Line(line)));
    }
    layers.extend(limit.map(|(at, label)| layer(Role::Emphasis, label, Mark::Vertical(at))));
    Chart {
        title: None,
        x: values,
        y: curve::density_axis(scene, top),
        layers,
    }
}

/// The first parameter of each of the study's analyses.
pub fn side_by_side(scene: &Scene<'_>) -> Drawn {
    let panels = Scene::all(scene.words, scene.study.0, scene.study.1).map(|scene| {
        let [Fit::Family(fit)] = scene.outcome.fits.as_slice() else {
            return None;
        };
        let chart = charts(&scene, &[&fit.view]).concat().into_iter().next()?;
        Some((
            Chart {
                title: Some(scene.title()),
                ..chart
            },
            readout(&scene, &fit.view.estimates[..1]),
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
