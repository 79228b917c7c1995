//! Whether a prior disagrees with the rows, or outweighs them.

use std::f64::consts::TAU;

use conjugate_distributions::{Beta, Gamma, Univariate};
use ndarray::aview1;

use super::Prior;
use crate::error::{Error, Result};
use crate::noise::Noise;
use crate::summary::Summary;

/// How a prior on the weights sits with the rows. Made by [`Summary::check_prior`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PriorCheck {
    /// Small if the rows put the weights further from the prior's mean than the prior allows. It is
    /// uniform when the weights are drawn from the prior.
    pub p_value: f64,
    /// The rows' share of the posterior precision, from 0 to 1 and averaged over the D weights:
    /// 1 − tr(ΛS)/D, where S is the inverse of that precision.
    pub data_share: f64,
}

impl Summary {
    /// Tests a Normal or Normal–inverse-Gamma prior against the rows.
    ///
    /// Under the prior, what its penalty adds to the least-squares residual sum of squares is σ² times
    /// a χ² on as many degrees of freedom as the features' rank. With σ unknown, that is compared with
    /// the residual and the prior's scale, as in an F-test.
    ///
    /// `None` for any other prior, and for one that is standardized or has a flat intercept.
    ///
    /// ```
    /// use conjugate_blr::{Basis, Prior, Summary};
    ///
    /// let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.1, 1.9, 3.2, 3.9, 5.1]);
    /// let summary = Summary::from_data(Basis::polynomial(1)?, &x, &y)?;
    /// let loose = summary.check_prior(&Prior::normal(1.0, 0.15)?)?.unwrap();
    /// assert!(loose.p_value > 0.3 && loose.data_share > 0.99);
    /// let tight = summary.check_prior(&Prior::normal(1e4, 0.15)?)?.unwrap();
    /// assert!(tight.p_value < 1e-6 && tight.data_share < 0.1);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`posterior`](Self::posterior).
    pub fn check_prior(&self, prior: &Prior) -> Result<Option<PriorCheck>> {
        let Some(precision) = prior.precision().filter(|_| !prior.is_standardized()) else {
            return Ok(None);
        };
        let posterior = self.posterior(prior)?;
        let Some(fit) = posterior.fit() else {
            return Ok(None);
        };
        let (rows, row_sigma, widening) =
            (self.weight(), self.typical_row_sigma(), prior.width.powi(2));
        let rank = self.residual().rank as f64;
        // In units of each row's own σᵢ, like every other sum of squares here.
        let least = rows * (self.rmse() / row_sigma).powi(2);

        let p_value = match (posterior.noise, prior.noise_variance()) {
            _ if rank == 0.0 => 1.0,
            (Noise::Variance(after), Some(before)) => {
                let kept = (before.scale() + least / 2.0) / after.scale();
                Beta::new(before.shape() + (rows - rank).max(0.0) / 2.0, rank / 2.0)?.cdf(kept)
            }
            (known, _) => {
                let sigma = known.scale();
                let misfit = -2.0 * (fit + rows * (sigma * row_sigma * TAU.sqrt()).ln());
                let mut shift = posterior.mean();
                if let Some(mean) = prior.mean() {
                    shift -= &aview1(mean);
                }
                let penalty = precision.penalty(shift.view()) / widening;
                Gamma::new(rank / 2.0, 0.5)?.survival(misfit - least / sigma.powi(2) + penalty)
            }
        };
        let unit = posterior
            .noise_variance()
            .map_or(1.0, |variance| variance.scale() / variance.shape());
        let own_share = precision.mean_product(posterior.scale_matrix().view()) / widening / unit;
        if p_value.is_nan() || own_share.is_nan() {
            return Err(Error::overflow("the prior's check"));
        }
        Ok(Some(PriorCheck {
            p_value,
            data_share: (1.0 - own_share).clamp(0.0, 1.0),
        }))
    }
}
