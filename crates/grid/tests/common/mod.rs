//! Textbook densities, written out so that the tests owe nothing to the crate under test.

use std::f64::consts::TAU;

pub use statrs::function::gamma::ln_gamma;

pub fn ln_normal(x: f64, mean: f64, sd: f64) -> f64 {
    -0.5 * ((x - mean) / sd).powi(2) - sd.ln() - 0.5 * TAU.ln()
}

pub fn ln_gamma_density(x: f64, shape: f64, rate: f64) -> f64 {
    shape * rate.ln() - ln_gamma(shape) + (shape - 1.0) * x.ln() - rate * x
}

/// Standard Normal variables, each correlated with the one before by `correlation`.
pub fn ln_chain(point: &[f64], correlation: f64) -> f64 {
    let sd = (1.0 - correlation * correlation).sqrt();
    let links = point
        .windows(2)
        .map(|pair| ln_normal(pair[1], correlation * pair[0], sd));
    ln_normal(point[0], 0.0, 1.0) + links.sum::<f64>()
}
