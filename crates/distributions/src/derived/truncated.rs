//! A distribution cut to a range.

use crate::error::{Error, ErrorKind, Result};
use crate::univariate::search::mass_between;
use crate::univariate::{Interval, Tail, Univariate};

/// A continuous distribution, given that its value lies in a range. It claims no moment or mode.
///
/// # Example
/// ```
/// use conjugate_distributions::{Interval, Normal, Truncated, Univariate};
///
/// let half_normal = Truncated::new(Normal::new(0.0, 1.0)?, Interval::POSITIVE)?;
/// assert!((half_normal.median() - 0.674_489_750_196_081_7).abs() < 1e-12);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Truncated<D> {
    inner: D,
    support: Interval,
    mass: f64,
}

impl<D: Univariate> Truncated<D> {
    /// The part of `inner` that lies in `range`.
    ///
    /// # Errors
    /// If `inner` is discrete, or gives the range no probability that a float can hold.
    pub fn new(inner: D, range: Interval) -> Result<Self> {
        if inner.is_discrete() {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "only a continuous distribution can be cut",
            ));
        }
        let own = inner.support();
        let support = Interval::new(own.lower.max(range.lower), own.upper.min(range.upper));
        match mass_between(&inner, support.lower, support.upper) {
            mass if mass > 1e-280 => Ok(Self {
                inner,
                support,
                mass,
            }),
            _ => {
                let message = format!(
                    "it gives no probability to the values from {} to {}",
                    range.lower, range.upper
                );
                Err(Error::new(ErrorKind::InvalidParameter, message))
            }
        }
    }
}

impl<D: Univariate> Univariate for Truncated<D> {
    fn support(&self) -> Interval {
        self.support
    }

    fn mean(&self) -> Option<f64> {
        None
    }

    fn variance(&self) -> Option<f64> {
        None
    }

    fn mode(&self) -> Option<f64> {
        None
    }

    fn ln_density(&self, x: f64) -> f64 {
        match self.support.contains(x) || x.is_nan() {
            true => self.inner.ln_density(x) - self.mass.ln(),
            false => f64::NEG_INFINITY,
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        let Interval { lower, upper } = self.support;
        let part = match tail {
            Tail::Lower => mass_between(&self.inner, lower, x.clamp(lower, upper)),
            Tail::Upper => mass_between(&self.inner, x.clamp(lower, upper), upper),
        };
        (part / self.mass).min(1.0)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let Interval { lower, upper } = self.support;
        let end = if tail == Tail::Lower { lower } else { upper };
        // The count starts from the side on which less was cut off, so that it does not round to one.
        let (side, probability) = match self.inner.tail(tail, end) {
            cut if cut < 0.5 => (tail, cut + probability * self.mass),
            _ => (
                tail.opposite(),
                self.inner.tail(tail.opposite(), end) - probability * self.mass,
            ),
        };
        let found = self.inner.tail_quantile(side, probability.clamp(0.0, 1.0));
        found.map_or(end, |x| x.clamp(lower, upper))
    }
}
