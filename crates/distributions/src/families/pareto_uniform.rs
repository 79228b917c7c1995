use serde::{Deserialize, Serialize};

use crate::belief::named;
use crate::check::{self, observed, parameter};
use crate::conjugate::{Conjugate, share_of};
use crate::continuous::Pareto;
use crate::error::Error;
use crate::numeric::special::{ln_growth, times};
use crate::predictive::{Predictives, UniformPareto, one, only_one};
use crate::prior::{
    DefaultPrior, REFERENCE, Recipe, check_posterior, ln_power_law, strength_recipe, usual_recipes,
};
use crate::stats::{MaximumStats, SufficientStats, check_weight};
use crate::univariate::Univariate;

/// Data uniform from 0 to an unknown maximum θ.
///
/// Pareto(shape, scale) becomes Pareto(shape + n, the largest of scale and the data). The support
/// depends on θ, so this is no exponential family, and its data cannot be forgotten.
///
/// # Example
/// ```
/// use conjugate_distributions::{Model, Pareto, ParetoUniform};
///
/// let mut serial_numbers = Model::with_default_prior(ParetoUniform);
/// serial_numbers.observe_all([19, 40, 42, 60])?;
/// assert_eq!(serial_numbers.posterior()?, Pareto::new(4.0, 60.0)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParetoUniform;

const KEYS: [&str; 2] = ["shape", "scale"];

impl Conjugate for ParetoUniform {
    type Datum = f64;
    type Stats = MaximumStats;
    type Belief = Pareto;

    fn name(&self) -> &'static str {
        "pareto-uniform"
    }

    fn parameter_names(&self) -> Vec<String> {
        vec!["maximum".into()]
    }

    fn add(&self, stats: &mut MaximumStats, &x: &f64, weight: f64) -> Result<(), Error> {
        observed("a value", x).non_negative()?;
        stats.merge(&MaximumStats::new(check_weight(weight)?, x)?)
    }

    fn ln_likelihood(&self, stats: &MaximumStats, parameters: &[f64]) -> Result<f64, Error> {
        let [limit] = check::point(parameters)?;
        if limit < stats.maximum() || limit == 0.0 {
            return Ok(f64::NEG_INFINITY);
        }
        Ok(times(stats.weight(), -limit.ln()))
    }

    fn mle(&self, stats: &MaximumStats) -> Option<Vec<f64>> {
        (stats.maximum() > 0.0).then(|| vec![stats.maximum()])
    }

    fn default_prior(&self) -> DefaultPrior<Pareto> {
        DefaultPrior::improper(REFERENCE, named(KEYS, [0.0, 0.0]), |parameters| {
            check::point(parameters).map(|[limit]| ln_power_law(-1.0, limit))
        })
    }

    fn prior_recipes(&self) -> Vec<Recipe<Pareto>> {
        let mut recipes = usual_recipes(KEYS, Pareto::new);
        recipes.push(strength_recipe(|mean, shape| {
            parameter("strength", shape).require(shape > 1.0, "above 1 for there to be a mean")?;
            Pareto::new(shape, mean * (shape - 1.0) / shape)
        }));
        recipes
    }

    fn posterior(&self, prior: Option<&Pareto>, stats: &MaximumStats) -> Result<Pareto, Error> {
        let [shape, scale] = prior.map_or([0.0, 0.0], |prior| [prior.shape(), prior.scale()]);
        let [shape, scale] = [shape + stats.weight(), scale.max(stats.maximum())];
        check_posterior(&[shape, scale], "an observation above zero")?;
        Pareto::new(shape, scale)
    }

    fn ln_evidence(&self, prior: &Pareto, stats: &MaximumStats) -> Result<f64, Error> {
        let (n, least) = (stats.weight(), self.posterior(Some(prior), stats)?.scale());
        Ok(prior.ln_survival(least) - n * least.ln() - ln_growth(prior.shape(), n))
    }

    fn predictives(&self, belief: &Pareto, next: f64) -> Result<Predictives, Error> {
        only_one(self.name(), next)?;
        one(UniformPareto(*belief))
    }

    fn data_weight(&self, prior: Option<&Pareto>, stats: &MaximumStats) -> f64 {
        share_of(stats.weight(), prior.map_or(0.0, Pareto::shape))
    }

    fn conflict_p_value(&self, prior: &Pareto, stats: &MaximumStats) -> Option<f64> {
        let (n, largest) = (stats.weight(), stats.maximum());
        let beyond_scale = share_of(n, prior.shape());
        let below = if largest < prior.scale() {
            share_of(prior.shape(), n) * (largest / prior.scale()).powf(n)
        } else {
            1.0 - beyond_scale * prior.survival(largest)
        };
        let above = if largest < prior.scale() {
            1.0 - below
        } else {
            beyond_scale * prior.survival(largest)
        };
        (n > 0.0).then(|| 2.0 * below.min(above))
    }
}
