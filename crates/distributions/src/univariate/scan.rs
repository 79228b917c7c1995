//! The mode and the highest-density region of a distribution that may have several peaks.
//!
//! Call these from your own [`Univariate::mode`] and [`Univariate::hdr`] when neither has a formula.
//! They look for peaks between the distribution's [landmarks](Univariate::landmarks).

use super::shape::Shape;
use super::{Interval, Univariate};
use crate::error::Error;

/// The highest peak, or `None` if no one point is the highest.
pub fn mode(distribution: &dyn Univariate) -> Option<f64> {
    Shape::scan(distribution, 4).mode()
}

/// The shortest set with mass `level`, as intervals in order.
///
/// # Errors
/// If `level` is not strictly between 0 and 1.
pub fn hdr(distribution: &dyn Univariate, level: f64) -> Result<Vec<Interval>, Error> {
    Shape::scan(distribution, 4).hdr(level)
}
