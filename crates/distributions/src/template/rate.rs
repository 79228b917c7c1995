//! The two forms whose belief is a Gamma about a rate λ.

use super::Form;
use crate::belief::named;
use crate::check;
use crate::conjugate::{Natural, share_of};
use crate::continuous::Gamma;
use crate::diagnostics::conflict;
use crate::diagnostics::dispersion::Dispersion;
use crate::error::Result;
use crate::predictive::Events;
use crate::prior::{
    DefaultPrior, JEFFREYS, Recipe, check_posterior, ln_power_law, strength_recipe, usual_recipes,
};
use crate::stats::RateStats;
use crate::univariate::shape::Shape;

const KEYS: [&str; 2] = ["shape", "rate"];

/// The methods that look only at the events and the exposure.
macro_rules! gamma_belief {
    () => {
        type Statistic = f64;
        type Stats = RateStats;
        type Belief = Gamma;

        fn ln_likelihood(_: &F, stats: &RateStats, parameters: &[f64]) -> Result<f64> {
            Ok(stats.ln_likelihood(parameters[0]))
        }

        fn mle(_: &F, stats: &RateStats) -> Option<Vec<f64>> {
            Some(vec![stats.events() / stats.exposure()])
        }

        fn default_prior(_: &F) -> DefaultPrior<Gamma> {
            DefaultPrior::improper(JEFFREYS, named(KEYS, Self::JEFFREYS), |parameters| {
                check::point(parameters).map(|[rate]| ln_power_law(Self::JEFFREYS[0] - 1.0, rate))
            })
        }

        fn recipes(_: &F) -> Vec<Recipe<Gamma>> {
            let mut recipes = usual_recipes(KEYS, Gamma::new);
            recipes.push(strength_recipe(Self::from_mean_strength));
            recipes
        }

        fn posterior(_: &F, prior: Option<&Gamma>, stats: &RateStats) -> Result<Gamma> {
            let [shape, rate] = totals(prior, Self::JEFFREYS);
            let [shape, rate] = [shape + stats.events(), rate + stats.exposure()];
            check_posterior(&[rate], Self::NEEDED)?;
            check_posterior(&[shape], "an observation that is not censored")?;
            Gamma::new(shape, rate)
        }

        fn data_weight(_: &F, prior: Option<&Gamma>, stats: &RateStats) -> f64 {
            share_of(stats.exposure(), totals(prior, Self::JEFFREYS)[1])
        }
    };
}

fn totals(belief: Option<&Gamma>, default: [f64; 2]) -> [f64; 2] {
    belief.map_or(default, |belief| [belief.shape(), belief.rate()])
}

/// T events in an exposure n: η = ln λ and A = e^η. The belief is a [`Gamma`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PoissonForm;

impl PoissonForm {
    const JEFFREYS: [f64; 2] = [0.5, 0.0];
    const NEEDED: &str = "some exposure";

    fn from_mean_strength(mean: f64, exposure: f64) -> Result<Gamma> {
        Gamma::new(mean * exposure, exposure)
    }
}

impl<F> Form<F> for PoissonForm {
    gamma_belief!();

    fn natural_parameter(rate: f64) -> f64 {
        rate.ln()
    }

    fn ln_partition(_: &F, eta: &[f64]) -> f64 {
        eta[0].exp()
    }

    fn natural(_: &F, belief: Option<&Gamma>) -> Natural {
        let [shape, rate] = totals(belief, Self::JEFFREYS);
        Natural::new([shape], rate)
    }

    fn ln_supremum(&events: &f64, exposure: f64) -> f64 {
        RateStats::ln_supremum(events, exposure)
    }

    fn stats(events: f64, exposure: f64, ln_peak: f64) -> Result<RateStats> {
        RateStats::new(1.0, events, exposure, ln_peak)
    }

    fn conflict_p_value(prior: &Gamma, stats: &RateStats) -> Option<f64> {
        let predictive = Events {
            belief: *prior,
            exposure: stats.exposure(),
        };
        (stats.exposure() > 0.0).then(|| {
            conflict::of_count(&predictive, &Shape::from_mode(&predictive), stats.events())
        })
    }

    fn dispersion(
        stats: &RateStats,
        rows: impl Iterator<Item = (f64, f64, f64)>,
    ) -> Option<Dispersion> {
        Dispersion::poisson(stats.events() / stats.exposure(), rows)
    }
}

/// A wait T for n events: η = −λ and A = −ln(−η). The belief is a [`Gamma`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GammaForm;

impl GammaForm {
    const JEFFREYS: [f64; 2] = [0.0, 0.0];
    const NEEDED: &str = "an observation away from zero, or from the known minimum or centre";

    fn from_mean_strength(mean: f64, events: f64) -> Result<Gamma> {
        Gamma::new(events, events / mean)
    }
}

impl<F> Form<F> for GammaForm {
    gamma_belief!();

    fn natural_parameter(rate: f64) -> f64 {
        -rate
    }

    fn ln_partition(_: &F, eta: &[f64]) -> f64 {
        -(-eta[0]).max(0.0).ln()
    }

    fn natural(_: &F, belief: Option<&Gamma>) -> Natural {
        let [shape, rate] = totals(belief, Self::JEFFREYS);
        Natural::new([rate], shape - 1.0)
    }

    fn ln_supremum(&wait: &f64, events: f64) -> f64 {
        RateStats::ln_supremum(events, wait)
    }

    fn stats(wait: f64, events: f64, ln_peak: f64) -> Result<RateStats> {
        RateStats::new(1.0, events, wait, ln_peak)
    }

    fn conflict_p_value(prior: &Gamma, stats: &RateStats) -> Option<f64> {
        conflict::of_waiting(prior, stats.events(), stats.exposure())
    }
}
