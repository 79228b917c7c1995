use rand::Rng;
use serde::Serialize;

use super::Belief;
use crate::check::{self, deserialize_through, parameter};
use crate::continuous::Beta;
use crate::error::{Error, ErrorKind};
use crate::numeric::random;
use crate::numeric::special::{deviance, ln_gamma, ln_gamma_excess, ln_sum_exp, times};
use crate::univariate::Univariate;

/// The belief about the shares of several categories: density ∝ Π pⱼ^(αⱼ − 1).
///
/// It acts as αⱼ earlier observations of category j. Its parameters are all of the shares, which
/// sum to one, and the density is with respect to all but the last.
///
/// # Example
/// ```
/// use conjugate_distributions::{Belief, Dirichlet};
///
/// let shares = Dirichlet::new([6.0, 3.0, 1.0])?;
/// assert_eq!(shares.marginal(1)?.mean(), Some(0.3));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dirichlet {
    alpha: Vec<f64>,
}

deserialize_through!(Dirichlet::new => Dirichlet { alpha: Vec<f64> });

impl Dirichlet {
    /// The most categories that a belief or a model may have.
    pub const MAX_CATEGORIES: usize = 1_000_000;

    /// Dirichlet(α₁, …, αₖ).
    ///
    /// # Errors
    /// Unless there are from 2 to [`MAX_CATEGORIES`](Self::MAX_CATEGORIES) values, all
    /// positive and with a finite sum.
    pub fn new(alpha: impl Into<Vec<f64>>) -> Result<Self, Error> {
        let alpha = alpha.into();
        Self::check_categories(alpha.len())?;
        for (key, &value) in Self::keys(alpha.len()).zip(&alpha) {
            parameter(&key, value).positive()?;
        }
        parameter("the sum of alpha", alpha.iter().sum()).finite()?;
        Ok(Self { alpha })
    }

    /// The belief whose mean shares are in these proportions, worth `strength` observations.
    ///
    /// # Errors
    /// As for [`new`](Self::new), or if `strength` is not positive and finite.
    pub fn from_mean_strength(mean: &[f64], strength: f64) -> Result<Self, Error> {
        parameter("strength", strength).positive()?;
        for &share in mean {
            parameter("a mean share", share).positive()?;
        }
        let total: f64 = mean.iter().sum();
        Self::new(
            mean.iter()
                .map(|share| share / total * strength)
                .collect::<Vec<_>>(),
        )
    }

    /// The pseudo-count of each category.
    pub fn alpha(&self) -> &[f64] {
        &self.alpha
    }

    /// For positive values that the crate has worked out itself.
    pub(crate) fn unchecked(alpha: Vec<f64>) -> Self {
        Self { alpha }
    }

    pub(crate) fn check_categories(categories: usize) -> Result<usize, Error> {
        if categories > Self::MAX_CATEGORIES {
            let message =
                format!("the number of categories must be at most a million, but is {categories}");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        parameter("the number of categories", categories as f64)
            .require(categories >= 2, "at least 2")?;
        Ok(categories)
    }

    pub(crate) fn keys(categories: usize) -> impl Iterator<Item = String> {
        (1..=categories).map(|number| format!("alpha{number}"))
    }

    /// The marginal of each share in turn.
    pub(crate) fn shares(&self) -> impl Iterator<Item = Beta> {
        let total: f64 = self.alpha.iter().sum();
        self.alpha.iter().map(move |&own| {
            // Taking a dominant category from the total would cancel.
            let others = if own > 0.75 * total {
                self.alpha.iter().filter(|&&other| other < own).sum()
            } else {
                total - own
            };
            Beta::unchecked(own, others)
        })
    }

    /// Whether `shares` are a probability vector, up to rounding.
    pub(crate) fn is_simplex(shares: &[f64]) -> bool {
        shares.iter().all(|&share| share >= 0.0) && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9
    }
}

impl Belief for Dirichlet {
    const FAMILY: &'static str = "dirichlet";

    fn hyperparameters(&self) -> Vec<(String, f64)> {
        Self::keys(self.alpha.len())
            .zip(self.alpha.iter().copied())
            .collect()
    }

    fn marginal(&self, index: usize) -> Result<Box<dyn Univariate>, Error> {
        check::index(index, self.alpha.len())?;
        let share = self.shares().nth(index);
        Ok(Box::new(share.expect("the index was checked")))
    }

    fn ln_joint_density(&self, shares: &[f64]) -> Result<f64, Error> {
        check::coordinates(shares, self.alpha.len())?;
        let vanishes = |(&alpha, &share): (&f64, &f64)| share == 0.0 && alpha > 1.0;
        if !Self::is_simplex(shares) || self.alpha.iter().zip(shares).any(vanishes) {
            return Ok(f64::NEG_INFINITY);
        }
        let total: f64 = self.alpha.iter().sum();
        let term = |(&alpha, &share): (&f64, &f64)| match share {
            0.0 => times(alpha - 1.0, f64::NEG_INFINITY) + alpha * total.ln() - ln_gamma(alpha),
            _ => -deviance(alpha, total, share) - ln_gamma_excess(alpha) - share.ln(),
        };
        Ok(ln_gamma_excess(total) + self.alpha.iter().zip(shares).map(term).sum::<f64>())
    }

    fn sample_parameters(&self, rng: &mut dyn Rng) -> Vec<f64> {
        let ln_sizes: Vec<f64> = self
            .alpha
            .iter()
            .map(|&alpha| random::ln_gamma(alpha, rng))
            .collect();
        let ln_total = ln_sum_exp(ln_sizes.iter().copied());
        ln_sizes
            .iter()
            .map(|ln_size| (ln_size - ln_total).exp())
            .collect()
    }
}
