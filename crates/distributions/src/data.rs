//! Observations that have more than one number to them.
//!
//! Counts are floats, so that −5 or 2.5 from a file reaches the model's check and is named in
//! its error. Integers and tuples convert.

use serde::{Deserialize, Serialize};

/// Successes out of a number of trials. It converts from `(successes, trials)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trials {
    /// How many succeeded.
    pub successes: f64,
    /// How many were tried.
    pub trials: f64,
}

/// Events in an exposure. It converts from `(count, exposure)`, or from a count in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Count {
    /// How many events there were.
    pub count: f64,
    /// The time, area or other amount that was watched.
    pub exposure: f64,
}

/// A time to failure. It converts from `(time, censored)`, or from the time of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lifetime {
    /// The time of the failure, or at which watching stopped.
    pub time: f64,
    /// Whether the unit was still working then: right-censoring.
    pub censored: bool,
}

/// A value with known noise. It converts from `(value, sigma)`, or from a value alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// What was measured.
    pub value: f64,
    /// This value's own noise sd, in place of the model's.
    pub sigma: Option<f64>,
}

macro_rules! from_counts {
    ($($number:ty),+) => {$(
        impl From<($number, $number)> for Trials {
            #[inline]
            fn from((successes, trials): ($number, $number)) -> Self {
                Self { successes: successes as f64, trials: trials as f64 }
            }
        }

        impl From<$number> for Count {
            #[inline]
            fn from(count: $number) -> Self {
                (count, 1.0).into()
            }
        }

        impl From<($number, f64)> for Count {
            #[inline]
            fn from((count, exposure): ($number, f64)) -> Self {
                Self { count: count as f64, exposure }
            }
        }
    )+};
}

from_counts!(f64, i32, i64, u32, u64, usize);

impl From<f64> for Lifetime {
    fn from(time: f64) -> Self {
        (time, false).into()
    }
}

impl From<(f64, bool)> for Lifetime {
    fn from((time, censored): (f64, bool)) -> Self {
        Self { time, censored }
    }
}

impl From<f64> for Measurement {
    #[inline]
    fn from(value: f64) -> Self {
        Self { value, sigma: None }
    }
}

impl From<(f64, f64)> for Measurement {
    #[inline]
    fn from((value, sigma): (f64, f64)) -> Self {
        let sigma = Some(sigma);
        Self { value, sigma }
    }
}
