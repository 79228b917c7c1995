use crate::any::AnyPair;
use crate::check::parameter;
use crate::conjugate::Conjugate;
use crate::continuous::Gamma;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::special::ln_rising;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The belief about a characteristic lifetime, from a Gamma belief about the rate λ.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, GammaExponential, Life, Univariate};
///
/// // Half of all exponential lifetimes have ended by ln 2/λ.
/// let median = Life::until(GammaExponential, Gamma::new(11.0, 1000.0)?, 0.5)?;
/// assert!((median.mean().unwrap() - 100.0 * 2f64.ln()).abs() < 1e-9);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Life {
    /// The life is this variate to the power −1/`root`.
    scaled: Gamma,
    root: f64,
}

impl Life {
    /// The time by which the share `failed` has failed: the median life at ½.
    ///
    /// # Errors
    /// Unless `pair` is of exponential, Weibull or Gamma lifetimes, and `failed` is strictly
    /// between 0 and 1.
    pub fn until(pair: impl Into<AnyPair>, rate: Gamma, failed: f64) -> Result<Self> {
        parameter("the share that has failed", failed).fraction()?;
        match pair.into() {
            AnyPair::GammaGamma(pair) => {
                Self::new(rate, Gamma::new(pair.shape(), 1.0)?.quantile(failed)?, 1.0)
            }
            other => Self::new(rate, -(-failed).ln_1p(), weibull_shape(&other)?),
        }
    }

    /// The mean life.
    ///
    /// # Errors
    /// Unless `pair` is of exponential, Weibull or Gamma lifetimes.
    pub fn mean_of(pair: impl Into<AnyPair>, rate: Gamma) -> Result<Self> {
        match pair.into() {
            AnyPair::GammaGamma(pair) => Self::new(rate, pair.shape(), 1.0),
            other => {
                let shape = weibull_shape(&other)?;
                Self::new(rate, (shape * ln_rising(1.0, shape.recip())).exp(), shape)
            }
        }
    }

    /// The life is (`factor`/λ)^(1/`root`).
    fn new(rate: Gamma, factor: f64, root: f64) -> Result<Self> {
        let scaled = Gamma::new(rate.shape(), rate.rate() * factor)?;
        Ok(Self { scaled, root })
    }

    /// ln of the moment of this `order`, where it exists.
    fn ln_moment(&self, order: f64) -> Option<f64> {
        let (shape, step) = (self.scaled.shape(), order / self.root);
        (shape > step).then(|| step * self.scaled.rate().ln() - ln_rising(shape - step, step))
    }

    /// The mean and variance of the life to this `power`.
    fn power_moments(&self, power: f64) -> (Option<f64>, Option<f64>) {
        let ln_mean = self.ln_moment(power);
        let mean = ln_mean.and_then(|ln_mean| moment(true, ln_mean.exp()));
        let variance = || {
            let excess = self.ln_moment(2.0 * power)? - 2.0 * ln_mean?;
            moment(true, mean?.powi(2) * excess.exp_m1().max(0.0))
        };
        (mean, variance())
    }
}

fn weibull_shape(pair: &AnyPair) -> Result<f64> {
    match pair {
        AnyPair::GammaExponential(_) => Ok(1.0),
        AnyPair::GammaWeibull(pair) => Ok(pair.shape()),
        _ => Err(Error::new(
            ErrorKind::Unsupported,
            format!("{} is no model of lifetimes", pair.name()),
        )),
    }
}

impl Univariate for Life {
    fn support(&self) -> Interval {
        Interval::POSITIVE
    }

    fn mean(&self) -> Option<f64> {
        self.power_moments(1.0).0
    }

    fn variance(&self) -> Option<f64> {
        self.power_moments(1.0).1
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

    fn reciprocal_moments(&self) -> (Option<f64>, Option<f64>) {
        self.power_moments(-1.0)
    }
}
