//! Several outputs, and the multivariate normal.

use std::f64::consts::PI;

use conjugate_blr::ndarray::{Array2, Axis, array, s};
use conjugate_blr::{Basis, ErrorKind, MatrixPrior, NormalInverseWishart, Prior, Summary};
use statrs::function::gamma::ln_gamma;

use crate::dense::Dense;
use crate::support::*;

fn data() -> (Array2<f64>, Array2<f64>) {
    let mut rng = rng(1);
    let x = matrix(14, 1, &mut rng) + 2.0;
    let noise =
        matrix(14, 3, &mut rng).dot(&array![[1.0, 0.8, 0.0], [0.0, 0.5, -0.3], [0.0, 0.0, 0.2]]);
    (
        x.clone(),
        x.dot(&array![[1.0, -2.0, 0.5]]) + array![10.0, 0.0, -5.0] + noise,
    )
}

fn scale() -> Array2<f64> {
    array![[2.0, 0.5, 0.0], [0.5, 1.0, -0.2], [0.0, -0.2, 0.5]]
}

#[test]
fn the_posterior_and_evidence_match_the_matrix_t() -> Outcome {
    let ((x, y), precision, mean) = (
        data(),
        array![[0.5, 0.2], [0.2, 2.0]],
        matrix(2, 3, &mut rng(2)),
    );
    let summary = Summary::from_data(Basis::linear(1)?, &x, &y)?;
    let posterior = summary
        .matrix_posterior(&MatrixPrior::new(precision.clone(), 4.5, &scale())?.with_mean(&mean)?)?;

    let (phi, prior) = (summary.basis().evaluate(&x)?, precision.inverse());
    let (kernel, surprise) = (
        phi.dot(&prior).dot(&phi.t()) + Array2::<f64>::eye(14),
        &y - phi.dot(&mean),
    );
    let after = scale() + surprise.t().dot(&kernel.inverse()).dot(&surprise);
    all_close(
        &posterior.mean(),
        &(&mean + prior.dot(&phi.t()).dot(&kernel.inverse()).dot(&surprise)),
        1e-12,
    );
    all_close(&posterior.scale(), &after, 1e-12);
    let gammas: f64 = [0.0, 1.0, 2.0]
        .iter()
        .map(|k| ln_gamma((18.5 - k) / 2.0) - ln_gamma((4.5 - k) / 2.0))
        .sum();
    let determinants = 4.5 * scale().ln_determinant()
        - 18.5 * after.ln_determinant()
        - 3.0 * kernel.ln_determinant();
    close(
        posterior.ln_evidence().unwrap(),
        gammas + determinants / 2.0 - 21.0 * PI.ln(),
        1e-12,
    );
    Ok(())
}

#[test]
fn each_output_alone_is_normal_inverse_gamma() -> Outcome {
    let (x, y) = data();
    let summary = Summary::from_data(Basis::polynomial(2)?, &x, &y)?;
    let posterior = summary.matrix_posterior(&MatrixPrior::new(0.3, 5.0, &scale())?)?;
    for (k, output) in posterior.outputs().iter().enumerate() {
        let prior = Prior::normal_inverse_gamma(0.3, 1.5, scale()[(k, k)] / 2.0)?;
        same_belief(output, &summary.output(k)?.posterior(&prior)?, 1e-12);
        same_belief(
            output,
            &Summary::from_data(Basis::polynomial(2)?, &x, y.column(k))?.posterior(&prior)?,
            1e-12,
        );
        close(
            posterior.predictive(&[1.0])?.marginal(k)?.scale(),
            output.predictive(&[1.0])?.scale(),
            1e-13,
        );
    }
    Ok(())
}

#[test]
fn the_predictive_is_the_evidence_of_the_next_row() -> Outcome {
    let (x, y) = data();
    let part = |rows: std::ops::Range<usize>| {
        Summary::from_data(
            Basis::linear(1)?,
            x.slice(s![rows.clone(), ..]),
            y.slice(s![rows, ..]),
        )
    };
    for prior in [
        MatrixPrior::reference(),
        MatrixPrior::new(0.3, 5.0, &scale())?,
    ] {
        let earlier = part(0..13)?.matrix_posterior(&prior)?;
        let predicted = earlier.predictive(&[x[(13, 0)]])?.ln_density(y.row(13))?;
        let later = part(13..14)?.matrix_posterior(&earlier.into())?;
        close(later.ln_evidence().unwrap(), predicted, 1e-11);
        let at_once = part(0..14)?.matrix_posterior(&prior)?;
        all_close(&later.mean(), &at_once.mean(), 1e-12);
        all_close(
            &later.noise_covariance().unwrap(),
            &at_once.noise_covariance().unwrap(),
            1e-12,
        );
    }
    Ok(())
}

#[test]
fn the_multivariate_normal_has_the_textbook_update() -> Outcome {
    let ((_, y), mean) = (data(), array![9.0, -1.0, -4.0]);
    let posterior = NormalInverseWishart::new(&mean, 2.0, 6.0, &scale())?.update(&y)?;
    let average = y.mean_axis(Axis(0)).unwrap();
    let (centred, gap) = (&y - &average, (&average - &mean).insert_axis(Axis(0)));
    let scatter = centred.t().dot(&centred);
    all_close(
        &posterior.mean(),
        &((&mean * 2.0 + &average * 14.0) / 16.0),
        1e-14,
    );
    all_close(
        &posterior.scale(),
        &(scale() + &scatter + gap.t().dot(&gap) * (2.0 * 14.0 / 16.0)),
        1e-13,
    );
    close(posterior.strength(), 16.0, 1e-14);
    assert_eq!(posterior.dof(), 20.0);

    let reference = NormalInverseWishart::from_data(&(&y + 1e8))?;
    all_close(&reference.scale(), &scatter, 1e-7);
    assert_eq!((reference.dof(), reference.ln_evidence()), (13.0, None));
    Ok(())
}

#[test]
fn draws_have_the_right_moments() -> Outcome {
    let (posterior, mut rng, count) = (
        NormalInverseWishart::from_data(&data().1)?,
        rng(3),
        20_000.0,
    );
    let (mut covariances, mut spread) = (Array2::zeros((3, 3)), Array2::zeros((3, 3)));
    for _ in 0..count as usize {
        let draw = posterior.sample(&mut rng);
        let error = (draw.mean - posterior.mean()).insert_axis(Axis(0));
        covariances += &(draw.covariance / count);
        spread += &(error.t().dot(&error) * 14.0 / count);
    }
    let expected = posterior.noise_covariance().unwrap();
    all_close(&covariances, &expected, 0.015);
    all_close(&spread, &expected, 0.04);
    Ok(())
}

#[test]
fn a_singular_covariance_is_refused() {
    let mut y = data().1;
    assert_eq!(
        NormalInverseWishart::from_data(y.slice(s![..3, ..]))
            .unwrap_err()
            .kind(),
        ErrorKind::TooFewRows
    );
    let sum = &y.column(0) + &y.column(1);
    y.column_mut(2).assign(&sum);
    assert_eq!(
        NormalInverseWishart::from_data(&y).unwrap_err().kind(),
        ErrorKind::Collinear
    );
}
