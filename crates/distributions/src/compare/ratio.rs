use std::sync::OnceLock;

use rand::Rng;

use super::convolution::{Convolution, Operand};
use super::expectation::{expectation, resolved};
use super::table::{self, Cusp, Table};
use super::{
    beyond_floats, combined_landmarks, invert_among, order_probability, outline, require_continuous,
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
    tolerance: f64,
    table: OnceLock<Option<Table>>,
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
            tolerance: table::TOLERANCE,
            table: OnceLock::new(),
        })
    }

    /// The same, with answers that may misplace this much probability, up to 1e-4.
    ///
    /// That is far quicker if the two are themselves approximate and not quite smooth, as a
    /// [`QuantileSpline`](crate::QuantileSpline) is.
    ///
    /// # Errors
    /// Unless `tolerance` is strictly between 0 and 1.
    pub fn with_tolerance(mut self, tolerance: f64) -> Result<Self, Error> {
        (self.tolerance, self.table) = (table::tolerance(tolerance)?, OnceLock::new());
        Ok(self)
    }

    /// E[g(Y)] for Y the numerator (0) or the denominator (1), and g a view of the other at
    /// `factor` · Y.
    fn average(&self, over: usize, factor: f64, g: impl Fn(f64) -> f64) -> f64 {
        let variable = [&self.numerator, &self.denominator][over];
        let scaled = self.outlines[1 - over].iter().map(|mark| mark / factor);
        let breaks = scaled
            .chain(self.outlines[over].iter().copied())
            .chain([0.0]);
        expectation(
            variable,
            variable.support(),
            breaks.collect(),
            0.5 * self.tolerance,
            g,
        )
    }

    fn tail_over_denominator(&self, tail: Tail, x: f64) -> f64 {
        let side = |y: f64| if y < 0.0 { tail.opposite() } else { tail };
        let mut probability = self.average(1, x, |y| self.numerator.tail(side(y), x * y));
        if x > 0.0 && self.denominator.support().lower >= 0.0 {
            probability += self.beyond_floats(tail, x);
        }
        probability.clamp(0.0, 1.0)
    }

    /// What that integral misses where a positive denominator is outside the range of floats.
    fn beyond_floats(&self, tail: Tail, x: f64) -> f64 {
        let (range, above, below) = (
            self.denominator.support(),
            &self.numerator,
            &self.denominator,
        );
        let beyond = |range, slope| beyond_floats(above, tail, below, range, [slope, 0.0]);
        let cut = resolved(range).lower;
        let mass = below.cdf(cut);
        if x <= 1.0 || mass == 0.0 || above.support().lower < 0.0 {
            return beyond(range, x);
        }
        // Below the cut the denominator is a power law, but the numerator need not be one up to x times that.
        let power = (below.ln_density(cut) + cut.ln() - mass.ln()).exp();
        let is_lower = |value: f64| (power * (value.ln() - x.ln() - cut.ln())).exp();
        let (reach, marks) = (Interval::new(cut, x * cut), self.outlines[0].clone());
        let within = expectation(above, reach, marks, 0.5 * self.tolerance, is_lower);
        beyond(Interval::new(0.0, 1.0), 1.0) * is_lower(cut) - tail.sign() * mass * within
            + beyond(Interval::new(1.0, range.upper.max(1.0)), x)
    }

    fn table(&self) -> Option<&Table> {
        self.table.get_or_init(|| self.tabulate()).as_ref()
    }

    fn tabulate(&self) -> Option<Table> {
        let (above, below) = (self.numerator.support(), self.denominator.support());
        // Other ends would leave more than one cusp.
        let are_rays = [above, below]
            .iter()
            .all(|own| own.lower > 0.0 && own.upper.is_infinite());
        let (lower, upper) = ([above.lower, below.lower], [above.upper, below.upper]);
        let (meeting, edges) = match above == below {
            true if above.lower == 0.0 => (1.0, vec![upper]),
            true if above.lower > 0.0 => (1.0, vec![lower, upper]),
            _ => are_rays.then_some((above.lower / below.lower, vec![lower]))?,
        };
        let operands = [
            Operand::new(&*self.denominator)?,
            Operand::new(&*self.numerator)?,
        ];
        // Under a vague prior, both quantiles can be below the smallest float.
        let quantile =
            |operand: usize, index: usize| operands[operand].quantiles[index].max(1e-100);
        let hints = [1, 2, 3].map(|index| quantile(1, index) / quantile(0, 4 - index));
        let both: [&dyn Univariate; 2] = [&self.numerator, &self.denominator];
        let cusp = Cusp::new(meeting, both, &edges);
        let convolution = Convolution::ratio(operands);
        Table::new(self, &convolution, self.tolerance, cusp, &hints)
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
        // A peak at a cusp can tie with itself, since each side of it has its own table.
        let tabulated = self.table().and_then(|table| table.mode(self));
        tabulated.or_else(|| self.shape().weighty_mode())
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
        // So small a multiple of the denominator would underflow, and the reciprocal has no such trouble.
        if 0.0 < x
            && x < 1e-50
            && self.support().lower == 0.0
            && let Ok(reciprocal) = Ratio::new(&self.denominator, &self.numerator)
        {
            return reciprocal.tail_over_denominator(tail.opposite(), x.recip().min(f64::MAX));
        }
        self.tail_over_denominator(tail, x)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.table()
            .and_then(|table| table.quantile(self, tail, probability))
            .unwrap_or_else(|| invert_among(self, &self.landmarks(), tail, probability))
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>, Error> {
        let region = self.table().and_then(|table| table.hdr(self, level));
        if let Some(region) = region {
            return Ok(region);
        }
        // A denominator below the range of floats adds nothing to the density's integral. But where
        // that matters, the region ends so far out that every lower value is denser.
        let (cut, lower) = (
            resolved(self.denominator.support()).lower,
            self.support().lower,
        );
        if lower == 0.0 && self.denominator.cdf(cut) > 1.0 - level && 0.0 < level && level < 1.0 {
            return Ok(vec![Interval::new(lower, self.quantile(level)?)]);
        }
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
