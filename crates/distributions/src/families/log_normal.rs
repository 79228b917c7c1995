use serde::{Deserialize, Serialize};

use super::NormalMeanVariance;
use crate::belief::NormalInverseGamma;
use crate::check::observed;
use crate::conjugate::Conjugate;
use crate::continuous::Normal;
use crate::error::Error;
use crate::numeric::special::ln_sum_exp;
use crate::predictive::{Exponentiated, Predictives, one, only_one};
use crate::prior::{DefaultPrior, Recipe};
use crate::stats::{NormalStats, SufficientStats};
use crate::tabulated::Tabulated;
use crate::univariate::{Interval, Univariate};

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

impl LogNormal {
    /// The belief about μ + σ²/2, the logarithm of the data's mean.
    ///
    /// The mean's own belief is this [moved](Tabulated::onto) to the positive numbers. It has quantiles, but no mean.
    ///
    /// ```
    /// use conjugate_distributions::{LogNormal, NormalInverseGamma, Univariate};
    ///
    /// // With μ near 0 and σ² near 2, the mean is e times the median.
    /// let belief = NormalInverseGamma::new(0.0, 1e6, 1e6, 2e6)?;
    /// assert!((LogNormal.ln_mean(&belief)?.median() - 1.0).abs() < 1e-5);
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the belief is too extreme to tabulate.
    pub fn ln_mean(&self, belief: &NormalInverseGamma) -> Result<Tabulated, Error> {
        let (noise, strength) = (belief.noise_variance(), belief.strength());
        let ln_density = |x: f64| {
            // In s = ln σ², the integrand is exp(−order · s − inner · e⁻ˢ − strength · eˢ/8).
            let gap = x - belief.mean();
            let (order, inner) = (
                noise.shape() + 0.5,
                noise.scale() + 0.5 * strength * gap * gap,
            );
            let curvature = order.hypot((0.5 * inner * strength).sqrt());
            let peak = 2.0 * inner / (order + curvature);
            let step = 0.35 / curvature.sqrt().max(1.5);
            let term = |index: i32| {
                let variance = peak * (step * f64::from(index)).exp();
                let given = Normal::new(0.5 * variance, (variance / strength).sqrt());
                let given = given.map_or(f64::NEG_INFINITY, |given| given.ln_density(gap));
                noise.ln_density(variance) + variance.ln() + given
            };
            let floor = term(0) - 32.0;
            let side = |sign: i32| {
                let terms = (1..200).map(move |index| term(sign * index));
                terms.take_while(|&term| term > floor)
            };
            Ok(step.ln() + ln_sum_exp(side(-1).chain([term(0)]).chain(side(1))))
        };
        let variance = noise.median();
        let (middle, spread) = (belief.mean() + 0.5 * variance, (variance / strength).sqrt());
        let hints = [middle - spread, middle, middle + spread];
        let table = Tabulated::within(1e-9, Interval::REAL, &hints, ln_density)?;
        let moments = noise.mean().zip(noise.variance());
        Ok(table.with_moments(
            noise.mean().map(|mean| belief.mean() + 0.5 * mean),
            moments.map(|(mean, variance)| mean / strength + 0.25 * variance),
        ))
    }
}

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
