//! A prior whose own width is learned.

use std::sync::Arc;

use conjugate_distributions::{Hyperprior, Univariate};

use super::{Average, Scatter, learn};
use crate::error::{Error, Result};
use crate::prior::Prior;
use crate::summary::Summary;

impl Average {
    /// Fits under a prior that learns the weights' size, without fixing it at its best value as
    /// [empirical Bayes](Prior::empirical) does.
    ///
    /// The features are [standardized](Prior::standardized), the intercept is flat, and σ is `sigma` or
    /// else has the prior 1/σ². The other weights have sd τσ, where the
    /// [hyperparameter](Self::hyperparameter) τ is half-Cauchy(0, 1). The features may be collinear, or
    /// outnumber the rows.
    ///
    /// ```
    /// use conjugate_blr::{Average, Basis, Summary, Univariate};
    ///
    /// let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0, 5.0], [1.1, 1.9, 3.2, 3.9, 5.1, 5.9]);
    /// let fit = Average::hierarchical(&Summary::from_data(Basis::polynomial(3)?, &x, &y)?, None)?;
    /// assert!(fit.predictive(&[2.5])?.interval(0.95)?.contains(3.5));
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the intercept is the only feature, or the features are past [`Self::MAX_FEATURES`]. If σ is
    /// unknown and the fit is perfect with rows to spare. Otherwise as for [`Summary::posterior`].
    pub fn hierarchical(summary: &Summary, sigma: Option<f64>) -> Result<Self> {
        const NAME: &str = "the weights' size";
        let (features, first) = (summary.basis.features(), summary.basis.first());
        learn::check_features(features)?;
        summary.check_one_output()?;
        if features == first {
            return Err(Error::mismatch(
                "a hierarchical prior needs a feature besides the intercept",
            ));
        }
        if sigma.is_none() && summary.weight() <= first as f64 {
            return Err(summary.too_few_rows(first + 1));
        }
        let residual = summary.residual();
        let has_spare_rows = summary.weight() > residual.rank as f64;
        if sigma.is_none() && has_spare_rows && residual.norm <= summary.perfect_residual() {
            return Err(learn::perfect(NAME));
        }

        let mut prior = Prior::normal(1.0, sigma.unwrap_or(1.0))?.standardized()?;
        if sigma.is_none() {
            prior.noise = None;
        }
        let fit = |tau: f64| summary.scored(&prior.widened(tau * sigma.unwrap_or(1.0))?);
        let (mut average, tau) = Self::learn(
            NAME,
            &Hyperprior::half_cauchy(1.0)?,
            1.0,
            Scatter::Constant,
            fit,
        )?;

        // Far out, the evidence falls by a power of τ for each weight that the rows pin down.
        let pinned = if has_spare_rows || sigma.is_some() {
            residual.rank.saturating_sub(first)
        } else {
            0
        };
        let (mean, variance) = (
            tau.mean().filter(|_| pinned >= 1),
            tau.variance().filter(|_| pinned >= 2),
        );
        average.hyperparameter = Some(Arc::new(tau.with_moments(mean, variance)));
        Ok(average)
    }
}
