use std::f64::consts::LN_2;

use super::Gamma;
use crate::check::parameter;
use crate::error::Result;
use crate::numeric::special::ln_rising;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The belief about the time by which half have failed, from a Gamma belief about their rate λ.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, MedianLife, Univariate};
///
/// // An exponential lifetime is a Weibull one of shape 1, and its median is ln 2/λ.
/// let life = MedianLife::weibull(Gamma::new(11.0, 1000.0)?, 1.0)?;
/// assert!((life.mean().unwrap() - 100.0 * 2f64.ln()).abs() < 1e-9);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MedianLife {
    /// The life is this variate to the power −1/`root`.
    scaled: Gamma,
    root: f64,
}

impl MedianLife {
    /// For lifetimes that survive to t with probability exp(−λt^`shape`).
    ///
    /// # Errors
    /// Unless `shape` is positive and finite.
    pub fn weibull(rate: Gamma, shape: f64) -> Result<Self> {
        Ok(Self {
            scaled: Gamma::new(rate.shape(), rate.rate() * LN_2)?,
            root: parameter("shape", shape).positive()?,
        })
    }

    /// For lifetimes that are Gamma(`shape`, λ).
    ///
    /// # Errors
    /// Unless `shape` is positive and finite.
    pub fn gamma(rate: Gamma, shape: f64) -> Result<Self> {
        let median = Gamma::new(shape, 1.0)?.median();
        Ok(Self {
            scaled: Gamma::new(rate.shape(), rate.rate() * median)?,
            root: 1.0,
        })
    }

    /// ln of the moment of this `order`, where it exists.
    fn ln_moment(&self, order: f64) -> Option<f64> {
        let (shape, step) = (self.scaled.shape(), order / self.root);
        (shape > step).then(|| step * self.scaled.rate().ln() - ln_rising(shape - step, step))
    }
}

impl Univariate for MedianLife {
    fn support(&self) -> Interval {
        Interval::POSITIVE
    }

    fn mean(&self) -> Option<f64> {
        moment(true, self.ln_moment(1.0)?.exp())
    }

    fn variance(&self) -> Option<f64> {
        let excess = self.ln_moment(2.0)? - 2.0 * self.ln_moment(1.0)?;
        moment(true, self.mean()?.powi(2) * excess.exp_m1().max(0.0))
    }

    fn mode(&self) -> Option<f64> {
        let step = self.root.recip();
        moment(
            true,
            (self.scaled.rate() / (self.scaled.shape() + step)).powf(step),
        )
    }

    fn ln_density(&self, x: f64) -> f64 {
        let variate = x.powf(-self.root);
        if x <= 0.0 || variate == 0.0 || variate.is_infinite() {
            return f64::NEG_INFINITY;
        }
        self.scaled.ln_density(variate) + self.root.ln() - (self.root + 1.0) * x.ln()
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let variate = if x <= 0.0 {
            f64::INFINITY
        } else {
            x.powf(-self.root)
        };
        self.scaled.tail(tail.opposite(), variate)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let variate = self
            .scaled
            .tail_quantile_unchecked(tail.opposite(), probability);
        variate.powf(-self.root.recip())
    }
}
