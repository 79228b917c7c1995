//! Answers a study's questions about one regression.

use std::sync::Arc;

use conjugate_blr::ndarray::{Axis, aview1};
use conjugate_blr::{EvidenceSurface, Gap, Posterior};
use conjugate_distributions::{Tabulated, Univariate};
use conjugate_spec::Field;
use conjugate_spec::values::BasisKind;
use conjugate_table::Kind;
use conjugate_world::Result;

use super::candidates::{self, Candidates};
use super::coverage::CoverageExperiment;
use super::coverage_sets::SimulationSource;
use super::curve::{Curve, RowNoise};
use crate::posterior::{NewRow, Posterior as _};

use super::fit::{Refits, RegressionFit};
use super::inputs::{self, Input, round_to};
use super::prior::Weights;
use super::problem::Regression;
use super::series::End;
use super::{
    calibration, cautions, count_tests, effects, generalized, generalized_grid,
    generalized_results, grid, independent_grid, innovations, marginal_means, mixed_results,
    numbered_labels, parameters, residual_tests, series,
};
use crate::checks::diagnosis::Diagnosis;
use crate::checks::finding::ALARM;
use crate::fit::{Fit, Fitted};
use crate::questions::t_test::default_t_test;
use crate::results::{
    Criterion, Estimate, Hyperparameters, Inference, NamedValues, PointHypothesis, Prediction,
    RegressionResults,
};
use crate::rows::{Role, Rows, Sample};

/// `end` is set if the rows are a series.
pub fn answer(
    model: &Regression<'_>,
    candidates: Candidates,
    sample: Sample,
    end: Option<&End>,
) -> Result<Fitted> {
    let (plan, level) = (model.plan, model.plan.spec.level());
    let (whole, basis) = (&candidates.whole, candidates.summary().basis());
    let parameters = parameters::parameters(plan, &candidates)?;
    let (belief, ln_evidence) = (
        parameters::whole(&candidates),
        candidates.best.ln_evidence()?,
    );

    let noise = match model.grouping.is_some() && model.assumptions.has_row_sigmas {
        true => RowNoise::Excluded,
        false => RowNoise::new(&sample, model.has_noise_column, whole.typical_row_sigma())?,
    };
    let curve =
        Curve::new(Arc::clone(&candidates.best), level).with(candidates.design().clone(), noise);
    let transform = model
        .formula
        .as_ref()
        .and_then(|formula| formula.transform().cloned());
    let transform = candidates
        .best
        .link()
        .map_or(transform, generalized::transform);
    let curve = curve.transformed(transform.filter(|transform| !transform.is_identity()));
    let inputs = inputs::describe(model, &sample.rows, &candidates);
    let spans = Vec::from_iter(inputs.iter().map(|input| input.span));
    let middle = Vec::from_iter(
        inputs
            .iter()
            .map(|input| match (&model.coding, input.span) {
                (Some(_), _) => input.typical,
                (None, (low, high)) => round_to((high - low) / 4.0, low.midpoint(high)),
            }),
    );
    // A formula such as 1/x may have no value in the middle of its rows.
    let mut central = curve
        .at(aview1(&middle).insert_axis(Axis(0)))
        .unwrap_or_default()
        .pop();
    if let Some((central, multilevel)) = central.as_mut().zip(candidates.multilevel.as_deref()) {
        central.groups = multilevel.known_groups(&[]);
    }
    let mut approximations = Vec::new();
    let left_out = crate::grid::left_out(&sample, parameters.estimates.len());
    let (grid, overlays) = match &candidates.generalized {
        _ if plan.context.world.is_draft() => (None, Vec::new()),
        _ if left_out.is_some() => (left_out, Vec::new()),
        Some(own) => generalized_grid::check(
            own,
            &candidates,
            &sample,
            &parameters.estimates,
            level,
            &mut approximations,
        ),
        None if candidates.independent.is_stated() => {
            independent_grid::check(&candidates, &sample, &parameters.estimates)
        }
        None => grid::check(&candidates, &sample.rows),
    };
    let is_line = model.features.basis == BasisKind::Polynomial
        && spans.len() == 1
        && basis.features() == usize::from(basis.has_intercept()) + 1;
    let posterior = candidates.posterior();
    let mut marginals = parameters.marginals;
    if candidates.comparison.is_none() && candidates.generalized.is_none() && sample.groups > 1 {
        let compared = model
            .grouping
            .as_ref()
            .map_or(marginals.len(), |_| basis.features());
        marginals[..compared]
            .iter_mut()
            .for_each(|marginal| *marginal = tabulated(Arc::clone(marginal)));
    }
    let mut fit = RegressionFit {
        is_whole: sample.is_whole,
        gaps: if sample.is_representative
            && matches!(&inputs[..], [only] if !only.is_factor() && !only.is_logarithmic)
        {
            gaps(&sample.rows)
        } else {
            Vec::new()
        },
        sample: sample.rows.clone(),
        extremes: sample.extremes.clone(),
        spans,
        central: central.map(|one| named(one, &inputs, &curve)),
        inputs,
        formula: model.formula.clone(),
        averaged: (candidates.averaged(model.coding.as_ref()))
            .map(|(posterior, design)| curve.other(posterior, &design)),
        curve,
        slope: is_line.then(|| basis.features() - 1),
        noise: parameters.noise,
        noise_posterior: posterior
            .and_then(Posterior::noise_variance)
            .map(|variance| (variance.shape(), variance.scale())),
        ridge_penalty: candidates
            .alpha()
            .zip(posterior)
            .map(|(alpha, posterior)| alpha * posterior.known_sigma().unwrap_or(1.0).powi(2)),
        experiment: None,
        overlays,
        discounted: generalized_results::discounted(&candidates, &sample)?,
        formula_text: model.formula_text(),
        marginals,
        candidates,
        hyperparameter_grid: (plan.spec.teaching.alpha_grid, plan.spec.teaching.sigma_grid),
        truth: plan.spec.teaching.truth.clone(),
        seed: plan.spec.seed(),
        refits: Refits::default(),
    };
    if model.grouping.is_none() {
        fit.experiment = CoverageExperiment::new(
            plan,
            &SimulationSource {
                candidates: &fit.candidates,
                sample: &fit.sample,
                span: fit.spans.first().copied().unwrap_or_default(),
                gaps: &fit.gaps,
                ridge_penalty: fit.ridge_penalty,
            },
        )?;
    }

    let results = RegressionResults {
        point_hypothesis: point_hypothesis(model, &fit.candidates, &parameters.estimates[0])?,
        generalized: generalized_results::describe(&fit, &parameters.estimates, approximations),
        ..results(model, &fit, end)?
    };
    let Diagnosis {
        checks,
        mut warnings,
    } = match end.zip(parameters.estimates.last()) {
        Some((end, rho)) => innovations::check(&fit, &sample, &end.clock, rho)?,
        None if fit.link().is_some() => count_tests::check(model, &fit, &sample),
        None => residual_tests::check(model, &fit, &sample, &parameters.estimates),
    };
    warnings.extend(
        results
            .generalized
            .iter()
            .flat_map(generalized_results::warnings),
    );
    warnings.extend(numbered_labels::find(model, &fit));
    warnings.extend(cautions::all(plan, &fit, &results, &parameters.estimates)?);
    let multilevel = fit.candidates.multilevel.as_deref();
    let new_group = multilevel.filter(|_| fit.inputs.is_empty()).map(|own| {
        Estimate::new(
            &parameters.estimates[0].name,
            &*own.true_value(NewRow::at(&[]))?,
            level,
            None,
        )
    });
    let inference = Inference {
        new_group: new_group.transpose()?,
        quadrature_error: multilevel
            .map(|own| own.posterior.error())
            .or(fit.candidates.generalized.as_ref().map(|own| own.error()))
            .or(fit.candidates.best.parts().and_then(|own| own.error())),
        prior: match fit.candidates.independent.is_stated() {
            true => fit.candidates.independent.belief(plan),
            false => model.assumptions.belief(),
        },
        hypotheses: Vec::new(),
        updates: Vec::new(),
        posterior: belief,
        parameters: parameters.estimates,
        derived: Vec::new(),
        ln_evidence,
        grid,
        checks,
        family: None,
        regression: Some(results),
    };
    Ok(Fitted {
        fit: Fit::Regression(Box::new(fit)),
        inference,
        warnings,
    })
}

fn results(
    model: &Regression<'_>,
    fit: &RegressionFit,
    end: Option<&End>,
) -> Result<RegressionResults> {
    let (plan, asked, candidates) = (model.plan, &model.asked, &fit.candidates);
    let is_range = model.features.degrees.0 < model.features.degrees.1;
    let (mut predictions, predictive) = match (
        candidates.best.parts(),
        end.zip(series::steps_ahead(&plan.spec)),
    ) {
        (Some(parts), Some((end, next))) => {
            let (each, furthest) = series::forecasts(
                model,
                (parts, candidates.design()),
                &fit.inputs,
                end,
                next as u32,
            )?;
            (each, Some(furthest))
        }
        _ => {
            let curve = fit.averaged.as_ref().unwrap_or(&fit.curve);
            (
                curve.at_with(
                    asked.points.view(),
                    &asked.sigmas,
                    &asked.sizes,
                    &asked.clusters,
                )?,
                None,
            )
        }
    };
    for one in &mut predictions {
        one.truth = plan
            .spec
            .teaching
            .truth
            .as_ref()
            .map(|truth| truth.at(one.x[0]));
    }
    if let Some(multilevel) = &candidates.multilevel {
        for (one, clusters) in predictions.iter_mut().zip(&asked.clusters) {
            one.groups = multilevel.known_groups(clusters);
        }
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
        _ => None,
    };
    let (alpha, sigma) = (
        candidates.alpha(),
        candidates
            .settled()
            .1
            .filter(|_| !candidates.assumptions.has_row_sigmas),
    );
    let criterion = match candidates.assumptions.weights {
        Weights::Flat => Criterion::ZellnerSiow,
        Weights::Zellner { .. } => Criterion::Zellner,
        _ => Criterion::Evidence,
    };
    let replicates = plan.spec.questions.replicates.map_or(1, u64::from);
    let (inversions, limits) = calibration::answer(fit, &asked.readings, replicates)?;
    Ok(RegressionResults {
        degree: candidates.degree(),
        hyperparameters: alpha.or(sigma).map(|_| Hyperparameters { alpha, sigma }),
        compared_by: (is_range || plan.spec.terms.select).then_some(criterion),
        models: match candidates.comparison() {
            Some(comparison) if is_range => candidates::table(comparison, candidates.lowest_degree),
            _ => Vec::new(),
        },
        selection: model
            .terms
            .as_ref()
            .zip(candidates.selection.as_deref())
            .map(|(terms, all)| terms.results(all)),
        layout: candidates.assumptions.layout,
        inversions,
        limits,
        time: end.map(End::timing),
        predictive,
        sensitivity: if plan.spec.teaching.alphas.is_empty() {
            Vec::new()
        } else {
            fit.sensitivity(plan.spec.teaching.alphas.iter().copied())?
        },
        empirical_bayes: on_grid.and_then(|_| candidates.peak()),
        empirical_bayes_on_grid: on_grid,
        coverage: fit
            .experiment
            .as_ref()
            .map(|experiment| experiment.coverage(asked.points.view()))
            .transpose()?,
        predictions: predictions
            .into_iter()
            .map(|one| named(one, &fit.inputs, &fit.curve))
            .collect(),
        r_squared: candidates.summary().r_squared().filter(|_| {
            !model.inputs.is_empty() && model.grouping.is_none() && candidates.generalized.is_none()
        }),
        mixed: mixed_results::describe(model, fit)?,
        contrasts: marginal_means::answer(model, fit)?,
        generalized: None,
        effects: if needs_effects(model) || fit.is_averaged() && fit.slope.is_some() {
            effects::all(fit, plan.spec.level())?
        } else {
            Vec::new()
        },
        point_hypothesis: None,
    })
}

/// Comparing groups reads each at thousands of points, which is too slow for a mixture of hundreds.
fn tabulated(mixture: Arc<dyn Univariate>) -> Arc<dyn Univariate> {
    let hints = [0.1, 0.5, 0.9].map(|share| mixture.quantile(share).unwrap_or_default());
    match Tabulated::new(mixture.support(), &hints, |x| Ok(mixture.ln_density(x))) {
        Ok(table) if table.error() < 1e-8 => {
            Arc::new(table.with_moments(mixture.mean(), mixture.variance()))
        }
        _ => mixture,
    }
}

/// A prediction with its labels and dates as text, and in the response's own units too.
fn named(prediction: Prediction, inputs: &[Input], curve: &Curve) -> Prediction {
    let values = inputs
        .iter()
        .zip(&prediction.x)
        .map(|(input, &x)| (input.name.clone(), input.value(x)));
    let has_text = inputs.iter().any(|input| input.kind != Kind::Number);
    let at = NamedValues(values.filter(|_| has_text).collect());
    Prediction {
        at,
        ..curve.with_own_units(prediction)
    }
}

/// A line in one plain input has its slope, and any other curve in one is best told by its figure.
fn needs_effects(model: &Regression<'_>) -> bool {
    model.coding.is_some()
        || model.inputs.len() > 1
        || model.inputs.iter().any(|input| input.kind == Kind::Date)
}

/// The Bayes factor against a stated prior, or else the default t-test of a mean.
fn point_hypothesis(
    model: &Regression<'_>,
    candidates: &Candidates,
    mean: &Estimate,
) -> Result<Option<PointHypothesis>> {
    if candidates.independent.is_stated() {
        return Ok(candidates.independent.point_hypothesis.clone());
    }
    let (plan, Some(mark)) = (model.plan, &model.plan.spec.questions.equals) else {
        return Ok(None);
    };
    if mark
        .parameter
        .as_ref()
        .is_some_and(|name| !["mean", "intercept"].contains(&name.as_str()))
    {
        return Err(plan.blame(Field::Equals, "only the mean can be tested, as in mean=0"));
    }
    let is_plain = model.assumptions.weights == Weights::Flat && !model.has_noise_column;
    let student = mean.student.filter(|_| is_plain).ok_or_else(|| {
        plan.blame(
            Field::Equals,
            "the default t-test needs the default prior, and independent noise of one unknown size",
        )
    })?;
    default_t_test(mean, student, candidates.summary().weight(), mark.value).map(Some)
}

/// Stretches between neighbouring inputs that are wide, and wider than chance would leave.
fn gaps(rows: &Rows) -> Vec<(f64, f64)> {
    let found = Gap::find(rows.column(Role::X).unwrap_or_default()).unwrap_or_default();
    let wide = found
        .iter()
        .filter(|gap| gap.share > 0.1 && gap.p_value < ALARM);
    wide.map(|gap| (gap.lower, gap.upper)).collect()
}
