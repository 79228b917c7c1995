//! Intervals and p-values keep their promises on simulated data.

use conjugate_blr::ndarray::{Array1, Array2};
use conjugate_blr::{
    Basis, Coverage, Error, Interval, InverseGamma, Prior, Rows, Summary, Univariate,
};
use rand::rngs::StdRng;

use crate::support::*;

const SETS: usize = 3000;

/// The coverage of 90% intervals from 7 rows of a quadratic, whose weights and σ come from `truth`.
fn coverage(
    mut truth: impl FnMut(&mut StdRng) -> (Array1<f64>, f64),
    method: impl Fn(&Summary, &Array1<f64>) -> Result<Vec<Interval>, Error>,
) -> Coverage {
    let (basis, mut rng) = (Basis::polynomial(2).unwrap(), rng(1));
    let sets = (0..SETS).map(|_| {
        let ((weights, sigma), x, at) = (
            truth(&mut rng),
            normals(7, &mut rng),
            normals(4, &mut rng) * 2.0,
        );
        let mut observe = |x: &Array1<f64>| {
            basis.evaluate(x).unwrap().dot(&weights) + normals(x.len(), &mut rng) * sigma
        };
        let (y, new) = (observe(&x), observe(&at));
        ((x, y, at), new.to_vec())
    });
    Coverage::measure(sets, |(x, y, at)| {
        method(&Summary::from_data(basis.clone(), &x, &y)?, &at)
    })
    .unwrap()
}

#[track_caller]
fn is_nominal(prior: Prior, truth: impl FnMut(&mut StdRng) -> (Array1<f64>, f64)) {
    let coverage = coverage(truth, |summary, at| {
        summary.posterior(&prior)?.predict(at)?.intervals(0.9)
    });
    assert!(coverage.standard_error.unwrap() < 0.005);
    near(coverage.rate, 0.9, 3.0 * coverage.standard_error.unwrap());
}

#[test]
fn proper_priors_cover_weights_drawn_from_them() -> Outcome {
    is_nominal(Prior::normal(4.0, 0.3)?, |rng| (normals(3, rng) / 2.0, 0.3));
    let (noise, mean, alphas) = (
        InverseGamma::new(2.0, 0.5)?,
        Array1::from(vec![1.0, -2.0, 0.5]),
        Array1::from(vec![0.1, 1.0, 9.0]),
    );
    is_nominal(
        Prior::normal_inverse_gamma(alphas.clone(), 2.0, 0.5)?.with_mean(&mean)?,
        |rng| {
            let sigma = noise.sample(rng).sqrt();
            (&mean + normals(3, rng) * sigma / alphas.sqrt(), sigma)
        },
    );
    Ok(())
}

#[test]
fn the_reference_prior_covers_fixed_weights_and_the_plug_in_does_not() -> Outcome {
    let fixed = |_: &mut StdRng| (Array1::from(vec![100.0, -3.0, 7.0]), 0.4);
    is_nominal(Prior::reference(), fixed);
    is_nominal(Prior::reference().with_sigma(0.4)?, fixed);
    assert!(
        coverage(fixed, |summary, at| summary
            .predict_plug_in(at)?
            .intervals(0.9))
        .rate
            < 0.65
    );
    Ok(())
}

#[test]
fn the_monte_carlo_error_is_taken_across_sets() -> Outcome {
    let sets = [[0.5, 0.5], [0.5, 2.0], [2.0, 2.0], [0.5, 0.5]].map(|values| ((), values));
    let coverage = Coverage::measure(sets, |()| Ok::<_, Error>(vec![Interval::UNIT; 2]))?;
    assert_eq!((coverage.hits, coverage.points, coverage.sets), (5, 8, 4));
    close(
        coverage.standard_error.unwrap(),
        Array1::from(vec![1.0, 0.5, 0.0, 1.0]).std(1.0) / 2.0,
        1e-15,
    );
    Ok(())
}

/// The share of simulated data sets on which each check gives p < 0.05: of the fit, then the noise.
fn alarms(
    basis: &Basis,
    rows: usize,
    curve: impl Fn(&Array2<f64>) -> Array1<f64>,
    sigma: f64,
) -> [f64; 2] {
    let (sets, mut rng, mut alarms) = (600, rng(2), [0.0; 2]);
    for _ in 0..sets {
        let x = matrix(rows, basis.inputs(), &mut rng);
        let y = curve(&x) + normals(rows, &mut rng) * sigma;
        let fit = basis.check_fit(Rows::new(&x, &y)).unwrap().unwrap();
        let noise = Summary::from_data(basis.clone(), &x, &y)
            .unwrap()
            .check_noise(0.3)
            .unwrap()
            .unwrap();
        for (alarms, p_value) in alarms.iter_mut().zip([fit.p_value, noise.p_value]) {
            *alarms += f64::from(p_value < 0.05) / f64::from(sets);
        }
    }
    alarms
}

#[test]
fn checks_rarely_fire_on_data_from_the_model() -> Outcome {
    // Three binomial standard errors of 5% in 600 sets.
    let margin = 0.027;
    for (basis, rows) in [
        (Basis::polynomial(1)?, 6),
        (Basis::polynomial(3)?, 50),
        (Basis::matrix(1)?, 20),
        (Basis::linear(3)?, 30),
        (Basis::spline(4, [(-2.0, 2.0)])?, 40),
    ] {
        let weights = normals(basis.features(), &mut rng(3));
        let [fit, noise] = alarms(
            &basis,
            rows,
            |x| basis.evaluate(x).unwrap().dot(&weights),
            0.3,
        );
        assert!(fit > 0.01 && fit < 0.05 + margin, "{basis}: {fit}");
        near(noise, 0.05, margin);
    }
    Ok(())
}

#[test]
fn checks_fire_on_data_that_deserve_it() -> Outcome {
    let line = Basis::polynomial(1)?;
    assert!(alarms(&line, 30, |x| x.column(0).pow2() * 0.4, 0.3)[0] > 0.95);
    assert!(alarms(&line, 60, |x| (&x.column(0) * 5.0).sin() * 0.6, 0.3)[0] > 0.95);
    assert!(
        alarms(
            &Basis::linear(2)?,
            40,
            |x| &x.column(0) + &x.column(1) + &x.column(0) * &x.column(1),
            0.3
        )[0] > 0.95
    );
    for sigma in [0.1, 0.6] {
        assert!(alarms(&line, 30, |x| x.column(0).to_owned(), sigma)[1] > 0.95);
    }
    Ok(())
}

#[test]
fn checks_decline_when_there_is_nothing_to_test() -> Outcome {
    let line = Basis::polynomial(1)?;
    assert_eq!(
        line.check_fit(Rows::new(
            &[0.0, 1.0, 2.0, 3.0, 4.0],
            &[1.0, 3.0, 5.0, 7.0, 9.0]
        ))?,
        None
    );
    assert_eq!(
        line.check_fit(Rows::new(
            &[0.0, 1.0, 0.0, 1.0, 0.0],
            &[1.0, 3.0, 1.2, 3.1, 0.9]
        ))?,
        None
    );
    assert_eq!(
        line.check_fit(Rows::new(&[0.0, 1.0, 2.0], &[1.0, 3.0, 4.0]))?,
        None
    );
    assert_eq!(line.check_fit(Rows::new(&[], &[]))?, None);
    assert_eq!(
        polynomial(1, &[0.0, 1.0], &[1.0, 3.0]).check_noise(1.0)?,
        None
    );
    Ok(())
}
