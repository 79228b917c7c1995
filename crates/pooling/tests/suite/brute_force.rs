//! Against plain grids over the textbook's formulas, which share no numerical method with the crate.

use conjugate_grid::{Axis, Grid};
use conjugate_pooling::Pooled;
use conjugate_pooling::distributions::{Tail, *};
use statrs::distribution::{self as textbook, Continuous, ContinuousCDF};
use statrs::function::beta::ln_beta;
use statrs::function::factorial::ln_binomial;
use statrs::function::gamma::ln_gamma;

use crate::support::{Outcome, assert_within, pool, samples, usual};

/// The midpoint rule over a box: normalised weights with their points, and the log integral.
fn cells(
    [first, second]: [(f64, f64, u32); 2],
    ln_density: impl Fn(f64, f64) -> f64,
) -> (Vec<(f64, f64, f64)>, f64) {
    let step = |(low, high, count): (f64, f64, u32)| (high - low) / f64::from(count);
    let along = |axis: (f64, f64, u32)| {
        (0..axis.2).map(move |i| axis.0 + step(axis) * (f64::from(i) + 0.5))
    };
    let points = along(first).flat_map(|x| along(second).map(move |y| (x, y)));
    let mut cells: Vec<_> = points
        .map(|(x, y)| (ln_density(x, y).exp(), x, y))
        .collect();
    let total: f64 = cells.iter().map(|cell| cell.0).sum();
    cells.iter_mut().for_each(|cell| cell.0 /= total);
    cells.retain(|cell| cell.0 > 1e-11);
    (cells, (total * step(first) * step(second)).ln())
}

/// Checks a posterior's quartiles and tails against a cdf.
#[track_caller]
fn assert_cdf(posterior: &dyn Univariate, tolerance: f64, cdf: impl Fn(f64) -> f64) -> Outcome {
    for p in [0.025, 0.7] {
        assert_within(cdf(posterior.quantile(p)?), p, tolerance);
    }
    Ok(())
}

fn check_proportions(rows: &[(u64, u64)], [low, high]: [f64; 2]) -> Outcome {
    let prior = usual().with_spread(Hyperprior::half_normal(0.5)?)?;
    let pooled = pool(BetaBinomial, rows, &prior)?;
    let counts = |u: f64, spread: f64| [u, -u].map(|u| 1.0 / (1.0 + (-u).exp()) / spread / spread);
    let (cells, ln_evidence) = cells([(low, high, 400), (0.0, 2.5, 100)], |u, spread| {
        let [a, b] = counts(u, spread);
        let marginal = |&(y, n): &(u64, u64)| {
            ln_binomial(n, y) + ln_beta(a + y as f64, b + (n - y) as f64) - ln_beta(a, b)
        };
        let ln_prior = (a * b / (a + b).powi(2)).ln() - 2.0 * spread * spread
            + (8.0 / std::f64::consts::PI).sqrt().ln();
        ln_prior + rows.iter().map(marginal).sum::<f64>()
    });
    assert_within(pooled.ln_evidence().ok_or("proper")?, ln_evidence, 2e-6);
    let average = |f: &dyn Fn(f64, f64) -> f64| -> f64 {
        cells
            .iter()
            .map(|&(weight, u, spread)| {
                let [a, b] = counts(u, spread);
                weight * f(a, b)
            })
            .sum()
    };
    let (y, n) = (rows[0].0 as f64, rows[0].1 as f64);
    for (group, y, n) in [(pooled.group(0)?, y, n), (pooled.new_group(), 0.0, 0.0)] {
        let posterior = group.posterior()?;
        let cdf = |x| {
            average(&|a, b| textbook::Beta::new(a + y, b + n - y).map_or(f64::NAN, |d| d.cdf(x)))
        };
        assert_cdf(&posterior, 2e-6, cdf)?;
        let mean = average(&|a, b| (a + y) / (a + b + n));
        assert_within(posterior.mean().ok_or("bounded")?, mean, 1e-6);
        assert_within(
            group.shrinkage(),
            average(&|a, b| (a + b) / (a + b + n)),
            1e-6,
        );
        let none =
            average(&|a, b| (ln_beta(a + y, b + n - y + 3.0) - ln_beta(a + y, b + n - y)).exp());
        let predictive = group.predictive(3.0)?;
        assert_within(predictive.density(0.0), none, 2e-6);
        assert_within(predictive.cdf(0.0), none, 2e-6);
    }
    let mean = pooled.population("mean")?.mean().ok_or("bounded")?;
    assert_within(mean, average(&|a, b| a / (a + b)), 1e-6);
    Ok(())
}

#[test]
fn proportions_that_differ() -> Outcome {
    check_proportions(&[(1, 12), (9, 20), (4, 25), (15, 22), (6, 30)], [-5.0, 4.0])
}

#[test]
fn proportions_near_complete_pooling() -> Outcome {
    check_proportions(&[(3, 10), (6, 20), (5, 15), (9, 30)], [-6.0, 5.0])
}

#[test]
fn proportions_with_a_group_of_no_successes() -> Outcome {
    check_proportions(
        &[(0, 15), (1, 9), (2, 14), (1, 20), (3, 11), (1, 4)],
        [-7.0, 4.0],
    )
}

#[test]
fn rates() -> Outcome {
    let rows = [(2.0, 1.5), (11.0, 4.0), (0.0, 0.7), (7.0, 3.0), (16.0, 5.0)];
    let prior = usual()
        .with_mean(Gamma::new(4.0, 2.0)?)
        .with_spread(Hyperprior::half_normal(0.5)?)?;
    let pooled = pool(GammaPoisson, &rows, &prior)?;
    let (cells, ln_evidence) = cells([(-2.5, 3.0, 400), (0.0, 2.5, 100)], |u, spread| {
        let (shape, mean) = (spread.powi(-2), u.exp());
        let marginal = |&(y, time): &(f64, f64)| {
            let p = time / (time + shape / mean);
            ln_gamma(shape + y) - ln_gamma(shape) - ln_gamma(y + 1.0)
                + y * p.ln()
                + shape * (1.0 - p).ln()
        };
        let ln_prior = 4.0 * (2.0 * mean).ln() - 2.0 * mean - ln_gamma(4.0) - 2.0 * spread * spread
            + (8.0 / std::f64::consts::PI).sqrt().ln();
        ln_prior + rows.iter().map(marginal).sum::<f64>()
    });
    assert_within(pooled.ln_evidence().ok_or("proper")?, ln_evidence, 2e-6);
    for (group, (y, time)) in [
        (pooled.group(2)?, rows[2]),
        (pooled.group(4)?, rows[4]),
        (pooled.new_group(), (0.0, 0.0)),
    ] {
        let average = |f: &dyn Fn(f64, f64) -> f64| -> f64 {
            let term = |&(weight, u, spread): &(f64, f64, f64)| {
                weight * f(spread.powi(-2) + y, spread.powi(-2) / u.exp() + time)
            };
            cells.iter().map(term).sum()
        };
        let cdf = |x| average(&|a, b| textbook::Gamma::new(a, b).map_or(f64::NAN, |d| d.cdf(x)));
        assert_cdf(&group.posterior()?, 2e-6, cdf)?;
        let none = average(&|a, b| (b / (b + 0.5)).powf(a));
        assert_within(group.predictive(0.5)?.cdf(0.0), none, 2e-6);
        assert_within(group.predictive(0.5)?.density(0.0), none, 2e-6);
    }
    Ok(())
}

fn ln_normal(x: f64, mean: f64, sd: f64) -> f64 {
    textbook::Normal::new(mean, sd).map_or(f64::NEG_INFINITY, |d| d.ln_pdf(x))
}

#[track_caller]
fn assert_marginals(pooled: &Pooled, grid: &conjugate_grid::Posterior) -> Outcome {
    assert_within(
        pooled.ln_evidence().ok_or("proper")?,
        grid.ln_evidence(),
        1e-6,
    );
    for (name, marginal) in pooled.population_names().iter().zip(grid.marginals()) {
        assert_cdf(&pooled.population(name)?, 1e-5, |x| marginal.cdf(x))?;
    }
    Ok(())
}

#[test]
fn two_studies_under_a_proper_prior() -> Outcome {
    let rows = [(-0.9, 0.3), (0.1, 0.45)];
    let prior = usual()
        .with_mean(Normal::new(0.0, 2.0)?)
        .with_spread(Hyperprior::half_normal(0.5)?)?;
    let pooled = pool(NormalNormal::sigma_per_datum(), &rows, &prior)?;
    let grid = Grid::new([
        Axis::linear(-9.0, 9.0)?.with_points(513)?,
        Axis::linear(0.0, 4.0)?.with_points(257)?,
    ])?
    .posterior(
        |p| ln_normal(p[0], 0.0, 2.0) + ln_normal(p[1], 0.0, 0.5) + 2_f64.ln(),
        |p| {
            rows.iter()
                .map(|&(y, se)| ln_normal(y, p[0], p[1].hypot(se)))
                .sum()
        },
    )?;
    assert_marginals(&pooled, &grid)?;
    // Given the population, the two effects are independent normals.
    let given = |p: &[f64], (y, se): (f64, f64)| {
        let share = p[1] * p[1] / (p[1] * p[1] + se * se);
        (p[0] + share * (y - p[0]), share * se * se)
    };
    let below = |x: f64, (mean, variance): (f64, f64)| {
        let without_spread = if x == mean { 0.5 } else { f64::from(x > mean) };
        textbook::Normal::new(mean, variance.sqrt()).map_or(without_spread, |d| d.cdf(x))
    };
    let mean = grid.expectation(|p| given(p, rows[0]).0);
    assert_within(
        pooled.group(0)?.posterior()?.mean().ok_or("normal")?,
        mean,
        1e-6,
    );
    let difference = |p: &[f64]| {
        let (a, b) = (given(p, rows[0]), given(p, rows[1]));
        (a.0 - b.0, a.1 + b.1)
    };
    let comparison = pooled.compare(0, 1)?;
    let lower = grid.expectation(|p| below(0.0, difference(p)));
    assert_within(comparison.probability_greater, 1.0 - lower, 1e-5);
    let far = grid.expectation(|p| below(-0.8, difference(p)));
    assert_within(comparison.difference.cdf(-0.8), far, 1e-5);
    Ok(())
}

#[test]
fn samples_with_one_unknown_sigma() -> Outcome {
    let groups: [&[f64]; 4] = [&[4.1, 5.0, 4.4], &[6.2, 5.5], &[3.9, 4.6, 5.1, 4.0], &[5.8]];
    let belief = NormalInverseGamma::new(5.0, 0.5, 4.0, 1.5)?;
    let pooled = samples(
        &groups,
        &usual()
            .with_mean(belief)
            .with_spread(Hyperprior::half_normal(1.0)?)?,
    )?;
    let axes = [
        Axis::sinh(-10.0, 20.0, 5.0, 0.5)?,
        Axis::sinh(0.0, 12.0, 0.0, 0.5)?,
        Axis::log(0.18, 5.0)?,
    ];
    let ln_prior = |p: &[f64]| {
        let noise =
            textbook::InverseGamma::new(4.0, 1.5).map_or(f64::NAN, |d| d.ln_pdf(p[2] * p[2]));
        let spread = ln_normal(p[1], 0.0, p[2]) + 2_f64.ln();
        ln_normal(p[0], 5.0, p[2] / 0.5_f64.sqrt()) + spread + noise + (2.0 * p[2]).ln()
    };
    // Row by row, each predicted from those before it in its group.
    let ln_group = |rows: &[f64], p: &[f64]| {
        let (mut mean, mut variance, mut total) = (p[0], p[1] * p[1], 0.0);
        for &y in rows {
            let all = variance + p[2] * p[2];
            total += ln_normal(y, mean, all.sqrt());
            (mean, variance) = (
                mean + variance / all * (y - mean),
                variance * p[2] * p[2] / all,
            );
        }
        total
    };
    let grid = Grid::new(axes)?.posterior(ln_prior, |p| {
        groups.iter().map(|rows| ln_group(rows, p)).sum()
    })?;
    assert_marginals(&pooled, &grid)?;
    let next = grid.expectation(|p| (ln_group(&[5.8, 5.0], p) - ln_group(&[5.8], p)).exp());
    assert_within(pooled.group(3)?.predictive(1.0)?.density(5.0), next, 1e-5);
    Ok(())
}

/// Of two groups, the chance of being the best is the comparison's, which comes by another road.
#[test]
fn standings_agree_with_the_comparison() -> Outcome {
    let spread = usual().with_spread(Hyperprior::half_normal(0.5)?)?;
    for pooled in [
        pool(BetaBinomial, &[(9, 20), (4, 25)], &spread)?,
        pool(GammaPoisson, &[(7.0, 2.0), (1.0, 1.5)], &spread)?,
        pool(
            NormalNormal::sigma_per_datum(),
            &[(0.9, 0.3), (0.1, 0.45)],
            &spread,
        )?,
        samples(&[&[6.2, 5.5], &[4.1, 5.0, 4.4]], &spread)?,
    ] {
        let comparison = pooled.compare(0, 1)?;
        let (difference, [highest, lowest]) = (
            &comparison.difference,
            [Tail::Upper, Tail::Lower].map(|best| pooled.standings(best)),
        );
        let (highest, lowest) = (highest?, lowest?);
        assert_within(
            highest[0].probability_best,
            comparison.probability_greater,
            2e-3,
        );
        assert_within(
            lowest[1].probability_best,
            comparison.probability_greater,
            2e-3,
        );
        let step = -difference.quantile(1e-6)? / 2000.0;
        let loss: f64 = (0..2000)
            .map(|index| step * difference.cdf(-step * (f64::from(index) + 0.5)))
            .sum();
        let sd = difference.interval(0.68)?.width() / 2.0;
        assert_within(highest[0].expected_loss.ok_or("finite")?, loss, 0.01 * sd);
    }
    Ok(())
}
