use serde::Serialize;

use super::{SufficientStats, check_fields, check_weight};
use crate::check::deserialize_through;
use crate::error::{Error, ErrorKind};

/// The statistics of uniform data: their number and the largest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MaximumStats {
    weight: f64,
    maximum: f64,
}

deserialize_through!(MaximumStats::new => MaximumStats { weight: f64, maximum: f64 });

impl MaximumStats {
    pub(crate) fn new(weight: f64, maximum: f64) -> Result<Self, Error> {
        check_fields(&[weight, maximum], &[])?;
        let maximum = if weight > 0.0 { maximum } else { 0.0 };
        Ok(Self { weight, maximum })
    }

    /// The largest datum, or 0 if there are none.
    pub fn maximum(&self) -> f64 {
        self.maximum
    }
}

impl SufficientStats for MaximumStats {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        *self = Self::new(self.weight + other.weight, self.maximum.max(other.maximum))?;
        Ok(())
    }

    fn weighted(&self, factor: f64) -> Result<Self, Error> {
        Self::new(check_weight(factor)? * self.weight, self.maximum)
    }

    fn forget(&mut self, _: f64) -> Result<(), Error> {
        let message =
            "uniform data cannot be forgotten: their statistic is a maximum, which does not fade";
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}
