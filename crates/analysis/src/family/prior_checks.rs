//! Reasons to doubt a family's prior.

use super::fit::{FamilyFit, Form};
use super::posterior::FamilyPosterior;
use super::view::Marginal;
use crate::checks::finding::ALARM;
use crate::plan::Plan;
use crate::questions::sensitivity;
use crate::results::{Belief, Quantity, Warning};
use conjugate_spec::Field;

/// The keys of a Gamma prior that is flat as far as floats reach.
pub const FLAT_IN_RATE: [(&str, f64); 2] = [("shape", 1.0), ("rate", f64::MIN_POSITIVE)];

/// A reasonable other prior: the default one, or a flat one if the default is in use.
pub fn rival(
    model: &dyn FamilyPosterior,
    is_default: bool,
) -> Option<(Belief, Box<dyn FamilyPosterior>)> {
    let flat: &[(&str, f64)] = match model.prior().family.as_str() {
        _ if !is_default => return Some((Belief::named("default"), model.under(None).ok()?)),
        "beta" => &[("a", 1.0), ("b", 1.0)],
        "dirichlet" => &[("alpha", 1.0)],
        "gamma" => &FLAT_IN_RATE,
        _ => return None,
    };
    let keys: Vec<_> = flat
        .iter()
        .map(|&(key, value)| (key.to_owned(), value))
        .collect();
    Some((Belief::named("flat"), model.under(Some(&keys)).ok()?))
}

/// The doubts about the prior.
pub fn all(plan: &Plan<'_>, fit: &FamilyFit, is_default: bool) -> Vec<Warning> {
    let (model, weight) = (&*fit.view.model, fit.view.data_weight);
    // A discrete prior's whole table is in view.
    if matches!(fit.form, Form::Extra | Form::Discrete) {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    warnings.extend(
        weight
            .filter(|&weight| weight < sensitivity::HALF)
            .map(|weight| {
                Warning::new(
                    "prior-dominates",
                    "prior-dominates",
                    Quantity::Share(weight),
                )
            }),
    );
    // The default prior is nobody's opinion, so data cannot contradict it.
    let conflict = match model.closed_form() {
        Some(own) => own.conflict_p_value(),
        None if plan.statements().is_empty() => None,
        None => conflict_of_marginals(fit),
    };
    let conflict = conflict.filter(|&p_value| p_value < ALARM && !is_default);
    warnings.extend(conflict.map(|p_value| {
        Warning::new(
            "prior-conflict",
            "prior-conflict",
            Quantity::Probability(p_value),
        )
    }));
    warnings.extend(limit_shift(fit).or_else(|| estimate_shift(fit)));
    let has_rival = !is_default && fit.rival_posterior(0).is_some();
    let remedy =
        has_rival.then(|| plan.remedy(&[Field::Prior, Field::Equals, Field::Steps], |_| {}));
    warnings
        .into_iter()
        .map(|warning| warning.advising(remedy.clone()))
        .collect()
}

fn limit_shift(fit: &FamilyFit) -> Option<Warning> {
    let (other, _) = fit.rival.as_ref()?;
    sensitivity::exceedance_shift(&fit.view.estimates, other, |index, limit| {
        Some(fit.rival_posterior(index)?.1.survival(limit))
    })
}

fn estimate_shift(fit: &FamilyFit) -> Option<Warning> {
    fit.view
        .marginals
        .iter()
        .enumerate()
        .find_map(|(index, own)| {
            let (other, posterior) = fit.rival_posterior(index)?;
            sensitivity::estimate_shift(&own.name, &*own.posterior, other, posterior.median())
        })
}

fn conflict_of_marginals(fit: &FamilyFit) -> Option<f64> {
    let pair = |(index, own): (usize, &Marginal)| {
        Some((own.prior.clone()?, fit.rival_posterior(index)?.1))
    };
    let pairs = Vec::from_iter(fit.view.marginals.iter().enumerate().filter_map(pair));
    sensitivity::conflict_p_value(pairs.iter().map(|(prior, usual)| (&**prior, &**usual)))
}
