//! A pair, a prior and the data so far: the object that answers questions.

mod saved;
mod variations;

use rand::Rng;

use crate::check::{self, parameter};
use crate::conjugate::Conjugate;
use crate::error::{Error, ErrorKind};
use crate::into_datum::IntoDatum;
use crate::mixture::Mixture;
use crate::numeric::special::ln_sum_exp;
use crate::stats::SufficientStats;
use crate::univariate::Univariate;

/// A conjugate pair with a prior and the statistics of the data seen so far.
///
/// The prior is one belief, a mixture of them, or the pair's default, which may be improper.
/// It is kept apart from the data, so forgetting returns to it and any batching gives the same
/// answers. A failed update changes nothing.
///
/// It serializes, if its pair and belief do, with a format number and the pair's name. Loading it as
/// another pair is an error.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, BetaBinomial, Model};
///
/// let mut defects = Model::new(BetaBinomial, Beta::new(1.0, 9.0)?);
/// defects.observe_all([(2, 50), (1, 40)])?;
/// assert!(defects.observe((12, 10)).is_err());
///
/// assert_eq!(defects.posterior()?, Beta::new(4.0, 96.0)?);
/// assert!(defects.marginal(0)?.survival(0.1) < 0.01);
/// assert_eq!(defects.predictive(100.0)?.mean(), Some(4.0));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Model<C: Conjugate> {
    pair: C,
    /// `None` is the pair's improper default.
    prior: Option<Mixture<C::Belief>>,
    stats: C::Stats,
}

impl<C: Conjugate> Model<C> {
    /// A model with no data yet. The prior is a belief or a [`Mixture`] of beliefs.
    pub fn new(pair: C, prior: impl Into<Mixture<C::Belief>>) -> Self {
        Self {
            pair,
            prior: Some(prior.into()),
            stats: C::Stats::default(),
        }
    }

    /// A model with no data yet, under the pair's [default prior](Conjugate::default_prior).
    pub fn with_default_prior(pair: C) -> Self {
        Self {
            prior: pair.default_prior().belief().cloned().map(Mixture::from),
            pair,
            stats: C::Stats::default(),
        }
    }

    /// The same model without its data, whose marginals and predictives are the prior's.
    pub fn before_data(&self) -> Self {
        let stats = C::Stats::default();
        Self {
            stats,
            ..self.clone()
        }
    }

    /// The likelihood, with its known constants.
    pub fn pair(&self) -> &C {
        &self.pair
    }

    /// The prior, as a mixture of one belief or more; `None` if it is improper.
    pub fn prior(&self) -> Option<&Mixture<C::Belief>> {
        self.prior.as_ref()
    }

    /// The statistics of the data so far.
    pub fn stats(&self) -> &C::Stats {
        &self.stats
    }

    /// Adds one datum.
    ///
    /// # Errors
    /// If it is impossible under the model.
    pub fn observe(&mut self, datum: impl IntoDatum<C::Datum>) -> Result<(), Error> {
        self.observe_weighted(datum, 1.0)
    }

    /// Adds one datum as if it had been seen `weight` times.
    ///
    /// # Errors
    /// If it is impossible, or the weight is negative or not finite.
    pub fn observe_weighted(
        &mut self,
        datum: impl IntoDatum<C::Datum>,
        weight: f64,
    ) -> Result<(), Error> {
        self.pair.add(&mut self.stats, &datum.into_datum(), weight)
    }

    /// Adds a batch: all of it or none.
    ///
    /// # Errors
    /// At the first impossible datum, with its [index](Error::index).
    pub fn observe_all(
        &mut self,
        data: impl IntoIterator<Item: IntoDatum<C::Datum>>,
    ) -> Result<(), Error> {
        self.merge(&self.pair.summarize(data)?)
    }

    /// Adds the data behind `stats`, which must come from a pair with the same known constants.
    ///
    /// # Errors
    /// If a sum overflows or the numbers of categories differ.
    pub fn merge(&mut self, stats: &C::Stats) -> Result<(), Error> {
        self.stats.merge(stats)
    }

    /// Discounts all data so far by `factor`, so that the belief drifts back toward the prior.
    ///
    /// Calling it before each datum gives a memory of about 1 / (1 − factor) data.
    ///
    /// # Errors
    /// If `factor` is not from 0 to 1, or the statistic is a maximum.
    pub fn forget(&mut self, factor: f64) -> Result<(), Error> {
        self.stats.forget(factor)
    }

    /// The posterior, when the prior is not a mixture.
    ///
    /// # Errors
    /// If it is still improper, or is a [mixture](Self::posterior_mixture).
    pub fn posterior(&self) -> Result<C::Belief, Error> {
        let prior = self.prior.as_ref().map(|prior| {
            let message = "the posterior is a mixture: ask for `posterior_mixture`";
            prior
                .only()
                .ok_or_else(|| Error::new(ErrorKind::Unsupported, message))
        });
        self.pair.posterior(prior.transpose()?, &self.stats)
    }

    /// The posterior under any prior: each component updated, and reweighted by its evidence.
    ///
    /// # Errors
    /// If it is still improper.
    pub fn posterior_mixture(&self) -> Result<Mixture<C::Belief>, Error> {
        let Some(prior) = self
            .prior
            .as_ref()
            .filter(|prior| prior.weights().len() > 1)
        else {
            return self.posterior().map(Mixture::from);
        };
        let ln_weights = self.ln_joint_weights(prior)?;
        let highest = ln_weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let update = |(ln_weight, belief): (&f64, _)| {
            Ok((
                (ln_weight - highest).exp(),
                self.pair.posterior(Some(belief), &self.stats)?,
            ))
        };
        let parts = ln_weights.iter().zip(prior.components()).map(update);
        Mixture::new(parts.collect::<Result<Vec<_>, Error>>()?)
    }

    /// ln(weight · evidence) of each component.
    fn ln_joint_weights(&self, prior: &Mixture<C::Belief>) -> Result<Vec<f64>, Error> {
        let joint = |(weight, belief): (f64, _)| {
            Ok(weight.ln() + self.pair.ln_evidence(belief, &self.stats)?)
        };
        let ln_weights: Vec<f64> = prior.iter().map(joint).collect::<Result<_, Error>>()?;
        if !ln_sum_exp(ln_weights.iter().copied()).is_finite() {
            let message = "the data are so far from the prior that the log evidence overflows";
            return Err(Error::new(ErrorKind::Overflow, message));
        }
        Ok(ln_weights)
    }

    /// ln p(data), every constant included; `None` under an improper prior.
    ///
    /// # Errors
    /// If it overflows, or the prior is for another number of categories.
    pub fn ln_evidence(&self) -> Result<Option<f64>, Error> {
        let total = |prior| self.ln_joint_weights(prior).map(ln_sum_exp);
        self.prior.as_ref().map(total).transpose()
    }

    /// The posterior distribution of the parameter at `index`.
    ///
    /// # Errors
    /// If the posterior is still improper, or there is no such parameter.
    pub fn marginal(&self, index: usize) -> Result<Box<dyn Univariate>, Error> {
        self.posterior_mixture()?.marginal(index)
    }

    /// The posterior distribution of the parameter with this [name](Conjugate::parameter_names).
    ///
    /// # Errors
    /// If the posterior is still improper, or there is no such parameter.
    pub fn parameter(&self, name: &str) -> Result<Box<dyn Univariate>, Error> {
        let names = self.pair.parameter_names();
        let index = names
            .iter()
            .position(|known| known == name)
            .ok_or_else(|| {
                let known = names.join(", ");
                let message = format!("there is no parameter `{name}`; the parameters are {known}");
                Error::new(ErrorKind::InvalidParameter, message)
            })?;
        self.marginal(index)
    }

    /// One draw of all the parameters from the posterior.
    ///
    /// For many, draw from the [posterior](Self::posterior_mixture) itself.
    ///
    /// ```
    /// use conjugate_distributions::rand::{SeedableRng, rngs::StdRng};
    /// use conjugate_distributions::{BetaBinomial, Model};
    ///
    /// let mut model = Model::with_default_prior(BetaBinomial);
    /// model.observe((300, 1000))?;
    /// assert!((model.sample(&mut StdRng::seed_from_u64(1))?[0] - 0.3).abs() < 0.1);
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the posterior is still improper.
    pub fn sample(&self, rng: &mut dyn Rng) -> Result<Vec<f64>, Error> {
        Ok(self.posterior_mixture()?.sample_parameters(rng))
    }

    /// The distribution of the total of the `next` trials, units of exposure or observations.
    ///
    /// # Errors
    /// As for [`predictives`](Self::predictives), or if the data are categories.
    pub fn predictive(&self, next: f64) -> Result<Box<dyn Univariate>, Error> {
        let [only] = self.predictives(next)?.try_into().map_err(|_| {
            let message = "each category has a predictive of its own: ask for `predictives`";
            Error::new(ErrorKind::Unsupported, message)
        })?;
        Ok(only)
    }

    /// The [predictive](Self::predictive) of each category, or else the only one.
    ///
    /// # Errors
    /// If the posterior is still improper, `next` is out of range, or there is no closed form.
    pub fn predictives(&self, next: f64) -> Result<Vec<Box<dyn Univariate>>, Error> {
        let posterior = self.posterior_mixture()?;
        if let Some(only) = posterior.only() {
            return self.pair.predictives(only, next);
        }
        let mut outcomes: Vec<Vec<_>> = Vec::new();
        for (weight, belief) in posterior.active() {
            let predictives = self.pair.predictives(belief, next)?;
            outcomes.resize_with(predictives.len(), Vec::new);
            for (parts, predictive) in outcomes.iter_mut().zip(predictives) {
                parts.push((weight, predictive));
            }
        }
        let mix = |parts| Ok(Box::new(Mixture::new(parts)?) as _);
        outcomes.into_iter().map(mix).collect()
    }

    /// ln p(`datum` | data so far): the joint predictive density, which every pair has.
    ///
    /// # Errors
    /// If the posterior is still improper or the datum is impossible.
    pub fn ln_predictive_density(&self, datum: impl IntoDatum<C::Datum>) -> Result<f64, Error> {
        let posterior = self.posterior_mixture()?;
        let mut next = Self::new(self.pair.clone(), posterior.clone());
        next.observe(datum)?;
        next.ln_joint_weights(&posterior).map(ln_sum_exp)
    }

    /// The parameters that make the data most likely, if there is one such finite point.
    pub fn mle(&self) -> Option<Vec<f64>> {
        self.pair.mle(&self.stats)
    }

    /// ln p(data | parameters), every constant included.
    ///
    /// # Errors
    /// If the number of parameters is wrong or one is NaN.
    pub fn ln_likelihood(&self, parameters: &[f64]) -> Result<f64, Error> {
        self.pair.ln_likelihood(&self.stats, parameters)
    }

    /// The prior's log density, up to a constant if it is improper.
    ///
    /// # Errors
    /// If the number of parameters is wrong or one is NaN.
    pub fn ln_prior_density(&self, parameters: &[f64]) -> Result<f64, Error> {
        match &self.prior {
            Some(prior) => prior.ln_joint_density(parameters),
            None => self.pair.default_prior().ln_joint_density(parameters),
        }
    }

    /// The share, from 0 to 1, that the data have in the posterior mean.
    ///
    /// Under a mixture it is the components' average, by their posterior weights.
    ///
    /// # Errors
    /// If the posterior is still improper.
    pub fn data_weight(&self) -> Result<f64, Error> {
        let posterior = self.posterior_mixture()?;
        let Some(prior) = &self.prior else {
            return Ok(self.pair.data_weight(None, &self.stats));
        };
        let share =
            |(weight, belief): (&f64, _)| weight * self.pair.data_weight(Some(belief), &self.stats);
        Ok(posterior
            .weights()
            .iter()
            .zip(prior.components())
            .map(share)
            .sum::<f64>()
            .min(1.0))
    }

    /// The [p-value of the data under the prior](Conjugate::conflict_p_value); small means conflict.
    ///
    /// Data conflict with a mixture only if they do with every component, so it is the largest of
    /// theirs. `None` under an improper prior or without data.
    pub fn conflict_p_value(&self) -> Option<f64> {
        let p_value = |(_, belief)| self.pair.conflict_p_value(belief, &self.stats);
        self.prior
            .as_ref()?
            .active()
            .filter_map(p_value)
            .reduce(f64::max)
    }

    /// ln of the Bayes factor for "the parameters are exactly these" against the prior.
    ///
    /// Positive values favour the point. `None` under an improper prior.
    ///
    /// # Errors
    /// If the number of parameters is wrong or one is NaN.
    pub fn ln_bayes_factor(&self, parameters: &[f64]) -> Result<Option<f64>, Error> {
        let ln_likelihood = self.ln_likelihood(parameters)?;
        Ok(self
            .ln_evidence()?
            .map(|ln_evidence| ln_likelihood - ln_evidence))
    }

    /// The same for "the parameter at `index` is exactly `value`", leaving the others free.
    ///
    /// They keep their prior given that value, which makes this the Savage–Dickey ratio.
    ///
    /// # Errors
    /// If there is no such parameter, or there are several and the prior's density at `value` is
    /// zero or infinite.
    pub fn ln_marginal_bayes_factor(&self, index: usize, value: f64) -> Result<Option<f64>, Error> {
        let dimension = self.pair.parameter_names().len();
        check::index(index, dimension)?;
        match &self.prior {
            _ if dimension == 1 => self.ln_bayes_factor(&[value]),
            None => Ok(None),
            Some(prior) => {
                let before = prior.marginal(index)?.ln_density(value);
                let requirement = "where the prior's density is positive and finite";
                parameter("the hypothesis", value).require(before.is_finite(), requirement)?;
                Ok(Some(self.marginal(index)?.ln_density(value) - before))
            }
        }
    }
}
