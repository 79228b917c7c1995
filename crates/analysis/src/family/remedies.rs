//! The models that would fit where a family does not.

use conjugate_distributions::{AnyPair, LogNormal, NormalMeanVariance};
use conjugate_formula::quoted;
use conjugate_spec::Field;
use conjugate_spec::values::NoiseKind;

use super::datum::shape_test;
use super::fit::{FamilyFit, Form};
use crate::checks::checkable::Remedy;
use crate::checks::rows::CheckedRows;
use crate::checks::shape_misfit::is_misfit;
use crate::plan::Plan;
use crate::pool::CONJUGATE_ONLY;
use crate::rows::Role;

/// `is_too_wide` says that the rows scatter more than the model allows, and not less.
pub fn for_scatter(
    plan: &Plan<'_>,
    fit: &FamilyFit,
    checked: &CheckedRows,
    is_too_wide: bool,
) -> Remedy {
    let Ok(rows) = checked.weighted() else {
        return Remedy::NONE;
    };
    let has_own_size = matches!(
        fit.pair,
        AnyPair::BetaBinomial(_) | AnyPair::GammaPoisson(_)
    ) || rows.column(Role::Sigma).is_some();
    if has_own_size && rows.len() >= 3 && is_too_wide && !plan.spec.assumptions.pool {
        let extra = plan.remedy(&CONJUGATE_ONLY, |spec| {
            spec.assumptions.noise = Some(NoiseKind::Extra)
        });
        return Remedy::new("extra", extra.without(&[Field::Quantile])).repairing(true);
    }
    let can_learn_sigma = fit.entry.has_known_noise && !has_own_size && checked.total >= 2.0;
    Remedy::new(
        "normal",
        can_learn_sigma.then(|| plan.stated.with_model("normal")),
    )
}

/// What `normal` cannot take once it is a regression on no input.
pub const OF_FAMILY_ALONE: [Field; 4] =
    [Field::Exceeds, Field::Quantile, Field::Pool, Field::Known];

pub fn for_outliers(plan: &Plan<'_>, fit: &FamilyFit) -> Remedy {
    let heavy = plan.remedy(&CONJUGATE_ONLY, |spec| {
        spec.assumptions.noise = Some(NoiseKind::Heavy)
    });
    let is_normal = matches!(fit.pair, AnyPair::NormalMeanVariance(_));
    Remedy::new(
        "heavy",
        is_normal.then(|| heavy.without(&OF_FAMILY_ALONE).without(&[Field::Next])),
    )
}

pub fn for_order(plan: &Plan<'_>, fit: &FamilyFit, checked: &CheckedRows) -> Remedy {
    let mut spec = match (&fit.pair, plan.columns(Role::Y)) {
        (AnyPair::LogNormal(_), [y]) => {
            let mut spec = plan.stated.with_model("regression").without(&[Field::Y]);
            spec.columns.formula = Some(format!("log({}) ~ 1", quoted(y)));
            spec
        }
        (AnyPair::LogNormal(_), _) => return Remedy::NONE,
        _ => plan
            .stated
            .clone()
            .without(&CONJUGATE_ONLY)
            .without(&OF_FAMILY_ALONE)
            .without(&[Field::Next]),
    };
    spec.assumptions.noise = Some(NoiseKind::Ar1);
    spec.columns.time = spec.columns.time.or(checked.unused_time.clone());
    Remedy::new("ar1", spec).repairing(checked.has_time)
}

pub fn for_shape(plan: &Plan<'_>, fit: &FamilyFit, checked: &CheckedRows) -> Remedy {
    let fits = |pair: AnyPair| {
        let rows = checked
            .one_by_one()
            .ok()
            .filter(|rows| rows.column(Role::Censored).is_none());
        rows.is_some_and(|rows| {
            shape_test(&pair, rows).is_ok_and(|check| !is_misfit(&check, checked))
        })
    };
    match fit.pair {
        AnyPair::GammaExponential(_) => {
            Remedy::new("shape", plan.stated.with_model("gamma-weibull"))
        }
        AnyPair::GammaWeibull(_) | AnyPair::GammaGamma(_) if fit.form != Form::Shaped => {
            let learned = plan.remedy(&CONJUGATE_ONLY, |spec| {
                spec.assumptions.known = None;
                spec.questions.forget_parameters();
            });
            Remedy::new("shape", learned)
        }
        _ if fits(LogNormal.into()) => {
            Remedy::new("log-normal", plan.stated.with_model("log-normal"))
        }
        _ if fits(NormalMeanVariance.into()) => {
            Remedy::new("normal", plan.stated.with_model("normal"))
        }
        _ => Remedy::NONE,
    }
}
