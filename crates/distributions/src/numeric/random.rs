//! Random variates that stay finite at extreme parameters.

use rand::Rng;
use rand::distr::{Distribution, Open01};

/// A uniform variate strictly between 0 and 1.
pub(crate) fn uniform(rng: &mut dyn Rng) -> f64 {
    Open01.sample(rng)
}

pub(crate) fn standard_normal(rng: &mut dyn Rng) -> f64 {
    statrs::distribution::Normal::standard().sample(rng)
}

/// The logarithm of a Gamma(shape, 1) variate, which itself underflows at small shapes.
pub(crate) fn ln_gamma(shape: f64, rng: &mut dyn Rng) -> f64 {
    if shape < 1.0 {
        return ln_gamma(shape + 1.0, rng) + uniform(rng).ln() / shape;
    }
    let gamma = statrs::distribution::Gamma::new(shape, 1.0);
    gamma.map_or(shape, |gamma| gamma.sample(rng)).ln()
}
