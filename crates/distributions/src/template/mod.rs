//! The exponential-family template: from T, h and A to a conjugate pair.

mod form;
mod multinomial;
mod normal;
mod quadrature;
mod rate;
mod trial;
mod variance;

use std::fmt::Debug;

use form::Form;
pub use form::{BeliefOf, StatisticOf, StatsOf};
pub use multinomial::MultinomialForm;
pub use normal::NormalForm;
pub use quadrature::Quadrature;
pub use rate::{GammaForm, PoissonForm};
pub use trial::{BinomialForm, NegativeBinomialForm};
pub use variance::VarianceForm;

use crate::check;
use crate::conjugate::{Conjugate, Natural};
use crate::diagnostics::dispersion::Dispersion;
use crate::error::{Error, ErrorKind};
use crate::into_datum::IntoDatum;
use crate::prior::{DefaultPrior, Recipe};
use crate::stats::{SufficientStats, check_weight};
use crate::univariate::Univariate;

/// A likelihood p(x | η) = h(x) exp(η T(x) − n(x) A(η)), which makes it a [`Conjugate`] pair.
///
/// The prior ∝ exp(ην − n₀A(η)) is conjugate: data add ΣT to ν and Σn to n₀. A family states T,
/// n and h, and names the [`Form`](Self::Form) of its A. Updates, evidence and the predictive
/// density follow. These methods are for implementors, and most trust their arguments: to use a
/// family, go through [`Model`](crate::Model).
///
/// # Example
/// Counts that cannot be zero have no prior in closed form, so the normaliser is by quadrature.
/// ```
/// use conjugate_distributions::*;
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct PositivePoisson;
///
/// impl LogPartition for PositivePoisson {
///     fn range(&self) -> Interval { Interval::REAL }
///     fn evaluate(&self, eta: f64) -> f64 {
///         let rate = eta.exp();
///         if eta < -40.0 { eta } else { rate + (-(-rate).exp_m1()).ln() }
///     }
/// }
///
/// impl ExponentialFamily for PositivePoisson {
///     type Datum = u8;
///     type Form = Quadrature;
///     const NAME: &'static str = "positive-poisson";
///     const PARAMETER: &'static str = "ln_rate";
///
///     fn check(&self, &count: &u8) -> Result<(), Error> {
///         if count > 0 { Ok(()) } else { Err(Error::new(ErrorKind::InvalidData, "a count is 0")) }
///     }
///     fn statistic(&self, &count: &u8) -> f64 { count.into() }
///     fn ln_base(&self, &count: &u8) -> f64 { -(1..=count).map(|k| f64::from(k).ln()).sum::<f64>() }
/// }
///
/// let mut model = Model::new(PositivePoisson, NaturalBelief::new(PositivePoisson, 2.0, 1.0)?);
/// model.observe_all([1, 3, 2, 1, 4])?;
/// let mut total = 0.0;
/// for count in 1..=40 {
///     total += model.ln_predictive_density(count)?.exp();
/// }
/// assert!((total - 1.0).abs() < 1e-10);
/// # Ok::<(), Error>(())
/// ```
pub trait ExponentialFamily: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// One observation.
    type Datum: Clone + Debug + Send + Sync;

    /// The log-partition function A, which settles the belief and the statistics.
    ///
    /// It is [`Quadrature`] for any A, or one with a closed form: [`BinomialForm`],
    /// [`NegativeBinomialForm`], [`PoissonForm`], [`GammaForm`], [`VarianceForm`],
    /// [`NormalForm`] or [`MultinomialForm`].
    type Form: Form<Self>;

    /// The pair's name.
    const NAME: &'static str;

    /// The unknown parameter's name. Several are numbered from 1.
    const PARAMETER: &'static str;

    /// The number of parameters: more than one only for [`MultinomialForm`].
    fn dimension(&self) -> usize {
        1
    }

    /// Refuses a datum outside the support. The methods below see only data that passed.
    ///
    /// # Errors
    /// Of kind [`InvalidData`](ErrorKind::InvalidData), naming the value.
    fn check(&self, datum: &Self::Datum) -> Result<(), Error>;

    /// T(x): an `f64`, or a `Vec` of them for [`MultinomialForm`].
    fn statistic(&self, datum: &Self::Datum) -> StatisticOf<Self>;

    /// n(x), the size of a datum: 1, an exposure or a number of trials.
    fn size(&self, datum: &Self::Datum) -> f64 {
        let _ = datum;
        1.0
    }

    /// ln h(x).
    fn ln_base(&self, datum: &Self::Datum) -> f64;

    /// The datum's log density at the η that suits it best, which closed forms store for ln h.
    ///
    /// Override it where ln h and ηT − nA are both huge and cancel.
    fn ln_peak(&self, datum: &Self::Datum) -> f64 {
        self.ln_base(datum) + Self::Form::ln_supremum(&self.statistic(datum), self.size(datum))
    }

    /// The distribution of the total of the `next` data: see [`Conjugate::predictives`].
    ///
    /// # Errors
    /// By default, always: only the predictive density is known.
    fn next_totals(
        &self,
        belief: &BeliefOf<Self>,
        next: f64,
    ) -> Result<Vec<Box<dyn Univariate>>, Error> {
        let _ = (belief, next);
        let message = format!(
            "{} has a predictive density, but no predictive distribution in closed form",
            Self::NAME
        );
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    /// Adds a checked datum with a checked weight. Override it to keep digits that T would lose.
    ///
    /// # Errors
    /// If a sum overflows.
    fn accumulate(
        &self,
        stats: &mut StatsOf<Self>,
        datum: &Self::Datum,
        weight: f64,
    ) -> Result<(), Error> {
        let single =
            Self::Form::stats(self.statistic(datum), self.size(datum), self.ln_peak(datum))?;
        stats.merge(&single.weighted(weight)?)
    }

    /// Checks and adds up a batch. Override it for speed.
    ///
    /// # Errors
    /// At the first impossible datum.
    fn accumulate_all(
        &self,
        data: impl Iterator<Item = Self::Datum>,
    ) -> Result<StatsOf<Self>, Error> {
        self.summarize_weighted(data.map(|datum| (datum, 1.0)))
    }

    /// The ways to state a prior. Override it to add one that needs a known constant.
    fn recipes(&self) -> Vec<Recipe<BeliefOf<Self>>> {
        Self::Form::recipes(self)
    }

    /// The natural parameter η at the usual `parameters`.
    ///
    /// # Errors
    /// If their number is wrong or one is NaN.
    fn natural_parameters(&self, parameters: &[f64]) -> Result<Vec<f64>, Error> {
        check::coordinates(parameters, self.dimension())?;
        Ok(parameters
            .iter()
            .map(|&x| Self::Form::natural_parameter(x))
            .collect())
    }

    /// A(η).
    ///
    /// # Errors
    /// If the number of entries is wrong or one is NaN.
    fn ln_partition(&self, eta: &[f64]) -> Result<f64, Error> {
        check::coordinates(eta, self.dimension())?;
        Ok(Self::Form::ln_partition(self, eta))
    }
}

impl<F: ExponentialFamily> Conjugate for F {
    type Datum = F::Datum;
    type Stats = StatsOf<F>;
    type Belief = BeliefOf<F>;

    fn name(&self) -> &'static str {
        F::NAME
    }

    fn parameter_names(&self) -> Vec<String> {
        match self.dimension() {
            1 => vec![F::PARAMETER.to_owned()],
            several => (1..=several)
                .map(|number| format!("{}{number}", F::PARAMETER))
                .collect(),
        }
    }

    fn add(&self, stats: &mut Self::Stats, datum: &F::Datum, weight: f64) -> Result<(), Error> {
        self.check(datum)?;
        match check_weight(weight)? {
            0.0 => Ok(()),
            _ => self.accumulate(stats, datum, weight),
        }
    }

    fn summarize(
        &self,
        data: impl IntoIterator<Item: IntoDatum<F::Datum>>,
    ) -> Result<Self::Stats, Error> {
        self.accumulate_all(data.into_iter().map(IntoDatum::into_datum))
    }

    fn ln_likelihood(&self, stats: &Self::Stats, parameters: &[f64]) -> Result<f64, Error> {
        check::coordinates(parameters, self.dimension())?;
        F::Form::ln_likelihood(self, stats, parameters)
    }

    fn mle(&self, stats: &Self::Stats) -> Option<Vec<f64>> {
        F::Form::mle(self, stats).filter(|mle| mle.iter().all(|x| x.is_finite()))
    }

    fn default_prior(&self) -> DefaultPrior<Self::Belief> {
        F::Form::default_prior(self)
    }

    fn prior_recipes(&self) -> Vec<Recipe<Self::Belief>> {
        self.recipes()
    }

    fn posterior(
        &self,
        prior: Option<&Self::Belief>,
        stats: &Self::Stats,
    ) -> Result<Self::Belief, Error> {
        F::Form::posterior(self, prior, stats)
    }

    fn ln_evidence(&self, prior: &Self::Belief, stats: &Self::Stats) -> Result<f64, Error> {
        F::Form::ln_evidence(self, prior, stats)
    }

    fn predictives(
        &self,
        belief: &Self::Belief,
        next: f64,
    ) -> Result<Vec<Box<dyn Univariate>>, Error> {
        self.next_totals(belief, next)
    }

    fn data_weight(&self, prior: Option<&Self::Belief>, stats: &Self::Stats) -> f64 {
        F::Form::data_weight(self, prior, stats)
    }

    fn natural(&self, belief: Option<&Self::Belief>) -> Option<Natural> {
        Some(F::Form::natural(self, belief))
    }

    fn conflict_p_value(&self, prior: &Self::Belief, stats: &Self::Stats) -> Option<f64> {
        F::Form::conflict_p_value(prior, stats)
    }

    fn overdispersion(&self, rows: &[(F::Datum, f64)]) -> Result<Option<Dispersion>, Error> {
        let stats = self.summarize_weighted(rows.iter().cloned())?;
        let terms = rows
            .iter()
            .map(|(datum, weight)| (self.statistic(datum), self.size(datum), *weight));
        Ok(F::Form::dispersion(&stats, terms))
    }
}
