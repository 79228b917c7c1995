//! A closed interval of the real line.

use serde::{Deserialize, Serialize};

/// The numbers from `lower` to `upper`, both included. It serializes as `[lower, upper]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Interval {
    /// The lower end.
    pub lower: f64,
    /// The upper end.
    pub upper: f64,
}

impl Interval {
    /// The whole real line.
    pub const REAL: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    /// From zero to infinity.
    pub const POSITIVE: Self = Self::new(0.0, f64::INFINITY);
    /// From zero to one.
    pub const UNIT: Self = Self::new(0.0, 1.0);

    /// The interval with these ends.
    pub const fn new(lower: f64, upper: f64) -> Self {
        Self { lower, upper }
    }

    /// Whether `x` is inside or on an end.
    pub fn contains(&self, x: f64) -> bool {
        self.lower <= x && x <= self.upper
    }

    /// The point nearest `x` that is strictly inside.
    pub(crate) fn interior(&self, x: f64) -> f64 {
        x.max(self.lower.next_up()).min(self.upper.next_down())
    }

    /// The distance between the ends.
    pub fn width(&self) -> f64 {
        self.upper - self.lower
    }
}

impl From<[f64; 2]> for Interval {
    fn from([lower, upper]: [f64; 2]) -> Self {
        Self { lower, upper }
    }
}

impl From<Interval> for [f64; 2] {
    fn from(interval: Interval) -> Self {
        [interval.lower, interval.upper]
    }
}
