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
    let mut ln_variate = |shape: f64| {
        let gamma = statrs::distribution::Gamma::new(shape, 1.0);
        gamma.map_or(shape, |gamma| gamma.sample(rng)).ln()
    };
    if shape < 1.0 {
        ln_variate(shape + 1.0) + uniform(rng).ln() / shape
    } else {
        ln_variate(shape)
    }
}

/// Past this variance the exact samplers lose digits, and a rounded normal is as good.
const NEARLY_NORMAL: f64 = 1e12;

fn rounded_normal(mean: f64, variance: f64, rng: &mut dyn Rng) -> f64 {
    let draw = mean + variance.sqrt() * standard_normal(rng);
    if mean.is_finite() { draw.round() } else { mean }
}

pub(crate) fn poisson(mean: f64, rng: &mut dyn Rng) -> f64 {
    match rand_distr::Poisson::new(mean) {
        Ok(poisson) if mean < NEARLY_NORMAL => poisson.sample(rng),
        _ => rounded_normal(mean, mean, rng),
    }
}

pub(crate) fn binomial(trials: f64, p: f64, rng: &mut dyn Rng) -> f64 {
    let variance = trials * p * (1.0 - p);
    match rand_distr::Binomial::new(trials as u64, p) {
        Ok(binomial) if variance < NEARLY_NORMAL => binomial.sample(rng) as f64,
        _ => rounded_normal(trials * p, variance, rng),
    }
}
