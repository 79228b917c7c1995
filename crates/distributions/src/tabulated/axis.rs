//! The two changes of variable that make a density smooth and short.
//!
//! A value x in its support is first opened out to u on the whole line. Then u = centre +
//! scale · sinh t, which leaves a peak as it is and draws in a tail of any length.

use crate::check::parameter;
use crate::error::Result;
use crate::univariate::Interval;

/// A rising map from a support to the whole line: the identity, a logarithm or a logit.
///
/// A density has no edge on that line, which suits searches and grids.
///
/// # Example
/// ```
/// use conjugate_distributions::{Interval, Opening};
///
/// let opening = Opening::of(Interval::new(2.0, 6.0))?;
/// assert_eq!((opening.open(4.0), opening.close(0.0)), (0.0, 4.0));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Opening(pub(crate) Interval);

impl Opening {
    /// The map for this `support`.
    ///
    /// # Errors
    /// If it is empty.
    pub fn of(support: Interval) -> Result<Self> {
        let width = support.width();
        parameter("the width of the support", width).require(width > 0.0, "positive")?;
        Ok(Self(support))
    }

    fn is_bounded(self) -> (bool, bool) {
        (self.0.lower.is_finite(), self.0.upper.is_finite())
    }

    /// The place u on the line of a value x. It is NaN outside the support.
    pub fn open(self, x: f64) -> f64 {
        let Interval { lower, upper } = self.0;
        match self.is_bounded() {
            (false, false) => x,
            (true, false) => (x - lower).ln(),
            (false, true) => -(upper - x).ln(),
            (true, true) => (x - lower).ln() - (upper - x).ln(),
        }
    }

    /// The value x at a place u on the line.
    pub fn close(self, u: f64) -> f64 {
        let Interval { lower, upper } = self.0;
        match self.is_bounded() {
            (false, false) => u,
            (true, false) => lower + u.exp(),
            (false, true) => upper - (-u).exp(),
            (true, true) if u < 0.0 => lower + (upper - lower) / (1.0 + (-u).exp()),
            (true, true) => upper - (upper - lower) / (1.0 + u.exp()),
        }
    }

    /// ln dx/du.
    pub fn ln_slope(self, u: f64) -> f64 {
        match self.is_bounded() {
            (false, false) => 0.0,
            (true, false) => u,
            (false, true) => -u,
            (true, true) => self.0.width().ln() - u.abs() - 2.0 * (-u.abs()).exp().ln_1p(),
        }
    }

    /// The u at which a float still tells x from an end of the support, to a few digits.
    pub(crate) fn resolved(self) -> Interval {
        let Interval { lower, upper } = self.0;
        let margin = |end: f64| (1e-11 * end.abs()).min(1e-3 * self.0.width()).max(1e-280);
        let ends = match self.is_bounded() {
            (false, false) => return Interval::REAL,
            (true, false) => [lower + margin(lower), 1e280],
            (false, true) => [-1e280, upper - margin(upper)],
            (true, true) => [lower + margin(lower), upper - margin(upper)],
        };
        ends.map(|x| self.open(x)).into()
    }
}

/// u = centre + scale · sinh t.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub(crate) centre: f64,
    pub(crate) scale: f64,
}

impl Stretch {
    pub(crate) fn t(self, u: f64) -> f64 {
        ((u - self.centre) / self.scale).asinh()
    }

    pub(crate) fn u(self, t: f64) -> f64 {
        self.centre + self.scale * t.sinh()
    }

    /// ln du/dt.
    pub(crate) fn ln_slope(self, t: f64) -> f64 {
        (0.5 * self.scale * (1.0 + (-2.0 * t.abs()).exp())).ln() + t.abs()
    }
}
