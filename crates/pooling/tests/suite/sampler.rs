//! Comparisons and default priors, against a plain sampler.

use conjugate_pooling::Pooled;
use conjugate_pooling::distributions::rand::rngs::StdRng;
use conjugate_pooling::distributions::rand::{RngExt, SeedableRng};
use conjugate_pooling::distributions::*;
use statrs::function::beta::ln_beta;
use statrs::function::gamma::ln_gamma;

use crate::support::{Outcome, assert_within, pool, usual};

const DRAWS: usize = 200_000;

/// Random-walk Metropolis over the population's two numbers, and then a draw of two groups.
fn draws(
    ln_density: impl Fn([f64; 2]) -> f64,
    groups: impl Fn([f64; 2], &mut StdRng) -> Result<[f64; 2], Error>,
) -> Result<Vec<[f64; 2]>, Error> {
    let rng = &mut StdRng::seed_from_u64(7);
    let (mut at, mut height) = ([0.0; 2], f64::NEG_INFINITY);
    let mut step = || {
        for _ in 0..4 {
            let next = [
                at[0] + rng.random_range(-1.0..1.0),
                at[1] + rng.random_range(-4.0..4.0),
            ];
            let other = ln_density(next);
            // The textbook's ln Γ differences are rounding beyond this strength.
            if next[1] < 22.0 && rng.random::<f64>().ln() < other - height {
                (at, height) = (next, other);
            }
        }
        groups(at, rng)
    };
    (0..DRAWS).map(|_| step()).collect()
}

fn assert_agrees(pooled: &Pooled, draws: &[[f64; 2]]) -> Outcome {
    let share = |holds: &dyn Fn(f64, f64) -> bool| {
        draws.iter().filter(|&&[a, b]| holds(a, b)).count() as f64 / DRAWS as f64
    };
    let comparison = pooled.compare(0, 1)?;
    assert_within(comparison.probability_greater, share(&|a, b| a > b), 0.005);
    let (ratio, own) = (
        comparison.ratio.ok_or("positive")?,
        pooled.group(0)?.posterior()?,
    );
    assert_within(ratio.survival(1.0), comparison.probability_greater, 1e-4);
    for p in [0.05, 0.3, 0.6, 0.95] {
        let cuts = [
            comparison.difference.quantile(p)?,
            ratio.quantile(p)?,
            own.quantile(p)?,
        ];
        assert_within(share(&|a, b| a - b < cuts[0]), p, 0.005);
        assert_within(share(&|a, b| a / b < cuts[1]), p, 0.005);
        assert_within(share(&|a, _| a < cuts[2]), p, 0.005);
    }
    Ok(())
}

#[test]
fn proportions_under_the_default_prior() -> Outcome {
    let rows = [(0.0, 9.0), (6.0, 14.0), (3.0, 20.0), (5.0, 16.0)];
    let counts =
        |[u, ln_strength]: [f64; 2]| [u, -u].map(|u| ln_strength.exp() / (1.0 + (-u).exp()));
    let ln_density = |at| {
        let [a, b] = counts(at);
        let marginal = |&(y, n): &(f64, f64)| ln_beta(a + y, b + n - y) - ln_beta(a, b);
        (a * b).ln() - 2.5 * (a + b).ln() + rows.iter().map(marginal).sum::<f64>()
    };
    let draws = draws(ln_density, |at, rng| {
        let [a, b] = counts(at);
        let mut draw = |(y, n): (f64, f64)| Beta::new(a + y, b + n - y).map(|d| d.sample(rng));
        Ok([draw(rows[0])?, draw(rows[1])?])
    })?;
    assert_agrees(&pool(BetaBinomial, &rows, &usual())?, &draws)
}

#[test]
fn rates_under_the_default_prior() -> Outcome {
    let rows = [(9.0, 4.0), (1.0, 1.5), (14.0, 10.0), (0.0, 0.5)];
    let ln_density = |[u, ln_shape]: [f64; 2]| {
        let (shape, rate) = (ln_shape.exp(), (ln_shape - u).exp());
        let marginal = |&(y, time): &(f64, f64)| {
            ln_gamma(shape + y) - ln_gamma(shape) + shape * rate.ln()
                - (shape + y) * (rate + time).ln()
        };
        -0.5 * ln_shape - shape.powf(-0.5) + rows.iter().map(marginal).sum::<f64>()
    };
    let draws = draws(ln_density, |[u, ln_shape], rng| {
        let (shape, rate) = (ln_shape.exp(), (ln_shape - u).exp());
        let mut draw =
            |(y, time): (f64, f64)| Gamma::new(shape + y, rate + time).map(|d| d.sample(rng));
        Ok([draw(rows[0])?, draw(rows[1])?])
    })?;
    assert_agrees(&pool(GammaPoisson, &rows, &usual())?, &draws)
}
