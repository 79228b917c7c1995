//! Small inputs that trip similar tools.

use conjugate_blr::ndarray::{Array1, array};
use conjugate_blr::{
    Basis, Comparison, ErrorKind, EvidenceSurface, Prior, Rows, Stop, Summary, Univariate,
};

use crate::support::*;

const X: [f64; 5] = [0.0, 1.0, 2.0, 3.0, 4.0];

#[test]
fn the_intercept_is_uncertain_too() -> Outcome {
    let posterior = polynomial(1, &[99.0, 100.0, 101.0], &[1.0, 3.0, 2.0])
        .posterior(&Prior::reference().with_sigma(1.0)?)?;
    close(
        posterior.curve(&[100.0])?.variance().unwrap(),
        1.0 / 3.0,
        1e-14,
    );
    Ok(())
}

#[test]
fn there_may_be_more_weights_than_rows() -> Outcome {
    let summary = Summary::from_data(Basis::matrix(3)?, &array![[1.0, 1.0, 0.0]], &[2.0])?;
    let posterior = summary.posterior(&Prior::normal(1.0, 1.0)?)?;
    all_close(&posterior.mean(), &[2.0 / 3.0, 2.0 / 3.0, 0.0], 1e-15);
    close(posterior.covariance().unwrap()[(2, 2)], 1.0, 1e-15);
    for prior in [
        Prior::reference(),
        Prior::reference().with_sigma(1.0)?,
        Prior::g(1.0)?,
        Prior::empirical(),
    ] {
        assert_eq!(
            summary.posterior(&prior).unwrap_err().kind(),
            ErrorKind::TooFewRows
        );
    }
    Ok(())
}

#[test]
fn too_few_rows_for_several_inputs_counts_the_features() -> Outcome {
    let summary = Summary::from_data(Basis::linear(3)?, &array![[1.0, 2.0, 4.0]], &[2.0])?;
    let error = summary.posterior(&Prior::reference()).unwrap_err();
    let message = error.to_string();
    assert!(message.contains("a model of 4 features"), "{message}");
    Ok(())
}

#[test]
fn hundreds_of_weights_on_a_few_rows_have_the_rows_rank() -> Outcome {
    let (x, y) = (matrix(20, 300, &mut rng(1)), normals(20, &mut rng(2)));
    let mut summary = Summary::from_data(Basis::linear(300)?, &x, &y)?;
    summary.add(&x, &(&y + 0.2))?;
    let check = summary.check_noise(1.0)?.unwrap();
    assert_eq!(check.dof, 20.0);
    close(check.residual_sd, 0.02_f64.sqrt(), 1e-12);
    Ok(())
}

#[test]
fn a_weight_counts_as_copies_of_its_row() -> Outcome {
    let rows = Rows::new(&[1.0, 1.0], &[1.0, 5.0]).with_weights(&[3.0, 1.0]);
    let posterior =
        Summary::from_rows(Basis::matrix(1)?, rows)?.posterior(&Prior::normal(1.0, 1.0)?)?;
    close(posterior.mean()[0], 1.6, 1e-15);
    close(posterior.covariance().unwrap()[(0, 0)], 0.2, 1e-15);
    Ok(())
}

#[test]
fn the_evidence_has_every_constant() -> Outcome {
    let posterior = polynomial(0, &[0.0, 0.0], &[1.0, 2.0]).posterior(&Prior::normal(1.0, 1.0)?)?;
    close(posterior.ln_evidence().unwrap(), -3.387183210743, 1e-12);
    Ok(())
}

#[test]
fn empirical_bayes_follows_the_units_of_y() -> Outcome {
    for unit in [1.0, 1e-6, 1e6, 1e-100, 1e100] {
        let y = [1.1, 1.9, 3.2, 3.9, 5.1].map(|y| y * unit);
        let posterior = polynomial(1, &X, &y).posterior(&Prior::empirical())?;
        let optimum = posterior.optimum().unwrap();
        close(optimum.sigma, 0.1546953 * unit, 1e-6);
        close(optimum.alpha, 0.9601053 / unit / unit, 1e-6);
        near(
            posterior.ln_evidence().unwrap(),
            -3.5005063 - 5.0 * f64::ln(unit),
            1e-7,
        );
    }
    Ok(())
}

#[test]
fn empirical_bayes_takes_the_higher_of_two_peaks() -> Outcome {
    let x = [100.0, 200.0, 300.0, 400.0, 500.0, 600.0];
    let y = [82.0, 118.0, 185.0, 225.0, 287.0, 322.0];
    let posterior = polynomial(1, &x, &y).posterior(&Prior::empirical())?;
    close(posterior.optimum().unwrap().alpha, 3.123734, 1e-6);
    close(posterior.optimum().unwrap().sigma, 15.64091, 1e-6);
    close(posterior.ln_evidence().unwrap(), -28.555344, 1e-7);

    // Raising the intercept makes the other peak the higher one.
    let (alphas, sigmas) = (
        Array1::logspace(10.0, -6.0, 2.0, 120),
        Array1::logspace(10.0, 0.0, 2.5, 120),
    );
    let mut winners = Vec::new();
    for shift in [0.0, 5.0, 10.0, 20.0, 40.0, 80.0] {
        let surface = EvidenceSurface::new(&polynomial(1, &x, &y.map(|y| y + shift)))?;
        let (best, cell) = (
            surface.maximum()?,
            surface.maximum_on_grid(&alphas, &sigmas)?,
        );
        assert!(
            surface.ln_evidence(best.alpha, best.sigma)?
                >= surface.ln_evidence(cell.alpha, cell.sigma)?
        );
        winners.push(best.alpha > 0.1);
    }
    assert!(winners.contains(&true) && winners.contains(&false));
    Ok(())
}

#[test]
fn a_perfect_fit_is_a_boundary_and_has_no_nan() -> Outcome {
    for (y, degree) in [
        ([0.0; 5], 0),
        ([0.7; 5], 0),
        ([1e9 + 0.1; 5], 0),
        (X.map(|x| 0.3 + 0.1 * x), 1),
    ] {
        for prior in [
            Prior::reference(),
            Prior::empirical(),
            Prior::empirical().standardized()?,
        ] {
            let posterior = polynomial(1, &X, &y).posterior(&prior)?;
            assert!(
                posterior.is_boundary() && posterior.is_perfect_fit(),
                "{y:?} {prior:?}"
            );
            assert_eq!(posterior.ln_evidence(), None);
            let interval = posterior.predictive(&[2.0])?.interval(0.95)?;
            near(interval.lower, y[2], 1e-14 * y[2].max(1.0));
            near(interval.upper, y[2], 1e-14 * y[2].max(1.0));

            let comparison = Comparison::of_degrees(&polynomial(3, &X, &y), 0..=3, &prior)?;
            assert_eq!(
                (comparison.best().degree, comparison.best().probability),
                (degree, 1.0)
            );
            assert!(
                comparison
                    .models()
                    .iter()
                    .all(|model| !model.ln_bayes_factor.is_nan())
            );
            assert_eq!(
                comparison.best().ln_bayes_factor,
                [0.0, f64::INFINITY][degree]
            );
            near(
                comparison.predictive(&[2.0])?.median(),
                y[2],
                1e-14 * y[2].max(1.0),
            );
        }
    }
    Ok(())
}

#[test]
fn small_noise_on_a_large_offset_is_not_a_perfect_fit() -> Outcome {
    let y = [0.01, -0.02, 0.0, 0.02, -0.01].map(|noise| 1e12 + noise);
    assert!(
        !polynomial(1, &X, &y)
            .posterior(&Prior::reference())?
            .is_boundary()
    );
    Ok(())
}

#[test]
fn pure_noise_sends_alpha_to_its_boundary() -> Outcome {
    let y = [1.0, -1.0, 0.1, -1.0, 1.0];
    let posterior = polynomial(1, &X, &y).posterior(&Prior::empirical())?;
    assert_eq!(posterior.optimum().unwrap().stop, Stop::NoSignal);
    close(
        posterior.known_sigma().unwrap(),
        (4.01_f64 / 5.0).sqrt(),
        1e-12,
    );
    assert!(posterior.is_boundary() && posterior.mean().iter().all(|weight| weight.abs() < 1e-12));
    Ok(())
}

#[test]
fn collinear_columns_are_named_or_fitted() -> Outcome {
    let mut x = matrix(30, 4, &mut rng(1)) * 5.0;
    let y = &x.column(0) + normals(30, &mut rng(2));
    let kelvin = &x.column(0) + 273.15;
    x.column_mut(2).assign(&kelvin);
    let basis = Basis::linear(4)?.with_names(["celsius", "wind", "kelvin", "rain"])?;
    let summary = Summary::from_data(basis, &x, &y)?;

    let error = summary.posterior(&Prior::reference()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Collinear);
    assert!(error.features().ends_with(&[1, 3]), "{error:?}");
    assert!(error.to_string().contains("`celsius`, `kelvin`"), "{error}");

    let found = summary.posterior(&Prior::normal(1.0, 1.0)?)?;
    let expected = crate::oracle::Gaussian::ridge(&summary.basis().evaluate(&x)?, &y, 1.0, 1.0);
    all_close(&found.mean(), &expected.mean, 1e-7);
    assert_eq!(
        summary
            .posterior(&Prior::empirical())?
            .optimum()
            .unwrap()
            .stop,
        Stop::Interior
    );
    assert_eq!(summary.check_noise(1.0)?.unwrap().dof, 26.0);
    Ok(())
}

#[test]
fn too_few_distinct_inputs_are_collinear() {
    let y = [1.0, 2.0, 3.0, 2.5, 1.5];
    for (degree, x) in [(1, [0.1; 5]), (2, [0.1, 0.7, 0.1, 0.7, 0.1])] {
        let error = polynomial(degree, &x, &y)
            .posterior(&Prior::reference())
            .unwrap_err();
        assert_eq!(
            (error.kind(), error.features().last()),
            (ErrorKind::Collinear, Some(&degree))
        );
    }
}

#[test]
fn refitting_with_the_reported_optimum_gives_the_same_posterior() -> Outcome {
    let (x, y) = cubic();
    let summary = polynomial(5, &x, &y);
    let posterior = summary.posterior(&Prior::empirical())?;
    let optimum = posterior.optimum().unwrap();
    same_posterior(
        &posterior,
        &summary.posterior(&Prior::normal(optimum.alpha, optimum.sigma)?)?,
        0.0,
    );
    Ok(())
}

#[test]
fn the_default_prior_ignores_the_units_of_x_and_y() -> Outcome {
    let (x, y) = cubic();
    let probabilities = |x: &[f64], y: &[f64]| -> Vec<f64> {
        let comparison =
            Comparison::of_degrees(&polynomial(9, x, y), 0..=9, &Prior::default()).unwrap();
        comparison
            .models()
            .iter()
            .map(|model| model.probability)
            .collect()
    };
    let changed = |values: &[f64], (scale, shift): (f64, f64)| -> Vec<f64> {
        let spread = Array1::from(values.to_vec()).std(0.0);
        values
            .iter()
            .map(|value| scale * (value + shift * spread))
            .collect()
    };
    let changes = [
        (1.0, 0.0),
        (1e6, 0.0),
        (1e-6, 0.0),
        (1.0, 1e6),
        (-1e6, -1e6),
        (1e25, 0.0),
        (1e-25, 0.0),
    ];
    for of_x in changes {
        for of_y in changes {
            all_close(
                &probabilities(&changed(&x, of_x), &changed(&y, of_y)),
                &probabilities(&x, &y),
                1e-8,
            );
        }
    }
    Ok(())
}

#[test]
fn no_rows_give_the_prior_or_an_error() -> Outcome {
    let empty = polynomial(1, &[], &[]);
    let posterior = empty.posterior(&Prior::normal(4.0, 0.3)?.with_mean(&[1.0, 2.0])?)?;
    all_close(&posterior.mean(), &[1.0, 2.0], 1e-15);
    close(
        posterior.predictive(&[3.0])?.variance().unwrap(),
        0.09 + 10.0 / 4.0,
        1e-15,
    );
    near(posterior.ln_evidence().unwrap(), 0.0, 1e-15);
    near(
        empty
            .posterior(&Prior::normal_inverse_gamma(1.0, 2.0, 3.0)?)?
            .ln_evidence()
            .unwrap(),
        0.0,
        1e-15,
    );
    let flat_intercept = Prior::normal(1.0, 1.0)?.with_flat_intercept()?;
    for prior in [
        Prior::reference(),
        Prior::reference().with_sigma(1.0)?,
        Prior::g(1.0)?,
        Prior::empirical(),
        flat_intercept,
    ] {
        assert_eq!(
            empty.posterior(&prior).unwrap_err().kind(),
            ErrorKind::TooFewRows
        );
    }
    Ok(())
}

#[test]
fn moments_that_do_not_exist_are_none() -> Outcome {
    let posterior = polynomial(1, &X[..3], &[1.0, 2.5, 2.9]).posterior(&Prior::reference())?;
    let predictions = posterior.predict(&[1.0])?;
    assert_eq!(
        (
            posterior.covariance(),
            predictions.sd(),
            posterior.weight(1)?.mean()
        ),
        (None, None, None)
    );
    assert!(predictions.intervals(0.95)?[0].width().is_finite());
    Ok(())
}
