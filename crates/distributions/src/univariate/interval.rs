//! A closed interval of the real line.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The numbers from `lower` to `upper`, both included.
///
/// It serializes as `[lower, upper]`, with an infinite end as none, since JSON has no infinity.
///
/// # Example
/// ```
/// use conjugate_distributions::Interval;
///
/// assert_eq!(format!("{:.2}", Interval::new(1.602, 2.6851)), "[1.60, 2.69]");
/// assert!(Interval::POSITIVE.contains(1e300));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Ends", into = "Ends")]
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

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Ends([Option<f64>; 2]);

impl From<Ends> for Interval {
    fn from(Ends([lower, upper]): Ends) -> Self {
        Self::new(
            lower.unwrap_or(f64::NEG_INFINITY),
            upper.unwrap_or(f64::INFINITY),
        )
    }
}

impl From<Interval> for Ends {
    fn from(Interval { lower, upper }: Interval) -> Self {
        Self([lower, upper].map(|end| end.is_finite().then_some(end)))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[")?;
        self.lower.fmt(f)?;
        f.write_str(", ")?;
        self.upper.fmt(f)?;
        f.write_str("]")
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
