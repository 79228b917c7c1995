use super::Form;
use crate::belief::{LogPartition, NaturalBelief, named};
use crate::check;
use crate::conjugate::{Natural, share_of};
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::special::times;
use crate::prior::{DefaultPrior, REFERENCE, Recipe};
use crate::stats::NaturalStats;
use crate::univariate::Univariate;

/// Any A that the family states as a [`LogPartition`]. The belief is a [`NaturalBelief`].
///
/// The parameter is η itself, and the default prior is flat in it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Quadrature;

fn totals<A: LogPartition>(belief: Option<&NaturalBelief<A>>) -> (f64, f64) {
    belief.map_or((0.0, 0.0), |belief| (belief.nu(), belief.n0()))
}

impl<F: LogPartition> Form<F> for Quadrature {
    type Statistic = f64;
    type Stats = NaturalStats;
    type Belief = NaturalBelief<F>;

    fn natural_parameter(eta: f64) -> f64 {
        eta
    }

    fn ln_partition(family: &F, eta: &[f64]) -> f64 {
        let range = family.range();
        if range.contains(eta[0]) {
            family.evaluate(range.interior(eta[0]))
        } else {
            f64::INFINITY
        }
    }

    fn natural(_: &F, belief: Option<&Self::Belief>) -> Natural {
        let (nu, n0) = totals(belief);
        Natural::new([nu], n0)
    }

    /// These statistics are not centred: they keep ln h itself.
    fn ln_supremum(_: &f64, _: f64) -> f64 {
        0.0
    }

    fn stats(statistic: f64, size: f64, ln_base: f64) -> Result<NaturalStats> {
        NaturalStats::new(1.0, statistic, size, ln_base)
    }

    fn ln_likelihood(family: &F, stats: &NaturalStats, eta: &[f64]) -> Result<f64> {
        let ln_partition = Self::ln_partition(family, eta);
        if !ln_partition.is_finite() || eta[0].is_infinite() {
            return Ok(f64::NEG_INFINITY);
        }
        Ok(stats.ln_base + eta[0] * stats.statistic() - times(stats.size(), ln_partition))
    }

    fn mle(family: &F, stats: &NaturalStats) -> Option<Vec<f64>> {
        Some(vec![Self::posterior(family, None, stats).ok()?.mode()?])
    }

    fn default_prior(family: &F) -> DefaultPrior<Self::Belief> {
        match NaturalBelief::new(family.clone(), 0.0, 0.0) {
            Ok(flat) => DefaultPrior::proper(REFERENCE, flat),
            Err(_) => DefaultPrior::improper(
                REFERENCE,
                named(NaturalBelief::<F>::KEYS, [0.0, 0.0]),
                |parameters| check::point(parameters).map(|[_]| 0.0),
            ),
        }
    }

    fn recipes(family: &F) -> Vec<Recipe<Self::Belief>> {
        let family = family.clone();
        vec![Recipe::new(NaturalBelief::<F>::KEYS, move |v| {
            NaturalBelief::new(family.clone(), v[0], v[1])
        })]
    }

    fn posterior(
        family: &F,
        prior: Option<&Self::Belief>,
        stats: &NaturalStats,
    ) -> Result<Self::Belief> {
        if let Some(other) = prior
            .map(NaturalBelief::family)
            .filter(|&other| other != family)
        {
            let message = format!("the prior is for {other:?}, but the likelihood is {family:?}");
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        let (nu, n0) = totals(prior);
        NaturalBelief::new(family.clone(), nu + stats.statistic(), n0 + stats.size())
    }

    fn data_weight(_: &F, prior: Option<&Self::Belief>, stats: &NaturalStats) -> f64 {
        share_of(stats.size(), totals(prior).1)
    }

    fn conflict_p_value(_: &Self::Belief, _: &NaturalStats) -> Option<f64> {
        None
    }
}
