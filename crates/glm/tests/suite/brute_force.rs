//! Fits of up to three parameters, against a grid on the textbook's formulas.

use conjugate_glm::distributions::{Gamma, Hyperprior, Interval, StudentT, Univariate};
use conjugate_glm::{Family, Posterior, Regression};
use conjugate_grid::{Axis, Grid};

use crate::support::{Outcome, data, doses, fit, gap, normal};
use crate::textbook::{Data, dot, logistic};

/// Each axis is given by a centre and a scale, and reaches sixty scales each way.
fn grid(axes: &[(f64, f64)], ln_density: &dyn Fn(&[f64]) -> f64) -> conjugate_grid::Posterior {
    let points = if axes.len() == 3 { 45 } else { 151 };
    let axis = |&(centre, scale): &(f64, f64)| {
        let axis = Axis::sinh(centre - 60.0 * scale, centre + 60.0 * scale, centre, scale);
        axis.unwrap().with_points(points).unwrap()
    };
    let grid = Grid::new(axes.iter().map(axis)).unwrap();
    grid.posterior(|_| 0.0, ln_density).unwrap()
}

#[track_caller]
fn assert_agrees(posterior: &Posterior, grid: &conjugate_grid::Posterior) {
    assert!(posterior.accuracy().is_met(), "{:?}", posterior.accuracy());
    for (index, exact) in grid.marginals().iter().enumerate() {
        let found = |p| match posterior.weight(index) {
            Ok(weight) => weight.quantile(p).unwrap(),
            Err(_) => posterior.dispersion().unwrap().quantile(p).unwrap().ln(),
        };
        let gap = gap(&found, &|p| exact.quantile(p).unwrap());
        assert!(gap < 0.05, "parameter {index} is off by {gap}");
    }
}

#[track_caller]
fn check(data: &Data, axes: &[(f64, f64)]) -> (Posterior, conjugate_grid::Posterior) {
    let (posterior, grid) = (fit(data), grid(axes, &|x| data.ln_posterior(x)));
    assert_agrees(&posterior, &grid);
    (posterior, grid)
}

const X: [f64; 8] = [-1.5, -1.0, -0.6, -0.2, 0.2, 0.6, 1.0, 1.5];

#[test]
fn a_logistic_fit_and_its_predictive_agree_with_the_grid() -> Outcome {
    let (posterior, grid) = check(&doses(), &[(0.5, 0.7), (3.0, 1.5)]);
    let predictive = posterior.predictive(&[1.0, 0.3], 3.0)?;
    for (count, ways) in [(0, 1.0), (1, 3.0), (2, 3.0), (3, 1.0)] {
        let exact = grid.expectation(|w| {
            let p = logistic(w[0] + 0.3 * w[1]);
            ways * p.powi(count) * (1.0 - p).powi(3 - count)
        });
        assert!((predictive.density(f64::from(count)) - exact).abs() < 2e-3);
    }
    let mean = grid.expectation(|w| logistic(w[0] + 0.3 * w[1]));
    assert!((posterior.curve(&[1.0, 0.3])?.mean().unwrap() - mean).abs() < 2e-3);
    Ok(())
}

#[test]
fn a_completely_separated_fit_agrees_with_the_grid() {
    let y = [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];
    check(
        &data(Family::Binomial, &[&X], &y, &[1.0]),
        &[(0.0, 1.5), (6.0, 4.0)],
    );
}

#[test]
fn a_poisson_fit_with_a_label_that_has_no_events_agrees_with_the_grid() {
    let label = [0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0];
    let y = [1.0, 0.0, 2.0, 1.0, 0.0, 6.0, 0.0, 5.0];
    let data = data(Family::Poisson, &[&X, &label], &y, &[1.0, 2.0, 0.5]);
    check(&data, &[(0.8, 0.3), (0.3, 0.3), (-3.0, 1.5)]);
}

#[test]
fn a_negative_binomial_fit_and_its_predictive_agree_with_the_grid() -> Outcome {
    let y = [0.0, 9.0, 1.0, 14.0, 2.0, 31.0, 4.0, 22.0];
    let data = data(Family::NegativeBinomial, &[&X], &y, &[1.0, 1.5]);
    let (posterior, grid) = check(&data, &[(2.0, 0.5), (0.5, 0.5), (0.0, 0.7)]);
    let none = grid.expectation(|w| data.ln_probability(0.0, 2.0, w[0] - w[1], w[2].exp()).exp());
    assert!((posterior.predictive(&[1.0, -1.0], 2.0)?.density(0.0) - none).abs() < 3e-3);
    assert_eq!(posterior.dispersion()?.mean(), None);
    Ok(())
}

#[test]
fn counts_without_extra_scatter_leave_the_shape_a_long_tail_as_on_the_grid() {
    let y = [4.0, 5.0, 3.0, 6.0, 4.0, 5.0];
    check(
        &data(Family::NegativeBinomial, &[], &y, &[1.0]),
        &[(1.5, 0.2), (3.0, 2.0)],
    );
}

#[test]
fn a_beta_binomial_fit_and_its_predictive_agree_with_the_grid() -> Outcome {
    let y = [0.0, 6.0, 1.0, 9.0, 2.0, 12.0, 5.0, 11.0];
    let data = data(Family::BetaBinomial, &[&X], &y, &[10.0, 12.0]);
    let (posterior, grid) = check(&data, &[(0.0, 0.5), (0.8, 0.5), (0.7, 0.8)]);
    let all = grid.expectation(|w| data.ln_probability(6.0, 6.0, w[0] + w[1], w[2].exp()).exp());
    assert!((posterior.predictive(&[1.0, 1.0], 6.0)?.density(6.0) - all).abs() < 3e-3);
    Ok(())
}

#[test]
fn a_robust_fit_its_row_weights_and_its_predictive_agree_with_the_grid() -> Outcome {
    let y = [-1.2, -1.3, -0.4, 6.0, 0.5, 0.4, 1.3, 1.4];
    let data = data(Family::StudentT, &[&X], &y, &[1.0]);
    let (posterior, grid) = check(&data, &[(0.1, 0.2), (1.0, 0.2), (-0.5, 0.4)]);
    let weights = posterior.row_weights(data.rows())?;
    for ((x, y, _), found) in data.iter().zip(&weights) {
        let exact = grid.expectation(|w| 5.0 / (4.0 + ((y - dot(x, w)) / w[2].exp()).powi(2)));
        assert!((found - exact).abs() < 0.01, "{found} {exact}");
    }
    assert!(weights[3] < 0.2);
    let noise = StudentT::new(0.0, 1.0, 4.0)?;
    let upper = posterior.predictive(&[1.0, 2.0], 1.0)?.quantile(0.975)?;
    let beyond = grid.expectation(|w| noise.survival((upper - w[0] - 2.0 * w[1]) / w[2].exp()));
    assert!((beyond - 0.025).abs() < 1e-3, "{beyond}");
    Ok(())
}

#[test]
fn outliers_at_extreme_inputs_give_two_peaks_with_the_grids_shares() -> Outcome {
    let mut x = Vec::from_iter((0..20).map(|i| 0.15 * f64::from(i) - 1.4));
    let noise = [0.45, -0.225, 0.0, -0.45, 0.225].into_iter().cycle();
    let mut y = Vec::from_iter(x.iter().zip(noise).map(|(x, noise)| x + noise));
    x.extend([9.0, 9.5]);
    y.extend([-3.0, -3.4]);
    let data = data(Family::StudentT, &[&x], &y, &[1.0]);
    let axes = [(-1.5, 1.5, 41), (-0.8, 1.6, 97), (-2.0, 1.0, 25)];
    let axes = axes.map(|(low, high, points)| {
        Axis::linear(low, high)
            .unwrap()
            .with_points(points)
            .unwrap()
    });
    let grid = Grid::new(axes)?.posterior(|_| 0.0, |x| data.ln_posterior(x))?;
    let posterior = fit(&data);
    assert_eq!(posterior.accuracy().peaks, 2);
    assert_agrees(&posterior, &grid);
    let exact = grid.marginals()[1].survival(0.4);
    let (found, _) = posterior.expectation(|w| f64::from(w[1] > 0.4))?;
    assert!(
        (0.02..0.98).contains(&exact) && (found - exact).abs() < 0.005,
        "{found} {exact}"
    );
    Ok(())
}

#[test]
fn a_prior_on_one_weight_leaves_jeffreys_on_the_other() -> Outcome {
    let data = doses();
    let cauchy = StudentT::new(0.0, 1.0, 1.0)?;
    let regression = Regression::new(data.family).with_weight_prior(1, Hyperprior::new(cauchy)?);
    let exact = grid(&[(0.4, 0.6), (2.5, 1.5)], &|w| {
        let informations = data
            .iter()
            .map(|(x, _, size)| data.information(size, dot(x, w)));
        data.ln_likelihood(w) + 0.5 * informations.sum::<f64>().ln() + cauchy.ln_density(w[1])
    });
    assert_agrees(&regression.fit(data.rows())?, &exact);
    Ok(())
}

#[test]
fn bounded_priors_on_every_parameter_agree_with_the_grid() -> Outcome {
    let y = [-1.2, -0.3, -0.9, 0.4, 0.5, -0.2, 1.3, 0.6];
    let data = data(Family::StudentT, &[&X], &y, &[1.0]);
    let gamma = Gamma::new(2.0, 8.0)?;
    let regression = Regression::new(data.family)
        .with_weight_prior(0, Hyperprior::uniform(Interval::new(0.1, 2.0))?)
        .with_weight_prior(1, Hyperprior::new(gamma)?)
        .with_dispersion_prior(normal(0.0, 0.5));
    let axes = [(0.1, 2.0), (0.0, 2.0), (-3.0, 1.5)];
    let axes = axes.map(|(low, high)| Axis::linear(low, high).unwrap().with_points(57).unwrap());
    let ln_prior = |w: &[f64]| gamma.ln_density(w[1]) + w[2] - 2.0 * (2.0 * w[2]).exp();
    let exact = Grid::new(axes)?.posterior(ln_prior, |w| data.ln_likelihood(w))?;
    assert_agrees(&regression.fit(data.rows())?, &exact);
    Ok(())
}
