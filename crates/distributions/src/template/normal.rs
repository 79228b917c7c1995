use super::Form;
use crate::belief::named;
use crate::check;
use crate::conjugate::{Natural, share_of};
use crate::continuous::Normal;
use crate::diagnostics::conflict;
use crate::diagnostics::dispersion::Dispersion;
use crate::error::Result;
use crate::numeric::special::{ln_growth, times};
use crate::prior::{DefaultPrior, JEFFREYS, Recipe, check_posterior, usual_recipes};
use crate::stats::{NormalStats, SufficientStats};

const KEYS: [&str; 2] = ["mean", "sd"];

/// A value T/n seen with precision n: η = μ and A = η²/2. The belief is a [`Normal`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NormalForm;

fn mean_and_precision(belief: Option<&Normal>) -> (f64, f64) {
    belief.map_or((0.0, 0.0), |belief| (belief.mean, belief.sd.powi(-2)))
}

/// The distribution of the data's mean less the prior's.
fn gap(prior: &Normal, stats: &NormalStats) -> Option<Normal> {
    Normal::new(0.0, prior.sd.hypot(stats.precision().sqrt().recip())).ok()
}

impl<F> Form<F> for NormalForm {
    type Statistic = f64;
    type Stats = NormalStats;
    type Belief = Normal;

    fn natural_parameter(mean: f64) -> f64 {
        mean
    }

    fn ln_partition(_: &F, eta: &[f64]) -> f64 {
        0.5 * eta[0] * eta[0]
    }

    fn natural(_: &F, belief: Option<&Normal>) -> Natural {
        let (mean, precision) = mean_and_precision(belief);
        Natural::new([times(mean, precision)], precision)
    }

    fn ln_supremum(statistic: &f64, precision: f64) -> f64 {
        0.5 * statistic * statistic / precision
    }

    fn stats(statistic: f64, precision: f64, ln_peak: f64) -> Result<NormalStats> {
        NormalStats::new(1.0, precision, [statistic / precision, 0.0], 0.0, ln_peak)
    }

    fn ln_likelihood(_: &F, stats: &NormalStats, parameters: &[f64]) -> Result<f64> {
        Ok(stats.ln_constant - 0.5 * stats.squares_about(parameters[0]))
    }

    fn mle(_: &F, stats: &NormalStats) -> Option<Vec<f64>> {
        Some(vec![stats.mean()?])
    }

    fn default_prior(_: &F) -> DefaultPrior<Normal> {
        DefaultPrior::improper(JEFFREYS, named(KEYS, [0.0, f64::INFINITY]), |parameters| {
            check::point(parameters).map(|[_]| 0.0)
        })
    }

    fn recipes(_: &F) -> Vec<Recipe<Normal>> {
        usual_recipes(KEYS, Normal::new)
    }

    fn posterior(_: &F, prior: Option<&Normal>, stats: &NormalStats) -> Result<Normal> {
        if let (Some(prior), None) = (prior, stats.mean()) {
            return Ok(*prior);
        }
        let (mean, precision) = mean_and_precision(prior);
        let total = precision + stats.precision();
        check_posterior(&[total], "an observation")?;
        Normal::new(stats.shrunk_toward(mean, precision), total.sqrt().recip())
    }

    /// In closed form, since a narrow posterior at a large offset has no float at its centre.
    fn ln_evidence(_: &F, prior: &Normal, stats: &NormalStats) -> Result<f64> {
        let Some(gap) = gap(prior, stats) else {
            return Ok(stats.ln_constant);
        };
        let surprise = (stats.mean_minus(prior.mean) / gap.sd).powi(2);
        let noise = stats.precision().sqrt().recip();
        Ok(stats.ln_constant
            - 0.5 * (stats.squares() + surprise)
            - ln_growth(noise, gap.sd - noise))
    }

    fn data_weight(_: &F, prior: Option<&Normal>, stats: &NormalStats) -> f64 {
        share_of(stats.precision(), mean_and_precision(prior).1)
    }

    fn conflict_p_value(prior: &Normal, stats: &NormalStats) -> Option<f64> {
        Some(conflict::two_sided(
            &gap(prior, stats)?,
            stats.mean_minus(prior.mean),
        ))
    }

    fn dispersion(
        stats: &NormalStats,
        _: impl Iterator<Item = (f64, f64, f64)>,
    ) -> Option<Dispersion> {
        Dispersion::chi_squared(stats.squares(), stats.weight() - 1.0)
    }
}
