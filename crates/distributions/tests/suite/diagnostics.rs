//! The checks of data fire when they should, and on at most about 5% of the model's own data.

use conjugate_distributions::*;
use rand::rngs::StdRng;
use rand_distr::{Binomial, Distribution, Poisson};

use crate::support::{Outcome, assert_near, seeded};

const RUNS: u32 = 1500;
/// 5% plus three standard errors.
const AT_MOST: f64 = 0.067;

/// How often the test fires at 5% on `rows` data drawn by `draw`, which gets the row's index.
fn alarm_rate<C: Conjugate>(
    pair: &C,
    rows: usize,
    draw: impl Fn(usize, &mut StdRng) -> C::Datum,
) -> f64 {
    let mut rng = seeded(6);
    let fires = |_: &u32| {
        let data: Vec<_> = (0..rows).map(|row| (draw(row, &mut rng), 1.0)).collect();
        pair.overdispersion(&data)
            .expect("valid data")
            .is_some_and(|found| found.p_value < 0.05)
    };
    (0..RUNS).filter(fires).count() as f64 / f64::from(RUNS)
}

fn poisson(mean: f64, rng: &mut StdRng) -> f64 {
    Poisson::new(mean).expect("a positive mean").sample(rng)
}

fn binomial(trials: f64, p: f64, rng: &mut StdRng) -> f64 {
    Binomial::new(trials as u64, p)
        .expect("a probability")
        .sample(rng) as f64
}

fn multinomial(trials: f64, [first, second]: [f64; 2], rng: &mut StdRng) -> Vec<f64> {
    let a = binomial(trials, first, rng);
    let b = binomial(trials - a, second / (1.0 - first), rng);
    vec![a, b, trials - a - b]
}

/// Sizes that are all equal, or spread over a factor of 81.
fn size(row: usize, is_uneven: bool) -> f64 {
    if is_uneven {
        3_f64.powi(row as i32 % 5)
    } else {
        10.0
    }
}

#[test]
fn the_models_own_counts_rarely_fire() -> Outcome {
    let three = DirichletMultinomial::new(3)?;
    for rows in [2, 5, 30] {
        for is_uneven in [false, true] {
            for p in [0.003, 0.03, 0.2, 0.6] {
                let n = |row| size(row, is_uneven);
                let rates = [
                    alarm_rate(&GammaPoisson, rows, |row, rng| {
                        (poisson(2.0 * p * n(row), rng), n(row)).into()
                    }),
                    alarm_rate(&BetaBinomial, rows, |row, rng| {
                        (binomial(n(row), p, rng), n(row)).into()
                    }),
                    alarm_rate(&three, rows, |row, rng| multinomial(n(row), [p, 0.2], rng)),
                ];

                assert!(
                    rates.iter().all(|&rate| rate <= AT_MOST),
                    "{rows} rows at {p}: {rates:?}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn counts_from_two_rates_fire_even_when_small() -> Outcome {
    let p = |row: usize| [0.02, 0.4][row % 2];
    assert!(
        alarm_rate(&GammaPoisson, 30, |row, rng| poisson(10.0 * p(row), rng)
            .into())
            > 0.9
    );
    assert!(
        alarm_rate(&BetaBinomial, 30, |row, rng| (
            binomial(10.0, p(row), rng),
            10.0
        )
            .into())
            > 0.9
    );
    assert!(
        alarm_rate(&DirichletMultinomial::new(3)?, 30, |row, rng| multinomial(
            10.0,
            [p(row), 0.2],
            rng
        )) > 0.9
    );
    Ok(())
}

#[test]
fn normal_data_fire_when_sigma_is_understated() -> Outcome {
    let (pair, noise) = (NormalNormal::sigma_per_datum(), Normal::new(0.0, 1.0)?);
    let rate = |truth: f64| {
        alarm_rate(&pair, 12, |row, rng| {
            let sigma = size(row, true);
            (7.0 + truth * sigma * noise.sample(rng), sigma).into()
        })
    };
    assert_near(rate(1.0), 0.05, AT_MOST - 0.05);
    assert!(rate(2.5) > 0.95);
    Ok(())
}

#[test]
fn well_filled_rows_get_pearsons_test() -> Outcome {
    // χ² = (36 + 0 + 36) / 20 on 2 degrees of freedom, whose tail is exp(−χ²/2).
    let found = GammaPoisson
        .overdispersion(&[14, 20, 26].map(|count| (count.into(), 1.0)))?
        .ok_or("none")?;
    assert_near(found.ratio, 1.8, 1e-14);
    assert_near(found.p_value, (-1.8_f64).exp(), 1e-14);
    Ok(())
}

#[test]
fn rows_that_cannot_show_dispersion_have_no_test() -> Outcome {
    assert_eq!(GammaPoisson.overdispersion(&[(4.into(), 1.0)])?, None);
    assert_eq!(GammaPoisson.overdispersion(&[(0.into(), 9.0)])?, None);
    assert_eq!(
        BetaBernoulli.overdispersion(&[(true, 9.0), (false, 4.0)])?,
        None
    );
    assert_eq!(
        DirichletCategorical::new(2)?.overdispersion(&[(0, 9.0), (1, 4.0)])?,
        None
    );
    Ok(())
}

#[test]
fn a_weighted_row_disperses_like_its_copies() -> Outcome {
    let copies = GammaPoisson
        .overdispersion(&[0, 0, 0, 5].map(|count| (count.into(), 1.0)))?
        .ok_or("none")?;
    let weighted = GammaPoisson
        .overdispersion(&[(0.into(), 3.0), (5.into(), 1.0)])?
        .ok_or("none")?;
    assert_near(weighted.p_value, copies.p_value, 1e-14);
    Ok(())
}

fn conflict(prior: impl Into<Mixture<Beta>>, successes: f64, trials: f64) -> f64 {
    let mut model = Model::new(BetaBinomial, prior);
    model.observe((successes, trials)).expect("valid data");
    model.conflict_p_value().expect("a proper prior")
}

#[test]
fn no_result_conflicts_with_a_flat_prior_or_with_jeffreys() -> Outcome {
    for successes in [0.0, 1.0, 5e4, 5e5, 1e6] {
        assert!(conflict(Beta::new(1.0, 1.0)?, successes, 1e6) > 0.99);
        assert!(conflict(Beta::new(0.5, 0.5)?, successes, 1e6) > 0.4);
    }
    Ok(())
}

#[test]
fn data_far_from_the_prior_or_between_its_peaks_conflict() -> Outcome {
    let mut model = Model::new(GammaPoisson, Gamma::new(1000.0, 1000.0)?);
    model.observe((200, 10.0))?;
    assert!(model.conflict_p_value().is_some_and(|p| p < 1e-100));

    let either = Mixture::new([
        (1.0, Beta::new(100.0, 900.0)?),
        (1.0, Beta::new(900.0, 100.0)?),
    ])?;
    assert!(conflict(either.clone(), 50.0, 100.0) < 1e-9);
    assert!(conflict(either, 88.0, 100.0) > 0.3);
    Ok(())
}
