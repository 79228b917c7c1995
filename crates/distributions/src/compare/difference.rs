use std::sync::OnceLock;

use rand::Rng;

use super::convolution::{Convolution, Operand};
use super::expectation::expectation;
use super::table::{self, Cusp, Table};
use super::{
    beyond_floats, combined_landmarks, invert_among, order_probability, outline, require_continuous,
};
use crate::error::Error;
use crate::univariate::shape::Shape;
use crate::univariate::{Interval, Tail, Univariate, moment, search};

/// The distribution of A − B for independent continuous A and B, by quadrature.
///
/// Its probabilities are accurate to 1e-9.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, Difference, Univariate};
///
/// let gain = Difference::new(Beta::new(9.0, 15.0)?, Beta::new(4.0, 18.0)?)?;
/// assert!(gain.interval(0.95)?.contains(0.0));
/// assert!((gain.survival(0.0) - 0.935_665_321_939).abs() < 1e-11);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Debug)]
pub struct Difference<'a> {
    /// The difference is `sign` · (wide − narrow), and integrals run over `narrow`.
    sign: f64,
    wide: Box<dyn Univariate + 'a>,
    narrow: Box<dyn Univariate + 'a>,
    outlines: [Vec<f64>; 2],
    turns: OnceLock<Vec<f64>>,
    tolerance: f64,
    table: OnceLock<Option<Table>>,
}

impl<'a> Difference<'a> {
    /// The distribution of `first` − `second`. Each may be a value, a reference or a box.
    ///
    /// # Errors
    /// If either is discrete.
    pub fn new(first: impl Univariate + 'a, second: impl Univariate + 'a) -> Result<Self, Error> {
        require_continuous(&first, &second)?;
        // Distances from a nearby origin are resolved more finely than the values themselves.
        let median = second.median();
        let origin = if second.support() == Interval::UNIT {
            median.round()
        } else {
            median
        };
        let (mut wide, mut narrow): (Box<dyn Univariate>, Box<dyn Univariate>) = match (
            second.subtracted_from(origin),
            first.subtracted_from(origin),
        ) {
            (Some(second), Some(first)) => (second, first),
            _ => (Box::new(first), Box::new(second)),
        };
        let mut sign = 1.0;
        if wide.interval(0.5)?.width() < narrow.interval(0.5)?.width() {
            (wide, narrow, sign) = (narrow, wide, -1.0);
        }
        Ok(Self {
            sign,
            outlines: [outline(&wide), outline(&narrow)],
            wide,
            narrow,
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

    /// E[g(Y + `shift`)] for Y the `wide` one (0) or the `narrow` (1), and g a view of the other.
    fn average(&self, over: usize, shift: f64, g: impl Fn(f64) -> f64) -> f64 {
        let variable = [&self.wide, &self.narrow][over];
        let shifted = self.outlines[1 - over].iter().map(|mark| mark - shift);
        let breaks = shifted.chain(self.outlines[over].iter().copied()).collect();
        expectation(
            variable,
            variable.support(),
            breaks,
            0.5 * self.tolerance,
            |y| g(y + shift),
        )
    }

    fn table(&self) -> Option<&Table> {
        self.table.get_or_init(|| self.tabulate()).as_ref()
    }

    fn tabulate(&self) -> Option<Table> {
        let (wide, narrow) = (self.wide.support(), self.narrow.support());
        // Other ends would leave more than one cusp.
        let are_rays = [wide, narrow]
            .iter()
            .all(|own| own.lower.is_finite() && own.upper.is_infinite());
        if !are_rays && (wide != narrow || wide.lower.is_infinite() && wide.upper.is_finite()) {
            return None;
        }
        let operands = [Operand::new(&*self.narrow)?, Operand::new(&*self.wide)?];
        let [_, low, middle, high, _] = operands[1].quantiles;
        let hints = [low, middle, high].map(|x| self.sign * (x - operands[0].quantiles[2]));
        let cusp = Cusp::new(
            self.sign * (wide.lower - narrow.lower) + 0.0,
            [&self.wide, &self.narrow],
            &[[wide.lower, narrow.lower], [wide.upper, narrow.upper]],
        );
        let spikes = operands
            .iter()
            .all(Operand::has_spike)
            .then_some(Cusp::sharp(0.0));
        let convolution = Convolution::difference(operands, self.sign);
        Table::new(self, &convolution, self.tolerance, cusp.or(spikes), &hints)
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

impl Univariate for Difference<'_> {
    fn support(&self) -> Interval {
        let (wide, narrow) = (self.wide.support(), self.narrow.support());
        let ends = [wide.lower - narrow.upper, wide.upper - narrow.lower].map(|x| self.sign * x);
        Interval::new(ends[0].min(ends[1]), ends[0].max(ends[1]))
    }

    fn mean(&self) -> Option<f64> {
        moment(
            true,
            self.sign * (self.wide.mean()? - self.narrow.mean()?) + 0.0,
        )
    }

    fn variance(&self) -> Option<f64> {
        moment(true, self.wide.variance()? + self.narrow.variance()?)
    }

    fn mode(&self) -> Option<f64> {
        // A peak at a cusp can tie with itself, since each side of it has its own table.
        let tabulated = self.table().and_then(|table| table.mode(self));
        tabulated.or_else(|| self.shape().weighty_mode())
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        let (shift, edge) = (self.sign * x, self.wide.support().lower);
        // A pole is cheap in the density that is integrated over, and dear in the other.
        if self.wide.density(edge).is_infinite() && self.narrow.support().lower + shift < edge {
            return self.average(0, -shift, |y| self.narrow.density(y)).ln();
        }
        self.average(1, shift, |y| self.wide.density(y)).ln()
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let tail = if self.sign < 0.0 {
            tail.opposite()
        } else {
            tail
        };
        match x {
            0.0 => order_probability(&self.wide, tail, &self.narrow),
            _ if x.is_nan() => x,
            _ => {
                let (range, line) = (self.narrow.support(), [1.0, self.sign * x]);
                let beyond = beyond_floats(&self.wide, tail, &self.narrow, range, line);
                (self.average(1, line[1], |y| self.wide.tail(tail, y)) + beyond).clamp(0.0, 1.0)
            }
        }
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.table()
            .and_then(|table| table.quantile(self, tail, probability))
            .unwrap_or_else(|| invert_among(self, &self.landmarks(), tail, probability))
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>, Error> {
        let region = self.table().and_then(|table| table.hdr(self, level));
        region.map_or_else(|| self.shape().hdr(level), Ok)
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        let [wide, narrow] =
            [&self.wide, &self.narrow].map(|d| d.sample(rng).clamp(f64::MIN, f64::MAX));
        self.sign * (wide - narrow)
    }

    fn landmarks(&self) -> Vec<f64> {
        let [wide, narrow] = &self.outlines;
        let marks = combined_landmarks(wide, narrow, |a, b| self.sign * (a - b));
        // Two densities with the same sharp edge make a cusp at zero.
        let cusp = self.support().contains(0.0).then_some(0.0);
        search::in_order(marks.into_iter().chain(cusp))
    }
}
