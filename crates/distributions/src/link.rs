//! A bounded quantity on an unbounded scale.

use crate::error::{Error, ErrorKind};
use crate::univariate::{Interval, Tail, Univariate};

/// A rising map from a bounded range on to the whole line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Link {
    /// The log odds, ln(x / (1 − x)), of a value from 0 to 1.
    Logit,
    /// The logarithm of a positive value.
    Log,
}

impl Link {
    /// The logit for the unit interval, and the logarithm for any other range without negatives.
    pub fn for_support(support: Interval) -> Option<Self> {
        if support == Interval::UNIT {
            Some(Self::Logit)
        } else {
            (support.lower >= 0.0).then_some(Self::Log)
        }
    }

    /// The value on the unbounded scale. Like [`f64::ln`], it is NaN outside the link's range.
    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Logit => value.ln() - (-value).ln_1p(),
            Self::Log => value.ln(),
        }
    }

    /// The value on the bounded scale again.
    pub fn invert(self, linked: f64) -> f64 {
        match self {
            Self::Logit => (1.0 + (-linked).exp()).recip(),
            Self::Log => linked.exp(),
        }
    }

    fn range(self) -> Interval {
        match self {
            Self::Logit => Interval::UNIT,
            Self::Log => Interval::new(0.0, f64::INFINITY),
        }
    }
}

/// The distribution of a [`Link`] of X. Its density is that of X times the slope of the inverse.
///
/// Only densities, tails and quantiles carry over to the new scale, so it claims no moment or mode.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, Link, Linked, Univariate};
///
/// // A flat belief about a proportion is not flat in its log odds.
/// let log_odds = Linked::new(Link::Logit, Beta::new(1.0, 1.0)?)?;
/// assert!((log_odds.density(0.0) - 0.25).abs() < 1e-15);
/// assert!((log_odds.quantile(0.75)? - 3f64.ln()).abs() < 1e-14);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Linked<D> {
    link: Link,
    inner: D,
}

impl<D: Univariate> Linked<D> {
    /// The distribution of `link` of a value from `inner`.
    ///
    /// # Errors
    /// If `inner` is discrete, or reaches outside the link's range.
    pub fn new(link: Link, inner: D) -> Result<Self, Error> {
        let (own, range) = (inner.support(), link.range());
        if inner.is_discrete() || own.lower < range.lower || own.upper > range.upper {
            let (lower, upper) = (range.lower, range.upper);
            let message = format!("this link needs a continuous value from {lower} to {upper}");
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        Ok(Self { link, inner })
    }
}

impl<D: Univariate> Univariate for Linked<D> {
    fn support(&self) -> Interval {
        let own = self.inner.support();
        Interval::new(self.link.apply(own.lower), self.link.apply(own.upper))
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

    fn ln_density(&self, linked: f64) -> f64 {
        let value = self.link.invert(linked);
        let slope = match self.link {
            Link::Logit => value * self.link.invert(-linked),
            Link::Log => value,
        };
        // Where the value has rounded onto an end of its range, the density has long vanished.
        Some(self.inner.ln_density(value) + slope.ln())
            .filter(|ln_density| ln_density.is_finite() || linked.is_nan())
            .unwrap_or(f64::NEG_INFINITY)
    }

    fn tail(&self, tail: Tail, linked: f64) -> f64 {
        self.inner.tail(tail, self.link.invert(linked))
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.link
            .apply(self.inner.tail_quantile_unchecked(tail, probability))
    }
}
