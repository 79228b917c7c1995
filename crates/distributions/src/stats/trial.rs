use serde::Serialize;

use super::{SufficientStats, check_fields, check_weight};
use crate::check::deserialize_through;
use crate::error::Error;
use crate::numeric::special::binomial_deviance;
use crate::univariate::Interval;

/// The statistics of a likelihood ∝ p^successes (1 − p)^failures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TrialStats {
    weight: f64,
    successes: f64,
    failures: f64,
    pub(super) ln_peak: f64,
}

deserialize_through!(TrialStats::new => TrialStats {
    weight: f64, successes: f64, failures: f64, ln_peak: f64
});

impl TrialStats {
    pub(crate) fn new(
        weight: f64,
        successes: f64,
        failures: f64,
        ln_peak: f64,
    ) -> Result<Self, Error> {
        check_fields(
            &[weight, successes, failures],
            &[successes + failures, ln_peak],
        )?;
        Ok(Self {
            weight,
            successes,
            failures,
            ln_peak,
        })
    }

    /// The total of successes.
    pub fn successes(&self) -> f64 {
        self.successes
    }

    /// The total of failures.
    pub fn failures(&self) -> f64 {
        self.failures
    }

    pub(crate) fn trials(&self) -> f64 {
        self.successes + self.failures
    }

    pub(crate) fn ln_likelihood(&self, p: f64) -> f64 {
        if !Interval::UNIT.contains(p) {
            return f64::NEG_INFINITY;
        }
        self.ln_peak - binomial_deviance(self.successes, self.failures, p)
    }
}

impl SufficientStats for TrialStats {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        let weight = self.weight + other.weight;
        let (successes, failures) = (
            self.successes + other.successes,
            self.failures + other.failures,
        );
        let p = Interval::UNIT.interior(successes / (successes + failures));
        let ln_peak = self.ln_likelihood(p)
            + other.ln_likelihood(p)
            + binomial_deviance(successes, failures, p);
        *self = Self::new(weight, successes, failures, ln_peak)?;
        Ok(())
    }

    fn weighted(&self, factor: f64) -> Result<Self, Error> {
        let w = check_weight(factor)?;
        Self::new(
            w * self.weight,
            w * self.successes,
            w * self.failures,
            w * self.ln_peak,
        )
    }
}
