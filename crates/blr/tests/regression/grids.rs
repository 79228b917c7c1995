//! Closed forms against brute force on the raw rows.

use std::f64::consts::TAU;

use conjugate_blr::{Basis, InverseGamma, Prior, Summary, Univariate};
use conjugate_grid::{Axis, Grid, Marginal};

use crate::support::*;

const X: [f64; 8] = [-1.5, -1.0, -0.4, 0.0, 0.3, 0.9, 1.2, 2.0];
const Y: [f64; 8] = [-1.1, -0.2, 0.1, 0.7, 0.5, 1.6, 1.3, 2.4];

fn ln_normal(error: f64, variance: f64) -> f64 {
    -0.5 * ((TAU * variance).ln() + error * error / variance)
}

fn ln_likelihood(intercept: f64, slope: f64, variance: f64) -> f64 {
    X.iter()
        .zip(Y)
        .map(|(x, y)| ln_normal(y - intercept - slope * x, variance))
        .sum()
}

#[track_caller]
fn agrees(closed_form: &dyn Univariate, grid: &Marginal) {
    close(closed_form.mean().unwrap(), grid.mean(), 1e-6);
    close(closed_form.sd().unwrap(), grid.sd(), 1e-5);
    close(
        closed_form.quantile(0.05).unwrap(),
        grid.quantile(0.05).unwrap(),
        1e-3,
    );
}

#[test]
fn two_weights_agree_with_a_grid() -> Outcome {
    let posterior = polynomial(1, &X, &Y).posterior(&Prior::normal(2.0, 0.3)?)?;
    let axes = [
        Axis::linear(-0.5, 1.5)?.with_points(201)?,
        Axis::linear(0.0, 2.0)?.with_points(201)?,
    ];
    let grid = Grid::new(axes)?.posterior(
        |w| ln_normal(w[0], 0.5) + ln_normal(w[1], 0.5),
        |w| ln_likelihood(w[0], w[1], 0.09),
    )?;
    near(posterior.ln_evidence().unwrap(), grid.ln_evidence(), 1e-9);
    posterior
        .weights()?
        .iter()
        .zip(grid.marginals())
        .for_each(|(weight, grid)| agrees(weight, grid));
    close(
        posterior.covariance().unwrap()[(0, 1)],
        grid.covariance()[0][1],
        1e-8,
    );
    Ok(())
}

#[test]
fn unknown_noise_agrees_with_a_grid() -> Outcome {
    let posterior =
        polynomial(1, &X, &Y).posterior(&Prior::normal_inverse_gamma(0.5, 4.0, 0.4)?)?;
    let noise = InverseGamma::new(4.0, 0.4)?;
    let weight = |center| Axis::sinh(center - 6.0, center + 6.0, center, 0.2)?.with_points(65);
    let grid = Grid::new([
        weight(0.5)?,
        weight(0.9)?,
        Axis::log(0.005, 50.0)?.with_points(65)?,
    ])?
    .posterior(
        |p| ln_normal(p[0], p[2] / 0.5) + ln_normal(p[1], p[2] / 0.5) + noise.ln_density(p[2]),
        |p| ln_likelihood(p[0], p[1], p[2]),
    )?;
    near(posterior.ln_evidence().unwrap(), grid.ln_evidence(), 1e-7);
    agrees(&posterior.weight(0)?, &grid.marginals()[0]);
    agrees(&posterior.weight(1)?, &grid.marginals()[1]);
    agrees(&posterior.noise_variance().unwrap(), &grid.marginals()[2]);
    close(
        posterior.sigma().unwrap().mean().unwrap(),
        grid.expectation(|p| p[2].sqrt()),
        1e-6,
    );
    let density = grid.expectation(|p| ln_normal(3.0 - p[0] - 2.5 * p[1], p[2]).exp());
    close(posterior.predictive(&[2.5])?.density(3.0), density, 1e-5);
    Ok(())
}

#[test]
fn the_reference_prior_agrees_with_a_grid() -> Outcome {
    let y = Y.map(|y| y - 0.55);
    let posterior = Summary::from_data(Basis::matrix(1)?, &X, &y)?.posterior(&Prior::reference())?;
    let axes = [
        Axis::sinh(-300.0, 300.0, 0.9, 0.1)?.with_points(257)?,
        Axis::log(1e-3, 1e6)?.with_points(257)?,
    ];
    let grid = Grid::new(axes)?.posterior(|p| -p[1].ln(), |p| ln_likelihood(0.55, p[0], p[1]))?;
    agrees(&posterior.weight(0)?, &grid.marginals()[0]);
    agrees(&posterior.noise_variance().unwrap(), &grid.marginals()[1]);
    Ok(())
}
