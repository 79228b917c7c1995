use std::sync::OnceLock;

use rand::Rng;

use super::expectation::expectation;
use super::{combined_landmarks, invert_among, order_probability, outline, require_continuous};
use crate::error::Error;
use crate::univariate::shape::Shape;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The distribution of A / B for independent continuous A and B, by quadrature.
///
/// Its probabilities are accurate to 1e-9. It has a mean only if 1/B does, which rules out any
/// B that can be of either sign.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, Ratio, Univariate};
///
/// let rate_ratio = Ratio::new(Gamma::new(30.0, 10.0)?, Gamma::new(11.0, 10.0)?)?;
/// assert_eq!(rate_ratio.mean(), Some(3.0));
/// assert!(rate_ratio.interval(0.95)?.lower > 1.0);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Debug)]
pub struct Ratio<'a> {
    numerator: Box<dyn Univariate + 'a>,
    denominator: Box<dyn Univariate + 'a>,
    outlines: [Vec<f64>; 2],
    turns: OnceLock<Vec<f64>>,
}

impl<'a> Ratio<'a> {
    /// The distribution of `first` / `second`. Each may be a value, a reference or a box.
    ///
    /// # Errors
    /// If either is discrete.
    pub fn new(first: impl Univariate + 'a, second: impl Univariate + 'a) -> Result<Self, Error> {
        require_continuous(&first, &second)?;
        Ok(Self {
            outlines: [outline(&first), outline(&second)],
            numerator: Box::new(first),
            denominator: Box::new(second),
            turns: OnceLock::new(),
        })
    }

    /// The expectation of `g` over the denominator, for a `g` that looks at `x` times it.
    fn average(&self, x: f64, g: impl Fn(f64) -> f64) -> f64 {
        let [numerator, denominator] = &self.outlines;
        let scaled = numerator.iter().map(|mark| mark / x);
        let breaks = scaled.chain(denominator.iter().copied()).chain([0.0]);
        expectation(
            &self.denominator,
            self.denominator.support(),
            breaks.collect(),
            g,
        )
    }

    fn shape(&self) -> Shape<'_, Self> {
        Shape::new(
            self,
            self.turns
                .get_or_init(|| Shape::scan(self, 1).into_turns())
                .clone(),
        )
    }
}

impl Univariate for Ratio<'_> {
    fn support(&self) -> Interval {
        let (a, b) = (self.numerator.support(), self.denominator.support());
        if a.lower < 0.0 || b.lower < 0.0 {
            return Interval::REAL;
        }
        Interval::new(a.lower / b.upper, a.upper / b.lower)
    }

    fn mean(&self) -> Option<f64> {
        moment(
            true,
            self.numerator.mean()? * self.denominator.reciprocal_moments().0?,
        )
    }

    fn variance(&self) -> Option<f64> {
        let (mean, variance) = (self.numerator.mean()?, self.numerator.variance()?);
        let (factor, factor_variance) = self.denominator.reciprocal_moments();
        moment(
            true,
            (variance + mean * mean) * factor_variance? + variance * factor?.powi(2),
        )
    }

    fn mode(&self) -> Option<f64> {
        self.shape().mode()
    }

    fn ln_density(&self, x: f64) -> f64 {
        match x {
            0.0 => self.numerator.ln_density(0.0) + self.average(x, f64::abs).ln(),
            _ if x.is_nan() => x,
            _ => self
                .average(x, |y| y.abs() * self.numerator.density(x * y))
                .ln(),
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        if x.is_infinite() {
            return f64::from(tail.sign() * x > 0.0);
        }
        if x == 1.0 && self.denominator.support().lower >= 0.0 {
            return order_probability(&self.numerator, tail, &self.denominator);
        }
        let side = |y: f64| if y < 0.0 { tail.opposite() } else { tail };
        self.average(x, |y| self.numerator.tail(side(y), x * y))
            .min(1.0)
    }

    fn invert(&self, tail: Tail, probability: f64) -> f64 {
        invert_among(self, &self.landmarks(), tail, probability)
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>, Error> {
        self.shape().hdr(level)
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        let ratio = self.numerator.sample(rng) / self.denominator.sample(rng);
        // Both draws left the range of floats on the same side.
        if ratio.is_nan() { 1.0 } else { ratio }
    }

    fn landmarks(&self) -> Vec<f64> {
        let [numerator, denominator] = &self.outlines;
        combined_landmarks(numerator, denominator, |a, b| a / b)
    }
}
