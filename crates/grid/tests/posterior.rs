//! Moments, quantiles, evidence and error estimates against known distributions.

mod common;

use common::{ln_chain, ln_gamma_density, ln_normal};
use conjugate_grid::{Axis, Error, ErrorKind, Grid, Posterior};

type Outcome = Result<(), Error>;

fn on(axis: Axis, ln_density: impl Fn(f64) -> f64) -> Result<Posterior, Error> {
    Grid::new([axis])?.posterior(|_| 0.0, |p| ln_density(p[0]))
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

#[test]
fn every_spacing_gives_the_same_distribution() -> Outcome {
    // Beta(1, 11), whose survival function is (1 − θ)¹¹.
    let (lower, upper) = (1e-14, 0.999);
    for axis in [
        Axis::linear(0.0, 1.0)?,
        Axis::log(lower, upper)?.with_points(4001)?,
        Axis::logit(lower, upper)?.with_points(4001)?,
        Axis::sinh(0.0, 1.0, 0.05, 0.1)?,
    ] {
        let posterior = on(axis, |x| 10.0 * (-x).ln_1p())?;
        let marginal = &posterior.marginals()[0];
        assert_near(posterior.ln_evidence(), -(11.0_f64.ln()), 1e-9);
        assert_near(marginal.mean(), 1.0 / 12.0, 1e-9);
        assert_near(marginal.variance(), 11.0 / (144.0 * 13.0), 1e-9);
        assert_near(marginal.median(), 1.0 - 0.5_f64.powf(1.0 / 11.0), 1e-9);
        assert_near(marginal.interval(0.9)?[1], 0.238_404_190_380_9, 1e-9);
        assert_near(marginal.survival(0.3), 0.7_f64.powi(11), 1e-9);
        assert_near(marginal.cdf(0.3), 1.0 - 0.7_f64.powi(11), 1e-9);
        assert_near(marginal.density(0.3), 11.0 * 0.7_f64.powi(10), 1e-8);
        assert_near(marginal.mode(), 0.0, 1e-12);
        for (x, density) in marginal.points().iter().zip(marginal.densities()) {
            assert_near(*density, 11.0 * (1.0 - x).powi(10), 1e-8);
        }
    }
    Ok(())
}

#[test]
fn a_fixed_axis_has_exactly_its_points_and_bounds() -> Outcome {
    let axis = Axis::linear(1e-4, 6.0)?.with_points(60_001)?;
    let posterior = on(axis, |rate| 57.0 * rate.ln() - 27.5 * rate)?;
    let rate = &posterior.marginals()[0];
    assert_eq!(
        (rate.points().len(), rate.points()[0], rate.points()[60_000]),
        (60_001, 1e-4, 6.0)
    );
    assert_near(rate.mode(), 57.0 / 27.5, 1e-8);
    let comparison = posterior.compare(|p| ln_gamma_density(p[0], 58.0, 27.5), None);
    assert!(comparison.max_density_difference < 1e-11);
    Ok(())
}

#[test]
fn correlated_parameters_give_their_covariance_and_marginals() -> Outcome {
    let posterior =
        Grid::new([Axis::linear(-7.0, 7.0)?; 3])?.posterior(|_| 2.0, |p| ln_chain(p, 0.6))?;
    assert_near(posterior.ln_evidence(), 2.0, 1e-9);
    assert_eq!(posterior.mode(), [0.0; 3]);
    for (i, row) in posterior.covariance().iter().enumerate() {
        for (j, entry) in row.iter().enumerate() {
            assert_near(*entry, 0.6_f64.powi(i.abs_diff(j) as i32), 1e-8);
        }
    }
    for marginal in posterior.marginals() {
        assert_near(marginal.quantile(0.975)?, 1.959_963_985, 1e-3);
    }
    Ok(())
}

#[test]
fn joint_densities_vary_fastest_along_the_last_axis() -> Outcome {
    let axes = [
        Axis::linear(0.0, 1.0)?.with_points(9)?,
        Axis::linear(0.0, 1.0)?.with_points(10)?,
    ];
    let posterior = Grid::new(axes)?.posterior(|_| 0.0, |p| p[1].ln())?;
    assert_eq!(posterior.cells(), 9 * 11);
    for (cell, density) in posterior.densities().enumerate() {
        assert_near(density, 0.2 * (cell % 11) as f64, 1e-12);
    }
    Ok(())
}

#[test]
fn moments_survive_extreme_offsets_and_scales() -> Outcome {
    for (mean, sd) in [(1e8, 0.5), (0.0, 1e-200), (0.0, 1e200)] {
        let posterior = on(Axis::linear(mean - 8.0 * sd, mean + 8.0 * sd)?, |x| {
            ln_normal(x, mean, sd)
        })?;
        assert_near((posterior.marginals()[0].mean() - mean) / sd, 0.0, 1e-9);
        assert_near(posterior.marginals()[0].sd() / sd, 1.0, 1e-9);
    }
    Ok(())
}

#[test]
fn each_kind_of_poor_grid_shows_in_the_accuracy() -> Outcome {
    let accuracy =
        |axis, mean, sd| Ok::<_, Error>(on(axis, |x| ln_normal(x, mean, sd))?.accuracy());
    let good = accuracy(Axis::linear(-8.0, 8.0)?, 0.0, 1.0)?;
    assert!(good.edge_mass < 1e-12 && good.refinement_change < 1e-12 && good.roughness < 1e-12);
    assert!(accuracy(Axis::linear(-1.0, 8.0)?, 0.0, 1.0)?.edge_mass > 0.01);

    let coarse = Axis::linear(-20.0, 20.0)?.with_points(41)?;
    assert!(accuracy(coarse, 0.0, 0.3)?.refinement_change > 0.5);
    let midway = accuracy(coarse, 0.5, 0.1)?;
    assert!(midway.refinement_change < 1e-9 && midway.roughness > 0.1);
    Ok(())
}

#[test]
fn refinement_evaluates_each_cell_once_and_keeps_to_the_budget() -> Outcome {
    let grid = Grid::new([Axis::linear(-8.0, 8.0)?; 2])?;
    let mut calls = 0;
    let narrow = |p: &[f64]| ln_normal(p[0], 0.0, 1.0) + ln_normal(p[1], 0.1, 0.05);
    let posterior = grid.posterior(
        |_| 0.0,
        |p| {
            calls += 1;
            narrow(p)
        },
    )?;
    assert_eq!(calls, posterior.cells());
    assert_eq!(posterior.marginals()[0].points().len(), 65);
    assert_near(posterior.ln_evidence(), 0.0, 1e-9);
    assert!(grid.with_budget(10_000).posterior(|_| 0.0, narrow)?.cells() <= 10_000);
    Ok(())
}

#[test]
fn bad_axes_and_probabilities_are_refused() -> Outcome {
    let posterior = on(Axis::linear(0.0, 1.0)?, |_| 0.0)?;
    let marginal = &posterior.marginals()[0];
    for error in [
        Axis::linear(1.0, 1.0).err(),
        Axis::linear(f64::NAN, 1.0).err(),
        Axis::linear(f64::MIN, f64::MAX).err(),
        Axis::log(0.0, 1.0).err(),
        Axis::logit(0.5, 1.0).err(),
        Axis::logit(2.0, 3.0).err(),
        Axis::sinh(0.0, 1.0, 0.5, 0.0).err(),
        Axis::linear(0.0, 1.0)?.with_points(8).err(),
        Grid::new([]).err(),
        Grid::new([Axis::linear(0.0, 1.0)?])?
            .with_rounding(-1.0)
            .err(),
        marginal.quantile(f64::NAN).err(),
        marginal.interval(1.0).err(),
    ] {
        assert_eq!(
            error.map(|error| error.kind()),
            Some(ErrorKind::InvalidParameter)
        );
    }
    Ok(())
}

#[test]
fn oversized_grids_are_refused_with_the_reason() -> Outcome {
    let axis = Axis::linear(0.0, 1.0)?;
    assert!(
        Grid::new([axis; 10])
            .unwrap_err()
            .to_string()
            .contains("1e20 cells")
    );
    for points in [1000, usize::MAX] {
        assert_eq!(
            Grid::new([axis.with_points(points)?; 3])
                .unwrap_err()
                .kind(),
            ErrorKind::TooLarge
        );
    }
    Ok(())
}

#[test]
fn a_nan_or_an_empty_posterior_is_an_error() -> Outcome {
    let error = on(Axis::linear(-256.0, 256.0)?, f64::ln).unwrap_err();
    assert_eq!(error.to_string(), "the log-likelihood is NaN at [-255.0]");
    let error = on(Axis::linear(0.0, 1.0)?, |_| f64::NEG_INFINITY).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoMass);
    Ok(())
}

#[test]
fn a_pole_has_no_mass_but_an_infinite_region_is_refused() {
    let grid = Grid::new([Axis::linear(-1.0, 1.0).unwrap().with_points(101).unwrap()]).unwrap();
    let pole = grid.posterior(|_| 0.0, |p| -0.5 * p[0].abs().ln()).unwrap();
    assert!(pole.marginals()[0].mean().abs() < 1e-9);
    let half = grid.posterior(|_| 0.0, |p| if p[0] > 0.0 { f64::INFINITY } else { 0.0 });
    assert_eq!(half.unwrap_err().kind(), ErrorKind::InvalidDensity);
}
