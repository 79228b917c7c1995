//! The prior of a mixed model, as users state it.

use conjugate_distributions::Hyperprior;

use crate::error::{Error, Result};
use crate::independent::prior::IndependentPrior;
use crate::prior::{Prior, Weights};

/// A belief about a mixed model's weights, its σ, and each spread: a random column's sd over σ.
///
/// The default is flat in the weights and in each spread, and 1/σ². Correlation matrices are always
/// uniform.
///
/// ```
/// use conjugate_blr::distributions::Hyperprior;
/// use conjugate_blr::{MixedPrior, Prior};
///
/// // With only two or three groups, the spread needs a proper prior.
/// let few_groups = MixedPrior::default().with_spread(0, 0, Hyperprior::half_normal(2.0)?)?;
/// let proper = few_groups.with_fixed(Prior::normal_inverse_gamma(0.01, 3.0, 2.0)?)?;
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MixedPrior {
    pub(super) fixed: Prior,
    /// It takes the place of `fixed`.
    pub(super) independent: Option<IndependentPrior>,
    /// Each with its term and column. The last for a column counts.
    pub(super) spreads: Vec<(usize, usize, Hyperprior)>,
}

impl MixedPrior {
    /// The default, but with σ = 1, for rows whose [own errors](crate::Rows::with_sigmas) are known.
    /// A spread is then the sd itself.
    pub fn known_errors() -> Self {
        Self {
            fixed: Prior::reference().with_sigma(1.0).expect("1 is a valid σ"),
            independent: None,
            spreads: Vec::new(),
        }
    }

    /// Gives the weights and σ this prior.
    ///
    /// # Errors
    /// If it is a g, empirical or standardized prior. Those are made from the rows, and would change
    /// with the spreads.
    pub fn with_fixed(mut self, prior: Prior) -> Result<Self> {
        let is_fitted = matches!(prior.weights, Weights::G(_) | Weights::Empirical { .. });
        if is_fitted || prior.layout.standardized {
            return Err(Error::parameter(
                "a mixed model cannot have a g, empirical or standardized prior; \
                 use the reference prior, or a normal one in the features' own units",
            ));
        }
        (self.fixed, self.independent) = (prior, None);
        Ok(self)
    }

    /// Gives the weights and σ independent priors. A prior on a [spread](Self::with_spread) is then one on the
    /// sd itself, in the data's own units.
    #[must_use]
    pub fn with_independent(mut self, prior: IndependentPrior) -> Self {
        self.independent = Some(prior);
        self
    }

    /// Gives a prior to the sd of one column of one term, in units of σ.
    ///
    /// # Errors
    /// If it allows a negative spread. The indices are checked when the prior is used.
    pub fn with_spread(mut self, term: usize, column: usize, prior: Hyperprior) -> Result<Self> {
        if prior.support().lower < 0.0 {
            return Err(Error::parameter(
                "the prior on a spread must allow no negative value",
            ));
        }
        self.spreads.push((term, column, prior));
        Ok(self)
    }
}
