//! A family under priors that are not conjugate. With one or two unknowns, quadrature is all but exact.

mod cells;
mod likelihood;
mod predictive;

pub use cells::Cell;
use likelihood::Likelihood;
use rand::Rng;

use crate::any::{AnyPair, AnyStats};
use crate::check::{self, length, observed, parameter};
use crate::conjugate::Conjugate;
use crate::continuous::Gamma;
use crate::data::Lifetime;
use crate::error::{Error, ErrorKind, Result};
use crate::families::GammaGamma;
use crate::life::Life;
use crate::mixed::Hyperprior;
use crate::mixture::Mixture;
use crate::numeric::random;
use crate::stats::{RateStats, SufficientStats, check_weight};
use crate::tabulated::Tabulated;
use crate::univariate::{Interval, Univariate};

/// The posterior of a family's one or two parameters, each under a prior of any form.
///
/// The priors are independent. Each marginal is a [`Tabulated`], so it may have several peaks or end at a bound.
///
/// # Example
/// A Cauchy prior about zero, and one measurement far out in its tail:
/// ```
/// use conjugate_distributions::{Conjugate, Hyperprior, Integrated, NormalNormal, StudentT, Univariate};
///
/// let pair = NormalNormal::new(1.0)?;
/// let prior = Hyperprior::new(StudentT::new(0.0, 0.02, 1.0)?)?;
/// let posterior = Integrated::new(pair, pair.summarize([3.7])?, &[prior])?;
/// assert_eq!(posterior.marginal(0)?.hdr(0.8)?.len(), 2);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Integrated {
    likelihood: Likelihood,
    inner_prior: Hyperprior,
    /// The prior and the posterior of a second unknown.
    outer: Option<(Hyperprior, Tabulated)>,
    /// There is one if there is no outer unknown.
    slices: Vec<Slice>,
}

/// The inner unknown's posterior at one node of the outer one.
#[derive(Clone, Debug)]
struct Slice {
    weight: f64,
    outer: f64,
    inner: Tabulated,
}

impl Integrated {
    /// The posterior of a pair's parameters after the data behind `stats`, under one prior for each.
    ///
    /// # Errors
    /// If the parameters are shares of categories, which cannot be independent. If the number of priors is
    /// wrong, or one allows values that its parameter cannot take. If the posterior is improper, or the priors
    /// rule out all that the data allow.
    pub fn new(
        pair: impl Into<AnyPair>,
        stats: impl Into<AnyStats>,
        priors: &[Hyperprior],
    ) -> Result<Self> {
        let (pair, stats) = (pair.into(), stats.into());
        let ranges = Self::ranges(&pair)?;
        let likelihood = match ranges.len() {
            1 => Likelihood::Single(pair, stats),
            _ => Likelihood::Normal(pair, stats),
        };
        Self::fit(likelihood, priors, &ranges)
    }

    /// The posterior of the shape and the scale of Weibull `(lifetime, weight)` pairs.
    ///
    /// # Errors
    /// At the first impossible time or weight, and otherwise as for [`new`](Self::new).
    pub fn weibull(
        data: impl IntoIterator<Item = (impl Into<Lifetime>, f64)>,
        priors: &[Hyperprior],
    ) -> Result<Self> {
        let (mut units, mut failures, mut ln_product) = (Vec::new(), 0.0, 0.0);
        for (index, (unit, weight)) in data.into_iter().enumerate() {
            let Lifetime { time, censored, .. } = unit.into();
            let checked = match censored {
                true => observed("a time", time).non_negative(),
                false => observed("a time", time).positive(),
            };
            checked
                .and(check_weight(weight))
                .map_err(|error| error.at(index))?;
            units.extend((weight * time > 0.0).then(|| (time.ln(), weight.ln())));
            if !censored {
                (failures, ln_product) = (failures + weight, ln_product + weight * time.ln());
            }
        }
        Self::fit(
            Likelihood::Weibull {
                units,
                failures,
                ln_product,
            },
            priors,
            &[Interval::POSITIVE; 2],
        )
    }

    /// The posterior of the shape and the rate of Gamma data, from their statistics under any `pair` whose shape
    /// is not 1.
    ///
    /// # Errors
    /// If the pair's shape is 1, and otherwise as for [`new`](Self::new).
    pub fn gamma(pair: &GammaGamma, stats: &RateStats, priors: &[Hyperprior]) -> Result<Self> {
        let known = parameter(
            "the shape under which the data were summarized",
            pair.shape(),
        );
        let known = known.require(pair.shape() != 1.0, "other than 1")?;
        let (count, total) = (stats.weight(), stats.exposure());
        // The likelihood is that of so many copies of the mean, but for the product of the values.
        let ln_product = match pair.mle(stats) {
            Some(rate) => {
                let of_copies = count * Gamma::new(known, rate[0])?.ln_density(total / count);
                count * (total / count).ln()
                    + (pair.ln_likelihood(stats, &rate)? - of_copies) / (known - 1.0)
            }
            None => 0.0,
        };
        Self::fit(
            Likelihood::Gamma {
                count,
                total,
                ln_product,
            },
            priors,
            &[Interval::POSITIVE; 2],
        )
    }

    /// The values that each of a pair's parameters can take.
    ///
    /// # Errors
    /// If the parameters are shares of categories.
    pub fn ranges(pair: &AnyPair) -> Result<Vec<Interval>> {
        Ok(match pair.belief_family() {
            "beta" => vec![Interval::UNIT],
            "normal" => vec![Interval::REAL],
            "normal-inverse-gamma" => vec![Interval::REAL, Interval::POSITIVE],
            "dirichlet" => {
                let message = "the shares add up to one, so they cannot have independent priors";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            _ => vec![Interval::POSITIVE],
        })
    }

    fn fit(likelihood: Likelihood, priors: &[Hyperprior], ranges: &[Interval]) -> Result<Self> {
        length("priors", priors.len(), ranges.len())?;
        for (prior, range) in priors.iter().zip(ranges) {
            if !(range.contains(prior.support().lower) && range.contains(prior.support().upper)) {
                let message =
                    format!("a prior allows values outside its parameter's range, {range}");
                return Err(Error::new(ErrorKind::InvalidParameter, message));
            }
        }
        let index = likelihood.inner_index();
        let mut inner_prior = priors[index].clone();
        // This likelihood starts abruptly, and a table follows that only at an end of its support.
        if let Likelihood::Single(pair @ AnyPair::ParetoUniform(_), stats) = &likelihood {
            inner_prior = inner_prior.above(pair.mle(stats).map_or(0.0, |largest| largest[0]));
            if inner_prior.support().width() <= 0.0 {
                return Err(Error::new(
                    ErrorKind::InvalidData,
                    "a value is above every maximum that the prior allows",
                ));
            }
        }
        if let Likelihood::Normal(pair, stats) = &likelihood
            && pair.mle(stats).is_none()
            && !priors[1].is_proper()
        {
            return Err(Error::new(
                ErrorKind::Improper,
                "learning sigma needs two observations that differ, or else a proper prior on it",
            ));
        }
        let mut fitted = Self {
            likelihood,
            inner_prior,
            outer: None,
            slices: Vec::new(),
        };
        if let Some(prior) = priors.get(1 - index) {
            let ln_likelihood = |outer| Ok(fitted.inner_at(outer)?.ln_integral());
            let table = prior.posterior(&fitted.likelihood.outer_hints(), &ln_likelihood)?;
            fitted.outer = Some((prior.clone(), table));
        }
        // A Weibull's early failures move much further with its shape than its scale does.
        let least = if index == 1 { 4.0 } else { 2.0 };
        fitted.slices = fitted.slices(fitted.outer_fineness()?.max(least))?;
        Ok(fitted)
    }

    fn inner_at(&self, outer: f64) -> Result<Tabulated> {
        let section = self.likelihood.at(outer);
        self.inner_prior
            .posterior(&section.hints, &*section.ln_likelihood)
    }

    /// How much closer the outer nodes must be, for the inner unknown to move less than its width between two.
    fn outer_fineness(&self) -> Result<f64> {
        match &self.outer {
            Some((_, table)) => fineness(table, &|outer| Ok(Box::new(self.inner_at(outer)?))),
            None => Ok(1.0),
        }
    }

    fn slices(&self, fineness: f64) -> Result<Vec<Slice>> {
        let nodes = self
            .outer
            .as_ref()
            .map_or(vec![(1.0, 0.0)], |(_, table)| table.nodes(1e-9, fineness));
        sum_over(nodes, |weight, outer| {
            Ok(Slice {
                weight,
                outer,
                inner: self.inner_at(outer)?,
            })
        })
    }

    fn dimension(&self) -> usize {
        1 + usize::from(self.outer.is_some())
    }

    /// The distribution of one parameter.
    ///
    /// # Errors
    /// If there is no such parameter.
    pub fn marginal(&self, index: usize) -> Result<Tabulated> {
        check::index(index, self.dimension())?;
        match &self.outer {
            None => Ok(self.slices[0].inner.clone()),
            Some((_, table)) if index != self.likelihood.inner_index() => Ok(table.clone()),
            Some(_) => self.tabulate(
                self.inner_prior.support(),
                &|slice, x| slice.inner.ln_density(x),
                &|_, x| x,
            ),
        }
    }

    /// The table of a quantity that has this log density in each slice, and this value at each inner one.
    fn tabulate(
        &self,
        support: Interval,
        ln_density: &dyn Fn(&Slice, f64) -> f64,
        value: &dyn Fn(&Slice, f64) -> f64,
    ) -> Result<Tabulated> {
        let guides = self
            .slices
            .iter()
            .step_by(self.slices.len().div_ceil(8))
            .filter(|slice| slice.weight > 1e-6);
        let heaviest = self
            .slices
            .iter()
            .max_by(|a, b| a.weight.total_cmp(&b.weight));
        let hints = guides.chain(heaviest).flat_map(|slice| {
            slice
                .inner
                .landmarks()
                .into_iter()
                .map(move |inner| value(slice, inner))
        });
        Tabulated::within(1e-9, support, &Vec::from_iter(hints), |x| {
            let terms = self
                .slices
                .iter()
                .map(|slice| slice.weight.ln() + ln_density(slice, x));
            Ok(crate::numeric::special::ln_sum_exp(terms))
        })
    }

    /// For lifetimes, the time by which a share has `failed`, or else the mean life.
    ///
    /// # Errors
    /// If the data are no lifetimes, or the share is not strictly between 0 and 1.
    pub fn life(&self, failed: Option<f64>) -> Result<Tabulated> {
        // A life is its value at a rate of one, times a power of the inner unknown.
        let form = |outer: f64| -> Result<(f64, f64)> {
            let (pair, rate) = (self.likelihood.pair(outer)?, Gamma::new(1.0, 1.0)?);
            let root = if let AnyPair::GammaWeibull(pair) = &pair {
                pair.shape()
            } else {
                1.0
            };
            let life = match failed {
                Some(failed) => Life::until(pair, rate, failed)?,
                None => Life::mean_of(pair, rate)?,
            };
            Ok((
                life.median() * rate.median().powf(root.recip()),
                -self.likelihood.power(outer) / root,
            ))
        };
        let (factor, power) = form(self.slices[self.slices.len() / 2].outer)?;
        let factors = Vec::from_iter(
            self.slices
                .iter()
                .map(|slice| form(slice.outer).map_or(f64::NAN, |own| own.0)),
        );
        let factor_of =
            |slice: &Slice| factors[self.slices.partition_point(|own| own.outer < slice.outer)];
        let support = match self.outer {
            None => self.inner_prior.of_power(factor, power)?.support(),
            Some(_) => Interval::POSITIVE,
        };
        let ln_density = |slice: &Slice, life: f64| {
            let inner = (life / factor_of(slice)).powf(power.recip());
            Some(slice.inner.ln_density(inner) + inner.ln() - (power * life).abs().ln())
                .filter(|ln_density| ln_density.is_finite())
                .unwrap_or(f64::NEG_INFINITY)
        };
        let table = self.tabulate(support, &ln_density, &|slice, inner| {
            factor_of(slice) * inner.powf(power)
        })?;
        // A shape near zero gives lives without bound.
        Ok(match &self.outer {
            Some((shape, _)) if shape.support().lower == 0.0 => table.with_moments(None, None),
            _ => table,
        })
    }

    /// ln p(data); `None` unless every prior is proper.
    pub fn ln_evidence(&self) -> Option<f64> {
        let is_proper =
            self.inner_prior.is_proper() && self.outer.iter().all(|(prior, _)| prior.is_proper());
        is_proper.then(|| self.ln_integral())
    }

    fn ln_integral(&self) -> f64 {
        self.outer
            .as_ref()
            .map_or(&self.slices[0].inner, |(_, table)| table)
            .ln_integral()
    }

    /// The log Bayes factor for one parameter's being `value`, against its prior; `None` if that is improper.
    ///
    /// Any other parameter has the same prior under both.
    ///
    /// # Errors
    /// If there is no such parameter, or the data are impossible at that value.
    pub fn ln_bayes_factor(&self, index: usize, value: f64) -> Result<Option<f64>> {
        check::index(index, self.dimension())?;
        parameter("the value", value).finite()?;
        let at = |outer: f64| (self.likelihood.at(outer).ln_likelihood)(value);
        let (prior, ln_evidence) = match &self.outer {
            None => (&self.inner_prior, at(0.0)?),
            Some((prior, _)) if index != self.likelihood.inner_index() => {
                (prior, self.inner_at(value)?.ln_integral())
            }
            Some((prior, table)) => (
                &self.inner_prior,
                prior.posterior(&table.landmarks(), &at)?.ln_integral(),
            ),
        };
        if !ln_evidence.is_finite() {
            return Err(Error::new(
                ErrorKind::InvalidParameter,
                "the data are impossible at that value",
            ));
        }
        Ok(prior.is_proper().then(|| ln_evidence - self.ln_integral()))
    }

    /// The log density of the posterior at these `parameters`.
    ///
    /// # Errors
    /// If their number is wrong or one is NaN.
    pub fn ln_joint_density(&self, parameters: &[f64]) -> Result<f64> {
        check::coordinates(parameters, self.dimension())?;
        let (outer, inner) = self.likelihood.split(parameters);
        let Some((prior, table)) = &self.outer else {
            return Ok(self.slices[0].inner.ln_density(inner));
        };
        match prior.ln_density(outer) + self.inner_prior.ln_density(inner) {
            f64::NEG_INFINITY => Ok(f64::NEG_INFINITY),
            ln_prior => {
                Ok(ln_prior + (self.likelihood.at(outer).ln_likelihood)(inner)?
                    - table.ln_integral())
            }
        }
    }

    /// One joint draw of the parameters.
    pub fn sample(&self, rng: &mut dyn Rng) -> Vec<f64> {
        let Some((_, table)) = &self.outer else {
            return vec![self.slices[0].inner.sample(rng)];
        };
        // The inner unknown has the same rank in the slices on either side, and lies between those two values.
        let (outer, rank) = (table.sample(rng), random::uniform(rng));
        let next = self.slices.partition_point(|slice| slice.outer < outer);
        let [low, high] = [next.saturating_sub(1), next.min(self.slices.len() - 1)]
            .map(|index| &self.slices[index]);
        let share = if high.outer > low.outer {
            (outer - low.outer) / (high.outer - low.outer)
        } else {
            0.0
        };
        let [low, high] = [low, high].map(|slice| slice.inner.quantile(rank).unwrap_or_default());
        let mut draw = vec![outer; 2];
        draw[self.likelihood.inner_index()] = low + share * (high - low);
        draw
    }
}

/// How much closer a table's nodes must be, for a `quantity` to move less than its own width between two.
fn fineness(
    table: &Tabulated,
    quantity: &dyn Fn(f64) -> Result<Box<dyn Univariate>>,
) -> Result<f64> {
    let quartiles = table.interval(0.5)?;
    let shift = quantity(quartiles.upper)?.median() - quantity(quartiles.lower)?.median();
    let middle = quantity(table.median())?;
    let width = middle
        .interval(0.5)?
        .width()
        .max(f64::from(middle.is_discrete()));
    Ok((1.5 * shift.abs() / width).max(1.0))
}

/// A `term` at each node. One that fails is left out if it is so far in a tail that floats give out there.
fn sum_over<T>(nodes: Vec<(f64, f64)>, term: impl Fn(f64, f64) -> Result<T>) -> Result<Vec<T>> {
    let kept =
        |(weight, value)| Some(term(weight, value)).filter(|term| term.is_ok() || weight > 1e-7);
    nodes.into_iter().filter_map(kept).collect()
}

impl AnyPair {
    /// The distribution of the total of the `next` trials, units of exposure or observations, if the pair's one
    /// parameter has each of these `(weight, value)` pairs' values with that weight.
    ///
    /// # Errors
    /// If the pair has several parameters, a value is out of range, or the total has no closed form.
    pub fn predictive_among(
        &self,
        values: &[(f64, f64)],
        next: f64,
    ) -> Result<Box<dyn Univariate>> {
        let part = |&(weight, value): &(f64, f64)| Ok((weight, predictive::at(self, value, next)?));
        let parts = values.iter().map(part).collect::<Result<Vec<_>>>()?;
        Ok(Box::new(predictive::Predictive::exact(Mixture::new(
            parts,
        )?)))
    }
}
