//! A quantity that is known only through independent draws of it.

use crate::check::parameter;
use crate::error::{Error, ErrorKind, Result};
use crate::univariate::{Interval, Tail, Univariate};

const FEWEST: usize = 100;

/// The distribution that independent draws suggest, with the [error](Self::error) that their number
/// leaves.
///
/// It claims no mean, variance or mode: the draws of a ratio have an average even where the ratio
/// has no mean. For the same reason it takes no value to be impossible, and leaves half a draw's
/// share of the probability beyond each end.
///
/// # Example
/// ```
/// use conjugate_distributions::rand::{SeedableRng, rngs::StdRng};
/// use conjugate_distributions::{Draws, Normal, Univariate};
///
/// // The ratio of two standard normals is a Cauchy variate, whose quartiles are −1 and 1.
/// let (normal, rng) = (Normal::new(0.0, 1.0)?, &mut StdRng::seed_from_u64(0));
/// let ratio = Draws::new((0..10_000).map(|_| normal.sample(rng) / normal.sample(rng)))?;
/// assert!((ratio.interval(0.5)?.upper - 1.0).abs() < ratio.error(0.5)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Draws {
    sorted: Vec<f64>,
}

impl Draws {
    /// Takes the draws in any order.
    ///
    /// # Errors
    /// If there are fewer than 100, or one is not finite.
    pub fn new(values: impl IntoIterator<Item = f64>) -> Result<Self> {
        let finite = |value| parameter("a draw", value).finite();
        let mut sorted = values.into_iter().map(finite).collect::<Result<Vec<_>>>()?;
        if sorted.len() < FEWEST {
            let message = format!("{} draws are too few; the least is {FEWEST}", sorted.len());
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        sorted.sort_unstable_by(f64::total_cmp);
        Ok(Self { sorted })
    }

    /// How many draws there are.
    pub fn count(&self) -> usize {
        self.sorted.len()
    }

    /// How far the median, or an end of the interval with mass `level`, may lie from the true one.
    ///
    /// The number of draws below a true quantile is binomial, whatever the distribution. This is the
    /// largest distance that three of its standard deviations make, so it is exceeded in under 1% of
    /// runs.
    ///
    /// # Errors
    /// If `level` is not strictly between 0 and 1, or leaves fewer than ten draws in each tail.
    pub fn error(&self, level: f64) -> Result<f64> {
        let count = self.count() as f64;
        let outside = 0.5 * (1.0 - parameter("level", level).fraction()?);
        if outside * count < 10.0 {
            let message = format!("{count} draws are too few for an interval at the level {level}");
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        let distances = [outside, 0.5, 1.0 - outside]
            .into_iter()
            .flat_map(|share: f64| {
                let reach = 3.0 * (share * (1.0 - share) / count).sqrt();
                [-reach, reach].map(|step| (self.at(share + step) - self.at(share)).abs())
            });
        Ok(distances.fold(0.0, f64::max))
    }

    /// The value with this `share` of the draws below it, between the two nearest.
    fn at(&self, share: f64) -> f64 {
        let last = self.count() - 1;
        let rank = (share * self.count() as f64 - 0.5).clamp(0.0, last as f64);
        let below = (rank as usize).min(last - 1);
        let fraction = rank - below as f64;
        self.sorted[below] * (1.0 - fraction) + self.sorted[below + 1] * fraction
    }
}

impl Univariate for Draws {
    fn support(&self) -> Interval {
        Interval::REAL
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

    /// A rough estimate, from the spacing of the nearest draws.
    fn ln_density(&self, x: f64) -> f64 {
        if x < self.at(0.0) || x > self.at(1.0) {
            return f64::NEG_INFINITY;
        }
        let (share, reach) = (self.cdf(x), (self.count() as f64).sqrt().recip());
        let [low, high] = [share - reach, share + reach].map(|share| share.clamp(0.0, 1.0));
        (high - low).ln() - (self.at(high) - self.at(low)).ln()
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let count = self.count() as f64;
        let below = match x {
            _ if x.is_nan() => f64::NAN,
            _ if x.is_infinite() => count * f64::from(x > 0.0),
            _ => (self.sorted.partition_point(|&draw| draw <= x) as f64).clamp(0.5, count - 0.5),
        };
        match tail {
            Tail::Lower => below / count,
            Tail::Upper => (count - below) / count,
        }
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        match tail {
            Tail::Lower => self.at(probability),
            Tail::Upper => self.at(1.0 - probability),
        }
    }

    /// The shortest single interval that holds this share of the draws.
    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        let held = (parameter("level", level).fraction()? * self.count() as f64).ceil() as usize;
        let spans = self
            .sorted
            .windows(held.max(2))
            .map(|run| Interval::new(run[0], run[run.len() - 1]));
        Ok(Vec::from_iter(
            spans.min_by(|a, b| a.width().total_cmp(&b.width())),
        ))
    }
}
