//! Reading a prior back.

use conjugate_distributions::InverseGamma;

use super::precision::Precision;
use super::{Prior, Weights};
use crate::noise::Noise;
use crate::posterior::Posterior;

/// Which constructor made a [`Prior`].
///
/// ```
/// use conjugate_blr::{Prior, PriorKind};
///
/// let prior = Prior::normal(0.3, 2.0)?.with_flat_intercept()?;
/// assert_eq!(prior.kind(), PriorKind::Normal);
/// assert_eq!((prior.alpha(), prior.known_sigma()), (Some(0.3), Some(2.0)));
/// assert!(prior.has_flat_intercept());
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PriorKind {
    /// [`Prior::reference`].
    Reference,
    /// [`Prior::normal`].
    Normal,
    /// [`Prior::normal_inverse_gamma`].
    NormalInverseGamma,
    /// [`Prior::g`].
    G,
    /// [`Prior::empirical`].
    Empirical,
    /// `Prior::from` an earlier [`Posterior`].
    Earlier,
}

impl Prior {
    /// Which constructor made it.
    pub fn kind(&self) -> PriorKind {
        match (&self.weights, self.known_sigma()) {
            (Weights::Flat, _) => PriorKind::Reference,
            (Weights::Normal(..), Some(_)) => PriorKind::Normal,
            (Weights::Normal(..), None) => PriorKind::NormalInverseGamma,
            (Weights::G(_), _) => PriorKind::G,
            (Weights::Empirical { .. }, _) => PriorKind::Empirical,
            (Weights::Earlier(_), _) => PriorKind::Earlier,
        }
    }

    /// The precision Λ of a Normal or Normal–inverse-Gamma prior, as it was given.
    pub fn precision(&self) -> Option<&Precision> {
        match &self.weights {
            Weights::Normal(precision, _) => Some(precision),
            _ => None,
        }
    }

    /// The one α of all the weights: a scalar [precision](Self::precision), or the α that was
    /// [fixed](Self::with_alpha) in an empirical prior.
    pub fn alpha(&self) -> Option<f64> {
        match self.weights {
            Weights::Empirical { alpha } => alpha,
            _ => self.precision()?.as_scalar(),
        }
    }

    /// The g of a [g-prior](Self::g).
    pub fn g_value(&self) -> Option<f64> {
        match self.weights {
            Weights::G(g) => Some(g),
            _ => None,
        }
    }

    /// The posterior that this prior was made from.
    pub fn earlier(&self) -> Option<&Posterior> {
        match &self.weights {
            Weights::Earlier(posterior) => Some(posterior),
            _ => None,
        }
    }

    /// The σ that is taken as known.
    pub fn known_sigma(&self) -> Option<f64> {
        match self.noise {
            Some(Noise::Sigma(sigma)) => Some(sigma),
            _ => None,
        }
    }

    /// The distribution of σ²; `None` if σ is known, has the prior 1/σ², or is left to empirical Bayes.
    pub fn noise_variance(&self) -> Option<InverseGamma> {
        match self.noise {
            Some(Noise::Variance(variance)) => Some(variance),
            _ => None,
        }
    }

    /// The mean that was given to [`with_mean`](Self::with_mean).
    pub fn mean(&self) -> Option<&[f64]> {
        self.layout.mean.as_deref()
    }

    /// Whether [`with_flat_intercept`](Self::with_flat_intercept) was applied.
    pub fn has_flat_intercept(&self) -> bool {
        self.layout.flat_intercept
    }

    /// Whether [`standardized`](Self::standardized) was applied.
    pub fn is_standardized(&self) -> bool {
        self.layout.standardized
    }

    /// The product of the factors by which it was [widened](Self::widened), 1 at first. The other
    /// getters leave it out.
    pub fn width(&self) -> f64 {
        self.width
    }
}
