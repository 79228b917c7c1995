//! Combinations, joint predictions, draws, leaving one out, and calibration in reverse.

use conjugate_blr::ndarray::{Array1, Array2, Axis, array};
use conjugate_blr::{Basis, Interval, Prior, Rows, StudentT, Summary, Univariate};

use crate::support::*;

#[test]
fn combinations_and_joint_predictions_follow_from_the_covariance() -> Outcome {
    let (x, y) = cubic();
    let x: Vec<f64> = x.iter().map(|x| 2.0 * x + 3.0).collect();
    for prior in [Prior::reference(), Prior::normal(0.1, 0.2)?] {
        let posterior = polynomial(3, &x, &y).posterior(&prior)?;
        let (covariance, c) = (posterior.covariance().unwrap(), array![0.5, 1.0, -1.0, 2.0]);
        close(
            posterior.combination(&c)?.mean().unwrap(),
            c.dot(&posterior.mean()),
            1e-12,
        );
        close(
            posterior.combination(&c)?.variance().unwrap(),
            c.dot(&covariance.dot(&c)),
            1e-10,
        );

        let at = [1.0, 2.5, 6.0];
        let (phi, joint, each) = (
            posterior.basis().evaluate(&at)?,
            posterior.joint_predictive(&at)?,
            posterior.predict(&at)?,
        );
        let noise = Array2::<f64>::eye(3) * each.noise_sd().unwrap().powi(2);
        all_close(
            &joint.covariance().unwrap(),
            &(phi.dot(&covariance).dot(&phi.t()) + noise),
            1e-10,
        );
        all_close(joint.mean(), &phi.dot(&posterior.mean()), 1e-12);
        for i in 0..3 {
            close(
                joint.marginal(i)?.sd().unwrap(),
                each.sd().unwrap()[i],
                1e-13,
            );
            close(
                each.intervals(0.9)?[i].upper,
                each.predictive(i).unwrap().quantile(0.95)?,
                1e-13,
            );
            close(
                each.epistemic_intervals(0.9)?[i].lower,
                each.curve(i).unwrap().quantile(0.05)?,
                1e-13,
            );
        }
    }
    Ok(())
}

#[test]
fn many_predictions_equal_one_at_a_time() -> Outcome {
    for columns in [2, 37, 150] {
        let (x, at) = (
            matrix(400, columns, &mut rng(1)),
            matrix(
                if columns == 2 { 20_011 } else { 601 },
                columns,
                &mut rng(2),
            ),
        );
        let posterior =
            Summary::from_data(Basis::linear(columns)?, &x, &normals(400, &mut rng(3)))?
                .posterior(&Prior::reference())?;
        let (predictions, phi) = (posterior.predict(&at)?, posterior.basis().evaluate(&at)?);
        all_close(predictions.mean(), &phi.dot(&posterior.mean()), 1e-13);
        let variances = (phi.dot(&posterior.covariance().unwrap()) * &phi).sum_axis(Axis(1));
        all_close(
            &predictions.epistemic_sd().unwrap(),
            &variances.sqrt(),
            1e-13,
        );
    }
    Ok(())
}

#[test]
fn draws_have_the_posteriors_moments() -> Outcome {
    let ((x, y), mut rng, count) = (cubic(), rng(4), 40_000);
    let x: Vec<f64> = x.iter().map(|x| x + 1.0).collect();
    let posterior = polynomial(2, &x, &y).posterior(&Prior::reference())?;
    let (at, mut weights, mut new_rows) = (
        [0.0, 2.5, 3.0],
        Array2::zeros((count, 3)),
        Array2::zeros((count, 3)),
    );
    let joint = posterior.joint_predictive(&at)?;
    for (mut weights, mut new_rows) in weights.rows_mut().into_iter().zip(new_rows.rows_mut()) {
        weights.assign(&posterior.sample(&mut rng).weights);
        new_rows.assign(&joint.sample(&mut rng));
    }
    let (phi, covariance) = (
        posterior.basis().evaluate(&at)?,
        posterior.covariance().unwrap(),
    );
    for (draws, mean, covariance) in [
        (weights, posterior.mean(), covariance.clone()),
        (
            posterior.sample_curves(&at, count, &mut rng)?,
            joint.mean().to_owned(),
            phi.dot(&covariance).dot(&phi.t()),
        ),
        (
            new_rows,
            joint.mean().to_owned(),
            joint.covariance().unwrap(),
        ),
    ] {
        let errors = (draws - mean) / covariance.diag().sqrt();
        assert!(
            errors
                .mean_axis(Axis(0))
                .unwrap()
                .iter()
                .all(|mean| mean.abs() < 4.0 / (count as f64).sqrt())
        );
        let sds = covariance.diag().sqrt();
        let correlation = &covariance / &sds / sds.view().insert_axis(Axis(1));
        all_close(
            &(errors.t().dot(&errors) / count as f64),
            &correlation,
            0.03,
        );
    }
    Ok(())
}

#[test]
fn leaving_one_out_equals_refitting() -> Outcome {
    let (x, y) = cubic();
    let weights = Array1::from_shape_fn(x.len(), |i| [1.0, 3.0, 0.5, 0.0][i % 4]);
    let sigmas = Array1::linspace(0.5, 2.0, x.len());
    let summary = |weights: &Array1<f64>| {
        Summary::from_rows(
            Basis::polynomial(3)?,
            Rows::new(&x, &y).with_weights(weights).with_sigmas(&sigmas),
        )
    };
    for prior in [
        Prior::reference(),
        Prior::normal(0.1, 0.2)?.with_flat_intercept()?,
        Prior::normal_inverse_gamma(0.1, 2.0, 0.1)?.with_mean(&[1.0, 0.0, 0.0, 1.0])?,
    ] {
        let rows = Rows::new(&x, &y)
            .with_weights(&weights)
            .with_sigmas(&sigmas);
        for (i, row) in summary(&weights)?
            .posterior(&prior)?
            .diagnose(rows)?
            .iter()
            .enumerate()
        {
            let mut others = weights.clone();
            others[i] = (others[i] - 1.0).max(0.0);
            let refitted = summary(&others)?
                .posterior(&prior)?
                .with_row_sigma(sigmas[i])?
                .predictive(&[x[i]])?;
            near(row.ln_predictive.unwrap(), refitted.ln_density(y[i]), 1e-11);
            near(
                row.studentized.unwrap(),
                (y[i] - refitted.location()) / refitted.scale(),
                1e-11,
            );
            assert_eq!(row.leave_one_out.unwrap().dof(), refitted.dof());
        }
    }
    Ok(())
}

#[test]
fn leverage_is_the_hat_matrixs_diagonal_and_a_lone_row_has_no_prediction() -> Outcome {
    let rows = Rows::new(&[0.0, 0.0, 0.0, 0.0, 7.0], &[1.0, 2.0, 3.0, 6.0, 9.0]);
    let diagnostics = Summary::from_rows(Basis::polynomial(1)?, rows)?
        .posterior(&Prior::reference())?
        .diagnose(rows)?;
    close(diagnostics[0].leverage, 0.25, 1e-14);
    close(diagnostics[0].residual, -2.0, 1e-14);
    close(diagnostics[4].leverage, 1.0, 1e-14);
    assert_eq!(diagnostics[4].leave_one_out, None);
    Ok(())
}

#[test]
fn inverting_a_line_gives_fiellers_interval() -> Outcome {
    let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.1, 1.9, 3.2, 3.9, 5.1]);
    // The mean x is 2, the mean y 3.04, Sxx is 10, the slope 1 and the RSS 0.072.
    let k = StudentT::new(0.0, 1.0, 3.0)?.quantile(0.975)?.powi(2) * 0.072 / 3.0;
    for (shift, measured) in [(0.0, 3.5), (0.0, -40.0), (1e6, 1e4)] {
        let inversion = polynomial(1, &x.map(|x| x + shift), &y)
            .posterior(&Prior::reference())?
            .invert(measured, 0.95)?;
        let (a, d) = (1.0 - k / 10.0, measured - 3.04);
        let half = (d * d - a * (d * d - 1.2 * k)).sqrt();
        close(inversion.estimate.unwrap(), shift + 2.0 + d, 1e-12);
        close(
            inversion.interval.unwrap().lower,
            shift + 2.0 + (d - half) / a,
            1e-11,
        );
        close(
            inversion.interval.unwrap().upper,
            shift + 2.0 + (d + half) / a,
            1e-11,
        );
        assert_eq!((inversion.solutions.len(), inversion.region.len()), (1, 1));
    }
    Ok(())
}

#[test]
fn an_uncertain_slope_leaves_x_unbounded() -> Outcome {
    let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.0, 1.4, 0.7, 1.5, 1.2]);
    let posterior = polynomial(1, &x, &y).posterior(&Prior::reference())?;
    let (near_the_data, far) = (posterior.invert(1.2, 0.95)?, posterior.invert(9.0, 0.95)?);
    assert_eq!(
        (near_the_data.interval, &near_the_data.region[..]),
        (None, &[Interval::REAL][..])
    );
    assert!(far.estimate.is_some() && far.interval.is_none());
    assert_eq!(
        (far.region.len(), far.region[0].lower, far.region[1].upper),
        (2, f64::NEG_INFINITY, f64::INFINITY)
    );
    assert_eq!(
        polynomial(0, &x, &y)
            .posterior(&Prior::reference())?
            .invert(1.2, 0.95)?
            .estimate,
        None
    );
    Ok(())
}

#[test]
fn a_curve_is_inverted_on_the_branch_that_holds_the_data() -> Outcome {
    let x = Array1::linspace(0.0, 4.0, 30);
    let y = x.mapv(|x| 10.0 * x - x * x) + normals(30, &mut rng(5)) * 1e-7;
    let posterior =
        Summary::from_data(Basis::polynomial(2)?, &x, &y)?.posterior(&Prior::reference())?;
    let inversion = posterior.invert(21.0, 0.95)?;
    all_close(&inversion.solutions, &[3.0, 7.0], 1e-6);
    assert_eq!(
        (inversion.estimate, inversion.interval),
        (Some(inversion.solutions[0]), Some(inversion.region[0]))
    );
    close(
        posterior
            .predictive(&[inversion.region[0].lower])?
            .cdf(21.0),
        0.975,
        1e-7,
    );
    let above_the_peak = posterior.invert(26.0, 0.95)?;
    assert_eq!(
        (above_the_peak.estimate, above_the_peak.region.len()),
        (None, 0)
    );
    // Just under the peak, the two solutions are closer together than the points of the search.
    assert_eq!(posterior.invert(25.0 - 1e-6, 0.95)?.solutions.len(), 2);
    Ok(())
}

#[test]
fn a_periodic_curve_is_inverted_within_one_period() -> Outcome {
    let x = Array1::linspace(0.0, 12.0, 50);
    let y =
        x.mapv(|x: f64| (std::f64::consts::TAU * x / 12.0).sin()) + normals(50, &mut rng(6)) * 0.02;
    let posterior = Summary::from_data(Basis::fourier(2, [(0.0, 12.0)])?, &x, &y)?
        .posterior(&Prior::reference())?;
    all_close(&posterior.invert(0.5, 0.95)?.solutions, &[1.0, 5.0], 0.01);
    assert!(
        posterior
            .invert(0.01, 0.95)?
            .region
            .iter()
            .all(|piece| piece.width() < 0.3)
    );
    Ok(())
}
