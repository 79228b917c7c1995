//! Answers a study's questions about one regression.

use std::sync::Arc;

use conjugate_blr::ndarray::{Array2, Axis, aview1};
use conjugate_blr::{Comparison, EvidenceSurface, Posterior, Summary, Univariate};
use conjugate_study::BasisKind;
use conjugate_world::Result;

use super::candidates::{self, Candidates};
use super::curve::Curve;
use super::fit::{Refits, RegressionFit};
use super::lab::Lab;
use super::prior::Weights;
use super::problem::Regression;
use super::request::Request;
use super::sets::Ground;
use super::{checks, grid};
use crate::alarm::ALARM;
use crate::fit::{Fit, Fitted};
use crate::plan::Plan;
use crate::questions;
use crate::results::{
    Belief, Criterion, Estimate, Hyperparameter, Hyperparameters, Inference, Inversion,
    RegressionResults, Student,
};
use crate::rows::{Role, Rows, Sample};

pub fn answer(model: &Regression<'_>, summaries: &[Summary], sample: Sample) -> Result<Fitted> {
    let (plan, request, (low, high)) = (model.plan, model.request, model.features.degrees);
    let level = plan.level;
    let summaries = match summaries {
        [highest] => (low..=high)
            .map(|degree| highest.at_degree(degree))
            .collect::<std::result::Result<_, _>>()?,
        each => each.to_vec(),
    };
    let comparison = Comparison::new(&summaries, &model.assumptions.prior)?;
    let candidates = Candidates {
        assumptions: model.assumptions.clone(),
        summaries,
        comparison,
    };
    let (posterior, basis) = (
        candidates.posterior().clone(),
        candidates.summary().basis().clone(),
    );
    let (marginals, parameters) = parameters(plan, &posterior, &candidates)?;

    let curve = Curve::new(posterior.clone(), level);
    let spans: Vec<_> = (0..basis.inputs())
        .map(|input| candidates.summary().range(input).unwrap_or((-1.0, 1.0)))
        .collect();
    let middle: Vec<_> = spans
        .iter()
        .map(|&(low, high)| round_within(low, high))
        .collect();
    let (grid, overlays) = grid::check(&candidates, &sample.rows);
    let is_line =
        model.features.basis == BasisKind::Polynomial && basis.degree() == 1 && basis.inputs() == 1;
    let mut fit = RegressionFit {
        is_whole: sample.is_whole,
        gaps: if sample.is_representative && spans.len() == 1 {
            gaps(&sample.rows)
        } else {
            Vec::new()
        },
        sample: sample.rows,
        extremes: sample.extremes,
        spans,
        central: curve.at(aview1(&middle).insert_axis(Axis(0)))?.pop(),
        curve,
        slope: is_line.then(|| basis.features() - 1),
        noise: posterior.sigma().map(|_| basis.features()),
        noise_posterior: posterior
            .noise_variance()
            .map(|variance| (variance.shape(), variance.scale())),
        ridge_penalty: candidates
            .alpha()
            .map(|alpha| alpha * posterior.known_sigma().unwrap_or(1.0).powi(2)),
        lab: None,
        overlays,
        marginals,
        candidates,
        level,
        hyperparameter_grid: (request.alpha_grid, request.sigma_grid),
        truth: request.truth.clone(),
        seed: plan.seed,
        refits: Refits::default(),
    };
    fit.lab = Lab::new(
        plan,
        request,
        &Ground {
            candidates: &fit.candidates,
            sample: &fit.sample,
            span: fit.spans[0],
            gaps: &fit.gaps,
            ridge_penalty: fit.ridge_penalty,
        },
    )?;

    let results = results(plan, request, &fit, &model.asked)?;
    let warnings = checks::all(&fit, &results, &parameters)?;
    let inference = Inference {
        prior: model.assumptions.belief(),
        posterior: belief(&posterior),
        parameters,
        ln_evidence: posterior.ln_evidence(),
        grid,
        family: None,
        regression: Some(results),
    };
    Ok(Fitted {
        fit: Fit::Regression(Box::new(fit)),
        inference,
        warnings,
    })
}

type Marginals = Vec<Arc<dyn Univariate>>;

/// The weights in feature order, then σ if it is unknown.
fn parameters(
    plan: &Plan<'_>,
    posterior: &Posterior,
    candidates: &Candidates,
) -> Result<(Marginals, Vec<Estimate>)> {
    let weights = posterior.weights()?;
    let mut marginals: Marginals = weights
        .iter()
        .map(|&weight| Arc::new(weight) as _)
        .collect();
    marginals.extend(posterior.sigma().map(|sigma| Arc::new(sigma) as _));
    let names = |basis: &conjugate_blr::Basis| {
        Vec::from_iter(
            basis
                .feature_names()
                .into_iter()
                .chain(posterior.sigma().map(|_| "sigma".to_owned())),
        )
    };

    // A limit may be about a weight that the most probable degree turns out not to have.
    let all = names(candidates.summaries[candidates.summaries.len() - 1].basis());
    let limits = questions::limits(plan, &all)?;
    let estimates = names(posterior.basis())
        .into_iter()
        .zip(&marginals)
        .enumerate()
        .map(|(index, (name, marginal))| {
            let limit = all
                .iter()
                .position(|own| *own == name)
                .and_then(|position| limits[position]);
            let student = weights.get(index).and_then(|weight| {
                Some(Student {
                    scale: weight.scale(),
                    dof: weight.dof()?,
                })
            });
            Ok(Estimate {
                student,
                ..Estimate::new(&name, &**marginal, plan.level, limit)?
            })
        });
    let estimates = estimates.collect::<Result<_>>()?;
    Ok((marginals, estimates))
}

fn belief(posterior: &Posterior) -> Belief {
    let matrix = Hyperparameter::Matrix(
        posterior
            .scale_matrix()
            .rows()
            .into_iter()
            .map(|row| row.to_vec())
            .collect(),
    );
    let (mut belief, key) = match posterior.noise_variance() {
        Some(variance) => (
            Belief::new(
                "normal-inverse-gamma",
                [("shape", variance.shape()), ("scale", variance.scale())],
            ),
            "scale_matrix",
        ),
        None => (
            Belief {
                family: "normal".to_owned(),
                ..Belief::default()
            },
            "covariance",
        ),
    };
    belief.values.splice(
        ..0,
        [
            (
                "mean".to_owned(),
                Hyperparameter::Vector(posterior.mean().to_vec()),
            ),
            (key.to_owned(), matrix),
        ],
    );
    belief
}

fn results(
    plan: &Plan<'_>,
    request: &Request,
    fit: &RegressionFit,
    asked: &Array2<f64>,
) -> Result<RegressionResults> {
    let candidates = &fit.candidates;
    let (posterior, is_range) = (candidates.posterior(), candidates.summaries.len() > 1);
    let mut predictions = fit.curve.at(asked.view())?;
    predictions
        .iter_mut()
        .for_each(|one| one.truth = request.truth.as_ref().map(|truth| truth.at(one.x[0])));

    let invert = |&y: &f64| {
        let found = posterior.invert(y, fit.level)?;
        // Far from the data a polynomial's band holds any y, which is no solution to speak of.
        let (low, high) = fit.spans[0];
        let is_other_solution = |piece: &&conjugate_blr::Interval| {
            Some(**piece) != found.interval
                && found
                    .solutions
                    .iter()
                    .any(|x| piece.contains(*x) && (low..=high).contains(x))
        };
        let alternatives = found
            .interval
            .iter()
            .flat_map(|_| &found.region)
            .filter(is_other_solution)
            .copied()
            .collect();
        Ok(Inversion {
            y,
            x: found.estimate,
            interval: found.interval,
            alternatives,
        })
    };
    if !is_range {
        plan.refuse(
            &["alphas"],
            "this compares degrees, so `degree` must be a range",
        )?;
    }
    let on_grid = match fit.hyperparameter_grid {
        (Some(alphas), Some(sigmas)) => {
            let surface = EvidenceSurface::new(candidates.summary())?;
            Some(candidates::score(
                &surface,
                surface.maximum_on_grid(
                    &Vec::from_iter(alphas.logarithmically()),
                    &Vec::from_iter(sigmas.evenly()),
                )?,
            )?)
        }
        (None, None) => None,
        _ => {
            return plan
                .refuse(
                    &["alpha-grid", "sigma-grid"],
                    "`alpha-grid` and `sigma-grid` go together",
                )
                .map(|()| RegressionResults::default());
        }
    };
    let (alpha, sigma) = (
        candidates.alpha(),
        posterior
            .known_sigma()
            .filter(|_| !candidates.assumptions.has_row_sigmas),
    );
    let criterion = match candidates.assumptions.weights {
        Weights::Flat => Criterion::ZellnerSiow,
        Weights::Zellner { .. } => Criterion::Zellner,
        _ => Criterion::Evidence,
    };
    Ok(RegressionResults {
        degree: posterior.basis().degree(),
        hyperparameters: alpha.or(sigma).map(|_| Hyperparameters { alpha, sigma }),
        compared_by: is_range.then_some(criterion),
        models: if is_range {
            candidates::table(&candidates.comparison)
        } else {
            Vec::new()
        },
        inversions: request.invert.iter().map(invert).collect::<Result<_>>()?,
        sensitivity: if request.alphas.is_empty() {
            Vec::new()
        } else {
            fit.sensitivity(request.alphas.iter().copied())?
        },
        empirical_bayes: on_grid.and_then(|_| candidates.peak()),
        empirical_bayes_on_grid: on_grid,
        coverage: fit
            .lab
            .as_ref()
            .map(|lab| lab.coverage(asked.view()))
            .transpose()?,
        predictions,
    })
}

/// A number near the middle of a range, with few digits.
fn round_within(low: f64, high: f64) -> f64 {
    let middle = f64::midpoint(low, high);
    let places = -((high - low) / 4.0).log10().floor();
    let rounded = if places >= 0.0 {
        (middle * 10f64.powf(places)).round() / 10f64.powf(places)
    } else {
        (middle / 10f64.powf(-places)).round() * 10f64.powf(-places)
    };
    if rounded.is_finite() {
        rounded + 0.0
    } else {
        middle
    }
}

/// Stretches between neighbouring inputs that are wide, and wider than chance would leave.
fn gaps(rows: &Rows) -> Vec<(f64, f64)> {
    let mut xs = rows.column(Role::X).unwrap_or_default().to_vec();
    xs.sort_by(f64::total_cmp);
    xs.dedup();
    let [first, .., last] = xs[..] else {
        return Vec::new();
    };
    // Each of the k spacings between uniform points exceeds a share s with probability (1 − s)^(k − 1).
    let spacings = (xs.len() - 1) as f64;
    let is_gap = |share: f64| share > 0.1 && spacings * (1.0 - share).powf(spacings - 1.0) < ALARM;
    xs.windows(2)
        .map(|pair| (pair[0], pair[1]))
        .filter(|(low, high)| is_gap((high - low) / (last - first)))
        .collect()
}
