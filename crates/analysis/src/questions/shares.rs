//! Questions about all the observations to come: a quantile of them, and the share above a limit.

use std::sync::Arc;

use conjugate_distributions::{AnyPair, Interval, Monotone, Normal, Univariate};
use conjugate_spec::Field;
use conjugate_spec::values::Derivation;
use conjugate_world::{Error, Result};

use super::function::Function;
use super::limits::{QUANTILE, SHARE_ABOVE, limits_on};
use crate::family::datum::Next;
use crate::family::fit::{FamilyFit, Form};
use crate::fit::Fit;
use crate::plan::Plan;
use crate::results::{Bound, Derived, Estimate, Inference};

type Found = (Arc<dyn Univariate>, Estimate);

/// Adds what was asked to the `inference` of one of so many `groups`, and returns the distributions.
pub fn answer(
    plan: &Plan<'_>,
    fit: &Fit,
    inference: &mut Inference,
    groups: usize,
) -> Result<Vec<Arc<dyn Univariate>>> {
    let (questions, Some(fit)) = (&plan.spec.questions, fit.family()) else {
        return Ok(Vec::new());
    };
    let quantile = questions
        .quantile
        .map(|share| quantile(plan, fit, share, groups));
    let quantile = quantile
        .transpose()
        .map_err(|error| plan.blame(Field::Quantile, error))?;
    // The chance that the next one passes the limit answers that question even where this cannot.
    let share = questions
        .exceeds
        .and_then(|limit| share_above(plan, fit, limit, groups));
    let (distributions, estimates): (_, Vec<_>) = quantile.into_iter().chain(share).unzip();
    inference.derived.extend(estimates);
    Ok(distributions)
}

fn quantile(plan: &Plan<'_>, fit: &FamilyFit, share: f64, groups: usize) -> Result<Found> {
    let (posterior, derivation) = (
        fit.view.posterior(),
        named(QUANTILE, format!("P(y ≤ quantile) = {share}")),
    );
    let exact = |distribution: Arc<dyn Univariate>| {
        // A life is long where its rate is low.
        let bound = posterior.bound().map(|_| Bound::Lower);
        let estimate = Estimate::of_quantiles(
            bound,
            QUANTILE,
            &*distribution,
            plan.spec.level(),
            limits_on(plan, QUANTILE),
        )?;
        let derivation = Some(Derived {
            expression: derivation.expression.clone(),
            draws: None,
        });
        Ok((
            distribution,
            Estimate {
                derivation,
                ..estimate
            },
        ))
    };
    if let Some(life) = fit.life(share) {
        return exact(life);
    }
    // A normal quantile is the mean plus so many σ, which has a closed form.
    let of_normal = || posterior.combination(&[1.0, Normal::new(0.0, 1.0)?.quantile(share)?]);
    match (&fit.pair, fit.form) {
        (AnyPair::NormalMeanVariance(_), Form::Conjugate) => exact(of_normal()?.into()),
        (AnyPair::LogNormal(_), Form::Conjugate) => {
            let quantile = Monotone::new(of_normal()?, f64::exp);
            exact(Arc::new(quantile.ok_or_else(|| {
                Error::data("the quantile is too large to compute")
            })?))
        }
        _ => of_observation(fit, move |pair, parameters| {
            pair.observation_quantile(parameters, share)
        })?
        .estimate(plan, &derivation, &*posterior, groups),
    }
}

fn share_above(plan: &Plan<'_>, fit: &FamilyFit, limit: f64, groups: usize) -> Option<Found> {
    // Several trials or units of exposure make one observation, and several measurements do not.
    let size = Some(plan.spec.questions.next.unwrap_or(1.0))
        .filter(|&size| size == 1.0 || fit.next != Next::Observations)?;
    let function = of_observation(fit, move |pair, parameters| {
        pair.share_above(parameters, limit, size)
    });
    let derivation = named(SHARE_ABOVE, format!("P(y > {limit})"));
    let (distribution, mut estimate) = function
        .ok()?
        .estimate(plan, &derivation, &*fit.view.posterior(), groups)
        .ok()?;
    // The open end of a bound is as far as a share can go.
    let Interval { lower, upper } = estimate.interval;
    (estimate.interval, estimate.support) = (
        Interval::new(lower.max(0.0), upper.min(1.0)),
        Interval::UNIT,
    );
    Some((distribution, estimate))
}

fn named(name: &str, expression: String) -> Derivation {
    Derivation {
        name: name.to_owned(),
        expression,
    }
}

/// A `property` of one observation's distribution, as a function of the fit's parameters.
fn of_observation(
    fit: &FamilyFit,
    property: impl Fn(&AnyPair, &[f64]) -> std::result::Result<f64, conjugate_distributions::Error>
    + Send
    + Sync
    + 'static,
) -> Result<Function> {
    let (model, parameters) = (fit.model(), fit.view.marginals.len());
    let pair = fit.pair.clone();
    let at = move |values: &[f64]| {
        let (pair, values) = model.at(&pair, values)?;
        property(&pair, &values)
    };
    // A family that has no such property says so before any draw is made.
    at(&Vec::from_iter(
        fit.view.estimates.iter().map(|one| one.median),
    ))?;
    let values = move |columns: &[&[f64]]| {
        let row = |row: usize| {
            Ok(at(&Vec::from_iter(
                columns.iter().map(|column| column[row]),
            ))?)
        };
        (0..columns[0].len()).map(row).collect()
    };
    Ok(Function {
        positions: (0..parameters).collect(),
        parameters,
        linear: None,
        values: Arc::new(values),
    })
}
