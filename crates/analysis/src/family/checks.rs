//! Reasons to doubt a family's result.

use conjugate_world::Result;

use super::any_model::AnyModel;
use super::fit::FamilyFit;
use crate::alarm::{ALARM, noise_mismatch};
use crate::questions;
use crate::results::{Belief, Quantity, Warning};

/// A reasonable other prior: the default one, or a flat one if the default is in use.
pub fn rival(model: &dyn AnyModel, is_default: bool) -> Option<(Belief, Box<dyn AnyModel>)> {
    let flat: &[(&str, f64)] = match model.prior().family.as_str() {
        _ if !is_default => return Some((Belief::named("default"), model.under(None).ok()?)),
        "beta" => &[("a", 1.0), ("b", 1.0)],
        "dirichlet" => &[("alpha", 1.0)],
        "gamma" => &[("shape", 1.0), ("rate", f64::MIN_POSITIVE)],
        _ => return None,
    };
    let keys: Vec<_> = flat
        .iter()
        .map(|&(key, value)| (key.to_owned(), value))
        .collect();
    Some((Belief::named("flat"), model.under(Some(&keys)).ok()?))
}

pub fn all(fit: &FamilyFit, is_default: bool) -> Result<Vec<Warning>> {
    let (model, weight) = (&*fit.view.model, fit.view.data_weight);
    let mut warnings = Vec::new();
    if let Some(found) = model.overdispersion(&fit.sample)? {
        if fit.entry.has_known_noise {
            // The test is of too much scatter, and a known σ can be too large as well.
            warnings.extend(noise_mismatch(
                found.ratio.sqrt(),
                2.0 * found.p_value.min(1.0 - found.p_value),
            ));
        } else if found.p_value < ALARM {
            warnings.push(
                Warning::new(
                    "overdispersion",
                    "overdispersion",
                    Quantity::Number(found.ratio),
                )
                .with("p", Quantity::Probability(found.p_value)),
            );
        }
    }
    warnings.extend((weight < questions::HALF).then(|| {
        Warning::new(
            "prior-dominates",
            "prior-dominates",
            Quantity::Share(weight),
        )
    }));
    // The default prior is nobody's opinion, so data cannot contradict it.
    let conflict = model
        .conflict_p_value()
        .filter(|&p_value| p_value < ALARM && !is_default);
    warnings.extend(conflict.map(|p_value| {
        Warning::new(
            "prior-conflict",
            "prior-conflict",
            Quantity::Probability(p_value),
        )
    }));
    warnings.extend(limit_shift(fit).or_else(|| estimate_shift(fit)));
    Ok(warnings)
}

fn limit_shift(fit: &FamilyFit) -> Option<Warning> {
    let (other, _) = fit.rival.as_ref()?;
    questions::exceedance_shift(&fit.view.estimates, other, |index, limit| {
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
