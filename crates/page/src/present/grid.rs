//! The grid check, in a sentence and as a figure.

use conjugate_analysis::results::{GridCheck, Obstacle};
use conjugate_chart::{Chart, Mark, Marker, Role};
use conjugate_grid::Verdict;

use super::curve::{self, layer};
use super::digits;
use super::exhibit::{Drawn, figure};
use super::scene::Scene;
use crate::document::Block;
use crate::words::say;

/// The worst verdict of the analysis: with groups, each has a grid of its own.
pub fn check(scene: &Scene<'_>) -> Option<Block> {
    if scene.outcome.has_no_data {
        return None;
    }
    let words = scene.words;
    let mut checks: Vec<_> = scene
        .outcome
        .results
        .inferences()
        .filter_map(|(group, inference)| Some((group, inference.grid.as_ref()?)))
        .collect();
    let all = checks.len();
    checks.retain(|(_, check)| {
        !matches!(
            check,
            GridCheck::NotRun {
                reason: Obstacle::ManyGroups,
                ..
            }
        )
    });
    let severity = |check: &GridCheck| match check {
        GridCheck::Run {
            verdict: Verdict::Agrees,
            total_variation,
            ..
        } => (0, *total_variation),
        GridCheck::Integral {
            verdict: Verdict::Agrees,
            quantile_difference,
            ..
        } => (0, *quantile_difference),
        _ if check.verdict() == Some(Verdict::Disagrees) => (2, 0.0),
        _ => (1, 0.0),
    };
    let (group, worst) = checks.iter().max_by(|a, b| {
        severity(a.1)
            .partial_cmp(&severity(b.1))
            .unwrap_or(std::cmp::Ordering::Equal)
    })?;
    let passed = match worst.verdict() {
        Some(Verdict::Agrees) => Some(true),
        Some(Verdict::Disagrees) => Some(false),
        _ => None,
    };
    let mut text = match passed {
        Some(true) if checks.len() > 1 => say!(
            words,
            if scene.outcome.spec.is_generalized() || is_quadrature(scene) {
                "grid-integral-groups"
            } else {
                "grid-agrees-groups"
            },
            groups = checks.len()
        ),
        _ => scene.for_group(*group, sentence(scene, worst)),
    };
    if checks.len() < all {
        text = format!(
            "{} {text}",
            say!(words, "grid-some-groups", checked = checks.len(), all = all)
        );
    }
    if scene.study.0.len() > 1 {
        text = say!(words, "about", subject = scene.title(), text = text);
    }
    Some(Block::Check { passed, text })
}

/// Whether what the grid checks is an integral under a prior that is not conjugate.
fn is_quadrature(scene: &Scene<'_>) -> bool {
    let mut inferences = scene.outcome.results.inferences();
    !scene.outcome.spec.is_generalized()
        && inferences.any(|(_, own)| !own.prior.statements.is_empty())
}

fn sentence(scene: &Scene<'_>, check: &GridCheck) -> String {
    match check {
        GridCheck::Run {
            verdict,
            rows,
            cells,
            total_variation,
            ..
        } => {
            let difference = digits::significant(*total_variation, 1);
            say!(
                scene.words,
                &format!(
                    "grid-{}{verdict}",
                    if is_quadrature(scene) {
                        "quadrature-"
                    } else {
                        ""
                    }
                ),
                cells = cells,
                rows = rows,
                difference = difference
            )
        }
        GridCheck::Integral {
            verdict,
            rows,
            cells,
            quantile_difference,
        } => say!(
            scene.words,
            "grid-integral",
            verdict = verdict,
            cells = cells,
            rows = rows,
            difference = digits::significant(*quantile_difference, 1)
        ),
        GridCheck::NotRun {
            reason: Obstacle::NoRows,
            ..
        } => say!(scene.words, "grid-no-rows"),
        GridCheck::NotRun { .. } => say!(scene.words, "grid-degenerate"),
    }
}

pub fn draw(scene: &Scene<'_>) -> Drawn {
    const DOTS: usize = 36;
    let words = scene.words;
    let (Some(inference), [fit]) = (
        &scene.outcome.results.inference,
        scene.outcome.fits.as_slice(),
    ) else {
        return Ok(None);
    };
    let (Some(check), overlays @ [_, ..]) = (&inference.grid, fit.overlays()) else {
        return Ok(None);
    };
    let all = scene.outcome.results.rows;
    let (label, caption) = match *check {
        GridCheck::Run { rows, .. } | GridCheck::Integral { rows, .. } if is_quadrature(scene) => (
            say!(words, "integral"),
            match (rows as u64) < all {
                true => say!(
                    words,
                    "caption-grid-quadrature-of-sample",
                    rows = rows,
                    all = all
                ),
                false => say!(words, "caption-grid-quadrature"),
            },
        ),
        GridCheck::Run { rows, .. } if (rows as u64) < all => (
            say!(words, "closed-form-of-sample", rows = rows),
            say!(words, "caption-grid-of-sample", rows = rows, all = all),
        ),
        GridCheck::Integral { rows, .. } => {
            let note = ((rows as u64) < all)
                .then(|| say!(words, "caption-grid-some-rows", rows = rows, all = all));
            (
                say!(words, "weighted-points"),
                Vec::from_iter(
                    [say!(words, "caption-grid-integral")]
                        .into_iter()
                        .chain(note),
                )
                .join(" "),
            )
        }
        _ => (say!(words, "closed-form"), say!(words, "caption-grid")),
    };
    let charts = overlays.iter().map(|overlay| {
        let bulks = overlay.laplace.iter().map(|laplace| curve::bulk(laplace));
        let range = curve::framed(
            curve::union(bulks.chain([curve::bulk(&*overlay.closed)])),
            overlay.closed.support(),
        );
        let laplace = overlay
            .laplace
            .map(|laplace| curve::density(&laplace, range));
        let line = curve::density(&*overlay.closed, range);
        // Each dot is a point of the grid itself, the first at or past an even step.
        let mut chosen: Vec<_> = curve::evenly(range, DOTS)
            .skip(1)
            .map(|x| overlay.points.partition_point(|(own, _)| *own < x))
            .collect();
        chosen.dedup();
        let dots = chosen
            .into_iter()
            .filter_map(|index| overlay.points.get(index).copied())
            .collect();
        Chart {
            title: None,
            x: scene.parameter_axis(&overlay.name, range),
            y: curve::density_axis(
                scene,
                curve::height(&line).max(laplace.as_deref().map_or(0.0, curve::height)),
            ),
            layers: laplace
                .map(|line| layer(Role::Rival, say!(words, "laplace"), Mark::Line(line)))
                .into_iter()
                .chain([
                    layer(Role::Posterior, label.clone(), Mark::Line(line)),
                    layer(
                        Role::Grid,
                        say!(words, "grid"),
                        Mark::Points(dots, Marker::Ring),
                    ),
                ])
                .collect(),
        }
    });
    figure(caption, charts.collect(), sentence(scene, check))
}
