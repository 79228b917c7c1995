use std::f64::consts::LN_2;

use rand::Rng;
use serde::{Deserialize, Deserializer, Serialize};

use super::InverseGamma;
use crate::numeric::special::{ln_gamma_excess, ln_half_step};
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The belief about σ when σ² is inverse-Gamma, made by [`InverseGamma::sqrt`].
///
/// Its quantiles are the roots of those of σ². Its mean, mode and densest region are not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct RootInverseGamma {
    square: InverseGamma,
    /// The log density where σ² is the scale over the shape. It costs more than the rest of a density.
    #[serde(skip)]
    ln_height: f64,
}

impl<'de> Deserialize<'de> for RootInverseGamma {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        InverseGamma::deserialize(deserializer).map(Self::new)
    }
}

impl RootInverseGamma {
    pub(super) fn new(square: InverseGamma) -> Self {
        let ln_typical = 0.5 * (square.scale().ln() - square.shape().ln());
        let ln_height = LN_2 - ln_gamma_excess(square.shape()) - ln_typical;
        Self { square, ln_height }
    }

    /// The belief about σ², whose shape and scale are also what this serializes as.
    pub fn square(&self) -> InverseGamma {
        self.square
    }
}

/// The variance of a root of a Gamma variate or its reciprocal, as a share of its mean square.
fn variance_share(shape: f64) -> f64 {
    -(2.0 * ln_half_step(shape)).exp_m1()
}

impl Univariate for RootInverseGamma {
    fn support(&self) -> Interval {
        Interval::POSITIVE
    }

    fn mean(&self) -> Option<f64> {
        let shape = self.square.shape() - 0.5;
        let mean = (self.square.scale() / shape).sqrt() * (-ln_half_step(shape)).exp();
        moment(shape > 0.0, mean)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.square.mean()? * variance_share(self.square.shape() - 1.0))
    }

    fn mode(&self) -> Option<f64> {
        moment(
            true,
            (self.square.scale() / (self.square.shape() + 0.5)).sqrt(),
        )
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x <= 0.0 || x == f64::INFINITY {
            return f64::NEG_INFINITY;
        }
        let shape = self.square.shape();
        match self.square.scale() / (shape * x * x) {
            // A larger shape would magnify the rounding in this short form.
            ratio if shape < 100.0 && ratio.is_normal() => {
                self.ln_height - shape * (ratio - 1.0) + (shape + 0.5) * ratio.ln()
            }
            _ => self.square.ln_density(x * x) + LN_2 + x.ln(),
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        self.square.tail(tail, x * x.abs())
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.square
            .tail_quantile_unchecked(tail, probability)
            .sqrt()
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        self.square.sample(rng).sqrt()
    }

    fn reciprocal_moments(&self) -> (Option<f64>, Option<f64>) {
        let (shape, precision) = (self.square.shape(), self.square.reciprocal_moments().0);
        (
            precision.map(|precision| precision.sqrt() * ln_half_step(shape).exp()),
            precision.map(|precision| precision * variance_share(shape)),
        )
    }
}
