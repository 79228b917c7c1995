use serde::{Deserialize, Serialize};

use super::NormalMeanVariance;
use crate::belief::NormalInverseGamma;
use crate::check::observed;
use crate::conjugate::Conjugate;
use crate::error::Error;
use crate::predictive::{Exponentiated, Predictives, one, only_one};
use crate::prior::{DefaultPrior, Recipe};
use crate::stats::{NormalStats, SufficientStats};

/// Positive data whose logarithms are normal, with unknown mean `mu` and noise `sigma`.
///
/// The belief is that of [`NormalMeanVariance`] on ln x, while the evidence and the predictive
/// are densities of x. The median of the data is e^mu. The next datum is log-t, which has
/// quantiles but no mean.
///
/// # Example
/// ```
/// use conjugate_distributions::{LogNormal, Model};
///
/// let mut incomes = Model::with_default_prior(LogNormal);
/// incomes.observe_all([1.0, 10.0, 100.0])?;
/// assert!((incomes.predictive(1.0)?.median() - 10.0).abs() < 1e-12);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogNormal;

impl Conjugate for LogNormal {
    type Datum = f64;
    type Stats = NormalStats;
    type Belief = NormalInverseGamma;

    fn name(&self) -> &'static str {
        "log-normal"
    }

    fn parameter_names(&self) -> Vec<String> {
        vec!["mu".into(), "sigma".into()]
    }

    fn add(&self, stats: &mut NormalStats, &x: &f64, weight: f64) -> Result<(), Error> {
        let logarithm = observed("a value", x).positive()?.ln();
        let mut single = NormalStats::single(logarithm, 1.0)?;
        // The Jacobian from ln x to x.
        single.ln_constant -= logarithm;
        stats.merge(&single.weighted(weight)?)
    }

    fn predictives(&self, belief: &NormalInverseGamma, next: f64) -> Result<Predictives, Error> {
        only_one(self.name(), next)?;
        let spread = 1.0 + belief.strength().recip();
        one(Exponentiated::student(
            belief.noise_variance().student(belief.mean(), spread)?,
        ))
    }

    fn ln_likelihood(&self, stats: &NormalStats, parameters: &[f64]) -> Result<f64, Error> {
        NormalMeanVariance.ln_likelihood(stats, parameters)
    }

    fn mle(&self, stats: &NormalStats) -> Option<Vec<f64>> {
        NormalMeanVariance.mle(stats)
    }

    fn default_prior(&self) -> DefaultPrior<NormalInverseGamma> {
        NormalMeanVariance.default_prior()
    }

    fn prior_recipes(&self) -> Vec<Recipe<NormalInverseGamma>> {
        NormalMeanVariance.prior_recipes()
    }

    fn posterior(
        &self,
        prior: Option<&NormalInverseGamma>,
        stats: &NormalStats,
    ) -> Result<NormalInverseGamma, Error> {
        NormalMeanVariance.posterior(prior, stats)
    }

    fn ln_evidence(&self, prior: &NormalInverseGamma, stats: &NormalStats) -> Result<f64, Error> {
        NormalMeanVariance.ln_evidence(prior, stats)
    }

    fn data_weight(&self, prior: Option<&NormalInverseGamma>, stats: &NormalStats) -> f64 {
        NormalMeanVariance.data_weight(prior, stats)
    }

    fn conflict_p_value(&self, prior: &NormalInverseGamma, stats: &NormalStats) -> Option<f64> {
        NormalMeanVariance.conflict_p_value(prior, stats)
    }
}
