use super::{ExponentialFamily, Form};
use crate::belief::Dirichlet;
use crate::check::{self, parameter};
use crate::conjugate::{Natural, share_of};
use crate::diagnostics::conflict;
use crate::diagnostics::dispersion::Dispersion;
use crate::error::Result;
use crate::numeric::special::{ln_growth, ln_sum_exp, times};
use crate::predictive::{Predictives, Successes, how_many};
use crate::prior::{DefaultPrior, JEFFREYS, Recipe};
use crate::stats::CategoryStats;

/// Counts Tⱼ in n trials: ηⱼ = ln pⱼ and A = ln Σ e^ηⱼ. The belief is a [`Dirichlet`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MultinomialForm;

impl MultinomialForm {
    /// The count of each category in the `next` trials.
    pub(crate) fn next_counts(belief: &Dirichlet, next: f64) -> Result<Predictives> {
        let trials = how_many(next)?;
        Ok(belief
            .shares()
            .map(|belief| Box::new(Successes { belief, trials }) as _)
            .collect())
    }
}

fn alpha(family: &impl ExponentialFamily, belief: Option<&Dirichlet>) -> Vec<f64> {
    belief.map_or_else(
        || vec![0.5; family.dimension()],
        |belief| belief.alpha().to_vec(),
    )
}

impl<F: ExponentialFamily> Form<F> for MultinomialForm {
    type Statistic = Vec<f64>;
    type Stats = CategoryStats;
    type Belief = Dirichlet;

    fn natural_parameter(share: f64) -> f64 {
        share.ln()
    }

    fn ln_partition(_: &F, eta: &[f64]) -> f64 {
        ln_sum_exp(eta.iter().copied())
    }

    fn natural(family: &F, belief: Option<&Dirichlet>) -> Natural {
        let alpha = alpha(family, belief);
        let strength = alpha.iter().sum();
        Natural::new(alpha, strength)
    }

    fn ln_supremum(counts: &Vec<f64>, trials: f64) -> f64 {
        counts
            .iter()
            .map(|&count| -times(count, ln_growth(count, trials - count)))
            .sum()
    }

    fn stats(counts: Vec<f64>, _: f64, ln_peak: f64) -> Result<CategoryStats> {
        CategoryStats::new(1.0, counts, ln_peak)
    }

    fn ln_likelihood(_: &F, stats: &CategoryStats, shares: &[f64]) -> Result<f64> {
        stats.check_categories(shares.len())?;
        Ok(if Dirichlet::is_simplex(shares) {
            stats.ln_likelihood(shares)
        } else {
            f64::NEG_INFINITY
        })
    }

    fn mle(_: &F, stats: &CategoryStats) -> Option<Vec<f64>> {
        let total = stats.total();
        (total > 0.0).then(|| stats.counts().iter().map(|count| count / total).collect())
    }

    fn default_prior(family: &F) -> DefaultPrior<Dirichlet> {
        DefaultPrior::proper(JEFFREYS, Dirichlet::unchecked(alpha(family, None)))
    }

    fn recipes(family: &F) -> Vec<Recipe<Dirichlet>> {
        let categories = family.dimension();
        let means = (1..=categories).map(|number| format!("mean{number}"));
        vec![
            Recipe::new(Dirichlet::keys(categories), |alpha| Dirichlet::new(alpha)),
            Recipe::new(["alpha"], move |v| {
                Dirichlet::new(vec![parameter("alpha", v[0]).positive()?; categories])
            }),
            Recipe::new(["strength"], move |v| {
                Dirichlet::from_mean_strength(&vec![1.0; categories], v[0])
            }),
            Recipe::new(means.chain(["strength".into()]), move |v| {
                Dirichlet::from_mean_strength(&v[..categories], v[categories])
            }),
        ]
    }

    fn posterior(
        family: &F,
        prior: Option<&Dirichlet>,
        stats: &CategoryStats,
    ) -> Result<Dirichlet> {
        let mut alpha = alpha(family, prior);
        check::length("categories in the prior", alpha.len(), family.dimension())?;
        stats.check_categories(alpha.len())?;
        alpha
            .iter_mut()
            .zip(stats.counts())
            .for_each(|(alpha, count)| *alpha += count);
        Dirichlet::new(alpha)
    }

    fn center(belief: &Dirichlet) -> Result<Vec<f64>> {
        let total: f64 = belief.alpha().iter().sum();
        Ok(belief
            .alpha()
            .iter()
            .map(|alpha| (alpha / total).max(f64::MIN_POSITIVE))
            .collect())
    }

    fn data_weight(family: &F, prior: Option<&Dirichlet>, stats: &CategoryStats) -> f64 {
        share_of(stats.total(), Self::natural(family, prior).n0)
    }

    fn conflict_p_value(prior: &Dirichlet, stats: &CategoryStats) -> Option<f64> {
        stats.check_categories(prior.alpha().len()).ok()?;
        let total = stats.total();
        // The second of two categories repeats the first.
        let tests = if prior.alpha().len() == 2 {
            1
        } else {
            usize::MAX
        };
        let shares = prior.shares().zip(stats.counts()).take(tests);
        conflict::of_any(shares.map(|(share, &count)| conflict::of_successes(share, count, total)))
    }

    fn dispersion(
        stats: &CategoryStats,
        rows: impl Iterator<Item = (Vec<f64>, f64, f64)>,
    ) -> Option<Dispersion> {
        Dispersion::multinomial(
            stats.counts(),
            rows.map(|(counts, _, weight)| (counts, weight)),
        )
    }
}
