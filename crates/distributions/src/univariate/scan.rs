//! For the workspace's other libraries: the shape of a density that may have several peaks.

use super::shape::Shape;
use super::{Interval, Univariate};
use crate::error::Error;

/// The highest peak.
pub fn mode(distribution: &dyn Univariate) -> Option<f64> {
    Shape::scan(distribution, 4).mode()
}

/// The highest-density region.
pub fn hdr(distribution: &dyn Univariate, level: f64) -> Result<Vec<Interval>, Error> {
    Shape::scan(distribution, 4).hdr(level)
}
