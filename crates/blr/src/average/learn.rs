//! Integrating one hyperparameter out of a regression.

use std::sync::Arc;

use conjugate_distributions::{self as distributions, Hyperprior, Mixed, Mixture, Tabulated};

use super::{Average, Member, Scatter};
use crate::basis::check_size;
use crate::error::{Error, ErrorKind, Result};
use crate::prior::update::Scored;
use crate::prior::{Prior, Weights};

impl Average {
    /// The most features of a model with a hyperparameter, which is fitted a few hundred times.
    pub const MAX_FEATURES: usize = 256;

    /// Averages `fit` over the hyperparameter, and also returns that one's distribution. Whatever is
    /// wrong with the rows themselves shows at its `plain` value.
    pub(super) fn learn(
        name: &str,
        hyperprior: &Hyperprior,
        plain: f64,
        scatter: Scatter,
        fit: impl Fn(f64) -> Result<Scored>,
    ) -> Result<(Self, Tabulated)> {
        let conditional = |value| match fit(value) {
            Ok(Scored { score, .. }) if score.is_infinite() => Err(perfect(name)),
            Ok(Scored { posterior, score }) => Ok((posterior, score)),
            Err(error) => Err(error),
        };
        let is_proper = conditional(plain)?.0.ln_evidence().is_some();
        let mixed = Mixed::over(hyperprior, |value| {
            let failed = |error: Error| {
                distributions::Error::new(distributions::ErrorKind::Overflow, error.message())
            };
            conditional(value).map_err(failed)
        })?;
        let member = |(weight, value, posterior): (f64, f64, &crate::Posterior)| {
            (
                weight,
                Member {
                    value,
                    posterior: posterior.clone(),
                },
            )
        };
        let table = mixed.hyperparameter().clone();
        let average = Self {
            members: Mixture::new(mixed.iter().map(member))?,
            scatter,
            root_replicates: 1.0,
            hyperparameter: Some(Arc::new(table.clone())),
            ln_evidence: mixed.ln_evidence().filter(|_| is_proper),
            brink: None,
            learned: None,
            standard: Default::default(),
        };
        Ok((average, table))
    }
}

pub(super) fn check_features(features: usize) -> Result<()> {
    check_size(
        "features in a model with a hyperparameter",
        features,
        Average::MAX_FEATURES,
    )
}

/// Empirical Bayes would choose its α and σ afresh at each value, and so weigh the values wrongly.
pub(super) fn check_prior(prior: &Prior) -> Result<()> {
    match prior.weights {
        Weights::Empirical { .. } => Err(Error::parameter(
            "a noise model cannot be learned under an empirical prior",
        )),
        _ => Ok(()),
    }
}

pub(super) fn perfect(name: &str) -> Error {
    let cause = format!("the fit is perfect, so there is no noise from which to learn {name}");
    Error::new(ErrorKind::InvalidData, cause)
}
