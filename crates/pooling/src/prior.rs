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
}

impl PopulationPrior {
    /// Gives the population's mean a belief of the pair's own family.
    ///
    /// With one unknown σ that is a normal-inverse-Gamma belief, which describes σ too.
    #[must_use]
    pub fn with_mean(mut self, belief: impl Into<AnyBelief>) -> Self {
        self.mean = Some(belief.into());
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
        self.spread = Some(prior);
        Ok(self)
    }

    /// The prior on the spread, or else the flat one.
    pub(crate) fn spread_or_flat(&self) -> Result<Hyperprior> {
        let flat = || Hyperprior::uniform(Interval::POSITIVE);
        self.spread.clone().map_or_else(flat, Ok)
    }

    /// Refuses data that leave the default prior on the spread improper, or all there is to know.
    pub(crate) fn require(&self, holds: bool, need: &str) -> Result<()> {
        if holds || self.spread.is_some() {
            return Ok(());
        }
        let message = format!(
            "under the default prior, pooling needs {need}; otherwise give a prior on the spread"
        );
        Err(Error::new(ErrorKind::Improper, message))
    }
}
