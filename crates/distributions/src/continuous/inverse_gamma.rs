use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{Gamma, RootInverseGamma, StudentT};
use crate::check::parameter;
use crate::error::Error;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The belief about a variance: density ∝ v^(−shape − 1) exp(−scale / v) for v > 0.
///
/// Its reciprocal is Gamma(shape, rate = scale).
///
/// # Example
/// ```
/// use conjugate_distributions::{InverseGamma, Univariate};
///
/// let variance = InverseGamma::new(100.0, 5000.0)?;
/// assert_eq!(format!("{:.2}", variance.interval(0.95)?.lower), "41.48");
/// let sigma = variance.sqrt();
/// assert_eq!(sigma.median(), variance.median().sqrt());
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct InverseGamma {
    reciprocal: Gamma,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    shape: f64,
    scale: f64,
}

impl TryFrom<Fields> for InverseGamma {
    type Error = Error;

    fn try_from(fields: Fields) -> Result<Self, Error> {
        Self::new(fields.shape, fields.scale)
    }
}

impl From<InverseGamma> for Fields {
    fn from(distribution: InverseGamma) -> Self {
        Self {
            shape: distribution.shape(),
            scale: distribution.scale(),
        }
    }
}

impl InverseGamma {
    /// InverseGamma(shape, scale), whose mean is scale / (shape − 1).
    ///
    /// # Errors
    /// Unless both are positive and finite.
    pub fn new(shape: f64, scale: f64) -> Result<Self, Error> {
        let reciprocal = Gamma::new(shape, parameter("scale", scale).positive()?)?;
        Ok(Self { reciprocal })
    }

    /// The shape: half a pseudo-count of observations.
    pub fn shape(&self) -> f64 {
        self.reciprocal.shape()
    }

    /// The scale: half a pseudo-sum of squares.
    pub fn scale(&self) -> f64 {
        self.reciprocal.rate()
    }

    /// The distribution of the square root: of σ, if this is the belief about σ².
    pub fn sqrt(&self) -> RootInverseGamma {
        RootInverseGamma::new(*self)
    }

    /// The belief about the reciprocal.
    pub(crate) fn precision(&self) -> &Gamma {
        &self.reciprocal
    }

    /// The distribution of `location` + σ √`spread` Z for a standard normal Z.
    pub(crate) fn student(&self, location: f64, spread: f64) -> Result<StudentT, Error> {
        let scale = (self.scale() / self.shape()).sqrt() * spread.sqrt();
        StudentT::new(location, scale, 2.0 * self.shape())
    }
}

impl Univariate for InverseGamma {
    fn support(&self) -> Interval {
        Interval::POSITIVE
    }

    fn mean(&self) -> Option<f64> {
        self.reciprocal.reciprocal_moments().0
    }

    fn variance(&self) -> Option<f64> {
        self.reciprocal.reciprocal_moments().1
    }

    fn mode(&self) -> Option<f64> {
        moment(true, self.scale() / (self.shape() + 1.0))
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x <= 0.0 || x == f64::INFINITY {
            return f64::NEG_INFINITY;
        }
        self.reciprocal.ln_density(x.recip()) - 2.0 * x.ln()
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let reciprocal = if x <= 0.0 { f64::INFINITY } else { x.recip() };
        self.reciprocal.tail(tail.opposite(), reciprocal)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.reciprocal
            .tail_quantile_unchecked(tail.opposite(), probability)
            .recip()
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        self.reciprocal.sample(rng).recip()
    }

    fn reciprocal_moments(&self) -> (Option<f64>, Option<f64>) {
        (self.reciprocal.mean(), self.reciprocal.variance())
    }
}
