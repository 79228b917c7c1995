//! Beliefs about σ, and their share of the evidence.

use std::f64::consts::TAU;

use conjugate_distributions::{InverseGamma, Univariate};
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Noise {
    Sigma(f64),
    Variance(InverseGamma),
}

impl Noise {
    /// The σ that scales Normal and Student-t marginals alike.
    pub fn scale(&self) -> f64 {
        match self {
            Self::Sigma(sigma) => *sigma,
            Self::Variance(variance) => (variance.scale() / variance.shape()).sqrt(),
        }
    }

    pub fn dof(&self) -> Option<f64> {
        match self {
            Self::Sigma(_) => None,
            Self::Variance(variance) => Some(2.0 * variance.shape()),
        }
    }

    pub fn sample(&self, rng: &mut dyn Rng) -> f64 {
        match self {
            Self::Sigma(sigma) => *sigma,
            Self::Variance(variance) => variance.sqrt().sample(rng),
        }
    }

    /// Updates a belief (`None` is 1/σ²) with `count` residuals of this total length, and gives
    /// their log density.
    pub fn update(prior: Option<Self>, count: f64, residual: f64) -> Result<(Self, f64)> {
        let prior = match prior {
            Some(Self::Sigma(sigma)) => {
                return Ok((Self::Sigma(sigma), ln_likelihood(count, residual, sigma)));
            }
            Some(Self::Variance(prior)) => Some(prior),
            None => None,
        };
        let (shape, scale) = prior.map_or((0.0, 0.0), |prior| (prior.shape(), prior.scale()));
        let posterior = InverseGamma::new(shape + count / 2.0, scale + residual * residual / 2.0);
        let posterior = posterior.map_err(|_| Error::overflow("the noise variance"))?;
        // Evidence is prior × likelihood / posterior at any σ. Unlike a difference of ln Γ, the
        // densities stay accurate when the shapes are huge.
        let variance = posterior.scale() / posterior.shape();
        let ln_prior = prior.map_or(-variance.ln(), |prior| prior.ln_density(variance));
        let ln_ratio = ln_prior - posterior.ln_density(variance);
        Ok((
            Self::Variance(posterior),
            ln_ratio + ln_likelihood(count, residual, variance.sqrt()),
        ))
    }
}

/// The log density of `count` Normal errors with sd `sigma` and this total length.
pub(crate) fn ln_likelihood(count: f64, residual: f64, sigma: f64) -> f64 {
    -0.5 * (count * TAU.ln() + (residual / sigma).powi(2)) - count * sigma.ln()
}
