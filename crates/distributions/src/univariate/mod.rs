//! What every distribution of one number can answer.

mod forward;
mod interval;
pub mod scan;
pub(crate) mod search;
pub(crate) mod shape;

use std::fmt::Debug;

pub use interval::Interval;
use rand::Rng;

use crate::check::parameter;
use crate::error::Error;
use crate::numeric::random;

/// One end of a distribution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tail {
    /// The small values: P(X ≤ x).
    Lower,
    /// The large values: P(X > x).
    Upper,
}

impl Tail {
    /// +1 if the tail grows with x, −1 if it shrinks.
    pub(crate) fn sign(self) -> f64 {
        match self {
            Self::Lower => 1.0,
            Self::Upper => -1.0,
        }
    }

    /// The other tail.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Lower => Self::Upper,
            Self::Upper => Self::Lower,
        }
    }
}

/// The distribution of one number, continuous or on the integers.
///
/// Marginals, predictives, mixtures, differences and ratios all implement it, and it is
/// dyn-compatible. What does not exist, or is infinite, is `None`. Functions of a point accept
/// any `f64` and, like the standard library's, give NaN only for NaN.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, Univariate};
///
/// let rate = Gamma::new(58.0, 27.5)?;
/// let interval = rate.interval(0.95)?;
/// assert_eq!(format!("{:.3} to {:.3}", interval.lower, interval.upper), "1.602 to 2.685");
/// assert!(rate.survival(2.5) < 0.1);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
pub trait Univariate: Debug + Send + Sync {
    /// The smallest interval that holds every possible value.
    fn support(&self) -> Interval;

    /// Whether the values are integers, so that `density` is a probability.
    fn is_discrete(&self) -> bool {
        false
    }

    /// The expectation.
    fn mean(&self) -> Option<f64>;

    /// The expected squared distance from the mean.
    fn variance(&self) -> Option<f64>;

    /// The standard deviation.
    fn sd(&self) -> Option<f64> {
        self.variance().map(f64::sqrt)
    }

    /// Where the density is highest, which may be an edge. `None` if no one point is.
    ///
    /// Of two neighbouring counts that tie at a peak, it is the lower.
    fn mode(&self) -> Option<f64>;

    /// The quantile at one half.
    fn median(&self) -> f64 {
        self.tail_quantile_unchecked(Tail::Lower, 0.5)
    }

    /// The natural logarithm of the density: −∞ outside the support.
    fn ln_density(&self, x: f64) -> f64;

    /// The same at four points. An implementor may override it to work on them side by side.
    fn ln_densities(&self, points: [f64; 4]) -> [f64; 4] {
        points.map(|x| self.ln_density(x))
    }

    /// The density, or the probability of `x` if the distribution is discrete.
    fn density(&self, x: f64) -> f64 {
        self.ln_density(x).exp()
    }

    /// The probability on one side of `x`, accurate however small it is.
    fn tail(&self, tail: Tail, x: f64) -> f64;

    /// P(X ≤ x).
    fn cdf(&self, x: f64) -> f64 {
        self.tail(Tail::Lower, x)
    }

    /// P(X > x), without the rounding of `1 - cdf(x)`.
    fn survival(&self, x: f64) -> f64 {
        self.tail(Tail::Upper, x)
    }

    /// The point that cuts off `probability` in one tail, for implementors to override.
    ///
    /// The probability must be above 0 and at most ½. Users call
    /// [`tail_quantile`](Self::tail_quantile), which checks it. The default searches [`tail`](Self::tail).
    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let range = search::quantile_bounds(self, probability);
        search::invert(self, tail, probability, range)
    }

    /// The smallest x with `cdf(x)` ≥ `probability`; an end of the support at 0 and 1.
    ///
    /// # Errors
    /// If `probability` is not from 0 to 1.
    fn quantile(&self, probability: f64) -> Result<f64, Error> {
        self.tail_quantile(Tail::Lower, probability)
    }

    /// The point that cuts off `probability` in one tail, without the rounding of `1 - probability`.
    ///
    /// # Errors
    /// If `probability` is not from 0 to 1.
    fn tail_quantile(&self, tail: Tail, probability: f64) -> Result<f64, Error> {
        let (tail, probability) = match parameter("probability", probability).probability()? {
            p if p <= 0.5 => (tail, p),
            p => (tail.opposite(), 1.0 - p),
        };
        Ok(match (tail, probability) {
            (Tail::Lower, 0.0) => self.support().lower,
            (Tail::Upper, 0.0) => self.support().upper,
            _ => self.tail_quantile_unchecked(tail, probability),
        })
    }

    /// The interval with mass `level` and equal tails; at least that mass if discrete.
    ///
    /// # Errors
    /// If `level` is not strictly between 0 and 1.
    fn interval(&self, level: f64) -> Result<Interval, Error> {
        let outside = 0.5 * (1.0 - parameter("level", level).fraction()?);
        let ends =
            [Tail::Lower, Tail::Upper].map(|tail| self.tail_quantile_unchecked(tail, outside));
        Ok(ends.into())
    }

    /// The highest-density region: the shortest set with mass `level`, as intervals in order.
    ///
    /// A discrete region has at least that mass. The default takes the [`mode`](Self::mode) to
    /// be the only peak, and looks for peaks if there is no mode. A continuous region leaves out a
    /// peak that would give it less than a thousandth of its mass, and widens the others instead.
    ///
    /// # Errors
    /// If `level` is not strictly between 0 and 1.
    fn hdr(&self, level: f64) -> Result<Vec<Interval>, Error> {
        shape::Shape::from_mode(self).hdr(level)
    }

    /// One random value.
    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        match random::uniform(rng) {
            p if p <= 0.5 => self.tail_quantile_unchecked(Tail::Lower, p),
            p => self.tail_quantile_unchecked(Tail::Upper, 1.0 - p),
        }
    }

    /// Increasing finite points that trace the shape from one far tail to the other.
    ///
    /// The density has no narrow feature between two of them, so integration starts from them
    /// and a plot can too. The default is a ladder of quantiles.
    fn landmarks(&self) -> Vec<f64> {
        const LADDER: [f64; 5] = [1e-14, 1e-8, 1e-4, 0.01, 0.15];
        let rungs = LADDER.iter().flat_map(|&p| {
            [Tail::Lower, Tail::Upper].map(|tail| self.tail_quantile_unchecked(tail, p))
        });
        search::in_order(rungs.chain([self.median()]).chain(self.mode()))
    }

    /// The distribution of `origin` − X, if it has a closed form.
    ///
    /// Comparisons use it to resolve mass that crowds against 1 or sits at a large offset.
    fn subtracted_from(&self, origin: f64) -> Option<Box<dyn Univariate>> {
        let _ = origin;
        None
    }

    /// The mean and variance of 1/X, from which a [`Ratio`](crate::Ratio) gets its own. Each is `None`
    /// if it does not exist or has no formula.
    fn reciprocal_moments(&self) -> (Option<f64>, Option<f64>) {
        (None, None)
    }
}

/// `value` where it `exists` and fits in a float.
pub(crate) fn moment(exists: bool, value: f64) -> Option<f64> {
    (exists && value.is_finite()).then_some(value)
}
