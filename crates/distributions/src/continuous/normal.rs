use rand::Rng;
use serde::Serialize;

use crate::check::{deserialize_through, parameter};
use crate::error::Error;
use crate::numeric::random;
use crate::numeric::special::{LN_TAU, normal_cdf, normal_quantile};
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The normal distribution, given by its mean and standard deviation.
///
/// # Example
/// ```
/// use conjugate_distributions::{Normal, Univariate};
///
/// let offset = Normal::new(0.0, 0.25)?;
/// assert_eq!(format!("{:.3}", offset.interval(0.95)?.upper), "0.490");
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Normal {
    pub(crate) mean: f64,
    pub(crate) sd: f64,
    /// The log density at the mean, which costs more than the rest of a density.
    #[serde(skip)]
    ln_peak: f64,
}

deserialize_through!(Normal::new => Normal { mean: f64, sd: f64 });

impl Normal {
    /// N(mean, sd²).
    ///
    /// # Errors
    /// Unless `mean` is finite and `sd` is positive and finite.
    pub fn new(mean: f64, sd: f64) -> Result<Self, Error> {
        Ok(Self {
            mean: parameter("mean", mean).finite()?,
            sd: parameter("sd", sd).positive()?,
            ln_peak: -0.5 * LN_TAU - sd.ln(),
        })
    }
}

impl Univariate for Normal {
    fn support(&self) -> Interval {
        Interval::REAL
    }

    fn mean(&self) -> Option<f64> {
        Some(self.mean)
    }

    fn variance(&self) -> Option<f64> {
        moment(true, self.sd * self.sd)
    }

    fn sd(&self) -> Option<f64> {
        Some(self.sd)
    }

    fn mode(&self) -> Option<f64> {
        Some(self.mean)
    }

    fn ln_density(&self, x: f64) -> f64 {
        let z = (x - self.mean) / self.sd;
        self.ln_peak - 0.5 * z * z
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        normal_cdf(tail.sign() * (x - self.mean) / self.sd)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.mean + tail.sign() * self.sd * normal_quantile(probability)
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>, Error> {
        Ok(vec![self.interval(level)?])
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        self.mean + self.sd * random::standard_normal(rng)
    }

    fn subtracted_from(&self, origin: f64) -> Option<Box<dyn Univariate>> {
        Some(Box::new(Self::new(origin - self.mean, self.sd).ok()?))
    }
}
