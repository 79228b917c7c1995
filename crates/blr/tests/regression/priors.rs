//! Each prior against the N×N formula.

use conjugate_blr::ndarray::{Array1, Array2, Axis, array, s};
use conjugate_blr::{Basis, Comparison, Prior, Rows, Summary, Univariate};

use crate::dense::Dense;
use crate::oracle::Gaussian;
use crate::support::*;

/// Three inputs with different offsets and units, their features with an intercept, and y.
fn data(rows: usize) -> (Array2<f64>, Array2<f64>, Array1<f64>) {
    let mut rng = rng(rows as u64);
    let x = matrix(rows, 3, &mut rng) * array![1.0, 5.0, 0.3] + array![2.0, -4.0, 0.0];
    let phi = Array2::from_shape_fn((rows, 4), |(i, j)| if j == 0 { 1.0 } else { x[(i, j - 1)] });
    let y = phi.dot(&array![3.0, 1.0, -0.2, 2.0]) + normals(rows, &mut rng) * 0.5;
    (x, phi, y)
}

fn full_precision() -> Array2<f64> {
    let root = matrix(4, 4, &mut rng(7));
    root.dot(&root.t()) + Array2::<f64>::eye(4)
}

#[test]
fn known_noise_matches_the_formula_for_any_mean_and_precision() -> Outcome {
    let mean = array![1.0, -1.0, 0.5, 0.0];
    let diagonal = array![0.1, 2.0, 30.0, 1.0];
    for rows in [1, 3, 4, 25] {
        let (x, phi, y) = data(rows);
        let summary = Summary::from_data(Basis::linear(3)?, &x, &y)?;
        for (prior, precision) in [
            (Prior::normal(0.7, 0.5)?, Array2::eye(4) * 0.7),
            (
                Prior::normal(diagonal.clone(), 0.5)?,
                Array2::from_diag(&diagonal),
            ),
            (Prior::normal(full_precision(), 0.5)?, full_precision()),
        ] {
            let posterior = summary.posterior(&prior.with_mean(&mean)?)?;
            let expected = Gaussian::new(
                &phi,
                &y,
                &Array1::from_elem(rows, 0.25),
                &mean,
                &precision.inverse(),
            );
            all_close(&posterior.mean(), &expected.mean, 1e-10);
            all_close(&posterior.covariance().unwrap(), &expected.covariance, 1e-9);
            close(
                posterior.ln_evidence().unwrap(),
                expected.ln_evidence(),
                1e-11,
            );
        }
    }
    Ok(())
}

#[test]
fn unknown_noise_matches_the_multivariate_t() -> Outcome {
    let mean = array![1.0, -1.0, 0.5, 0.0];
    for rows in [1, 3, 25] {
        let (x, phi, y) = data(rows);
        let prior = Prior::normal_inverse_gamma(full_precision(), 1.5, 0.8)?.with_mean(&mean)?;
        let posterior = Summary::from_data(Basis::linear(3)?, &x, &y)?.posterior(&prior)?;
        let expected = Gaussian::new(
            &phi,
            &y,
            &Array1::ones(rows),
            &mean,
            &full_precision().inverse(),
        );
        let variance = posterior.noise_variance().unwrap();
        assert_eq!(variance.shape(), 1.5 + rows as f64 / 2.0);
        close(variance.scale(), 0.8 + expected.distance / 2.0, 1e-11);
        all_close(&posterior.mean(), &expected.mean, 1e-11);
        all_close(
            &posterior.covariance().unwrap(),
            &(&expected.covariance * variance.mean().unwrap()),
            1e-10,
        );
        close(
            posterior.ln_evidence().unwrap(),
            expected.ln_student_evidence(1.5, 0.8),
            1e-11,
        );
    }
    Ok(())
}

#[test]
fn a_sigma_for_each_row_matches_the_formula() -> Outcome {
    let (x, phi, y) = data(12);
    let sigmas = Array1::linspace(0.1, 3.0, 12);
    let summary = Summary::from_rows(Basis::linear(3)?, Rows::new(&x, &y).with_sigmas(&sigmas))?;
    let expected = Gaussian::new(
        &phi,
        &y,
        &sigmas.pow2(),
        &Array1::zeros(4),
        &(Array2::eye(4) / 2.0),
    );

    let known = summary.posterior(&Prior::normal(2.0, 1.0)?)?;
    all_close(&known.mean(), &expected.mean, 1e-10);
    close(known.ln_evidence().unwrap(), expected.ln_evidence(), 1e-11);
    close(
        known.predict(&x)?.noise_sd().unwrap(),
        sigmas.ln().mean().unwrap().exp(),
        1e-14,
    );
    close(
        known.with_row_sigma(0.2)?.predict(&x)?.noise_sd().unwrap(),
        0.2,
        1e-14,
    );

    let relative = summary.posterior(&Prior::normal_inverse_gamma(2.0, 2.0, 1.0)?)?;
    assert_eq!(relative.dof(), Some(16.0));
    close(
        relative.ln_evidence().unwrap(),
        expected.ln_student_evidence(2.0, 1.0),
        1e-11,
    );
    Ok(())
}

#[test]
fn the_reference_prior_gives_the_classical_standard_errors() -> Outcome {
    let (x, phi, y) = data(25);
    let posterior = Summary::from_data(Basis::linear(3)?, &x, &y)?.posterior(&Prior::default())?;
    let inverse = phi.t().dot(&phi).inverse();
    let weights = inverse.dot(&phi.t()).dot(&y);
    let variance = (&y - phi.dot(&weights)).pow2().sum() / 21.0;
    all_close(&posterior.mean(), &weights, 1e-12);
    all_close(&posterior.scale_matrix(), &(inverse * variance), 1e-12);
    assert_eq!(
        (posterior.dof(), posterior.ln_evidence()),
        (Some(21.0), None)
    );
    Ok(())
}

#[test]
fn a_flat_intercept_is_the_limit_of_a_wide_one() -> Outcome {
    let (x, _, y) = data(10);
    let summary = Summary::from_data(Basis::linear(3)?, &x, &y)?;
    let flat = Prior::normal([1.0, 2.0, 3.0], 0.5)?
        .with_mean(&[1.0, 0.0, 2.0])?
        .with_flat_intercept()?;
    let wide = Prior::normal([1e-14, 1.0, 2.0, 3.0], 0.5)?.with_mean(&[0.0, 1.0, 0.0, 2.0])?;
    same_belief(
        &summary.posterior(&flat)?,
        &summary.posterior(&wide)?,
        1e-12,
    );
    assert_eq!(summary.posterior(&flat)?.ln_evidence(), None);
    Ok(())
}

#[test]
fn standardizing_equals_doing_it_by_hand_in_the_original_units() -> Outcome {
    let (x, _, y) = data(15);
    let (means, sds) = (x.mean_axis(Axis(0)).unwrap(), x.std_axis(Axis(0), 0.0));
    let by_hand = (&x - &means) / &sds;
    for prior in [
        Prior::normal(4.0, 0.5)?,
        Prior::normal_inverse_gamma(4.0, 2.0, 1.0)?,
        Prior::empirical(),
    ] {
        let found = Summary::from_data(Basis::linear(3)?, &x, &y)?
            .posterior(&prior.clone().standardized()?)?;
        let expected = Summary::from_data(Basis::linear(3)?, &by_hand, &y)?
            .posterior(&prior.with_flat_intercept()?)?;
        all_close(
            found.mean().slice(s![1..]),
            &(&expected.mean().slice(s![1..]) / &sds),
            1e-11,
        );
        let (found, expected) = (found.predict(&x)?, expected.predict(&by_hand)?);
        all_close(found.mean(), expected.mean(), 1e-11);
        all_close(&found.sd().unwrap(), &expected.sd().unwrap(), 1e-11);
    }
    Ok(())
}

#[test]
fn the_g_prior_shrinks_least_squares_and_has_its_closed_form_bayes_factor() -> Outcome {
    let (x, _, y) = data(20);
    let summary = Summary::from_data(Basis::linear(3)?, &x, &y)?;
    let (g, least_squares) = (20.0, summary.posterior(&Prior::reference())?);
    let shrunk = summary.posterior(&Prior::g(g)?)?;
    all_close(
        shrunk.mean().slice(s![1..]),
        &(&least_squares.mean().slice(s![1..]) * g / (1.0 + g)),
        1e-13,
    );
    assert_eq!(shrunk.dof(), Some(19.0));

    let left = (&y - &least_squares.predict(&x)?.mean()).pow2().sum() / (y.var(0.0) * 20.0);
    let expected = 16.0 / 2.0 * g.ln_1p() - 19.0 / 2.0 * (g * left).ln_1p();
    let comparison = Comparison::of_degrees(&summary, 0..=1, &Prior::g(g)?)?;
    close(comparison.models()[1].ln_bayes_factor, expected, 1e-12);
    Ok(())
}

#[test]
fn any_posterior_serves_as_the_next_prior() -> Outcome {
    let (x, y) = cubic();
    let (first, second) = (
        polynomial(3, &x[..10], &y[..10]),
        polynomial(3, &x[10..], &y[10..]),
    );
    for prior in [
        Prior::reference(),
        Prior::reference().with_sigma(0.2)?,
        Prior::normal(0.1, 0.2)?,
        Prior::normal(0.1, 0.2)?.with_flat_intercept()?,
        Prior::normal_inverse_gamma(0.1, 2.0, 0.1)?.with_mean(&[1.0, 0.0, 0.0, 1.0])?,
    ] {
        let (yesterday, at_once) = (
            first.posterior(&prior)?,
            polynomial(3, &x, &y).posterior(&prior)?,
        );
        let today = yesterday.update(&second)?;
        same_belief(&today, &at_once, 1e-12);
        let new_rows = yesterday.joint_predictive(&x[10..])?.ln_density(&y[10..])?;
        close(today.ln_evidence().unwrap(), new_rows, 1e-11);
        if let Some(earlier) = yesterday.ln_evidence() {
            close(earlier + new_rows, at_once.ln_evidence().unwrap(), 1e-11);
        }
    }
    Ok(())
}

#[test]
fn the_evidence_of_one_more_row_is_accurate_after_a_trillion() -> Outcome {
    let rows = Rows::new(&[0.0, 0.0, 1.0, 1.0], &[0.1, -0.1, 1.2, 0.8]).with_weights(&[2.5e11; 4]);
    let earlier = Summary::from_rows(Basis::polynomial(1)?, rows)?.posterior(&Prior::reference())?;
    let later = earlier.update(&polynomial(1, &[0.5], &[0.7]))?;
    near(
        later.ln_evidence().unwrap(),
        earlier.predictive(&[0.5])?.ln_density(0.7),
        1e-9,
    );
    Ok(())
}

#[test]
fn the_evidence_splits_into_fit_and_complexity() -> Outcome {
    let (x, phi, y) = data(25);
    let posterior =
        Summary::from_data(Basis::linear(3)?, &x, &y)?.posterior(&Prior::normal(0.7, 0.5)?)?;
    let misfit = (&y - phi.dot(&posterior.mean())).pow2().sum() / 0.25;
    let fit = -0.5 * (25.0 * (std::f64::consts::TAU * 0.25).ln() + misfit);
    close(posterior.fit().unwrap(), fit, 1e-12);
    close(
        posterior.complexity().unwrap(),
        fit - Gaussian::ridge(&phi, &y, 0.7, 0.5).ln_evidence(),
        1e-10,
    );
    Ok(())
}
