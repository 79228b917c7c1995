//! Reading x from y, with replicates and with noise that depends on x.

use conjugate_blr::ndarray::Array1;
use conjugate_blr::{Average, Basis, NoiseProfile, Prior, Rows, StudentT, Summary, Univariate};

use crate::support::*;

const X: [f64; 6] = [0.0, 2.0, 4.0, 6.0, 8.0, 10.0];
const Y: [f64; 6] = [0.3, 4.4, 7.7, 12.5, 15.8, 20.3];

fn fit(degree: usize, x: &[f64], y: &[f64]) -> Average {
    polynomial(degree, x, y)
        .posterior(&Prior::reference())
        .unwrap()
        .into()
}

#[test]
fn replicates_and_limits_follow_the_textbook_line_whether_it_rises_or_falls() -> Outcome {
    let mean = Y.iter().sum::<f64>() / 6.0;
    let slope = X.iter().zip(Y).map(|(x, y)| (x - 5.0) * y).sum::<f64>() / 70.0;
    let line = |x: f64| mean + slope * (x - 5.0);
    let sd = (X
        .iter()
        .zip(Y)
        .map(|(&x, y)| (y - line(x)).powi(2))
        .sum::<f64>()
        / 4.0)
        .sqrt();
    let t = |p| StudentT::new(0.0, 1.0, 4.0).unwrap().quantile(p).unwrap();
    for (sign, replicates) in [(1.0, 1.0), (1.0, 5.0), (-1.0, 3.0)] {
        let error = |x: f64| sd * (1.0 / replicates + 1.0 / 6.0 + (x - 5.0).powi(2) / 70.0).sqrt();
        let calibration = fit(1, &X, &Y.map(|y| sign * y))
            .with_replicates(replicates)?
            .calibration(0.95)?;
        let found = calibration.invert(sign * 9.0)?.interval.unwrap();
        close(
            line(found.lower) + t(0.975) * error(found.lower),
            9.0,
            1e-12,
        );
        close(
            line(found.upper) - t(0.975) * error(found.upper),
            9.0,
            1e-12,
        );

        let (limits, bound) = (
            calibration.limits().unwrap(),
            line(0.0) + t(0.95) * error(0.0),
        );
        close(sign * limits.reading, bound, 1e-12);
        close(line(limits.decision.unwrap()), bound, 1e-12);
        let detection = limits.detection.unwrap();
        close(line(detection) - t(0.95) * error(detection), bound, 1e-12);
    }
    Ok(())
}

#[test]
fn a_curve_that_turns_has_no_limits_and_a_vague_one_no_detection() -> Outcome {
    let arch = fit(2, &X, &[0.1, 3.1, 4.9, 4.7, 3.2, 0.0]);
    assert_eq!(arch.calibration(0.95)?.limits(), None);
    assert_eq!(fit(0, &X, &Y).calibration(0.95)?.limits(), None);
    let vague = fit(1, &X, &[1.0, -1.0, 2.0, 0.0, -0.5, 1.5])
        .calibration(0.95)?
        .limits()
        .unwrap();
    assert!(vague.decision.is_some() && vague.detection.is_none());
    Ok(())
}

#[test]
fn a_reading_just_above_the_curve_still_has_an_interval() -> Outcome {
    let x = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let found = fit(2, &x, &[0.05, 0.93, 1.62, 2.12, 2.38, 2.51, 2.39])
        .calibration(0.95)?
        .invert(2.51)?;
    assert_eq!(found.estimate, None);
    near(found.interval.unwrap().lower, 4.435, 5e-4);
    near(found.interval.unwrap().upper, 5.557, 5e-4);
    Ok(())
}

#[test]
fn a_new_row_takes_its_neighbours_noise() -> Outcome {
    let x = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0];
    let (y, sigmas) = (
        [2.1, 3.9, 10.4, 19.3, 41.5, 97.0, 206.0],
        x.map(|x| x / 20.0),
    );
    let summary = Summary::from_rows(
        Basis::polynomial(1)?,
        Rows::new(&x, &y).with_sigmas(&sigmas),
    )?;
    let fit = Average::from(summary.posterior(&Prior::reference().with_sigma(1.0)?)?);
    let fit = fit.with_noise_profile(NoiseProfile::new(&x, &sigmas)?)?;
    let next = fit.predictive(&[100.0])?.interval(0.95)?;
    let unknown = fit.calibration(0.95)?.invert(150.0)?.interval.unwrap();
    let found = [next.lower, next.upper, unknown.lower, unknown.upper];
    for (found, expected) in found.into_iter().zip([189.426, 211.133, 71.040, 79.176]) {
        near(found, expected, 5e-4);
    }
    close(
        NoiseProfile::new(&[1.0, 1.0], &[1.0, 7.0])?.at(1.0),
        5.0,
        1e-15,
    );
    Ok(())
}

#[test]
fn under_growing_noise_a_region_ends_where_the_predictive_interval_does() -> Outcome {
    let mut rng = rng(1);
    let x = Array1::from_shape_fn(24, |i| 5f64.powi(i as i32 / 4) - 1.0);
    let y = x.mapv(|x| 2.0 * x + (0.1 * x).hypot(1.0) * normal(&mut rng));
    let fit = Average::growing(
        Basis::polynomial(1)?,
        Rows::new(&x, &y),
        &Prior::reference(),
    )?
    .with_replicates(2.0)?;
    let calibration = fit.clone().calibration(0.9)?;
    for reading in [10.0, 4000.0] {
        let found = calibration.invert(reading)?;
        let [piece] = found.region[..] else {
            panic!("{found:?}")
        };
        near(fit.predictive(&[piece.lower])?.cdf(reading), 0.95, 1e-10);
        near(fit.predictive(&[piece.upper])?.cdf(reading), 0.05, 1e-10);
        assert!(piece.width() < 0.25 * reading);
    }
    let limits = calibration.limits().unwrap();
    near(fit.predictive(&[0.0])?.cdf(limits.reading), 0.9, 1e-10);
    near(
        fit.predictive(&[limits.detection.unwrap()])?
            .cdf(limits.reading),
        0.1,
        1e-10,
    );
    Ok(())
}
