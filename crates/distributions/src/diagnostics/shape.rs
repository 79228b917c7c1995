//! Whether continuous data have the shape that their model gives them.

use super::anderson_darling::{p_value, statistic};
use super::outlier::Row;
use crate::any::{AnyPair, Observation};
use crate::conjugate::Conjugate;
use crate::continuous::Gamma;
use crate::error::Result;
use crate::numeric::special::{normal_cdf, normal_quantile};
use crate::univariate::{Tail, Univariate};

/// With fewer values, or failures, no shape can be told from another.
const FEWEST: usize = 8;

/// How data depart from their model's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Departure {
    /// A longer tail above than below, against a normal.
    RightSkew,
    /// A longer tail below than above.
    LeftSkew,
    /// More far values on both sides than a normal has.
    HeavyTails,
    /// Flatter than a normal, or in clusters.
    Flat,
    /// Lifetimes whose failure rate rises with age, relative to the model's.
    RisingHazard,
    /// Lifetimes whose failure rate falls with age, relative to the model's.
    FallingHazard,
    /// Any departure from a model that is neither normal nor of lifetimes.
    Other,
}

/// The Anderson–Darling test of a shape, allowing for the parameters that were estimated.
/// Made by [`AnyPair::check_shape`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeCheck {
    /// Small if the shape is wrong. Below 1e-4 it is only an order of magnitude.
    pub p_value: f64,
    /// The Kolmogorov distance, from 0 to 1, which unlike the p-value does not grow with the data.
    pub distance: f64,
    /// In what way it is wrong, if it is.
    pub departure: Departure,
    /// The value at which the next two differ most.
    pub value: f64,
    /// The share of the data that are at most `value`; for lifetimes, Kaplan and Meier's.
    pub observed: f64,
    /// The share that the best fit of the model puts there.
    pub predicted: f64,
    /// The third standardised moment of the data, on the scale on which they are modelled.
    pub skewness: f64,
}

impl AnyPair {
    /// Tests whether `data` have this pair's shape, at any value of its parameters.
    ///
    /// Tied values are taken to be rounded, and are spread out over what rounds to them.
    /// Lifetimes are tested by their total time on test, which is exact under censoring.
    /// `None` for counts, for values with noise of their own, and for fewer than eight.
    ///
    /// ```
    /// use conjugate_distributions::{AnyPair, Departure, Observation};
    ///
    /// let lives = [91, 96, 99, 100, 102, 104, 107, 113].map(|life| Observation::Value(life.into()));
    /// let check = |name| AnyPair::named(name, &[])?.check_shape(&lives);
    /// let wear = check("gamma-exponential")?.unwrap();
    /// assert!(wear.p_value < 1e-4 && wear.departure == Departure::RisingHazard);
    /// assert!(check("normal")?.unwrap().p_value > 0.5);
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    ///
    /// # Errors
    /// At the first impossible datum, with its [index](crate::Error::index).
    pub fn check_shape(&self, data: &[Observation]) -> Result<Option<ShapeCheck>> {
        self.summarize(data.iter().cloned())?;
        let rows = data
            .iter()
            .map(|datum| Row::of(datum).filter(|row| row.sigma.is_none()));
        let rows = rows.collect::<Option<Vec<_>>>().unwrap_or_default();
        let [values, censored] = [false, true].map(|is_censored| {
            let own = rows.iter().filter(|row| row.is_censored == is_censored);
            let mut values = Vec::from_iter(own.map(|row| row.value));
            values.sort_unstable_by(f64::total_cmp);
            values
        });
        if values.len() < FEWEST {
            return Ok(None);
        }
        let above = |floor| Sample::unrounded(&values, floor);
        let anywhere = || above(f64::NEG_INFINITY);
        let check = match self {
            Self::NormalMeanVariance(_) | Self::NormalNormal(_) => anywhere().normal(|x| x),
            Self::LogNormal(_) => above(0.0).normal(f64::ln),
            Self::GammaExponential(_) => above(0.0).lifetimes(&censored, 1.0),
            Self::GammaWeibull(pair) => above(0.0).lifetimes(&censored, pair.shape()),
            Self::GammaGamma(pair) => above(0.0).gamma(pair.shape(), Tail::Lower, |x| x)?,
            Self::GammaInverseGamma(pair) => {
                above(0.0).gamma(pair.shape(), Tail::Upper, f64::recip)?
            }
            Self::GammaPareto(pair) => {
                above(pair.minimum()).gamma(1.0, Tail::Lower, |x| (x / pair.minimum()).ln())?
            }
            // The scale of a symmetric shape takes next to nothing from the statistic.
            Self::NormalVariance(pair) => {
                let sample = anywhere();
                let sd = sample.mean(|x| (x - pair.mean()).powi(2)).sqrt();
                sample.against(|x| normal_cdf((x - pair.mean()) / sd), &[])
            }
            Self::GammaLaplace(pair) => {
                let sample = anywhere();
                let scale = sample.mean(|x| (x - pair.center()).abs());
                let within = |z: f64| (-z.abs()).exp_m1().copysign(z);
                sample.against(|x| 0.5 + 0.5 * within((x - pair.center()) / scale), &[])
            }
            Self::ParetoUniform(_) => {
                let sample = above(0.0);
                let count = values.len();
                let maximum = sample.spread[count - 1] * (1.0 + 1.0 / count as f64);
                sample.against(|x| x / maximum, &[])
            }
            _ => return Ok(None),
        };
        Ok(Some(check).filter(|check| check.p_value.is_finite() && check.skewness.is_finite()))
    }
}

/// Values in order.
struct Sample<'a> {
    given: &'a [f64],
    /// The same without ties.
    spread: Vec<f64>,
}

impl<'a> Sample<'a> {
    /// Spreads each tie evenly, up to half way to its nearest neighbour and not below `floor`.
    fn unrounded(given: &'a [f64], floor: f64) -> Self {
        let ties = Vec::from_iter(given.chunk_by(|a, b| a == b));
        let mut spread = Vec::with_capacity(given.len());
        for (index, tie) in ties.iter().enumerate() {
            let neighbours = [index.wrapping_sub(1), index + 1].map(|other| ties.get(other));
            let gaps = neighbours.into_iter().flatten();
            let gap = gaps.fold(f64::INFINITY, |gap, other| {
                gap.min((other[0] - tie[0]).abs())
            });
            // Two values alone are no rounding of anything.
            if tie.len() == 1 || ties.len() < 3 {
                spread.extend_from_slice(tie);
                continue;
            }
            let (low, high) = ((tie[0] - gap / 2.0).max(floor), tie[0] + gap / 2.0);
            let step = (high - low) / tie.len() as f64;
            spread.extend((0..tie.len()).map(|rank| low + (rank as f64 + 0.5) * step));
        }
        Self { given, spread }
    }

    fn mean(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.spread.iter().map(|&x| of(x)).sum::<f64>() / self.spread.len() as f64
    }

    /// The mean, sd, skewness and excess kurtosis on a `scale`.
    fn moments(&self, scale: impl Fn(f64) -> f64) -> [f64; 4] {
        let origin = scale(self.spread[self.spread.len() / 2]);
        let mean = origin + self.mean(|x| scale(x) - origin);
        let unit = self.mean(|x| (scale(x) - mean).abs());
        let [second, third, fourth] =
            [2, 3, 4].map(|power| self.mean(|x| ((scale(x) - mean) / unit).powi(power)));
        [
            mean,
            unit * second.sqrt(),
            third / second.powf(1.5),
            fourth / (second * second) - 3.0,
        ]
    }

    /// `scores` span the derivatives of the log density in the estimated parameters, by quantile.
    fn against(&self, cdf: impl Fn(f64) -> f64, scores: &[&dyn Fn(f64) -> f64]) -> ShapeCheck {
        self.inflated(cdf, scores, 1.0)
    }

    fn inflated(
        &self,
        cdf: impl Fn(f64) -> f64,
        scores: &[&dyn Fn(f64) -> f64],
        factor: f64,
    ) -> ShapeCheck {
        let shares = Vec::from_iter(self.spread.iter().map(|&x| cdf(x)));
        let count = shares.len() as f64;
        let observed = (1..).map(|rank| f64::from(rank) / count);
        let p_value = p_value(factor * statistic(&shares), scores);
        self.described(p_value, &shares, observed.zip(shares.iter().copied()))
    }

    /// `curves` has the observed and the predicted share up to each value.
    fn described(
        &self,
        p_value: f64,
        uniform: &[f64],
        curves: impl Iterator<Item = (f64, f64)>,
    ) -> ShapeCheck {
        let ranks = (0..).map(|rank| (f64::from(rank) + 0.5) / uniform.len() as f64);
        let gaps = uniform.iter().zip(ranks).map(|(a, b)| (a - b).abs());
        let ends_tie = |index: usize| self.given.get(index + 1) != Some(&self.given[index]);
        let (index, (observed, predicted)) = curves
            .enumerate()
            .filter(|(index, _)| ends_tie(*index))
            .max_by(|(_, a), (_, b)| (a.0 - a.1).abs().total_cmp(&(b.0 - b.1).abs()))
            .unwrap_or_default();
        ShapeCheck {
            p_value,
            distance: gaps.fold(0.0, f64::max),
            departure: Departure::Other,
            value: self.given[index],
            observed,
            predicted,
            skewness: self.moments(|x| x)[2],
        }
    }

    fn normal(&self, scale: fn(f64) -> f64) -> ShapeCheck {
        let (count, [mean, sd, skewness, kurtosis]) =
            (self.spread.len() as f64, self.moments(scale));
        let sd = sd * (count / (count - 1.0)).sqrt();
        // Stephens' factor makes the limiting distribution hold from eight values on.
        let factor = 1.0 + 0.75 / count + 2.25 / (count * count);
        let cdf = |x| normal_cdf((scale(x) - mean) / sd);
        let squared = |share| normal_quantile(share).powi(2);
        let [low, middle, high] = [0.1, 0.5, 0.9]
            .map(|share| scale(self.spread[(share * (count - 1.0)).round() as usize]));
        // Unlike the third moment, this does not take one far value for a skew.
        let lean = (high + low - 2.0 * middle) / (high - low);
        let departure = match lean {
            _ if kurtosis < -1.0 => Departure::Flat,
            0.15.. if skewness > 0.0 => Departure::RightSkew,
            ..-0.15 if skewness < 0.0 => Departure::LeftSkew,
            _ if kurtosis > 3.0 * skewness * skewness => Departure::HeavyTails,
            _ if skewness > 0.3 => Departure::RightSkew,
            _ if skewness < -0.3 => Departure::LeftSkew,
            _ => Departure::Flat,
        };
        ShapeCheck {
            departure,
            skewness,
            ..self.inflated(cdf, &[&normal_quantile, &squared], factor)
        }
    }

    /// For data that are Gamma on a `scale`, whose `tail` holds their small values.
    fn gamma(&self, shape: f64, tail: Tail, scale: impl Fn(f64) -> f64) -> Result<ShapeCheck> {
        let (unit, rate) = (Gamma::new(shape, 1.0)?, shape / self.mean(&scale));
        let score = |share| unit.tail_quantile(tail, share).unwrap_or(f64::NAN);
        Ok(self.against(|x| unit.tail(tail, rate * scale(x)), &[&score]))
    }

    /// Whatever the censoring, the total time on test at each failure is like an ordered uniform.
    fn lifetimes(&self, censored: &[f64], shape: f64) -> ShapeCheck {
        let failures = self.spread.iter().map(|&time| (time, true));
        let mut ends = Vec::from_iter(failures.chain(censored.iter().map(|&time| (time, false))));
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (longest, ends_in_failure) = ends[ends.len() - 1];
        let age = |time: f64| (time / longest).powf(shape);

        let (mut total, mut last, mut surviving) = (0.0, 0.0, 1.0);
        let (mut totals, mut observed) = (Vec::new(), Vec::new());
        for (&(time, is_failure), running) in ends.iter().zip((1..=ends.len()).rev()) {
            total += running as f64 * (age(time) - last);
            last = age(time);
            if is_failure {
                surviving *= 1.0 - 1.0 / running as f64;
                totals.push(total);
                observed.push(1.0 - surviving);
            }
        }
        let rate = totals.len() as f64 / total;
        totals.truncate(totals.len() - usize::from(ends_in_failure));
        let shares = Vec::from_iter(totals.iter().map(|so_far| so_far / total));
        let predicted = self.spread.iter().map(|&x| -(-rate * age(x)).exp_m1());
        let curves = observed.into_iter().zip(predicted);
        let is_late = 2.0 * shares.iter().sum::<f64>() > shares.len() as f64;
        ShapeCheck {
            departure: match is_late {
                true => Departure::RisingHazard,
                false => Departure::FallingHazard,
            },
            ..self.described(p_value(statistic(&shares), &[]), &shares, curves)
        }
    }
}
