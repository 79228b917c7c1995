use rand::Rng;
use serde::Serialize;

use super::{Belief, named};
use crate::check::{self, deserialize_through, parameter};
use crate::continuous::{InverseGamma, Normal};
use crate::error::Error;
use crate::numeric::random;
use crate::univariate::Univariate;

/// The belief about both the mean μ and the noise σ of normal data.
///
/// σ² ~ InverseGamma(shape, scale) and μ | σ ~ N(mean, σ² / strength). Its parameters are μ and
/// σ, in that order: not σ².
///
/// # Example
/// ```
/// use conjugate_distributions::{Belief, NormalInverseGamma, Univariate};
///
/// let belief = NormalInverseGamma::new(20.0, 4.0, 3.0, 8.0)?;
/// assert_eq!(belief.marginal(0)?.mean(), Some(20.0));
/// assert_eq!(belief.noise_variance().mean(), Some(4.0));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct NormalInverseGamma {
    mean: f64,
    strength: f64,
    #[serde(flatten)]
    noise_variance: InverseGamma,
}

deserialize_through!(NormalInverseGamma::new => NormalInverseGamma {
    mean: f64, strength: f64, shape: f64, scale: f64
});

impl NormalInverseGamma {
    pub(crate) const KEYS: [&str; 4] = ["mean", "strength", "shape", "scale"];

    /// The belief with these four hyperparameters.
    ///
    /// # Errors
    /// Unless `mean` is finite and the others are positive and finite.
    pub fn new(mean: f64, strength: f64, shape: f64, scale: f64) -> Result<Self, Error> {
        Ok(Self {
            mean: parameter("mean", mean).finite()?,
            strength: parameter("strength", strength).positive()?,
            noise_variance: InverseGamma::new(shape, scale)?,
        })
    }

    /// The belief that is worth `strength` observations with this mean and this noise.
    ///
    /// Its shape is strength / 2 and its scale is strength · sigma² / 2.
    ///
    /// # Errors
    /// Unless `mean` is finite and the others are positive and finite.
    pub fn from_mean_sigma_strength(mean: f64, sigma: f64, strength: f64) -> Result<Self, Error> {
        parameter("sigma", sigma).positive()?;
        Self::new(
            mean,
            strength,
            0.5 * strength,
            0.5 * strength * sigma * sigma,
        )
    }

    /// The centre of the belief about μ.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The number of observations that the belief about μ is worth.
    pub fn strength(&self) -> f64 {
        self.strength
    }

    /// The belief about σ², which holds the shape and the scale.
    pub fn noise_variance(&self) -> InverseGamma {
        self.noise_variance
    }
}

impl Belief for NormalInverseGamma {
    const FAMILY: &'static str = "normal-inverse-gamma";

    fn hyperparameters(&self) -> Vec<(String, f64)> {
        let noise = self.noise_variance;
        named(
            Self::KEYS,
            [self.mean, self.strength, noise.shape(), noise.scale()],
        )
    }

    fn marginal(&self, index: usize) -> Result<Box<dyn Univariate>, Error> {
        check::index(index, 2)?;
        Ok(match index {
            0 => Box::new(
                self.noise_variance
                    .student(self.mean, self.strength.recip())?,
            ),
            _ => Box::new(self.noise_variance.sqrt()),
        })
    }

    fn ln_joint_density(&self, parameters: &[f64]) -> Result<f64, Error> {
        let [mean, sigma] = check::point(parameters)?;
        Ok(match Normal::new(self.mean, sigma / self.strength.sqrt()) {
            Ok(given_sigma) => {
                given_sigma.ln_density(mean) + self.noise_variance.sqrt().ln_density(sigma)
            }
            Err(_) => f64::NEG_INFINITY,
        })
    }

    fn sample_parameters(&self, rng: &mut dyn Rng) -> Vec<f64> {
        let sigma = self.noise_variance.sqrt().sample(rng);
        let mean = self.mean + sigma / self.strength.sqrt() * random::standard_normal(rng);
        vec![mean, sigma]
    }
}
