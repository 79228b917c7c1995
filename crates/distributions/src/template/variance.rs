use super::{Form, GammaForm};
use crate::belief::named;
use crate::check;
use crate::conjugate::{Natural, share_of};
use crate::continuous::InverseGamma;
use crate::error::Result;
use crate::prior::{
    DefaultPrior, JEFFREYS, Recipe, check_posterior, ln_power_law, strength_recipe, usual_recipes,
};
use crate::stats::RateStats;

const KEYS: [&str; 2] = ["shape", "scale"];

/// [`GammaForm`] in terms of the variance 1/λ. The belief is an [`InverseGamma`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct VarianceForm;

impl<F> Form<F> for VarianceForm {
    type Statistic = f64;
    type Stats = RateStats;
    type Belief = InverseGamma;

    fn natural_parameter(variance: f64) -> f64 {
        -variance.recip()
    }

    fn ln_partition(family: &F, eta: &[f64]) -> f64 {
        GammaForm::ln_partition(family, eta)
    }

    fn natural(family: &F, belief: Option<&InverseGamma>) -> Natural {
        GammaForm::natural(family, belief.map(InverseGamma::precision))
    }

    fn ln_supremum(statistic: &f64, size: f64) -> f64 {
        <GammaForm as Form<F>>::ln_supremum(statistic, size)
    }

    fn stats(statistic: f64, size: f64, ln_peak: f64) -> Result<RateStats> {
        <GammaForm as Form<F>>::stats(statistic, size, ln_peak)
    }

    fn ln_likelihood(_: &F, stats: &RateStats, parameters: &[f64]) -> Result<f64> {
        Ok(stats.ln_likelihood(parameters[0].recip()))
    }

    fn mle(_: &F, stats: &RateStats) -> Option<Vec<f64>> {
        (stats.exposure() > 0.0).then(|| vec![stats.exposure() / stats.events()])
    }

    fn default_prior(_: &F) -> DefaultPrior<InverseGamma> {
        DefaultPrior::improper(JEFFREYS, named(KEYS, [0.0, 0.0]), |parameters| {
            check::point(parameters).map(|[variance]| ln_power_law(-1.0, variance))
        })
    }

    fn recipes(_: &F) -> Vec<Recipe<InverseGamma>> {
        let mut recipes = usual_recipes(KEYS, InverseGamma::new);
        recipes.push(strength_recipe(|mean, observations| {
            InverseGamma::new(1.0 + 0.5 * observations, 0.5 * observations * mean)
        }));
        recipes
    }

    fn posterior(_: &F, prior: Option<&InverseGamma>, stats: &RateStats) -> Result<InverseGamma> {
        let [shape, scale] = prior.map_or([0.0, 0.0], |prior| [prior.shape(), prior.scale()]);
        let [shape, scale] = [shape + stats.events(), scale + stats.exposure()];
        check_posterior(
            &[shape, scale],
            "an observation that differs from the known mean",
        )?;
        InverseGamma::new(shape, scale)
    }

    fn data_weight(family: &F, prior: Option<&InverseGamma>, stats: &RateStats) -> f64 {
        share_of(stats.events(), Self::natural(family, prior).n0.max(0.0))
    }

    fn conflict_p_value(prior: &InverseGamma, stats: &RateStats) -> Option<f64> {
        <GammaForm as Form<F>>::conflict_p_value(prior.precision(), stats)
    }
}
