use std::sync::OnceLock;

use rand::Rng;

use super::expectation::expectation;
use super::{
    beyond_floats, combined_landmarks, invert_among, order_probability, outline,
    require_continuous, table,
};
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
    table: OnceLock<Option<Box<dyn Univariate>>>,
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
            table: OnceLock::new(),
        })
    }

    /// E[g(Y)] for Y the numerator (0) or the denominator (1), and g a view of the other at
    /// `factor` · Y.
    fn average(&self, over: usize, factor: f64, g: impl Fn(f64) -> f64) -> f64 {
        let variable = [&self.numerator, &self.denominator][over];
        let scaled = self.outlines[1 - over].iter().map(|mark| mark / factor);
        let breaks = scaled
            .chain(self.outlines[over].iter().copied())
            .chain([0.0]);
        expectation(variable, variable.support(), breaks.collect(), g)
    }

    fn table(&self) -> Option<&dyn Univariate> {
        self.table.get_or_init(|| self.tabulate()).as_deref()
    }

    fn tabulate(&self) -> Option<Box<dyn Univariate>> {
        let support = self.numerator.support();
        if support != self.denominator.support() || support.lower != 0.0 {
            return None;
        }
        let (above, below) = (
            table::middle(&self.numerator)?,
            table::middle(&self.denominator)?,
        );
        let is_smooth = table::avoids(&self.numerator, support.upper)
            || table::avoids(&self.denominator, support.upper);
        let hints = [0, 1, 2].map(|index| above[index] / below[2 - index]);
        table::checked(self, (!is_smooth).then_some(1.0), &hints, |x| {
            let range = Interval::new(0.0, support.upper / x.max(1.0));
            let hints = [below[0], below[1], above[1] / x, above[2] / x];
            table::ln_integral_over(range, &hints, |y| {
                y.ln() + self.denominator.ln_density(y) + self.numerator.ln_density(x * y)
            })
        })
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
        self.table()
            .map_or_else(|| self.shape().mode(), Univariate::mode)
    }

    fn ln_density(&self, x: f64) -> f64 {
        let edge = self.numerator.support().upper;
        let meets_pole = self.numerator.density(edge).is_infinite()
            && x * self.denominator.support().upper > edge;
        match x {
            0.0 => self.numerator.ln_density(0.0) + self.average(1, x, f64::abs).ln(),
            _ if x.is_nan() => x,
            // A pole is cheap in the density that is integrated over, and dear in the other.
            _ if meets_pole => self
                .average(0, x.recip(), |y| {
                    (y / x / x).abs() * self.denominator.density(y / x)
                })
                .ln(),
            _ => self
                .average(1, x, |y| y.abs() * self.numerator.density(x * y))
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
        let range = self.denominator.support();
        if x == 1.0 && range.lower >= 0.0 {
            return order_probability(&self.numerator, tail, &self.denominator);
        }
        let side = |y: f64| if y < 0.0 { tail.opposite() } else { tail };
        let mut probability = self.average(1, x, |y| self.numerator.tail(side(y), x * y));
        if x > 0.0 && range.lower >= 0.0 {
            probability += beyond_floats(&self.numerator, tail, &self.denominator, range, [x, 0.0]);
        }
        probability.clamp(0.0, 1.0)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        match table::trusted_at(probability, || self.table()) {
            Some(table) => table.tail_quantile_unchecked(tail, probability),
            None => invert_among(self, &self.landmarks(), tail, probability),
        }
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>, Error> {
        match table::trusted_at(level, || self.table()) {
            Some(table) => table.hdr(level),
            None => self.shape().hdr(level),
        }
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
