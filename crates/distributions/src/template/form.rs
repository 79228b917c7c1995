//! What follows from a log-partition function alone. The trait is not exported, so it can grow.

use super::ExponentialFamily;
use crate::belief::Belief;
use crate::conjugate::Natural;
use crate::diagnostics::dispersion::Dispersion;
use crate::error::Result;
use crate::prior::{DefaultPrior, Recipe};
use crate::stats::SufficientStats;

/// The type of the family `F`'s T(x).
pub type StatisticOf<F> = <<F as ExponentialFamily>::Form as Form<F>>::Statistic;
/// The type of the family `F`'s sufficient statistics.
pub type StatsOf<F> = <<F as ExponentialFamily>::Form as Form<F>>::Stats;
/// The type of the family `F`'s priors and posteriors.
pub type BeliefOf<F> = <<F as ExponentialFamily>::Form as Form<F>>::Belief;

/// A log-partition function A with its conjugate belief, for the family `F`.
///
/// Parameters arrive checked for length and NaN. A prior of `None` is the default one.
pub trait Form<F> {
    type Statistic;
    type Stats: SufficientStats;
    type Belief: Belief;

    /// η at one of the usual parameters.
    fn natural_parameter(parameter: f64) -> f64;

    fn ln_partition(family: &F, eta: &[f64]) -> f64;

    fn natural(family: &F, belief: Option<&Self::Belief>) -> Natural;

    /// The largest ηT − nA(η), about which the statistics are centred.
    fn ln_supremum(statistic: &Self::Statistic, size: f64) -> f64;

    /// The statistics of one datum.
    fn stats(statistic: Self::Statistic, size: f64, ln_peak: f64) -> Result<Self::Stats>;

    fn ln_likelihood(family: &F, stats: &Self::Stats, parameters: &[f64]) -> Result<f64>;

    fn mle(family: &F, stats: &Self::Stats) -> Option<Vec<f64>>;

    fn default_prior(family: &F) -> DefaultPrior<Self::Belief>;

    fn recipes(family: &F) -> Vec<Recipe<Self::Belief>>;

    fn posterior(
        family: &F,
        prior: Option<&Self::Belief>,
        stats: &Self::Stats,
    ) -> Result<Self::Belief>;

    /// A point where the belief has mass, and its density is positive and finite.
    fn center(belief: &Self::Belief) -> Result<Vec<f64>> {
        let marginal = belief.marginal(0)?;
        let center = marginal.mean().or_else(|| marginal.mode());
        Ok(vec![marginal.support().interior(center.unwrap_or(1.0))])
    }

    /// Πh · Z(ν′, n₀′) / Z(ν, n₀), which is likelihood × prior / posterior at any parameter.
    ///
    /// At the posterior's centre, none of the three is much larger than the result.
    fn ln_evidence(family: &F, prior: &Self::Belief, stats: &Self::Stats) -> Result<f64> {
        let posterior = Self::posterior(family, Some(prior), stats)?;
        let center = Self::center(&posterior)?;
        let ln_occam_factor =
            prior.ln_joint_density(&center)? - posterior.ln_joint_density(&center)?;
        Ok(Self::ln_likelihood(family, stats, &center)? + ln_occam_factor)
    }

    fn data_weight(family: &F, prior: Option<&Self::Belief>, stats: &Self::Stats) -> f64;

    fn conflict_p_value(prior: &Self::Belief, stats: &Self::Stats) -> Option<f64>;

    /// The test of `(T, n, weight)` rows, whose statistics are `stats`.
    fn dispersion(
        stats: &Self::Stats,
        rows: impl Iterator<Item = (Self::Statistic, f64, f64)>,
    ) -> Option<Dispersion> {
        let _ = (stats, rows);
        None
    }
}
