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
    knots: Vec<Knot>,
    tail_index: f64,
}

/// The opened value at a normal score, and its slope in the score.
#[derive(Clone, Copy, Debug)]
struct Knot {
    score: f64,
    value: f64,
    slope: f64,
}

/// The value that has a probability beyond it.
type Quantile<'a> = &'a dyn Fn(Tail, f64) -> Result<f64>;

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
        quantile: Quantile<'_>,
    ) -> Result<Self> {
        let scores = Vec::from_iter((-count..=count).map(|index| step * f64::from(index)));
        Self::at_scores(support, &scores, quantile)
    }

    fn at_scores(support: Interval, scores: &[f64], quantile: Quantile<'_>) -> Result<Self> {
        let opening = Opening::of(support)?;
        let resolved = opening.resolved();
        let mut values: Vec<f64> = Vec::new();
        for &score in scores {
            let (tail, probability) = beyond(score);
            let value = quantile(tail, probability)?.clamp(support.lower, support.upper);
            let opened = opening.open(value).clamp(resolved.lower, resolved.upper);
            parameter("a quantile", opened).finite()?;
            // Equal quantiles are parted by a hair, so that the density stays finite.
            let least = values.last().map(|last| last + 1e-14 * last.abs() + 1e-150);
            values.push(opened.max(least.unwrap_or(opened)));
        }
        let secant = |index: usize| {
            (values[index + 1] - values[index]) / (scores[index + 1] - scores[index])
        };
        let knot = |index: usize| {
            let before = secant(index.saturating_sub(1));
            let after = secant(index.min(values.len() - 2));
            Knot {
                score: scores[index],
                value: values[index],
                // The harmonic mean is at most twice either secant, which keeps the cubic monotone.
                slope: 2.0 / (before.recip() + after.recip()),
            }
        };
        Ok(Self {
            opening,
            knots: (0..values.len()).map(knot).collect(),
            tail_index: f64::INFINITY,
        })
    }

    /// The same with more knots wherever it strays from the quantiles of a sample of this effective `size`.
    ///
    /// Quantiles leap across the valley between two peaks, and a few knots would fill that valley with mass.
    pub(crate) fn refined(mut self, size: f64, quantile: Quantile<'_>) -> Result<Self> {
        const HALVINGS: usize = 6;
        for _ in 0..HALVINGS {
            let strays = |score: f64| {
                let (tail, probability) = beyond(score);
                let gap = self.tail(tail, quantile(tail, probability)?) - probability;
                let noise = (probability * (1.0 - probability) / size).sqrt();
                Ok::<_, Error>(gap.abs() > (2.0 * noise).max(0.002))
            };
            let mut scores = vec![self.knots[0].score];
            for pair in self.knots.windows(2) {
                let (low, high) = (pair[0].score, pair[1].score);
                let middle = low.midpoint(high);
                if strays(low.midpoint(middle))? || strays(middle.midpoint(high))? {
                    scores.push(middle);
                }
                scores.push(high);
            }
            if scores.len() == self.knots.len() {
                break;
            }
            self = Self::at_scores(self.support(), &scores, quantile)?;
        }
        Ok(self)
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
            copy.knots.iter_mut().for_each(|knot| knot.value += shift);
            (standard_normal().density(score), copy)
        }))
    }

    /// The opened value at a normal score, and its slope.
    fn at(&self, score: f64) -> (f64, f64) {
        self.before(
            self.knots.partition_point(|knot| knot.score <= score),
            score,
        )
    }

    /// The same for a score that lies before the knot `next`, and after the one before that.
    fn before(&self, next: usize, score: f64) -> (f64, f64) {
        let start = self.knots[next.saturating_sub(1)];
        let Some(end) = self.knots.get(next).filter(|_| next > 0) else {
            return (
                start.value + start.slope * (score - start.score),
                start.slope,
            );
        };
        let step = end.score - start.score;
        let (t, secant) = (
            (score - start.score) / step,
            (end.value - start.value) / step,
        );
        let square = 3.0 * secant - 2.0 * start.slope - end.slope;
        let cube = start.slope + end.slope - 2.0 * secant;
        (
            start.value + step * t * (start.slope + t * (square + t * cube)),
            start.slope + t * (2.0 * square + 3.0 * t * cube),
        )
    }

    /// The normal score of an opened value, by Newton's method between two knots.
    fn score(&self, opened: f64) -> f64 {
        let index = self.knots.partition_point(|knot| knot.value < opened);
        let start = self.knots[index.saturating_sub(1)];
        if index == 0 || index == self.knots.len() {
            return start.score + (opened - start.value) / start.slope;
        }
        let (mut low, mut high) = (start.score, self.knots[index].score);
        let mut score = low.midpoint(high);
        for _ in 0..60 {
            let (value, slope) = self.before(index, score);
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
        let gaps = self
            .knots
            .windows(2)
            .map(|pair| pair[1].score - pair[0].score);
        let step = gaps.fold(0.125, f64::min);
        let count = (8.0 / step) as i32;
        let scores = (-count..=count).map(|index| step * f64::from(index));
        let term = |score| step * standard_normal().density(score) * function(self.value(score));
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
