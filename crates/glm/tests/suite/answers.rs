//! Answers that have a closed form, and what must not change an answer.

use conjugate_glm::distributions::{Beta, Gamma, Interval, Link, Univariate};
use conjugate_glm::{Family, Regression, Rows};
use statrs::distribution::{DiscreteCDF, NegativeBinomial};

use crate::support::{Outcome, assert_close, data, doses, fit, gap, normal};
use crate::textbook::Data;

/// Counts in several groups, with a column for each and no intercept. Under Jeffreys' prior each
/// group's rate is then Gamma(events + ½, exposure).
fn groups(family: Family, responses: &[f64], sizes: &[f64]) -> Data {
    let columns = responses.len();
    Data {
        family,
        columns,
        design: (0..columns * columns)
            .map(|at| f64::from(at % (columns + 1) == 0))
            .collect(),
        responses: responses.to_vec(),
        sizes: sizes.to_vec(),
    }
}

#[test]
fn separate_proportions_have_their_beta_posteriors() -> Outcome {
    let data = groups(
        Family::Binomial,
        &[0.0, 3.0, 20.0, 7.0, 5e8],
        &[8.0, 9.0, 20.0, 1e9, 1e9],
    );
    let posterior = fit(&data);
    for (column, (x, y, trials)) in data.iter().enumerate() {
        let exact = Beta::new(y + 0.5, trials - y + 0.5)?;
        let log_odds = |p| Link::Logit.apply(exact.quantile(p).unwrap());
        assert_close(&posterior.weight(column)?, &log_odds);
        let curve = posterior.curve(x)?;
        assert!(
            gap(
                &|p| Link::Logit.apply(curve.quantile(p).unwrap()),
                &log_odds
            ) < 0.05
        );
    }
    Ok(())
}

#[test]
fn separate_rates_have_their_gamma_posteriors_and_negative_binomial_predictives() -> Outcome {
    let data = groups(Family::Poisson, &[0.0, 12.0, 1e11], &[1e-6, 3.0, 1e4]);
    let posterior = fit(&data);
    for (column, (_, y, exposure)) in data.iter().enumerate() {
        let exact = Gamma::new(y + 0.5, exposure)?;
        assert_close(&posterior.weight(column)?, &|p| {
            exact.quantile(p).unwrap().ln()
        });
    }
    // At the larger exposure, the doubt about the rate is far wider than a Poisson count's scatter.
    for exposure in [1.0, 3000.0] {
        let exact = NegativeBinomial::new(12.5, 3.0 / (3.0 + exposure))?;
        let found = posterior.predictive(&[0.0, 1.0, 0.0], exposure)?;
        for rate in [2.0, 4.0, 7.0] {
            let count = rate * exposure;
            assert!((found.cdf(count) - exact.cdf(count as u64)).abs() < 4e-3);
        }
    }
    Ok(())
}

#[test]
fn laplaces_approximation_has_the_mode_and_curvature_of_the_closed_form() -> Outcome {
    let data = data(Family::Binomial, &[&[0.0, 1.0]], &[1.0, 6.0], &[7.0, 6.0]);
    let laplace = Regression::new(data.family).laplace(data.rows())?;
    // Adding a half to each cell gives the textbook's log odds ratio and its variance.
    let ratio = laplace.weight(1)?;
    let variances = [1.0 / 1.5 + 1.0 / 6.5, 1.0 / 6.5 + 1.0 / 0.5];
    assert!((ratio.median() - (6.5f64 / 0.5 * 6.5 / 1.5).ln()).abs() < 1e-4);
    assert!((ratio.variance().unwrap() - variances[0] - variances[1]).abs() < 2e-3);
    assert!((laplace.covariance()[1] + variances[0]).abs() < 2e-3);
    assert!((laplace.combination(&[1.0, 1.0])?.variance().unwrap() - variances[1]).abs() < 2e-3);
    Ok(())
}

#[test]
fn laplaces_approximation_to_many_counts_has_the_variances_of_the_closed_form() -> Outcome {
    let data = data(
        Family::Poisson,
        &[&[0.0, 1.0]],
        &[400.0, 9000.0],
        &[7.0, 60.0],
    );
    let laplace = Regression::new(data.family).laplace(data.rows())?;
    let ratio = laplace.weight(1)?;
    assert!((ratio.median() - (9000.5f64 / 60.0 * 7.0 / 400.5).ln()).abs() < 1e-6);
    let variance = 1.0 / 400.5 + 1.0 / 9000.5;
    assert!((ratio.variance().unwrap() / variance - 1.0).abs() < 2e-3);
    Ok(())
}

#[test]
fn a_combination_has_the_distribution_of_the_same_sum_derived() -> Outcome {
    let posterior = fit(&doses());
    for factors in [[1.0, 0.0], [0.0, -1.0], [1.0, 0.7], [-2e50, 1e50]] {
        let found = posterior.combination(&factors)?;
        let sorted =
            posterior.derived(Interval::REAL, |w| factors[0] * w[0] + factors[1] * w[1])?;
        let sd = sorted.variance().unwrap().sqrt();
        for p in [0.025, 0.1, 0.3, 0.5, 0.8, 0.975] {
            assert!((found.quantile(p)? - sorted.quantile(p)?).abs() < 0.005 * sd);
        }
        assert!((found.mean().unwrap() - sorted.mean().unwrap()).abs() < 0.002 * sd);
    }
    assert!(posterior.combination(&[0.0, 0.0])?.interval(0.95)?.width() < 1e-100);
    Ok(())
}

#[test]
fn frequencies_and_trials_are_the_same_as_repeated_rows() -> Outcome {
    let (x, y) = ([0.0, 0.0, 1.0, 1.0, 2.0], [0.0, 1.0, 0.0, 1.0, 1.0]);
    let frequencies = [3.0, 1.0, 2.0, 4.0, 0.0];
    let repeat = |values: &[f64]| {
        let copies = values.iter().zip(frequencies);
        Vec::from_iter(copies.flat_map(|(&value, count)| vec![value; count as usize]))
    };
    for family in [
        Family::Binomial,
        Family::Poisson,
        Family::NegativeBinomial,
        Family::StudentT,
    ] {
        let draws = |rows: Rows| {
            Regression::new(family)
                .with_max_points(1024)
                .fit(rows)?
                .draws(5, 0)
        };
        let short = data(family, &[&x], &y, &[1.0]);
        let long = draws(data(family, &[&repeat(&x)], &repeat(&y), &[1.0]).rows())?;
        assert_eq!(draws(short.rows().with_frequencies(&frequencies))?, long);
        if family == Family::Binomial {
            let counted = data(family, &[&[0.0, 1.0]], &[1.0, 4.0], &[4.0, 6.0]);
            assert_eq!(draws(counted.rows())?, long);
        }
    }
    Ok(())
}

#[test]
fn the_units_and_origin_of_an_input_or_a_measurement_change_nothing() -> Outcome {
    let (x, y) = (
        [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0],
        [1.0, 0.0, 2.0, 9.0, 3.0, 5.0, 4.0],
    );
    let far = x.map(|x| 1e-30 * (x + 1e8));
    for (family, unit, origin) in [(Family::Poisson, 1.0, 0.0), (Family::StudentT, 1e40, 1e9)] {
        let plain = fit(&data(family, &[&x], &y, &[1.0])).weight(1)?;
        let moved = fit(&data(
            family,
            &[&far],
            &y.map(|y| unit * (y + origin)),
            &[1.0],
        ));
        assert_close(&moved.weight(1)?, &|p| {
            1e30 * unit * plain.quantile(p).unwrap()
        });
    }
    Ok(())
}

/// Counts of 0, 1 and 2 in turn, at distinct inputs that come in pairs of opposite sign.
fn long_table(rows: u32) -> Data {
    let x = Vec::from_iter(
        (0..rows).map(|i| f64::from(1 + i / 2) * if i % 2 == 0 { 1e-4 } else { -1e-4 }),
    );
    let y = Vec::from_iter((0..rows).map(|i| f64::from(i / 2 % 3)));
    data(Family::Poisson, &[&x], &y, &[1.0])
}

#[test]
fn a_long_table_is_read_through_a_cubic() -> Outcome {
    let data = long_table(3000);
    let posterior = fit(&data);
    let accuracy = posterior.accuracy();
    assert!(
        accuracy.is_met() && accuracy.cubic_error.is_some(),
        "{accuracy:?}"
    );
    // Under Jeffreys' prior the expected total is Gamma(events + p/2, 1), whatever the inputs are.
    let inputs = Vec::from_iter(data.iter().map(|(x, ..)| x[1]));
    let powers = [0, 2, 4, 6].map(|k| inputs.iter().map(|x| x.powi(k)).sum::<f64>());
    let total = |w: &[f64]| {
        let square = w[1] * w[1];
        w[0].exp()
            * (powers[0]
                + square
                    * (powers[1] / 2.0 + square * (powers[2] / 24.0 + square * powers[3] / 720.0)))
    };
    let found = posterior.derived(Interval::POSITIVE, total)?;
    let exact = Gamma::new(3001.0, 1.0)?;
    assert_close(&found, &|p| exact.quantile(p).unwrap());
    Ok(())
}

#[test]
fn a_long_table_with_few_events_is_not_trusted_to_a_cubic() {
    let mut data = long_table(1000);
    data.responses
        .iter_mut()
        .enumerate()
        .for_each(|(i, y)| *y = f64::from(i % 199 == 0));
    assert_eq!(fit(&data).accuracy().cubic_error, None);
}

#[test]
fn the_number_of_threads_changes_no_bit() -> Outcome {
    let scattered = Data {
        family: Family::NegativeBinomial,
        ..long_table(40)
    };
    for data in [doses(), scattered, long_table(30_000)] {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.unwrap().install(|| format!("{:?}", fit(&data)))
        };
        assert!(on(1) == on(3));
    }
    Ok(())
}

#[test]
fn draws_follow_the_posterior_and_their_seed() -> Outcome {
    let posterior = fit(&doses());
    let draws = posterior.draws(20_000, 1)?;
    let upper = posterior.combination(&[1.0, -1.0])?.quantile(0.9)?;
    let below = draws.iter().filter(|w| w[0] - w[1] < upper).count();
    assert!((17_850..18_150).contains(&below), "{below}");
    assert_eq!(draws[..9], posterior.draws(9, 1)?);
    assert_ne!(draws[..9], posterior.draws(9, 2)?);
    Ok(())
}

#[test]
fn a_tolerance_that_is_out_of_reach_is_reported_as_missed() -> Outcome {
    let data = doses();
    let regression = Regression::new(data.family)
        .with_tolerance(1e-4)
        .with_max_points(2048);
    let posterior = regression.fit(data.rows())?;
    let accuracy = posterior.accuracy();
    assert!(!accuracy.is_met() && accuracy.points == 2048);
    let errors = [posterior.error_in(|w| w[0])?, posterior.error_in(|w| w[1])?];
    assert_eq!(errors[0].max(errors[1]), accuracy.error);
    Ok(())
}

#[test]
fn moments_that_heavy_noise_leaves_infinite_are_none() -> Outcome {
    let posterior = fit(&data(Family::StudentT, &[], &[1.0, 2.5, 3.0], &[1.0]));
    let (centre, next) = (posterior.weight(0)?, posterior.predictive(&[1.0], 1.0)?);
    assert!(centre.mean().is_some() && centre.variance().is_none());
    assert!(next.mean().is_some() && next.variance().is_none());
    Ok(())
}

#[test]
fn a_column_that_the_rows_cannot_inform_keeps_its_proper_prior() -> Outcome {
    let rows = Rows::new(&[1.0, 2.0, 0.0], 3, &[9.0]);
    let regression = Regression::new(Family::Poisson)
        .with_weight_prior(1, normal(3.0, 0.01))
        .with_weight_prior(2, normal(-50.0, 7.0));
    let posterior = regression.fit(rows)?;
    let score = |p| {
        conjugate_glm::distributions::Normal::new(0.0, 1.0)
            .unwrap()
            .quantile(p)
            .unwrap()
    };
    assert_close(&posterior.weight(2)?, &|p| -50.0 + 7.0 * score(p));
    assert_close(&posterior.weight(1)?, &|p| 3.0 + 0.01 * score(p));
    Ok(())
}
