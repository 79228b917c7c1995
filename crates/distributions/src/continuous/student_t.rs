use rand::Rng;
use serde::Serialize;

use crate::check::{deserialize_through, parameter};
use crate::error::Error;
use crate::numeric::random;
use crate::numeric::special::{LN_TAU, ln_half_step, student_cdf, student_quantile};
use crate::univariate::{Interval, Tail, Univariate, moment};

/// Student's t: the distribution of location + scale · T, where T has `dof` degrees of freedom.
///
/// The scale is the classical standard error. The sd is larger, by √(dof / (dof − 2)).
///
/// # Example
/// ```
/// use conjugate_distributions::{StudentT, Univariate};
///
/// let slope = StudentT::new(0.0, 1.0, 24.0)?;
/// assert_eq!(format!("{:.3}", slope.quantile(0.975)?), "2.064");
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StudentT {
    location: f64,
    scale: f64,
    dof: f64,
    /// The log density at the centre, which costs far more than the rest of a density.
    #[serde(skip)]
    ln_peak: f64,
}

deserialize_through!(StudentT::new => StudentT { location: f64, scale: f64, dof: f64 });

impl StudentT {
    /// The distribution with this centre, scale and degrees of freedom.
    ///
    /// # Errors
    /// Unless `location` is finite, and `scale` and `dof` are positive and finite.
    pub fn new(location: f64, scale: f64, dof: f64) -> Result<Self, Error> {
        Ok(Self {
            location: parameter("location", location).finite()?,
            scale: parameter("scale", scale).positive()?,
            dof: parameter("dof", dof).positive()?,
            ln_peak: ln_half_step(0.5 * dof) - 0.5 * LN_TAU - scale.ln(),
        })
    }

    /// The centre, which is the median and the mode.
    pub fn location(&self) -> f64 {
        self.location
    }

    /// The scale.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The degrees of freedom.
    pub fn dof(&self) -> f64 {
        self.dof
    }
}

impl Univariate for StudentT {
    fn support(&self) -> Interval {
        Interval::REAL
    }

    fn mean(&self) -> Option<f64> {
        moment(self.dof > 1.0, self.location)
    }

    fn variance(&self) -> Option<f64> {
        moment(true, self.sd()?.powi(2))
    }

    fn sd(&self) -> Option<f64> {
        moment(
            self.dof > 2.0,
            self.scale * (self.dof / (self.dof - 2.0)).sqrt(),
        )
    }

    fn mode(&self) -> Option<f64> {
        Some(self.location)
    }

    fn ln_density(&self, x: f64) -> f64 {
        let distance = (x - self.location).abs();
        let ratio = (distance / self.scale).powi(2) / self.dof;
        let ln_base = if ratio.is_finite() {
            ratio.ln_1p()
        } else {
            2.0 * (distance.ln() - self.scale.ln()) - self.dof.ln()
        };
        self.ln_peak - 0.5 * (self.dof + 1.0) * ln_base
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        student_cdf(self.dof, tail.sign() * (x - self.location) / self.scale)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.location + tail.sign() * self.scale * student_quantile(self.dof, probability)
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>, Error> {
        Ok(vec![self.interval(level)?])
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        let shape = 0.5 * self.dof;
        let stretch = (0.5 * (shape.ln() - random::ln_gamma(shape, rng))).exp();
        self.location + self.scale * stretch * random::standard_normal(rng)
    }

    fn subtracted_from(&self, origin: f64) -> Option<Box<dyn Univariate>> {
        let location = origin - self.location;
        Some(Box::new(Self::new(location, self.scale, self.dof).ok()?))
    }
}
