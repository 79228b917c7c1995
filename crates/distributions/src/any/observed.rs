//! The distribution of one observation, where the parameters are given.

use super::AnyPair;
use crate::check::parameter;
use crate::conjugate::Conjugate;
use crate::continuous::{Beta, Gamma, Normal, Pareto};
use crate::error::{Error, ErrorKind, Result};
use crate::univariate::Univariate;

/// An observation as a power or the exponential of a variate that has a distribution of its own.
struct Observed {
    variate: Box<dyn Univariate>,
    scale: Scale,
}

enum Scale {
    /// The variate is the observation to this power.
    Power(f64),
    /// The variate is the observation's logarithm.
    Logarithm,
    /// The variate is the observation over this.
    Fraction(f64),
}

impl AnyPair {
    /// The share of observations that exceed `limit`, if the parameters have these values.
    ///
    /// A count is of `size` trials or units of exposure. Any other observation is a single one.
    ///
    /// # Example
    /// ```
    /// use conjugate_distributions::{AnyPair, GammaExponential};
    ///
    /// let reliability = AnyPair::from(GammaExponential).share_above(&[0.001], 1000.0, 1.0)?;
    /// assert!((reliability - (-1.0_f64).exp()).abs() < 1e-14);
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the parameters do not suit the pair. With [`ErrorKind::Unsupported`], unless the observations
    /// are binomial or Poisson counts, lifetimes, or normal, log-normal, uniform or Pareto values.
    pub fn share_above(&self, parameters: &[f64], limit: f64, size: f64) -> Result<f64> {
        let (limit, size) = (
            parameter("the limit", limit).finite()?,
            parameter("the size", size).positive()?,
        );
        // The least count that is above the limit.
        let count = limit.floor() + 1.0;
        Ok(match (self, parameters) {
            (Self::GammaPoisson(_), &[rate]) if count > 0.0 => {
                Gamma::new(count, 1.0)?.cdf(parameter("the rate", rate).finite()? * size)
            }
            (Self::BetaBernoulli(_) | Self::BetaBinomial(_), &[p])
                if count > 0.0 && count <= size =>
            {
                Beta::new(count, size - count + 1.0)?.cdf(parameter("the proportion", p).finite()?)
            }
            (Self::GammaPoisson(_) | Self::BetaBernoulli(_) | Self::BetaBinomial(_), [_]) => {
                f64::from(count <= 0.0)
            }
            _ => {
                let Observed { variate, scale } = self.observed(parameters)?;
                variate.survival(match scale {
                    Scale::Power(power) => limit.max(0.0).powf(power),
                    Scale::Logarithm => limit.max(0.0).ln(),
                    Scale::Fraction(whole) => limit / whole,
                })
            }
        })
    }

    /// The value below which this `share` of observations lie, if the parameters have these values.
    ///
    /// # Errors
    /// As for [`share_above`](Self::share_above), and for counts too.
    pub fn observation_quantile(&self, parameters: &[f64], share: f64) -> Result<f64> {
        let Observed { variate, scale } = self.observed(parameters)?;
        let value = variate.quantile(share)?;
        Ok(match scale {
            Scale::Power(power) => value.powf(power.recip()),
            Scale::Logarithm => value.exp(),
            Scale::Fraction(whole) => value * whole,
        })
    }

    fn observed(&self, parameters: &[f64]) -> Result<Observed> {
        fn on(variate: impl Univariate + 'static, scale: Scale) -> Observed {
            Observed {
                variate: Box::new(variate),
                scale,
            }
        }
        let itself = Scale::Fraction(1.0);
        Ok(match (self, parameters) {
            (Self::GammaExponential(_), &[rate]) => on(Gamma::new(1.0, rate)?, itself),
            (Self::GammaGamma(pair), &[rate]) => on(Gamma::new(pair.shape(), rate)?, itself),
            (Self::GammaWeibull(pair), &[rate]) => {
                on(Gamma::new(1.0, rate)?, Scale::Power(pair.shape()))
            }
            (Self::NormalMeanVariance(_), &[mean, sigma]) => on(Normal::new(mean, sigma)?, itself),
            (Self::LogNormal(_), &[mu, sigma]) => on(Normal::new(mu, sigma)?, Scale::Logarithm),
            (Self::NormalVariance(pair), &[variance]) => {
                on(Normal::new(pair.mean(), variance.sqrt())?, itself)
            }
            (Self::NormalNormal(pair), &[mean]) if pair.sigma().is_some() => {
                on(Normal::new(mean, pair.sigma().unwrap_or_default())?, itself)
            }
            (Self::GammaPareto(pair), &[shape]) => on(Pareto::new(shape, pair.minimum())?, itself),
            (Self::ParetoUniform(_), &[maximum]) => on(
                Beta::new(1.0, 1.0)?,
                Scale::Fraction(parameter("the maximum", maximum).positive()?),
            ),
            _ => {
                let cause = format!(
                    "this needs all the parameters of one continuous distribution of the observations, which {} does not give here",
                    self.name()
                );
                return Err(Error::new(ErrorKind::Unsupported, cause));
            }
        })
    }
}
