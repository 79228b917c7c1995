//! The two forms whose belief is a Beta about the probability p of success.

use super::Form;
use crate::belief::named;
use crate::check;
use crate::conjugate::{Natural, share_of};
use crate::continuous::Beta;
use crate::diagnostics::conflict;
use crate::diagnostics::dispersion::Dispersion;
use crate::error::Result;
use crate::numeric::special::{ln_growth, ln_sum_exp, times};
use crate::predictive::Failures;
use crate::prior::{
    DefaultPrior, JEFFREYS, Recipe, check_posterior, ln_power_law, strength_recipe, usual_recipes,
};
use crate::stats::TrialStats;
use crate::univariate::shape::Shape;

const KEYS: [&str; 2] = ["a", "b"];

fn ln_supremum(successes: f64, failures: f64) -> f64 {
    -times(successes, ln_growth(successes, failures))
        - times(failures, ln_growth(failures, successes))
}

/// The methods that look only at the successes and failures, given Jeffreys' a and b.
macro_rules! beta_belief {
    ($jeffreys:expr) => {
        type Statistic = f64;
        type Stats = TrialStats;
        type Belief = Beta;

        fn ln_likelihood(_: &F, stats: &TrialStats, parameters: &[f64]) -> Result<f64> {
            Ok(stats.ln_likelihood(parameters[0]))
        }

        fn mle(_: &F, stats: &TrialStats) -> Option<Vec<f64>> {
            Some(vec![stats.successes() / stats.trials()])
        }

        fn recipes(_: &F) -> Vec<Recipe<Beta>> {
            let mut recipes = usual_recipes(KEYS, Beta::new);
            recipes.push(strength_recipe(Beta::from_mean_strength));
            recipes
        }

        fn posterior(_: &F, prior: Option<&Beta>, stats: &TrialStats) -> Result<Beta> {
            let [a, b] = counts(prior, $jeffreys);
            let [a, b] = [a + stats.successes(), b + stats.failures()];
            check_posterior(&[a, b], "an observation")?;
            Beta::new(a, b)
        }

        fn data_weight(_: &F, prior: Option<&Beta>, stats: &TrialStats) -> f64 {
            share_of(stats.trials(), counts(prior, $jeffreys).iter().sum())
        }
    };
}

fn counts(belief: Option<&Beta>, default: [f64; 2]) -> [f64; 2] {
    belief.map_or(default, |belief| [belief.a(), belief.b()])
}

/// T successes in n trials: η = ln(p / (1 − p)) and A = ln(1 + e^η). The belief is a [`Beta`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BinomialForm;

impl BinomialForm {
    const JEFFREYS: [f64; 2] = [0.5, 0.5];
}

impl<F> Form<F> for BinomialForm {
    beta_belief!(Self::JEFFREYS);

    fn natural_parameter(p: f64) -> f64 {
        p.ln() - (-p).ln_1p()
    }

    fn ln_partition(_: &F, eta: &[f64]) -> f64 {
        ln_sum_exp([0.0, eta[0]])
    }

    fn natural(_: &F, belief: Option<&Beta>) -> Natural {
        let [a, b] = counts(belief, Self::JEFFREYS);
        Natural::new([a], a + b)
    }

    fn ln_supremum(&successes: &f64, trials: f64) -> f64 {
        ln_supremum(successes, trials - successes)
    }

    fn stats(successes: f64, trials: f64, ln_peak: f64) -> Result<TrialStats> {
        TrialStats::new(1.0, successes, trials - successes, ln_peak)
    }

    fn default_prior(_: &F) -> DefaultPrior<Beta> {
        let [a, b] = Self::JEFFREYS;
        DefaultPrior::proper(JEFFREYS, Beta::unchecked(a, b))
    }

    fn conflict_p_value(prior: &Beta, stats: &TrialStats) -> Option<f64> {
        conflict::of_successes(*prior, stats.successes(), stats.trials())
    }

    fn dispersion(
        stats: &TrialStats,
        rows: impl Iterator<Item = (f64, f64, f64)>,
    ) -> Option<Dispersion> {
        let rows =
            rows.map(|(successes, trials, weight)| ([successes, trials - successes], weight));
        Dispersion::multinomial(&[stats.successes(), stats.failures()], rows)
    }
}

/// T failures before n successes: η = ln(1 − p) and A = −ln(1 − e^η). The belief is a [`Beta`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NegativeBinomialForm;

impl NegativeBinomialForm {
    const JEFFREYS: [f64; 2] = [0.0, 0.5];
}

impl<F> Form<F> for NegativeBinomialForm {
    beta_belief!(Self::JEFFREYS);

    fn natural_parameter(p: f64) -> f64 {
        (-p).ln_1p()
    }

    fn ln_partition(_: &F, eta: &[f64]) -> f64 {
        -(-eta[0].exp_m1()).max(0.0).ln()
    }

    fn natural(_: &F, belief: Option<&Beta>) -> Natural {
        let [a, b] = counts(belief, Self::JEFFREYS);
        Natural::new([b], a - 1.0)
    }

    fn ln_supremum(&failures: &f64, successes: f64) -> f64 {
        ln_supremum(successes, failures)
    }

    fn stats(failures: f64, successes: f64, ln_peak: f64) -> Result<TrialStats> {
        TrialStats::new(1.0, successes, failures, ln_peak)
    }

    fn default_prior(_: &F) -> DefaultPrior<Beta> {
        DefaultPrior::improper(JEFFREYS, named(KEYS, Self::JEFFREYS), |parameters| {
            let [p] = check::point(parameters)?;
            Ok(ln_power_law(-1.0, p) + ln_power_law(-0.5, 1.0 - p))
        })
    }

    fn conflict_p_value(prior: &Beta, stats: &TrialStats) -> Option<f64> {
        let predictive = Failures {
            belief: *prior,
            successes: stats.successes(),
        };
        (stats.successes() > 0.0).then(|| {
            conflict::of_count(
                &predictive,
                &Shape::from_mode(&predictive),
                stats.failures(),
            )
        })
    }
}
