//! What is believed of the population before the data.

use conjugate_distributions::{AnyBelief, Hyperprior, Interval};

use crate::{Error, ErrorKind, Result};

/// The prior on a population's mean and spread. Each part has a default, listed in the
/// [crate's table](crate#the-models).
///
/// # Example
/// For a meta-analysis of a few log odds ratios:
/// ```
/// use conjugate_pooling::PopulationPrior;
/// use conjugate_pooling::distributions::{Hyperprior, Normal};
///
/// let prior = PopulationPrior::default()
///     .with_mean(Normal::new(0.0, 2.0)?)
///     .with_spread(Hyperprior::half_normal(0.5)?)?;
/// # Ok::<(), conjugate_pooling::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PopulationPrior {
    pub(crate) mean: Option<AnyBelief>,
    pub(crate) spread: Option<Hyperprior>,
    /// A prior on the mean that need not be of the pair's own family.
    pub(crate) any_mean: Option<Hyperprior>,
    /// For measurements, in their own units.
    pub(crate) sd: Option<Hyperprior>,
    pub(crate) sigma: Option<Hyperprior>,
}

impl PopulationPrior {
    /// Gives the population's mean a belief of the pair's own family.
    ///
    /// With one unknown σ that is a normal-inverse-Gamma belief, which describes σ too.
    #[must_use]
    pub fn with_mean(mut self, belief: impl Into<AnyBelief>) -> Self {
        (self.mean, self.any_mean) = (Some(belief.into()), None);
        self
    }

    /// Gives the spread a prior. At a spread of zero, all groups are the same.
    ///
    /// # Errors
    /// If it allows a negative spread.
    pub fn with_spread(mut self, prior: Hyperprior) -> Result<Self> {
        if prior.support().lower < 0.0 {
            let message = "the prior on the spread must allow no negative value";
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        (self.spread, self.sd) = (Some(prior), None);
        Ok(self)
    }

    /// Gives one of the [population's parameters](crate::Pooled::population_names) a prior of any form, in the
    /// data's own units. It is independent of the others' priors.
    ///
    /// Where σ is unknown too, the prior on the mean must be normal.
    ///
    /// ```
    /// use conjugate_pooling::PopulationPrior;
    /// use conjugate_pooling::distributions::{Hyperprior, Normal};
    ///
    /// let prior = PopulationPrior::default()
    ///     .with_parameter("mean", Hyperprior::new(Normal::new(0.0, 5.0)?)?)?
    ///     .with_parameter("sd", Hyperprior::half_cauchy(5.0)?)?;
    /// # Ok::<(), conjugate_pooling::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no population has such a parameter, or the prior lets a positive one be negative.
    pub fn with_parameter(mut self, name: &str, prior: Hyperprior) -> Result<Self> {
        match name {
            "mean" => (self.mean, self.any_mean) = (None, Some(prior)),
            "strength" | "shape" => return self.with_spread(prior.of_power(1.0, -0.5)?),
            "sd" => (self.spread, self.sd) = (None, Some(prior.of_power(1.0, 1.0)?)),
            "sigma" => self.sigma = Some(prior.of_power(1.0, 1.0)?),
            _ => {
                let message = format!(
                    "a population has no `{name}`; it may have mean, strength, shape, sd and sigma"
                );
                return Err(Error::new(ErrorKind::InvalidParameter, message));
            }
        }
        Ok(self)
    }

    /// Whether the prior on the mean is one that was given, and is proper.
    pub(crate) fn has_proper_mean(&self) -> bool {
        self.mean.is_some() || self.any_mean.as_ref().is_some_and(Hyperprior::is_proper)
    }

    /// The prior on the spread, or else the flat one.
    pub(crate) fn spread_or_flat(&self) -> Result<Hyperprior> {
        let flat = || Hyperprior::uniform(Interval::POSITIVE);
        self.spread.clone().map_or_else(flat, Ok)
    }

    /// Refuses data that leave the default prior on the spread improper, or all there is to know.
    pub(crate) fn require(&self, holds: bool, need: &str) -> Result<()> {
        if holds || self.spread.is_some() || self.sd.is_some() {
            return Ok(());
        }
        let message = format!(
            "under the default prior, pooling needs {need}; otherwise give a prior on the spread"
        );
        Err(Error::new(ErrorKind::Improper, message))
    }
}
