//! A quantity in other units.

use rand::Rng;

use crate::check::parameter;
use crate::error::{Error, ErrorKind, Result};
use crate::univariate::{Interval, Tail, Univariate};

/// The distribution of `factor` × X + `shift`.
///
/// # Example
/// ```
/// use conjugate_distributions::{Affine, Normal, Univariate};
///
/// let fahrenheit = Affine::new(Normal::new(20.0, 0.5)?, 1.8, 32.0)?;
/// assert_eq!((fahrenheit.mean(), fahrenheit.sd()), (Some(68.0), Some(0.9)));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Affine<D> {
    inner: D,
    factor: f64,
    shift: f64,
}

impl<D: Univariate> Affine<D> {
    /// Scales a value from `inner`, and then shifts it.
    ///
    /// # Errors
    /// If `inner` is discrete, `factor` is zero, or either number is not finite.
    pub fn new(inner: D, factor: f64, shift: f64) -> Result<Self> {
        if inner.is_discrete() {
            let message = "only a continuous value can be scaled and shifted";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        parameter("the size of the factor", factor.abs()).positive()?;
        Ok(Self {
            inner,
            factor,
            shift: parameter("shift", shift).finite()?,
        })
    }

    fn apply(&self, x: f64) -> f64 {
        self.factor * x + self.shift
    }

    fn undo(&self, value: f64) -> f64 {
        (value - self.shift) / self.factor
    }

    fn apply_to_ends(&self, interval: Interval) -> Interval {
        let (first, second) = (self.apply(interval.lower), self.apply(interval.upper));
        Interval::new(first.min(second), first.max(second))
    }

    /// A negative factor turns each tail into the other.
    fn inner_tail(&self, tail: Tail) -> Tail {
        if self.factor > 0.0 {
            tail
        } else {
            tail.opposite()
        }
    }

    fn in_order<T>(&self, mut items: Vec<T>) -> Vec<T> {
        if self.factor < 0.0 {
            items.reverse();
        }
        items
    }
}

impl<D: Univariate> Univariate for Affine<D> {
    fn support(&self) -> Interval {
        self.apply_to_ends(self.inner.support())
    }

    fn mean(&self) -> Option<f64> {
        Some(self.apply(self.inner.mean()?)).filter(|mean| mean.is_finite())
    }

    fn variance(&self) -> Option<f64> {
        Some(self.sd()?.powi(2)).filter(|variance| variance.is_finite())
    }

    fn sd(&self) -> Option<f64> {
        Some(self.factor.abs() * self.inner.sd()?).filter(|sd| sd.is_finite())
    }

    fn mode(&self) -> Option<f64> {
        Some(self.apply(self.inner.mode()?))
    }

    fn ln_density(&self, x: f64) -> f64 {
        self.inner.ln_density(self.undo(x)) - self.factor.abs().ln()
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        self.inner.tail(self.inner_tail(tail), self.undo(x))
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.apply(
            self.inner
                .tail_quantile_unchecked(self.inner_tail(tail), probability),
        )
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        let pieces = self.inner.hdr(level)?.into_iter();
        Ok(self.in_order(pieces.map(|piece| self.apply_to_ends(piece)).collect()))
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        self.apply(self.inner.sample(rng))
    }
}
