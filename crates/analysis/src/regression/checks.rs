//! Reasons to doubt a regression.

use conjugate_blr::{Stop, Univariate};
use conjugate_distributions::{Beta, Gamma};
use conjugate_world::Result;

use super::candidates::Candidates;
use super::fit::RegressionFit;
use super::prior::{self, Weights};
use super::rows;
use crate::alarm::ALARM;
use crate::questions;
use crate::results::{Belief, Estimate, Prediction, Quantity, RegressionResults, Remedy, Warning};

pub fn all(
    fit: &RegressionFit,
    results: &RegressionResults,
    parameters: &[Estimate],
) -> Result<Vec<Warning>> {
    let candidates = &fit.candidates;
    let mut warnings = Vec::from_iter(boundary(candidates));
    // The residuals of a perfect fit are rounding error, and say nothing.
    if !candidates.posterior().is_perfect_fit() {
        warnings.extend(
            [
                noise_mismatch(candidates)?,
                lack_of_fit(fit),
                prior_dominates(candidates),
                prior_conflict(candidates),
                degree_shift(candidates),
                limit_shift(candidates, parameters),
            ]
            .into_iter()
            .flatten(),
        );
    }
    warnings.extend(extrapolation(fit, results)?);
    Ok(warnings)
}

fn boundary(candidates: &Candidates) -> Option<Warning> {
    let (posterior, best) = (candidates.posterior(), candidates.comparison.best());
    let warn = |topic, value| Warning::new("boundary", topic, value);
    if posterior.is_perfect_fit() {
        Some(warn("perfect-fit", Quantity::Number(best.rmse)))
    } else if let Some(optimum) = posterior
        .optimum()
        .filter(|optimum| optimum.stop != Stop::Interior)
    {
        let remedy = Remedy::new().without(&["prior", "alphas"]);
        Some(warn("no-signal", Quantity::Number(optimum.alpha)).advising(remedy))
    } else if candidates.summaries.len() > 1
        && candidates
            .comparison
            .models()
            .last()
            .is_some_and(|last| last.degree == best.degree)
    {
        Some(warn("highest-degree", Quantity::Count(best.degree as u64)))
    } else {
        None
    }
}

fn noise_mismatch(candidates: &Candidates) -> Result<Option<Warning>> {
    let Some(sigma) = candidates.assumptions.sigma else {
        return Ok(None);
    };
    let check = candidates.summary().check_noise(sigma)?;
    Ok(check
        .and_then(|check| crate::alarm::noise_mismatch(check.residual_sd / sigma, check.p_value)))
}

fn lack_of_fit(fit: &RegressionFit) -> Option<Warning> {
    let check = rows::with_rows(&fit.sample, |rows| {
        fit.candidates.summary().basis().check_fit(rows)
    })
    .ok()??;
    (check.p_value < ALARM).then(|| {
        Warning::new(
            "lack-of-fit",
            "lack-of-fit",
            Quantity::Share(check.explained),
        )
        .with("p", Quantity::Probability(check.p_value))
    })
}

/// The data's share of the posterior precision, averaged over the weights, is 1 − α tr(S)/D.
fn prior_dominates(candidates: &Candidates) -> Option<Warning> {
    let (Weights::Normal { alpha } | Weights::NormalInverseGamma { alpha, .. }) =
        candidates.assumptions.weights
    else {
        return None;
    };
    let posterior = candidates.posterior();
    let unit = posterior
        .noise_variance()
        .map_or(1.0, |variance| variance.scale() / variance.shape());
    let share = 1.0 - alpha * posterior.scale_matrix().diag().mean()? / unit;
    (share < questions::HALF).then(|| {
        Warning::new(
            "prior-dominates",
            "prior-dominates",
            Quantity::Share(share.max(0.0)),
        )
    })
}

/// Under the prior, what the penalty adds to the least-squares residual is σ² times a χ² on D
/// degrees of freedom. With σ unknown it is compared with that residual, as in an F-test.
fn prior_conflict(candidates: &Candidates) -> Option<Warning> {
    let (posterior, summary) = (candidates.posterior(), candidates.summary());
    let (rows, features) = (summary.weight(), summary.basis().features() as f64);
    let least = rows * candidates.comparison.best().rmse.powi(2);
    let p_value = match (candidates.assumptions.weights, candidates.assumptions.sigma) {
        (Weights::Normal { alpha }, Some(sigma)) => {
            let misfit = -2.0
                * (posterior.fit()?
                    + rows
                        * (sigma * summary.typical_row_sigma() * std::f64::consts::TAU.sqrt())
                            .ln());
            let added = misfit - least / sigma.powi(2)
                + alpha * posterior.mean().mapv(|weight| weight * weight).sum();
            Gamma::new(features / 2.0, 0.5).ok()?.survival(added)
        }
        (Weights::NormalInverseGamma { shape, scale, .. }, _) => {
            let kept = (scale + least / 2.0) / posterior.noise_variance()?.scale();
            Beta::new(shape + (rows - features).max(0.0) / 2.0, features / 2.0)
                .ok()?
                .cdf(kept)
        }
        _ => return None,
    };
    (p_value < ALARM).then(|| {
        Warning::new(
            "prior-conflict",
            "prior-conflict",
            Quantity::Probability(p_value),
        )
    })
}

fn degree_shift(candidates: &Candidates) -> Option<Warning> {
    const FACTOR: f64 = 3.0;
    let own = candidates.comparison.best().degree;
    [
        (FACTOR, "sensitive-wider"),
        (1.0 / FACTOR, "sensitive-narrower"),
    ]
    .into_iter()
    .filter(|_| candidates.summaries.len() > 1)
    .find_map(|(factor, topic)| {
        let other = Some(candidates.comparison.widened(factor).ok()?.best().degree)
            .filter(|&other| other != own)?;
        Some(
            Warning::new("prior-sensitive", topic, Quantity::Count(other as u64))
                .with("own", Quantity::Count(own as u64))
                .with("factor", Quantity::Given(FACTOR)),
        )
    })
}

fn limit_shift(candidates: &Candidates, parameters: &[Estimate]) -> Option<Warning> {
    parameters
        .iter()
        .find(|estimate| estimate.limits().count() > 0)?;
    let flat = candidates
        .summary()
        .posterior(&prior::prior(Weights::Flat, candidates.assumptions.sigma).ok()?)
        .ok()?;
    let survival = |index, limit| {
        flat.weight(index)
            .ok()
            .map(|weight| weight.survival(limit))
            .or_else(|| Some(flat.sigma()?.survival(limit)))
    };
    questions::exceedance_shift(parameters, &Belief::named("default"), survival)
}

fn extrapolation(fit: &RegressionFit, results: &RegressionResults) -> Result<Vec<Warning>> {
    let found = results
        .inversions
        .iter()
        .filter_map(|one| Some((vec![one.x?], 0.0)));
    let curve_width = |one: &Prediction| one.epistemic_interval.width();
    let points: Vec<_> = results
        .predictions
        .iter()
        .map(|one| (one.x.clone(), curve_width(one)))
        .chain(found)
        .collect();
    // Several inputs can each be in range while their combination is far from every row.
    let widest = match fit.spans.len() {
        2.. if fit.is_whole && !points.is_empty() => {
            1.01 * fit
                .curve
                .at(rows::inputs(&fit.sample).view())?
                .iter()
                .map(curve_width)
                .fold(0.0, f64::max)
        }
        _ => f64::INFINITY,
    };
    let is_outside = |x: &[f64]| {
        x.iter()
            .zip(&fit.spans)
            .any(|(x, (low, high))| x < low || x > high)
    };
    let is_in_gap = |x: &[f64], width| {
        width > widest
            || fit
                .gaps
                .iter()
                .any(|&(low, high)| low < x[0] && x[0] < high)
    };

    let outside: Vec<_> = points.iter().filter(|(x, _)| is_outside(x)).collect();
    let in_gaps: Vec<_> = points
        .iter()
        .filter(|(x, width)| !is_outside(x) && is_in_gap(x, *width))
        .collect();
    let warnings = [("outside", outside), ("in-gap", in_gaps)]
        .into_iter()
        .filter_map(|(topic, points)| {
            let (first, _) = points.first()?;
            Some(
                Warning::new("extrapolation", topic, Quantity::Count(points.len() as u64))
                    .with("x", Quantity::Point(first.clone())),
            )
        });
    Ok(warnings.collect())
}
