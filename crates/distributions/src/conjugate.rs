//! A likelihood together with the family of beliefs that it keeps closed.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use crate::belief::Belief;
use crate::diagnostics::dispersion::Dispersion;
use crate::error::Error;
use crate::into_datum::IntoDatum;
use crate::prior::{self, DefaultPrior, Recipe};
use crate::stats::SufficientStats;
use crate::univariate::Univariate;

/// A conjugate pair: a likelihood with its known constants, and the beliefs that go with it.
///
/// A pair holds no prior and no data. [`Model`](crate::Model) holds all three, and is the way to
/// do inference. Most pairs implement this trait by way of
/// [`ExponentialFamily`](crate::ExponentialFamily). Wherever a prior is an `Option`, `None` is
/// the [default prior](Self::default_prior).
///
/// # Example
/// ```
/// use conjugate_distributions::{Conjugate, Gamma, GammaPoisson};
///
/// let stats = GammaPoisson.summarize([(3, 2.0), (5, 0.5)])?;
/// let prior = GammaPoisson.prior_from_keys(&[("mean", 2.0), ("strength", 1.0)])?;
/// assert_eq!(GammaPoisson.posterior(Some(&prior), &stats)?, Gamma::new(10.0, 3.5)?);
/// assert_eq!(GammaPoisson.mle(&stats), Some(vec![3.2]));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
pub trait Conjugate: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// One observation.
    type Datum: Clone + Debug + Send + Sync;
    /// What is remembered of the data.
    type Stats: SufficientStats;
    /// The family of the prior and the posterior.
    type Belief: Belief;

    /// The pair's name, such as `"gamma-poisson"`.
    fn name(&self) -> &'static str;

    /// The names of the unknown parameters, in the order used throughout.
    fn parameter_names(&self) -> Vec<String>;

    /// Adds `datum` to `stats` as if it had been seen `weight` times, which need not be whole.
    ///
    /// # Errors
    /// If the datum is impossible, the weight is negative or not finite, or a sum overflows.
    /// Then `stats` is unchanged.
    fn add(&self, stats: &mut Self::Stats, datum: &Self::Datum, weight: f64) -> Result<(), Error>;

    /// The statistics of a batch, in one pass.
    ///
    /// # Errors
    /// At the first impossible datum, with its [index](Error::index).
    fn summarize(
        &self,
        data: impl IntoIterator<Item: IntoDatum<Self::Datum>>,
    ) -> Result<Self::Stats, Error> {
        self.summarize_weighted(data.into_iter().map(|datum| (datum, 1.0)))
    }

    /// The statistics of a batch of `(datum, weight)` pairs.
    ///
    /// # Errors
    /// At the first impossible datum or weight, with its [index](Error::index).
    fn summarize_weighted<D: IntoDatum<Self::Datum>>(
        &self,
        data: impl IntoIterator<Item = (D, f64)>,
    ) -> Result<Self::Stats, Error> {
        let mut stats = Self::Stats::default();
        for (index, (datum, weight)) in data.into_iter().enumerate() {
            self.add(&mut stats, &datum.into_datum(), weight)
                .map_err(|error| error.at(index))?;
        }
        Ok(stats)
    }

    /// ln p(data | parameters), every constant included: −∞ for impossible parameters.
    ///
    /// # Errors
    /// If the number of parameters is wrong or one is NaN.
    fn ln_likelihood(&self, stats: &Self::Stats, parameters: &[f64]) -> Result<f64, Error>;

    /// The parameters that make the data most likely, if there is one such finite point.
    fn mle(&self, stats: &Self::Stats) -> Option<Vec<f64>>;

    /// Jeffreys' prior, or a reference prior where that is the usual choice.
    fn default_prior(&self) -> DefaultPrior<Self::Belief>;

    /// The ways to state a prior. The first takes the hyperparameters themselves.
    fn prior_recipes(&self) -> Vec<Recipe<Self::Belief>>;

    /// The prior that these keys state, in any order, by one of the [recipes](Self::prior_recipes).
    ///
    /// # Errors
    /// If a value is out of range, or the keys fit no recipe; the message then lists them.
    fn prior_from_keys(&self, keys: &[(impl AsRef<str>, f64)]) -> Result<Self::Belief, Error> {
        prior::follow(&self.prior_recipes(), keys)
    }

    /// The belief after the data.
    ///
    /// # Errors
    /// If it is still improper or overflows, or the prior is for another number of categories.
    fn posterior(
        &self,
        prior: Option<&Self::Belief>,
        stats: &Self::Stats,
    ) -> Result<Self::Belief, Error>;

    /// ln p(data), of the data in their given order, every constant included.
    ///
    /// # Errors
    /// As for [`posterior`](Self::posterior).
    fn ln_evidence(&self, prior: &Self::Belief, stats: &Self::Stats) -> Result<f64, Error>;

    /// The distribution of the total of the `next` trials, units of exposure or observations.
    ///
    /// There is one for each category, or else just one.
    ///
    /// # Errors
    /// If `next` is out of range, or the total has no closed form.
    fn predictives(
        &self,
        belief: &Self::Belief,
        next: f64,
    ) -> Result<Vec<Box<dyn Univariate>>, Error>;

    /// The share, from 0 to 1, that the data have in the posterior mean; the prior has the rest.
    fn data_weight(&self, prior: Option<&Self::Belief>, stats: &Self::Stats) -> f64;

    /// The belief's ν and n₀, if the pair follows the exponential-family template.
    fn natural(&self, belief: Option<&Self::Belief>) -> Option<Natural> {
        let _ = belief;
        None
    }

    /// The p-value of the sufficient statistic under the prior predictive; small means conflict.
    ///
    /// It is two-sided. A count must be both in a tail and improbable, so that no result
    /// conflicts with a flat prior. Several statistics get Bonferroni's correction. `None` if
    /// there are no data or the pair has no such check.
    fn conflict_p_value(&self, prior: &Self::Belief, stats: &Self::Stats) -> Option<f64> {
        let _ = (prior, stats);
        None
    }

    /// Whether `(datum, weight)` rows vary more than one value of the parameter can explain.
    ///
    /// `None` if there are too few to tell. Also `None` unless they are binomial, Poisson or
    /// multinomial counts, or normal with a known σ.
    ///
    /// # Errors
    /// At the first impossible datum or weight, with its [index](Error::index).
    fn overdispersion(&self, rows: &[(Self::Datum, f64)]) -> Result<Option<Dispersion>, Error> {
        self.summarize_weighted(rows.iter().cloned()).map(|_| None)
    }
}

/// A belief in the template's terms: its density in η is ∝ exp(η · ν − n₀A(η)).
///
/// Data add ΣT to ν and their total size to n₀, and the expectation of T per unit size is ν/n₀.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Natural {
    /// ν: one number, or one for each category.
    pub nu: Vec<f64>,
    /// n₀. A belief so vague that T has no expectation can have n₀ ≤ 0.
    pub n0: f64,
}

impl Natural {
    /// The pair (ν, n₀).
    pub fn new(nu: impl Into<Vec<f64>>, n0: f64) -> Self {
        let nu = nu.into();
        Self { nu, n0 }
    }
}

/// `data / (data + prior)`, and zero without data.
pub(crate) fn share_of(data: f64, prior: f64) -> f64 {
    if data > 0.0 {
        data / (data + prior)
    } else {
        0.0
    }
}
