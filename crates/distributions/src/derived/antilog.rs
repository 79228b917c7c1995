//! A positive quantity that is known by its logarithm.

use crate::univariate::{Interval, Tail, Univariate};

/// The distribution of eˣ. Only densities, tails and quantiles carry over, so it claims no moment or mode.
///
/// # Example
/// ```
/// use conjugate_distributions::{Antilog, Normal, Univariate};
///
/// let log_normal = Antilog::of(Normal::new(0.0, 1.0)?);
/// assert!((log_normal.density(1.0) - 0.398_942_280_401_432_7).abs() < 1e-15);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Antilog<D>(D);

impl<D: Univariate> Antilog<D> {
    /// The quantity whose natural `logarithm` has this continuous distribution.
    pub fn of(logarithm: D) -> Self {
        Self(logarithm)
    }
}

impl<D: Univariate> Univariate for Antilog<D> {
    fn support(&self) -> Interval {
        let own = self.0.support();
        Interval::new(own.lower.exp(), own.upper.exp())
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
        match x <= 0.0 {
            true => f64::NEG_INFINITY,
            false => self.0.ln_density(x.ln()) - x.ln(),
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        self.0
            .tail(tail, if x < 0.0 { f64::NEG_INFINITY } else { x.ln() })
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.0.tail_quantile_unchecked(tail, probability).exp()
    }
}
