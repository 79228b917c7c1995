use serde::Serialize;

use super::{SufficientStats, check_fields, check_weight};
use crate::check::deserialize_through;
use crate::error::Error;
use crate::numeric::special::{deviance, times};

/// The statistics of a likelihood ∝ λ^events exp(−λ · exposure).
///
/// For lifetimes, the events are the failures and the exposure is the total time on test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct RateStats {
    weight: f64,
    events: f64,
    exposure: f64,
    /// With no exposure there is no peak, and this is the log-likelihood at λ = 1.
    ln_peak: f64,
}

deserialize_through!(RateStats::new => RateStats {
    weight: f64, events: f64, exposure: f64, ln_peak: f64
});

impl RateStats {
    pub(crate) fn new(
        weight: f64,
        events: f64,
        exposure: f64,
        ln_peak: f64,
    ) -> Result<Self, Error> {
        check_fields(&[weight, events, exposure], &[ln_peak])?;
        Ok(Self {
            weight,
            events,
            exposure,
            ln_peak,
        })
    }

    /// What the data add to a Gamma belief's shape.
    pub fn events(&self) -> f64 {
        self.events
    }

    /// What the data add to a Gamma belief's rate.
    pub fn exposure(&self) -> f64 {
        self.exposure
    }

    /// events · ln λ − λ · exposure at the λ to which `ln_peak` refers.
    pub(crate) fn ln_supremum(events: f64, exposure: f64) -> f64 {
        if exposure == 0.0 {
            return 0.0;
        }
        times(events, events.ln() - exposure.ln() - 1.0)
    }

    pub(crate) fn ln_likelihood(&self, rate: f64) -> f64 {
        if rate < 0.0 || rate == f64::INFINITY {
            f64::NEG_INFINITY
        } else if self.exposure == 0.0 {
            self.ln_peak + times(self.events, rate.ln())
        } else {
            self.ln_peak - deviance(self.events, self.exposure, rate)
        }
    }
}

impl SufficientStats for RateStats {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        let (events, exposure) = (self.events + other.events, self.exposure + other.exposure);
        let pooled = Self::new(self.weight + other.weight, events, exposure, 0.0)?;
        let rate = match exposure {
            0.0 => 1.0,
            _ => (events / exposure).min(f64::MAX),
        };
        let ln_peak =
            self.ln_likelihood(rate) + other.ln_likelihood(rate) - pooled.ln_likelihood(rate);
        *self = Self::new(pooled.weight, events, exposure, ln_peak)?;
        Ok(())
    }

    fn weighted(&self, factor: f64) -> Result<Self, Error> {
        let w = check_weight(factor)?;
        Self::new(
            w * self.weight,
            w * self.events,
            w * self.exposure,
            w * self.ln_peak,
        )
    }
}
