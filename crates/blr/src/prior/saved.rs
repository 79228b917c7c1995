//! A prior's serialized form, which is read back through the constructors.

use serde::{Deserialize, Serialize};

use super::precision::{Form, Precision};
use super::{Prior, Weights};
use crate::error::{Error, Result};
use crate::format::{Format, damaged};
use crate::noise::Noise;
use crate::posterior::Posterior;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Saved {
    format: Format,
    weights: SavedWeights,
    noise: Option<Noise>,
    mean: Option<Vec<f64>>,
    flat_intercept: bool,
    standardized: bool,
    width: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
enum SavedWeights {
    Flat,
    G(f64),
    Normal { precision: Form },
    Empirical { alpha: Option<f64> },
    Earlier(Box<Posterior>),
}

impl From<Prior> for Saved {
    fn from(prior: Prior) -> Self {
        let weights = match prior.weights {
            Weights::Flat => SavedWeights::Flat,
            Weights::G(g) => SavedWeights::G(g),
            Weights::Normal(Precision(precision), _) => SavedWeights::Normal { precision },
            Weights::Empirical { alpha } => SavedWeights::Empirical { alpha },
            Weights::Earlier(posterior) => SavedWeights::Earlier(posterior),
        };
        Self {
            format: Format,
            weights,
            noise: prior.noise,
            mean: prior.layout.mean,
            flat_intercept: prior.layout.flat_intercept,
            standardized: prior.layout.standardized,
            width: prior.width,
        }
    }
}

impl TryFrom<Saved> for Prior {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let mut prior = match (saved.weights, saved.noise) {
            (SavedWeights::Flat, _) => Self::reference(),
            (SavedWeights::G(g), _) => Self::g(g)?,
            (SavedWeights::Normal { precision }, Some(Noise::Sigma(sigma))) => {
                Self::normal(Precision(precision), sigma)?
            }
            (SavedWeights::Normal { precision }, Some(Noise::Variance(variance))) => {
                Self::normal_inverse_gamma(
                    Precision(precision),
                    variance.shape(),
                    variance.scale(),
                )?
            }
            (SavedWeights::Normal { .. }, None) => return Err(damaged("noise")),
            (SavedWeights::Empirical { alpha: None }, _) => Self::empirical(),
            (SavedWeights::Empirical { alpha: Some(alpha) }, _) => {
                Self::empirical().with_alpha(alpha)?
            }
            (SavedWeights::Earlier(posterior), _) => Self::from(*posterior),
        };
        if let (None, Some(Noise::Sigma(sigma))) = (prior.noise, saved.noise) {
            prior = prior.with_sigma(sigma)?;
        }
        if prior.noise != saved.noise {
            return Err(damaged("noise"));
        }
        if let Some(mean) = &saved.mean {
            prior = prior.with_mean(mean)?;
        }
        if saved.flat_intercept {
            prior = prior.with_flat_intercept()?;
        }
        if saved.standardized {
            prior = prior.standardized()?;
        }
        prior.widened(saved.width)
    }
}
