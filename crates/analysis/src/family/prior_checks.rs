//! Reasons to doubt a family's prior.

use super::fit::FamilyFit;
use super::posterior::FamilyPosterior;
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
    let (model, Some(weight)) = (&*fit.view.model, fit.view.data_weight) else {
        return Vec::new();
    };
    let mut warnings = Vec::new();
    warnings.extend((weight < sensitivity::HALF).then(|| {
        Warning::new(
            "prior-dominates",
            "prior-dominates",
            Quantity::Share(weight),
        )
    }));
    // The default prior is nobody's opinion, so data cannot contradict it.
    let conflict = model
        .closed_form()
        .and_then(|own| own.conflict_p_value())
        .filter(|&p_value| p_value < ALARM && !is_default);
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

/// Warns if the other prior's estimate is one that this posterior finds surprising.
fn estimate_shift(fit: &FamilyFit) -> Option<Warning> {
    fit.view
        .marginals
        .iter()
        .enumerate()
        .find_map(|(index, own)| {
            let (other, posterior) = fit.rival_posterior(index)?;
            let shifted = Some(posterior.median())
                .filter(|&shifted| !(0.1..=0.9).contains(&own.posterior.cdf(shifted)))?;
            let warning = Warning::new(
                "prior-sensitive",
                "sensitive-estimate",
                Quantity::Number(shifted),
            )
            .with("own", Quantity::Number(own.posterior.median()));
            Some(
                warning
                    .with("name", Quantity::Parameter(own.name.clone()))
                    .with("other", Quantity::Belief(other.clone())),
            )
        })
}
