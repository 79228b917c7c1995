//! A distribution that is known by its quantiles.

use crate::check::parameter;
use crate::continuous::Normal;
use crate::error::{Error, ErrorKind, Result};
use crate::mixture::Mixture;
use crate::numeric::special::LN_TAU;
use crate::tabulated::axis::Opening;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// A continuous distribution whose quantiles are interpolated by a monotone cubic spline.
///
/// The spline leads from a normal score to the value, or to its logarithm or logit if the support
/// is bounded. Beyond the last knots it is a straight line, so far tails are only extrapolated.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, Interval, QuantileSpline, Univariate};
///
/// let variance = Gamma::new(3.0, 2.0)?;
/// let sd = QuantileSpline::of_increasing(&variance, Interval::POSITIVE, &|v| Ok(v.sqrt()))?;
/// assert!((sd.quantile(0.9)? - variance.quantile(0.9)?.sqrt()).abs() < 1e-4);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct QuantileSpline {
    opening: Opening,
    /// The distance between the knots' normal scores, which are symmetric about zero.
    step: f64,
    /// The opened value at each knot, and its slope in the score.
    knots: Vec<(f64, f64)>,
    tail_index: f64,
}

fn standard_normal() -> Normal {
    Normal::new(0.0, 1.0).expect("0 and 1 are valid")
}

/// The tail that a normal score lies in, and the probability beyond it.
fn beyond(score: f64) -> (Tail, f64) {
    let tail = if score > 0.0 {
        Tail::Upper
    } else {
        Tail::Lower
    };
    (tail, standard_normal().tail(tail, score))
}

impl QuantileSpline {
    /// The distribution on `support` of an increasing `function` of a continuous `variable`.
    ///
    /// The function is called 41 times, at quantiles from 3e-7 to 1 − 3e-7. If it is smooth, the
    /// result's quantiles between those are good to about 1e-3 sd.
    ///
    /// # Errors
    /// If `support` is empty, or `function` fails or gives NaN.
    pub fn of_increasing(
        variable: &dyn Univariate,
        support: Interval,
        function: &dyn Fn(f64) -> Result<f64>,
    ) -> Result<Self> {
        Self::through(support, 20, 0.25, &|tail, probability| {
            function(variable.tail_quantile(tail, probability)?)
        })
    }

    /// The spline through the quantiles at the score zero and at `count` steps on each side of it.
    pub(crate) fn through(
        support: Interval,
        count: i32,
        step: f64,
        quantile: &dyn Fn(Tail, f64) -> Result<f64>,
    ) -> Result<Self> {
        let opening = Opening::of(support)?;
        let resolved = opening.resolved();
        let mut values: Vec<f64> = Vec::new();
        for index in -count..=count {
            let (tail, probability) = beyond(step * f64::from(index));
            let value = quantile(tail, probability)?.clamp(support.lower, support.upper);
            let opened = opening.open(value).clamp(resolved.lower, resolved.upper);
            parameter("a quantile", opened).finite()?;
            // Equal quantiles are parted by a hair, so that the density stays finite.
            let least = values.last().map(|last| last + 1e-14 * last.abs() + 1e-150);
            values.push(opened.max(least.unwrap_or(opened)));
        }
        let secant = |index: usize| (values[index + 1] - values[index]) / step;
        let knot = |index: usize| {
            let before = secant(index.saturating_sub(1));
            let after = secant(index.min(values.len() - 2));
            // The harmonic mean is at most twice either secant, which keeps the cubic monotone.
            (values[index], 2.0 / (before.recip() + after.recip()))
        };
        Ok(Self {
            opening,
            step,
            knots: (0..values.len()).map(knot).collect(),
            tail_index: f64::INFINITY,
        })
    }

    /// The same, where the true tail is known to fall as x to the power −`index`.
    ///
    /// Moments of that order and above are then `None`. The knots alone cannot tell.
    #[must_use]
    pub fn with_tail_index(mut self, index: f64) -> Self {
        self.tail_index = index;
        self
    }

    /// The distribution of this variable times an independent `factor`. Both must be positive.
    ///
    /// The product has this variable's [tail index](Self::with_tail_index).
    ///
    /// # Errors
    /// If this support is not the positive numbers, or the factor can be negative.
    pub fn times(&self, factor: &dyn Univariate) -> Result<Mixture<Self>> {
        if self.support() != Interval::POSITIVE || factor.support().lower < 0.0 {
            let message = "only positive variables can be multiplied";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let factor = Self::of_increasing(factor, Interval::POSITIVE, &Ok)?;
        // Copies of the wider one are shifted by the narrower, so that their sum is smooth.
        let width = |spline: &Self| spline.at(1.0).0 - spline.at(-1.0).0;
        let (wider, narrower) = match width(self) >= width(&factor) {
            true => (self, &factor),
            false => (&factor, self),
        };
        Mixture::new((-12..=12).map(|index| {
            let score = 0.4 * f64::from(index);
            let mut copy = wider.clone().with_tail_index(self.tail_index);
            let (shift, _) = narrower.at(score);
            copy.knots.iter_mut().for_each(|knot| knot.0 += shift);
            (standard_normal().density(score), copy)
        }))
    }

    fn score_of_knot(&self, index: usize) -> f64 {
        self.step * (index as f64 - (self.knots.len() / 2) as f64)
    }

    /// The opened value at a normal score, and its slope.
    fn at(&self, score: f64) -> (f64, f64) {
        let (place, last) = (
            (score - self.score_of_knot(0)) / self.step,
            self.knots.len() - 1,
        );
        if place <= 0.0 || place >= last as f64 {
            let end = if place <= 0.0 { 0 } else { last };
            let (value, slope) = self.knots[end];
            return (value + slope * (score - self.score_of_knot(end)), slope);
        }
        let (index, t) = (place as usize, place.fract());
        let ((start, first), (end, second)) = (self.knots[index], self.knots[index + 1]);
        let secant = (end - start) / self.step;
        let square = 3.0 * secant - 2.0 * first - second;
        let cube = first + second - 2.0 * secant;
        (
            start + self.step * t * (first + t * (square + t * cube)),
            first + t * (2.0 * square + 3.0 * t * cube),
        )
    }

    /// The normal score of an opened value, by Newton's method between two knots.
    fn score(&self, opened: f64) -> f64 {
        let next = self.knots.partition_point(|knot| knot.0 < opened);
        if next == 0 || next == self.knots.len() {
            let end = next.saturating_sub(1);
            let (value, slope) = self.knots[end];
            return self.score_of_knot(end) + (opened - value) / slope;
        }
        let (mut low, mut high) = (self.score_of_knot(next - 1), self.score_of_knot(next));
        let mut score = low.midpoint(high);
        for _ in 0..60 {
            let (value, slope) = self.at(score);
            let next = score - (value - opened) / slope;
            if (next - score).abs() < 1e-9 {
                return next;
            }
            *(if value > opened { &mut high } else { &mut low }) = score;
            let is_inside = low < next && next < high;
            score = if is_inside { next } else { low.midpoint(high) };
        }
        score
    }

    fn ln_density_at(&self, score: f64) -> f64 {
        let (opened, slope) = self.at(score);
        -0.5 * (LN_TAU + score * score) - slope.ln() - self.opening.ln_slope(opened)
    }

    fn value(&self, score: f64) -> f64 {
        self.opening.close(self.at(score).0)
    }

    fn expectation(&self, function: &dyn Fn(f64) -> f64) -> f64 {
        const STEP: f64 = 0.125;
        let scores = (-64..=64).map(|index| STEP * f64::from(index));
        let term = |score| STEP * standard_normal().density(score) * function(self.value(score));
        scores.map(term).sum()
    }
}

impl Univariate for QuantileSpline {
    fn support(&self) -> Interval {
        self.opening.0
    }

    fn mean(&self) -> Option<f64> {
        moment(self.tail_index > 1.0, self.expectation(&|x| x))
    }

    fn variance(&self) -> Option<f64> {
        let mean = self.mean()?;
        let variance = self.expectation(&|x| (x - mean).powi(2));
        moment(self.tail_index > 2.0, variance)
    }

    fn mode(&self) -> Option<f64> {
        let scores = (-300..=300).map(|index| 0.01 * f64::from(index));
        let heights = scores.map(|score| (score, self.ln_density_at(score)));
        let (peak, _) = heights.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(self.value(peak))
    }

    fn ln_density(&self, x: f64) -> f64 {
        let Interval { lower, upper } = self.support();
        if x <= lower || x >= upper {
            return f64::NEG_INFINITY;
        }
        let score = self.score(self.opening.open(x));
        if score.abs() > 1e150 {
            return f64::NEG_INFINITY;
        }
        if x.is_nan() {
            x
        } else {
            self.ln_density_at(score)
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let Interval { lower, upper } = self.support();
        standard_normal().tail(tail, self.score(self.opening.open(x.clamp(lower, upper))))
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.value(standard_normal().tail_quantile_unchecked(tail, probability))
    }
}
