//! Warnings about a regression's prior, its choice of model and the points that it is asked about.

use conjugate_blr::ndarray::{Axis, aview1};
use conjugate_blr::{Posterior, Stop, Univariate};
use conjugate_spec::Field;
use conjugate_world::Result;

use super::candidates::Candidates;
use super::fit::RegressionFit;
use super::prior::{self, Weights};
use super::remedies::OF_PRIOR;
use super::rows;
use crate::checks::finding::ALARM;
use crate::plan::Plan;
use crate::questions::sensitivity;
use crate::results::{Belief, Estimate, Layout, Prediction, Quantity, RegressionResults, Warning};

pub fn all(
    plan: &Plan<'_>,
    fit: &RegressionFit,
    results: &RegressionResults,
    parameters: &[Estimate],
) -> Result<Vec<Warning>> {
    let candidates = &fit.candidates;
    let mut warnings = candidates.left_out.clone();
    warnings.extend(boundary(plan, candidates));
    // A perfect fit leaves nothing to weigh a prior against.
    if !candidates
        .posterior()
        .is_some_and(Posterior::is_perfect_fit)
    {
        warnings.extend(prior_against_rows(plan, candidates));
        warnings.extend(degree_shift(candidates));
        warnings.extend(limit_shift(candidates, parameters));
        warnings.extend(intercept_shift(plan, candidates, parameters));
    }
    let of_statements = candidates.independent.warnings(parameters, &fit.marginals);
    warnings.extend(
        of_statements
            .into_iter()
            .map(|own| own.advising(plan.remedy(&OF_PRIOR, |_| {}))),
    );
    warnings.extend(extrapolation(fit, results)?);
    Ok(warnings)
}

fn boundary(plan: &Plan<'_>, candidates: &Candidates) -> Option<Warning> {
    let (best, count) = (candidates.comparison()?.best(), candidates.summaries.len());
    let warn = |topic, value| Some(Warning::new("boundary", topic, value));
    let could_go_higher = candidates
        .left_out
        .iter()
        .all(|note| note.topic != "degrees-left-out");
    if best.posterior.is_perfect_fit() {
        warn("perfect-fit", Quantity::Number(best.rmse))
    } else if let Some(optimum) = best
        .posterior
        .optimum()
        .filter(|optimum| optimum.stop != Stop::Interior)
    {
        let remedy = plan.remedy(&Field::OF_PRIOR, |spec| spec.teaching.alphas.clear());
        warn("no-signal", Quantity::Number(optimum.alpha)).map(|own| own.advising(remedy))
    } else if count > 1
        && could_go_higher
        && candidates.degree() == candidates.lowest_degree + count - 1
    {
        let is_modest = candidates.degree() + 3 <= 12;
        let remedy = is_modest.then(|| {
            plan.remedy(&[], |spec| {
                spec.terms.degree = Some(candidates.lowest_degree..=candidates.degree() + 3);
                spec.questions.derive.clear();
            })
        });
        warn(
            "highest-degree",
            Quantity::Count(candidates.degree() as u64),
        )
        .map(|own| own.advising(remedy))
    } else {
        None
    }
}

/// Whether a Normal prior outweighs the rows, and whether it contradicts them.
fn prior_against_rows(plan: &Plan<'_>, candidates: &Candidates) -> Vec<Warning> {
    let prior = candidates
        .posterior()
        .and(candidates.assumptions.prior().ok());
    let Some(check) = prior.and_then(|prior| candidates.summary().check_prior(&prior).ok()?) else {
        return Vec::new();
    };
    let warnings = [
        (
            check.data_share < sensitivity::HALF,
            "prior-dominates",
            Quantity::Share(check.data_share),
        ),
        (
            check.p_value < ALARM,
            "prior-conflict",
            Quantity::Probability(check.p_value),
        ),
    ];
    let warn = |(holds, code, value): (bool, _, _)| {
        holds.then(|| Warning::new(code, code, value).advising(plan.remedy(&OF_PRIOR, |_| {})))
    };
    warnings.into_iter().filter_map(warn).collect()
}

/// A prior that pulls the intercept towards zero tilts the curve of an input that is far from zero.
fn intercept_shift(
    plan: &Plan<'_>,
    candidates: &Candidates,
    parameters: &[Estimate],
) -> Option<Warning> {
    let (assumptions, summary) = (&candidates.assumptions, candidates.summary());
    candidates
        .posterior()
        .filter(|_| assumptions.layout == Layout::default())?;
    let freed = summary
        .posterior(&assumptions.prior().ok()?.with_flat_intercept().ok()?)
        .ok()?
        .mean();
    let mut weights = parameters.iter().zip(&freed).enumerate().skip(1);
    let (index, (own, &freed)) =
        weights.find(|(_, (own, freed))| (*freed - own.median).abs() > own.interval.width())?;
    let default = summary.posterior(&prior::prior(Weights::Flat, assumptions.sigma).ok()?);
    let (other, value) = default.map_or(("flat-intercept", freed), |default| {
        ("default", default.mean()[index])
    });
    let warning = Warning::new(
        "prior-sensitive",
        "sensitive-intercept",
        Quantity::Number(value),
    )
    .with("own", Quantity::Number(own.median))
    .with("name", Quantity::Parameter(own.name.clone()))
    .with("other", Quantity::Belief(Belief::named(other)));
    Some(warning.advising(plan.remedy(&[], |spec| spec.assumptions.flat_intercept = true)))
}

fn degree_shift(candidates: &Candidates) -> Option<Warning> {
    const FACTOR: f64 = 3.0;
    let (comparison, own) = (candidates.comparison()?, candidates.degree());
    [
        (FACTOR, "sensitive-wider"),
        (1.0 / FACTOR, "sensitive-narrower"),
    ]
    .into_iter()
    .filter(|_| candidates.summaries.len() > 1)
    .find_map(|(factor, topic)| {
        let other = Some(candidates.degree_in(&comparison.widened(factor).ok()?))
            .filter(|&other| other != own)?;
        Some(
            Warning::new("prior-sensitive", topic, Quantity::Count(other as u64))
                .with("own", Quantity::Count(own as u64))
                .with("factor", Quantity::Given(FACTOR)),
        )
    })
}

fn limit_shift(candidates: &Candidates, parameters: &[Estimate]) -> Option<Warning> {
    candidates.posterior()?;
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
    sensitivity::exceedance_shift(parameters, &Belief::named("default"), survival)
}

fn extrapolation(fit: &RegressionFit, results: &RegressionResults) -> Result<Vec<Warning>> {
    let found = results
        .inversions
        .iter()
        .filter_map(|one| Some((vec![one.x?], 0.0)));
    let curve_width = |one: &Prediction| one.epistemic_interval.width();
    // An average over models is wider than the one model whose width at the rows is known.
    let of_one_model = match &fit.averaged {
        Some(_) => {
            let point = |one: &Prediction| fit.curve.at(aview1(&one.x).insert_axis(Axis(0)));
            results
                .predictions
                .iter()
                .map(point)
                .collect::<Result<Vec<_>>>()?
                .concat()
        }
        None => results.predictions.clone(),
    };
    let points: Vec<_> = of_one_model
        .iter()
        // A forecast is past the data by its nature.
        .filter(|one| one.step.is_none())
        .map(|one| (one.x.clone(), curve_width(one)))
        .chain(found)
        .collect();
    // Several inputs can each be in range while their combination is far from every row.
    let widest = match fit.spans.len() {
        2.. if fit.is_whole && !points.is_empty() && fit.candidates.generalized.is_none() => {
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
            let values = fit
                .inputs
                .iter()
                .zip(first)
                .map(|(input, &x)| input.value(x));
            Some(
                Warning::new("extrapolation", topic, Quantity::Count(points.len() as u64))
                    .with("x", Quantity::Point(values.collect())),
            )
        });
    Ok(warnings.collect())
}
