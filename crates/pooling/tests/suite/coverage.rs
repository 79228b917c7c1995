//! With the truth drawn from a proper prior, its posterior rank is uniform: so intervals cover.

use conjugate_pooling::distributions::rand::rngs::StdRng;
use conjugate_pooling::distributions::rand::{RngExt, SeedableRng};
use conjugate_pooling::distributions::*;
use conjugate_pooling::{Pooled, PopulationPrior};

use crate::support::{Outcome, assert_within, pool, samples, usual};

const ROUNDS: usize = 300;

/// `simulate` takes the spread, and gives the fit with the true mean and first group.
fn covers(
    mean: impl Into<AnyBelief>,
    simulate: impl Fn(f64, &PopulationPrior, &mut StdRng) -> Result<(Pooled, [f64; 2]), Error>,
) -> Outcome {
    let prior = usual()
        .with_mean(mean)
        .with_spread(Hyperprior::half_normal(0.4)?)?;
    let rng = &mut StdRng::seed_from_u64(11);
    let mut ranks = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        let spread = Normal::new(0.0, 0.4)?.sample(rng).abs();
        let (pooled, [mean, first]) = simulate(spread, &prior, rng)?;
        ranks[0].push(pooled.spread().cdf(spread));
        ranks[1].push(pooled.population("mean")?.cdf(mean));
        ranks[2].push(pooled.group(0)?.posterior()?.cdf(first));
    }
    for (ranks, level) in ranks.iter().flat_map(|ranks| [(ranks, 0.5), (ranks, 0.9)]) {
        let inside = ranks
            .iter()
            .filter(|&&rank| (rank - 0.5).abs() < 0.5 * level);
        let error = (level * (1.0 - level) / ROUNDS as f64).sqrt();
        assert_within(inside.count() as f64 / ROUNDS as f64, level, 3.5 * error);
    }
    Ok(())
}

#[test]
fn proportions() -> Outcome {
    let belief = Beta::new(3.0, 6.0)?;
    covers(belief, |spread, prior, rng| {
        let mean = belief.sample(rng);
        let population = Beta::from_mean_strength(mean, spread.powi(-2))?;
        let truths = [0; 4].map(|_| population.sample(rng));
        let rows = truths.map(|p| ((0..12).filter(|_| rng.random_bool(p)).count(), 12));
        Ok((pool(BetaBinomial, &rows, prior)?, [mean, truths[0]]))
    })
}

#[test]
fn lifetimes() -> Outcome {
    let belief = Gamma::new(3.0, 2.0)?;
    covers(belief, |spread, prior, rng| {
        let (mean, shape) = (belief.sample(rng), spread.powi(-2));
        let (population, wait) = (Gamma::new(shape, shape / mean)?, Gamma::new(1.0, 1.0)?);
        let truths = [0; 5].map(|_| population.sample(rng));
        let rows = truths
            .map(|rate| wait.sample(rng) / rate)
            .map(|t| (t.min(1.0), t > 1.0));
        Ok((pool(GammaExponential, &rows, prior)?, [mean, truths[0]]))
    })
}

#[test]
fn known_errors() -> Outcome {
    let (belief, unit) = (Normal::new(1.0, 2.0)?, Normal::new(0.0, 1.0)?);
    covers(belief, |spread, prior, rng| {
        let mean = belief.sample(rng);
        let truths = [0; 3].map(|_| mean + spread * unit.sample(rng));
        let rows = truths.map(|truth| truth + 0.3 * unit.sample(rng));
        Ok((
            pool(NormalNormal::new(0.3)?, &rows, prior)?,
            [mean, truths[0]],
        ))
    })
}

#[test]
fn one_unknown_sigma() -> Outcome {
    let (belief, unit) = (
        NormalInverseGamma::new(1.0, 0.5, 3.0, 2.0)?,
        Normal::new(0.0, 1.0)?,
    );
    covers(belief, |spread, prior, rng| {
        let drawn = belief.sample_parameters(rng);
        let truths = [0; 3].map(|_| drawn[0] + spread * drawn[1] * unit.sample(rng));
        let rows = truths.map(|truth| [0; 4].map(|_| truth + drawn[1] * unit.sample(rng)));
        Ok((
            samples(&rows.each_ref().map(|r| &r[..]), prior)?,
            [drawn[0], truths[0]],
        ))
    })
}
