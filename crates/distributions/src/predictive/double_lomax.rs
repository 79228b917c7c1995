use std::f64::consts::LN_2;

use super::BetaPrime;
use crate::error::Result;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// A Lomax `distance` to either side of a centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DoubleLomax {
    pub(crate) center: f64,
    pub(crate) distance: BetaPrime,
}

impl Univariate for DoubleLomax {
    fn support(&self) -> Interval {
        Interval::REAL
    }

    fn mean(&self) -> Option<f64> {
        self.distance.mean().and(Some(self.center))
    }

    fn variance(&self) -> Option<f64> {
        moment(
            true,
            self.distance.variance()? + self.distance.mean()?.powi(2),
        )
    }

    fn mode(&self) -> Option<f64> {
        Some(self.center)
    }

    fn ln_density(&self, x: f64) -> f64 {
        self.distance.ln_density((x - self.center).abs()) - LN_2
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let further = 0.5 * self.distance.survival((x - self.center).abs());
        if tail.sign() * (x - self.center) <= 0.0 {
            further
        } else {
            1.0 - further
        }
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let distance = match 2.0 * probability {
            1.0 => 0.0,
            both if both <= 0.5 => self.distance.tail_quantile_unchecked(Tail::Upper, both),
            both => self
                .distance
                .tail_quantile_unchecked(Tail::Lower, 1.0 - both),
        };
        self.center - tail.sign() * distance
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        Ok(vec![self.interval(level)?])
    }
}
