use serde::Serialize;

use super::{SufficientStats, check_fields, check_weight};
use crate::check::deserialize_through;
use crate::error::Error;

/// The plain statistics of a one-parameter exponential family: ΣT, Σn and Σ ln h.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct NaturalStats {
    weight: f64,
    statistic: f64,
    size: f64,
    pub(crate) ln_base: f64,
}

deserialize_through!(NaturalStats::new => NaturalStats {
    weight: f64, statistic: f64, size: f64, ln_base: f64
});

impl NaturalStats {
    pub(crate) fn new(weight: f64, statistic: f64, size: f64, ln_base: f64) -> Result<Self, Error> {
        check_fields(&[weight, size], &[statistic, ln_base])?;
        Ok(Self {
            weight,
            statistic,
            size,
            ln_base,
        })
    }

    /// ΣT: what the data add to ν.
    pub fn statistic(&self) -> f64 {
        self.statistic
    }

    /// Σn: what the data add to n₀.
    pub fn size(&self) -> f64 {
        self.size
    }
}

impl SufficientStats for NaturalStats {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        *self = Self::new(
            self.weight + other.weight,
            self.statistic + other.statistic,
            self.size + other.size,
            self.ln_base + other.ln_base,
        )?;
        Ok(())
    }

    fn weighted(&self, factor: f64) -> Result<Self, Error> {
        let w = check_weight(factor)?;
        Self::new(
            w * self.weight,
            w * self.statistic,
            w * self.size,
            w * self.ln_base,
        )
    }
}
