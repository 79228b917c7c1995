//! A pointer to a distribution is that distribution.

use std::sync::Arc;

use rand::Rng;

use super::{Interval, Tail, Univariate};
use crate::error::Error;

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*) -> $output:ty;)+) => {
        $(fn $method(&self, $($argument: $type),*) -> $output {
            (**self).$method($($argument),*)
        })+
    };
}

macro_rules! forward_for {
    ($($pointer:ty),+) => {
        $(impl<D: Univariate + ?Sized> Univariate for $pointer {
            forward! {
                support() -> Interval;
                is_discrete() -> bool;
                mean() -> Option<f64>;
                variance() -> Option<f64>;
                sd() -> Option<f64>;
                mode() -> Option<f64>;
                median() -> f64;
                ln_density(x: f64) -> f64;
                ln_densities(points: [f64; 4]) -> [f64; 4];
                density(x: f64) -> f64;
                tail(tail: Tail, x: f64) -> f64;
                cdf(x: f64) -> f64;
                survival(x: f64) -> f64;
                tail_quantile_unchecked(tail: Tail, probability: f64) -> f64;
                quantile(probability: f64) -> Result<f64, Error>;
                tail_quantile(tail: Tail, probability: f64) -> Result<f64, Error>;
                interval(level: f64) -> Result<Interval, Error>;
                hdr(level: f64) -> Result<Vec<Interval>, Error>;
                sample(rng: &mut dyn Rng) -> f64;
                landmarks() -> Vec<f64>;
                subtracted_from(origin: f64) -> Option<Box<dyn Univariate>>;
                reciprocal_moments() -> (Option<f64>, Option<f64>);
            }
        })+
    };
}

forward_for!(&D, Box<D>, Arc<D>);
