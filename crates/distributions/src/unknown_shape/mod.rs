//! Weibull and Gamma lifetimes whose shape is learned too.
//!
//! Given the shape, the rate is G / b for a standard Gamma variate G. So the logarithm of every
//! quantity of interest is a straight line in ln G, and its density is one integral over the shape.

mod evidence;

use evidence::{Sample, Sizes, Times};

use crate::check::{observed, parameter};
use crate::conjugate::Conjugate;
use crate::continuous::Gamma;
use crate::data::Lifetime;
use crate::error::{Error, ErrorKind, Result};
use crate::families::{GammaGamma, GammaWeibull};
use crate::numeric::special::{gammaincinv, ln_beta, ln_gamma, ln_gamma_excess};
use crate::predictive::{how_many, only_one};
use crate::stats::{RateStats, SufficientStats, check_weight};
use crate::tabulated::Tabulated;
use crate::template::ExponentialFamily;
use crate::univariate::{Interval, Tail, Univariate};

/// The posterior of [`GammaWeibull`] or [`GammaGamma`] data when the shape is unknown too.
///
/// The prior is flat in ln shape. By default it is flat in ln scale too, under which a Weibull's
/// intervals have exactly their nominal coverage on complete samples. A Gamma prior on the rate
/// may replace that part.
///
/// # Example
/// ```
/// use conjugate_distributions::{Univariate, UnknownShape};
///
/// let hours = [(410.0, false), (560.0, false), (720.0, false), (830.0, false), (900.0, true)];
/// let bearings = UnknownShape::weibull(None, hours.map(|unit| (unit, 1.0)))?;
/// assert!(bearings.shape().survival(1.0) > 0.9); // they wear out
/// assert!(bearings.life(0.5)?.interval(0.95)?.contains(700.0));
/// assert!(bearings.predictive(1.0)?.survival(300.0) > 0.8);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UnknownShape {
    sample: Sample,
    shape: Tabulated,
}

/// The rate's posterior at one shape: Gamma(`count`, exp(`ln_exposure`)).
#[derive(Clone, Copy)]
struct Conditional {
    count: f64,
    ln_exposure: f64,
}

impl UnknownShape {
    /// Weibull lifetimes, right-censored or not, each with its weight.
    ///
    /// They have no sufficient statistic, so it keeps the distinct times.
    ///
    /// # Errors
    /// At the first impossible time or weight, with its [index](Error::index), or unless there are
    /// two failures at different times.
    pub fn weibull(
        rate_prior: Option<Gamma>,
        data: impl IntoIterator<Item = (impl Into<Lifetime>, f64)>,
    ) -> Result<Self> {
        let mut units = Vec::new();
        for (index, (unit, weight)) in data.into_iter().enumerate() {
            let unit: Lifetime = unit.into();
            let time = observed("a time", unit.time);
            let checked = if unit.censored {
                time.non_negative()
            } else {
                time.positive()
            };
            checked
                .and(check_weight(weight))
                .map_err(|error| error.at(index))?;
            if weight > 0.0 && unit.time > 0.0 {
                units.push((unit, weight));
            }
        }
        let mut failures = units.iter().filter(|unit| !unit.0.censored);
        let first = failures.next().map(|unit| unit.0.time);
        if failures.all(|unit| Some(unit.0.time) == first) {
            return Err(too_few("two failures at different times"));
        }
        Self::fit(Sample::Weibull(Times::new(rate_prior, units)))
    }

    /// Gamma data, from their statistics under any known shape but 1, which would hide Σ ln x.
    ///
    /// # Errors
    /// If that shape is 1, or unless two values differ by more than rounding.
    pub fn gamma(rate_prior: Option<Gamma>, pair: &GammaGamma, stats: &RateStats) -> Result<Self> {
        let known = parameter(
            "the shape under which the data were summarized",
            pair.shape(),
        );
        let known = known.require(pair.shape() != 1.0, "other than 1")?;
        let (count, total) = (stats.weight(), stats.exposure());
        let needed = || too_few("two values that differ");
        let peak = pair.ln_likelihood(stats, &pair.mle(stats).ok_or_else(needed)?)?;
        let level = ln_gamma_excess(known) + (total / count).ln();
        let gap = -(peak / count + level) / (known - 1.0);
        if gap * (known - 1.0).abs() <= 1e-12 * (1.0 + level.abs()) {
            return Err(needed());
        }
        Self::fit(Sample::Gamma(Sizes {
            prior: rate_prior,
            count,
            total,
            gap,
        }))
    }

    fn fit(sample: Sample) -> Result<Self> {
        let ln_density = |shape| Ok(sample.ln_posterior(shape));
        let shape = Tabulated::new(Interval::POSITIVE, &[0.5, 1.0, 3.0], ln_density)?;
        Ok(Self { sample, shape })
    }

    /// The posterior of the shape.
    pub fn shape(&self) -> &Tabulated {
        &self.shape
    }

    /// The posterior of the rate. A Weibull's depends on the unit of time through the shape, so a
    /// [life](Self::life) says more.
    ///
    /// # Errors
    /// If its tails are too heavy to tabulate, as with each answer below.
    pub fn rate(&self) -> Result<Tabulated> {
        self.ln_rate()?.onto(Interval::POSITIVE)
    }

    /// The posterior of the rate's logarithm, which stays finite where a Weibull's rate underflows.
    ///
    /// # Errors
    /// As for [`rate`](Self::rate).
    pub fn ln_rate(&self) -> Result<Tabulated> {
        self.along(|_| (0.0, 1.0))
    }

    /// The posterior of the time by which the share `failed` has failed: the median life at ½.
    ///
    /// A shape near zero makes any life astronomical, so it has no mean.
    ///
    /// # Errors
    /// Unless `failed` is strictly between 0 and 1.
    pub fn life(&self, failed: f64) -> Result<Tabulated> {
        parameter("the share that has failed", failed).fraction()?;
        self.duration(|shape| match self.sample {
            Sample::Weibull(_) => (-(-failed).ln_1p()).ln() / shape,
            Sample::Gamma(_) => match gammaincinv(shape, failed) {
                standard if standard > 1e-100 => standard.ln(),
                _ => (failed.ln() + ln_gamma(shape + 1.0)) / shape,
            },
        })
    }

    /// The posterior of the mean life, which has a median but no mean of its own.
    ///
    /// # Errors
    /// As for [`rate`](Self::rate).
    pub fn mean_life(&self) -> Result<Tabulated> {
        self.duration(|shape| match self.sample {
            Sample::Weibull(_) => ln_gamma(1.0 + shape.recip()),
            Sample::Gamma(_) => shape.ln(),
        })
    }

    /// The distribution of the total of the `next` observations.
    ///
    /// # Errors
    /// If `next` is not a count, or is more than 1 for a Weibull.
    pub fn predictive(&self, next: f64) -> Result<Tabulated> {
        how_many(next)?;
        let is_weibull = matches!(self.sample, Sample::Weibull(_));
        if is_weibull {
            only_one(GammaWeibull::NAME, next)?;
        }
        // x^power over the exposure is the odds of a Beta variate.
        let form = |shape: f64| {
            if is_weibull {
                (1.0, shape)
            } else {
                (next * shape, 1.0)
            }
        };
        let typical = |shape: f64, given: Conditional| {
            let (count, power) = form(shape);
            (given.ln_exposure + (count / given.count).ln()) / power
        };
        let table = self.tabulate(typical, |shape, given| {
            let ((a, power), b) = (form(shape), given.count);
            let constant = power.ln() - ln_beta(a, b);
            move |ln_x: f64| {
                let ln_odds = power * ln_x - given.ln_exposure;
                let straight = a * (-ln_odds).max(0.0) + b * ln_odds.max(0.0);
                constant - straight - (a + b) * (-ln_odds.abs()).exp().ln_1p()
            }
        })?;
        Ok(table.onto(Interval::POSITIVE)?.with_moments(None, None))
    }

    /// The log posterior density of the shape and the rate's logarithm together.
    pub fn ln_joint_density(&self, shape: f64, ln_rate: f64) -> f64 {
        if shape <= 0.0 || shape == f64::INFINITY {
            return f64::NEG_INFINITY;
        }
        let ln_posterior = self.sample.ln_posterior(shape);
        let given = self.sample.conditional(shape, ln_posterior);
        ln_posterior - self.shape.ln_integral() + given.ln_density()(ln_rate)
    }

    /// The rate's Gamma posterior if the data's `shape` were known, as that Gamma's shape and the
    /// logarithm of its rate. The rate itself overflows for a Weibull of large shape.
    ///
    /// # Errors
    /// Unless `shape` is positive and finite.
    pub fn rate_given(&self, shape: f64) -> Result<(f64, f64)> {
        parameter("shape", shape).positive()?;
        let ln_posterior = self.sample.ln_posterior(shape);
        let given = self.sample.conditional(shape, ln_posterior);
        Ok((given.count, given.ln_exposure))
    }

    /// A time whose logarithm is `ln_standard(shape)` when the rate is 1.
    fn duration(&self, ln_standard: impl Fn(f64) -> f64) -> Result<Tabulated> {
        let table = self.along(|shape| match self.sample {
            Sample::Weibull(_) => (ln_standard(shape), -shape.recip()),
            Sample::Gamma(_) => (ln_standard(shape), -1.0),
        })?;
        Ok(table.onto(Interval::POSITIVE)?.with_moments(None, None))
    }

    /// The posterior of shift + slope · ln rate, where `line` gives both at each shape.
    fn along(&self, line: impl Fn(f64) -> (f64, f64)) -> Result<Tabulated> {
        let typical = |shape, given: Conditional| {
            let (shift, slope) = line(shape);
            shift + slope * (given.count.ln() - given.ln_exposure)
        };
        self.tabulate(typical, |shape, given| {
            let ((shift, slope), of_ln_rate) = (line(shape), given.ln_density());
            let ln_slope = slope.abs().ln();
            move |y: f64| of_ln_rate((y - shift) / slope) - ln_slope
        })
    }

    /// The posterior of a quantity, from its `typical` value and its log density at each shape.
    fn tabulate<F: Fn(f64) -> f64>(
        &self,
        typical: impl Fn(f64, Conditional) -> f64,
        ln_density: impl Fn(f64, Conditional) -> F,
    ) -> Result<Tabulated> {
        let given = |shape| {
            let ln_posterior = self.shape.ln_density(shape) + self.shape.ln_integral();
            self.sample.conditional(shape, ln_posterior)
        };
        let middle = self.shape.interval(0.5)?;
        let hints = [middle.lower, self.shape.median(), middle.upper].map(|k| typical(k, given(k)));
        // Beyond its table, the shape's density falls far more slowly than the true one. A huge
        // shape pins a Gamma's mean to the data's, so out there it would put a spike at that value.
        let largest = self.shape.tail_quantile(Tail::Upper, 1e-14)?;
        let ln_mean = self.shape.ln_expectations(1e-11, |shape| {
            let shape = shape.min(largest);
            ln_density(shape, given(shape))
        });
        Tabulated::within(1e-9, Interval::REAL, &hints, |y| {
            Ok(ln_mean(&|at_shape| at_shape(y)))
        })
    }
}

impl UnknownShape {
    /// One joint draw of the shape and of the logarithm of the rate.
    ///
    /// # Errors
    /// If the rate at the shape that was drawn is beyond the range of floats.
    pub fn sample(&self, rng: &mut dyn rand::Rng) -> Result<(f64, f64)> {
        let shape = self.shape().sample(rng);
        let (count, ln_exposure) = self.rate_given(shape)?;
        Ok((
            shape,
            crate::numeric::random::ln_gamma(count, rng) - ln_exposure,
        ))
    }
}

impl Conditional {
    /// Of the rate's logarithm.
    fn ln_density(self) -> impl Fn(f64) -> f64 {
        let (ln_count, ln_peak) = (self.count.ln(), -ln_gamma_excess(self.count));
        move |ln_rate| {
            let step = ln_rate + self.ln_exposure - ln_count;
            ln_peak - self.count * (step.exp_m1() - step)
        }
    }
}

fn too_few(needed: &str) -> Error {
    let message = format!("learning the shape needs {needed}; otherwise give the shape");
    Error::new(ErrorKind::Improper, message)
}
