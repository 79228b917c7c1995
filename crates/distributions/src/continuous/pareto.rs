use serde::Serialize;

use crate::check::{deserialize_through, parameter};
use crate::error::Error;
use crate::numeric::special::ln_growth;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The belief about an upper limit: P(θ > x) = (scale / x)^shape for x ≥ scale.
///
/// It acts as `shape` earlier observations whose largest was `scale`.
///
/// # Example
/// ```
/// use conjugate_distributions::{Pareto, Univariate};
///
/// assert_eq!(Pareto::new(3.0, 10.0)?.mean(), Some(15.0));
/// assert_eq!(Pareto::new(1.0, 10.0)?.mean(), None);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pareto {
    shape: f64,
    scale: f64,
}

deserialize_through!(Pareto::new => Pareto { shape: f64, scale: f64 });

impl Pareto {
    /// Pareto(shape, scale).
    ///
    /// # Errors
    /// Unless both are positive and finite.
    pub fn new(shape: f64, scale: f64) -> Result<Self, Error> {
        Ok(Self {
            shape: parameter("shape", shape).positive()?,
            scale: parameter("scale", scale).positive()?,
        })
    }

    /// The exponent of the tail.
    pub fn shape(&self) -> f64 {
        self.shape
    }

    /// The smallest possible value.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    pub(crate) fn ln_survival(&self, x: f64) -> f64 {
        if x < self.scale {
            return 0.0;
        }
        -self.shape * ln_growth(self.scale, x - self.scale)
    }
}

impl Univariate for Pareto {
    fn support(&self) -> Interval {
        Interval::new(self.scale, f64::INFINITY)
    }

    fn mean(&self) -> Option<f64> {
        moment(
            self.shape > 1.0,
            self.scale * (self.shape / (self.shape - 1.0)),
        )
    }

    fn variance(&self) -> Option<f64> {
        let excess = self.scale / (self.shape - 1.0);
        moment(
            self.shape > 2.0,
            excess * excess * (self.shape / (self.shape - 2.0)),
        )
    }

    fn mode(&self) -> Option<f64> {
        Some(self.scale)
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x < self.scale {
            return f64::NEG_INFINITY;
        }
        self.shape.ln() - x.ln() + self.ln_survival(x)
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        match tail {
            Tail::Lower => self.ln_survival(x).exp_m1().abs(),
            Tail::Upper => self.ln_survival(x).exp(),
        }
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let ln_survival = match tail {
            Tail::Lower => (-probability).ln_1p(),
            Tail::Upper => probability.ln(),
        };
        self.scale * (-ln_survival / self.shape).exp()
    }

    fn reciprocal_moments(&self) -> (Option<f64>, Option<f64>) {
        let mean = self.shape / (self.shape + 1.0) / self.scale;
        let variance = mean * mean / (self.shape * (self.shape + 2.0));
        (moment(true, mean), moment(true, variance))
    }
}
