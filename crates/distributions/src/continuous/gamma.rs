use rand::Rng;
use serde::Serialize;

use crate::check::{deserialize_through, parameter};
use crate::error::Error;
use crate::numeric::random;
use crate::numeric::special::{self, deviance, ln_gamma, ln_gamma_excess, times};
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The belief about a rate: density ∝ λ^(shape − 1) exp(−rate · λ) for λ ≥ 0.
///
/// It acts as `shape` earlier events seen in `rate` units of exposure.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, Univariate};
///
/// let belief = Gamma::new(500.0, 250.0)?;
/// assert!((belief.density(2.0) - 4.459_566_967_378).abs() < 1e-11);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Gamma {
    shape: f64,
    rate: f64,
}

deserialize_through!(Gamma::new => Gamma { shape: f64, rate: f64 });

impl Gamma {
    /// Gamma(shape, rate), whose mean is shape / rate.
    ///
    /// # Errors
    /// Unless both are positive and finite.
    pub fn new(shape: f64, rate: f64) -> Result<Self, Error> {
        Ok(Self {
            shape: parameter("shape", shape).positive()?,
            rate: parameter("rate", rate).positive()?,
        })
    }

    /// The shape: a pseudo-count of events.
    pub fn shape(&self) -> f64 {
        self.shape
    }

    /// The rate: a pseudo-exposure.
    pub fn rate(&self) -> f64 {
        self.rate
    }
}

impl Univariate for Gamma {
    fn support(&self) -> Interval {
        Interval::POSITIVE
    }

    fn mean(&self) -> Option<f64> {
        moment(true, self.shape / self.rate)
    }

    fn variance(&self) -> Option<f64> {
        moment(true, self.shape / self.rate / self.rate)
    }

    fn sd(&self) -> Option<f64> {
        moment(true, self.shape.sqrt() / self.rate)
    }

    fn mode(&self) -> Option<f64> {
        moment(true, (self.shape - 1.0).max(0.0) / self.rate)
    }

    fn ln_density(&self, x: f64) -> f64 {
        let Self { shape, rate } = *self;
        if x < 0.0 || x == f64::INFINITY {
            f64::NEG_INFINITY
        } else if x == 0.0 {
            times(shape - 1.0, f64::NEG_INFINITY) + shape * rate.ln() - ln_gamma(shape)
        } else {
            -deviance(shape, rate, x) - ln_gamma_excess(shape) - x.ln()
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        match tail {
            _ if x.is_nan() => x,
            Tail::Lower => special::gammainc(self.shape, self.rate * x.max(0.0)),
            Tail::Upper => special::gammaincc(self.shape, self.rate * x.max(0.0)),
        }
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let standard = match tail {
            Tail::Lower => special::gammaincinv(self.shape, probability),
            Tail::Upper => special::gammainccinv(self.shape, probability),
        };
        standard / self.rate
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        random::ln_gamma(self.shape, rng).exp() / self.rate
    }

    fn reciprocal_moments(&self) -> (Option<f64>, Option<f64>) {
        let mean = self.rate / (self.shape - 1.0);
        let variance = mean * mean / (self.shape - 2.0);
        (
            moment(self.shape > 1.0, mean),
            moment(self.shape > 2.0, variance),
        )
    }
}
