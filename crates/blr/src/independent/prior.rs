//! The prior as users state it.

use std::collections::BTreeMap;

use conjugate_distributions::{Hyperprior, Normal, Univariate};

use crate::error::{Error, Result, positive};

/// A belief that gives each weight, and σ, an independent distribution in the data's own units.
///
/// A weight without one is flat, and σ has the prior 1/σ² unless it is given another or is known.
///
/// ```
/// use conjugate_blr::distributions::{Gamma, Hyperprior};
/// use conjugate_blr::{Average, Basis, IndependentPrior, Normal, Summary, Univariate};
///
/// let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0, 5.0], [1.1, 1.9, 3.2, 3.9, 5.1, 5.9]);
/// let prior = IndependentPrior::default()
///     .with_weight(1, Hyperprior::new(Normal::new(0.8, 0.1)?)?)?
///     .with_sigma_prior(Hyperprior::new(Gamma::new(1.0, 1.0)?)?)?;
/// let fit = Average::independent(&Summary::from_data(Basis::polynomial(1)?, &x, &y)?, &prior)?;
/// assert!((0.8..0.97).contains(&fit.distribution_of(&[0.0, 1.0])?.median()));
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct IndependentPrior {
    pub(crate) weights: BTreeMap<usize, Hyperprior>,
    pub(crate) known_sigma: Option<f64>,
    pub(crate) sigma_prior: Option<Hyperprior>,
}

impl IndependentPrior {
    /// Gives a prior to the weight of the feature at `index`, which is checked when the prior is used.
    ///
    /// # Errors
    /// Unless the prior is a proper [distribution](Hyperprior::distribution).
    pub fn with_weight(mut self, index: usize, prior: Hyperprior) -> Result<Self> {
        if prior.distribution().is_none() {
            return Err(Error::parameter(
                "the prior on a weight must be a distribution; leave it out to make it flat",
            ));
        }
        self.weights.insert(index, prior);
        Ok(self)
    }

    /// Takes σ as known.
    ///
    /// # Errors
    /// Unless `sigma` is positive and finite.
    pub fn with_sigma(mut self, sigma: f64) -> Result<Self> {
        (self.known_sigma, self.sigma_prior) = (Some(positive("sigma", sigma)?), None);
        Ok(self)
    }

    /// Gives σ a prior.
    ///
    /// # Errors
    /// If it allows a negative σ.
    pub fn with_sigma_prior(mut self, prior: Hyperprior) -> Result<Self> {
        if prior.support().lower < 0.0 {
            return Err(Error::parameter(
                "the prior on sigma must allow no negative value",
            ));
        }
        (self.known_sigma, self.sigma_prior) = (None, Some(prior));
        Ok(self)
    }

    /// The same prior with one weight all but fixed at `value`, beside its `posterior`'s width.
    pub(crate) fn pinned(
        &self,
        index: usize,
        value: f64,
        posterior: &dyn Univariate,
    ) -> Result<Self> {
        if !self.weights.contains_key(&index) {
            return Err(Error::parameter(
                "a Bayes factor needs a proper prior on the weight that is tested",
            ));
        }
        let sd = 1e-5 * posterior.interval(0.5)?.width();
        self.clone()
            .with_weight(index, Hyperprior::new(Normal::new(value, sd)?)?)
    }
}
