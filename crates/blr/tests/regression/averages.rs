//! Learned noise and a learned prior, against dense covariance matrices on a plain grid.

use conjugate_blr::ndarray::{Array1, Array2, ArrayView1, Axis, s};
use conjugate_blr::{
    Average, Basis, Error, ErrorKind, Prior, Rows, Series, StudentT, Summary, Univariate,
};
use rand::rngs::StdRng;

use crate::dense::Dense;
use crate::support::*;

/// Written by the release that first saved a series. Never regenerate it.
const FROZEN: &str = include_str!("../frozen/series.json");

/// The last of n + 1 values given the others, when they are Φw + noise with covariance σ²K, flat w and
/// 1/σ²: universal kriging. Also the log evidence of the n, up to a constant.
fn krige(phi: &Array2<f64>, kernel: &Array2<f64>, y: &Array1<f64>) -> (f64, StudentT) {
    let n = y.len();
    let (x, own, cross) = (
        phi.slice(s![..n, ..]),
        kernel.slice(s![..n, ..n]).to_owned(),
        kernel.slice(s![n, ..n]),
    );
    let inverse = own.inverse();
    let information = x.t().dot(&inverse).dot(&x);
    let weights = information.inverse().dot(&x.t().dot(&inverse.dot(y)));
    let (residuals, gain) = (y - x.dot(&weights), inverse.dot(&cross));
    let (squares, dof) = (
        residuals.dot(&inverse.dot(&residuals)),
        (n - x.ncols()) as f64,
    );
    let lever = &phi.row(n) - x.t().dot(&gain);
    let variance =
        kernel[(n, n)] - gain.dot(&cross) + lever.dot(&information.inverse().dot(&lever));
    let location = phi.row(n).dot(&weights) + gain.dot(&residuals);
    (
        -0.5 * (own.ln_determinant() + information.ln_determinant() + dof * squares.ln()),
        StudentT::new(location, (variance * squares / dof).sqrt(), dof).unwrap(),
    )
}

/// Checks a prediction and the hyperparameter's median against the midpoint rule. `at` maps the unit
/// interval to a value of the hyperparameter, so that its prior is uniform.
#[track_caller]
fn agrees(
    fit: &Average,
    found: &dyn Univariate,
    at: impl Fn(f64) -> f64,
    dense: impl Fn(f64) -> (f64, StudentT),
) {
    const POINTS: usize = 2000;
    let values = (0..POINTS).map(|i| at((i as f64 + 0.5) / POINTS as f64));
    let grid: Vec<_> = values
        .map(dense)
        .map(|(ln, next)| (ln.exp(), next))
        .collect();
    let total: f64 = grid.iter().map(|node| node.0).sum();
    for probability in [0.025, 0.5, 0.9] {
        let x = found.quantile(probability).unwrap();
        near(
            grid.iter()
                .map(|(weight, next)| weight * next.cdf(x))
                .sum::<f64>()
                / total,
            probability,
            1e-5,
        );
    }
    for edge in (POINTS / 10..POINTS).step_by(POINTS / 10) {
        let below: f64 = grid[..edge].iter().map(|node| node.0).sum();
        near(
            fit.hyperparameter()
                .unwrap()
                .cdf(at(edge as f64 / POINTS as f64)),
            below / total,
            1e-5,
        );
    }
}

fn autocorrelated(rows: usize, rho: f64, rng: &mut StdRng) -> Array1<f64> {
    let mut noise = normals(rows, rng);
    noise[0] /= (1.0 - rho * rho).sqrt();
    noise.accumulate_axis_inplace(Axis(0), |&before, now| *now += rho * before);
    noise
}

fn series(basis: Basis, x: ArrayView1<'_, f64>, y: &Array1<f64>) -> Result<Series, Error> {
    let mut series = Series::new(basis)?;
    series.add(x, y)?;
    Ok(series)
}

/// Four readings at each of 0, 20, …, 100, with noise a hundred times larger at the last.
fn standards(rng: &mut StdRng) -> (Array1<f64>, Array1<f64>) {
    let x = Array1::from_shape_fn(24, |i| 20.0 * (i / 4) as f64);
    let y = x.mapv(|x| reading(x, rng));
    (x, y)
}

fn reading(x: f64, rng: &mut StdRng) -> f64 {
    3.0 + 2.0 * x + 0.1 * (1.0 + 9999.0 * (x / 100.0).powi(2)).sqrt() * normal(rng)
}

#[test]
fn growing_noise_agrees_with_a_grid() -> Outcome {
    let (x, y) = standards(&mut rng(1));
    let fit = Average::growing(
        Basis::polynomial(1)?,
        Rows::new(&x, &y),
        &Prior::reference(),
    )?;
    for new in [0.0, 7.0, 130.0] {
        let all: Array1<f64> = x.iter().copied().chain([new]).collect();
        let phi = Basis::polynomial(1)?.evaluate(&all)?;
        let kernel =
            |r: f64| Array2::from_diag(&all.mapv(|x| 1.0 + (r * r - 1.0) * (x / 100.0).powi(2)));
        agrees(
            &fit,
            &fit.predictive(&[new])?,
            |u| 1e5f64.powf(u),
            |r| krige(&phi, &kernel(r), &y),
        );
    }
    Ok(())
}

#[test]
fn ar1_noise_agrees_with_a_grid() -> Outcome {
    let x = Array1::range(1990.0, 2020.0, 1.0);
    let y = autocorrelated(30, 0.5, &mut rng(2)) + &x * 0.1;
    let fit = Average::ar1(
        &series(Basis::polynomial(2)?, x.view(), &y)?,
        &Prior::reference(),
    )?;
    // A thousand million steps on, nothing is left of the last residual.
    for (steps, found) in [
        (1, fit.forecast(&[2022.0], 1)?),
        (3, fit.forecast(&[2022.0], 3)?),
        (1_000_000_000, fit.predictive(&[2022.0])?),
    ] {
        let all: Array1<f64> = x.iter().copied().chain([2022.0]).collect();
        let phi = Basis::polynomial(2)?.with_center(2005.0)?.evaluate(&all)?;
        let time = |i: usize| if i < 30 { i as i32 } else { 29 + steps };
        let kernel = |rho: f64| {
            Array2::from_shape_fn((31, 31), |(i, j)| {
                rho.powi((time(i) - time(j)).abs()) / (1.0 - rho * rho)
            })
        };
        agrees(
            &fit,
            &found,
            |u| 2.0 * u - 1.0,
            |rho| krige(&phi, &kernel(rho), &y),
        );
        assert_eq!(found.variance().is_some(), steps < 10);
    }
    assert!(fit.weight(0)?.variance().is_none() && fit.weight(2)?.variance().is_some());
    Ok(())
}

#[test]
fn ar1_noise_with_gaps_agrees_with_a_grid_however_the_series_is_put_together() -> Outcome {
    let times = Vec::from_iter((0..8).chain(9..15).chain(18..24).chain(64..70));
    let every = autocorrelated(70, 0.6, &mut rng(7));
    let x = Array1::from_iter(times.iter().map(|&time| time as f64));
    let y = every.select(Axis(0), &times) + &x * 0.1;
    let gaps = (0..26).map(|row: usize| (times[row] - times[row.saturating_sub(1)]) as u64);
    let gaps = Vec::from_iter(gaps);
    let part = |rows: std::ops::Range<usize>| {
        let mut series = Series::new(Basis::polynomial(1)?)?;
        let [x, y] = [&x, &y].map(|all| all.slice_axis(Axis(0), rows.clone().into()));
        series.add_with_gaps(x, y, &gaps[rows])?;
        Ok::<_, Error>(series)
    };
    let mut joined: Series = serde_json::from_str(&serde_json::to_string(&part(0..14)?)?)?;
    joined.append_after(&part(14..26)?, 4)?;
    let before = joined.clone();
    assert!(
        joined
            .add_with_gaps(&[70.0, 70.0], &[1.0, 2.0], &[1, 0])
            .is_err()
    );
    assert_eq!(joined, before);

    let phi =
        Basis::polynomial(1)?.evaluate(&Array1::from_iter(x.iter().copied().chain([71.0])))?;
    let time = |i: usize| times.get(i).map_or(71, |&time| time as i32);
    let kernel = |rho: f64| {
        Array2::from_shape_fn((27, 27), |(i, j)| {
            rho.powi((time(i) - time(j)).abs()) / (1.0 - rho * rho)
        })
    };
    for series in [part(0..26)?, joined] {
        let fit = Average::ar1(&series, &Prior::reference())?;
        let found = fit.forecast(&[71.0], 2)?;
        agrees(
            &fit,
            &found,
            |u| 2.0 * u - 1.0,
            |rho| krige(&phi, &kernel(rho), &y),
        );
    }
    Ok(())
}

#[test]
fn a_proper_prior_gives_ar1_an_evidence_and_a_level_with_a_variance() -> Outcome {
    let (x, y) = (
        Array1::range(0.0, 12.0, 1.0),
        autocorrelated(12, 0.5, &mut rng(3)),
    );
    let fit = Average::ar1(
        &series(Basis::polynomial(1)?, x.view(), &y)?,
        &Prior::normal(2.0, 1.5)?,
    )?;
    let phi = Basis::polynomial(1)?.evaluate(&x)?;
    // ρ = sin θ takes the root out of the integrand's ends.
    let density = |theta: f64| {
        let noise = |(i, j): (usize, usize)| {
            2.25 * theta.sin().powi(i.abs_diff(j) as i32) / theta.cos().powi(2)
        };
        let kernel = phi.dot(&phi.t()) / 2.0 + Array2::from_shape_fn((12, 12), noise);
        let ln = 12.0 * std::f64::consts::TAU.ln()
            + kernel.ln_determinant()
            + y.dot(&kernel.inverse().dot(&y));
        (-0.5 * ln).exp() * theta.cos() / 2.0
    };
    let step = std::f64::consts::PI / 400.0;
    let total: f64 = (-200..200)
        .map(|i| step * density(step * (f64::from(i) + 0.5)))
        .sum();
    near(fit.ln_evidence().unwrap(), total.ln(), 1e-7);
    assert!(fit.weight(0)?.variance().is_some());
    Ok(())
}

#[test]
fn the_hierarchical_prior_agrees_with_a_grid_with_few_features_and_with_many() -> Outcome {
    for (rows, inputs) in [(20, 4), (8, 12)] {
        let mut rng = rng(4);
        let all =
            matrix(rows + 1, inputs, &mut rng) * Array1::logspace(10.0, -2.0, 3.0, inputs) + 5.0;
        let x = all.slice(s![..rows, ..]);
        let standard = (&all - x.mean_axis(Axis(0)).unwrap()) / x.std_axis(Axis(0), 0.0);
        let y = standard.slice(s![..rows, 0]).to_owned() + normals(rows, &mut rng);
        let fit = Average::hierarchical(&Summary::from_data(Basis::linear(inputs)?, x, &y)?, None)?;
        let kernel =
            |tau: f64| standard.dot(&standard.t()) * tau * tau + Array2::<f64>::eye(rows + 1);
        let half_cauchy = |u: f64| (u * std::f64::consts::FRAC_PI_2).tan();
        let ones = Array2::ones((rows + 1, 1));
        agrees(&fit, &fit.predictive(all.row(rows))?, half_cauchy, |tau| {
            krige(&ones, &kernel(tau), &y)
        });
        assert_eq!(
            fit.hyperparameter().unwrap().mean().is_some(),
            rows > inputs
        );
    }
    Ok(())
}

#[test]
fn growing_noise_covers_at_both_ends_of_a_calibration() -> Outcome {
    const SETS: usize = 400;
    let (mut rng, mut covered) = (rng(5), [0.0; 2]);
    for _ in 0..SETS {
        let (x, y) = standards(&mut rng);
        let fit = Average::growing(
            Basis::polynomial(1)?,
            Rows::new(&x, &y),
            &Prior::reference(),
        )?;
        for (covered, new) in covered.iter_mut().zip([0.0, 100.0]) {
            let interval = fit.predictive(&[new])?.interval(0.95)?;
            let hits = (0..100)
                .filter(|_| interval.contains(reading(new, &mut rng)))
                .count();
            *covered += hits as f64 / 100.0 / SETS as f64;
        }
    }
    println!("covered at 0 and at 100: {covered:?}");
    covered.into_iter().for_each(|rate| near(rate, 0.95, 0.02));
    Ok(())
}

#[test]
fn a_trend_in_autocorrelated_noise_is_covered_where_independence_fails() -> Outcome {
    const SETS: usize = 600;
    let (mut rng, x, mut covered) = (rng(6), Array1::range(0.0, 100.0, 1.0), [0.0; 2]);
    for _ in 0..SETS {
        let y = autocorrelated(100, 0.7, &mut rng) + &x * 0.05;
        let series = series(Basis::polynomial(1)?, x.view(), &y)?;
        let plain = Average::from(series.summary(0.0)?.posterior(&Prior::reference())?);
        for (covered, fit) in covered
            .iter_mut()
            .zip([Average::ar1(&series, &Prior::reference())?, plain])
        {
            *covered += f64::from(fit.weight(1)?.interval(0.95)?.contains(0.05)) / SETS as f64;
        }
    }
    println!("covered with AR(1) and without: {covered:?}");
    near(covered[0], 0.95, 0.03);
    assert!(covered[1] < 0.7);
    Ok(())
}

#[test]
fn a_series_is_the_same_in_any_blocks_and_plain_at_zero() -> Outcome {
    let mut rng = rng(7);
    let (x, y) = (matrix(40, 2, &mut rng) + 100.0, normals(40, &mut rng) + 1e3);
    let prior = Prior::normal_inverse_gamma(1e-3, 2.0, 1.0)?;
    for basis in [
        Basis::powers(2, 2)?,
        Basis::matrix(2)?,
        Basis::fourier(3, [(95.0, 105.0); 2])?,
    ] {
        let (mut whole, mut pieces) = (Series::new(basis.clone())?, Series::new(basis.clone())?);
        whole.add(&x, &y)?;
        for rows in [0..0, 0..1, 1..2, 2..17, 17..17, 17..40] {
            pieces.add(x.slice(s![rows.clone(), ..]), y.slice(s![rows]))?;
        }
        let before = pieces.clone();
        assert_eq!(
            pieces
                .add(x.slice(s![..2, ..]), &[1.0, f64::NAN])
                .unwrap_err()
                .row(),
            Some(1)
        );
        assert_eq!(pieces, before);
        same_posterior(
            &pieces.summary(0.6)?.posterior(&prior)?,
            &whole.summary(0.6)?.posterior(&prior)?,
            1e-8,
        );
        let (at_zero, plain) = (pieces.summary(0.0)?, Summary::from_data(basis, &x, &y)?);
        same_posterior(&at_zero.posterior(&prior)?, &plain.posterior(&prior)?, 1e-8);
        assert_eq!((at_zero.rows(), at_zero.range(1)), (40, plain.range(1)));
    }
    Ok(())
}

#[test]
fn a_saved_series_still_loads() -> Outcome {
    let mut series = Series::new(Basis::polynomial(1)?)?;
    series.add(&[0.0, 1.0, 2.0, 3.0, 4.0], &[1.1, 1.9, 3.2, 3.9, 5.1])?;
    assert_eq!(
        serde_json::from_str::<Series>(&serde_json::to_string(&series)?)?,
        series
    );
    let fit = |series: &Series| series.summary(0.4)?.posterior(&Prior::reference());
    same_posterior(&fit(&serde_json::from_str(FROZEN)?)?, &fit(&series)?, 1e-12);
    for (field, value) in [("ends", "null"), ("ends", "[[1.0],[2.0]]")] {
        let mut saved = serde_json::to_value(&series)?;
        saved[field] = serde_json::from_str(value)?;
        assert!(serde_json::from_value::<Series>(saved).is_err());
    }
    Ok(())
}

#[test]
fn long_series_and_extreme_units_are_fitted() -> Outcome {
    let x = Array1::range(0.0, 200_000.0, 1.0);
    for (rho, unit) in [(-0.999, 1e-100), (0.0, 1.0), (0.9999, 1e100)] {
        let y = autocorrelated(x.len(), rho, &mut rng(8)) * unit;
        let fit = Average::ar1(
            &series(Basis::polynomial(1)?, x.view(), &y)?,
            &Prior::reference(),
        )?;
        assert!(fit.hyperparameter().unwrap().interval(0.999)?.contains(rho));
        assert!(fit.sigma().unwrap().interval(0.999)?.contains(unit));
    }
    Ok(())
}

#[test]
fn what_cannot_be_learned_is_refused_with_its_cause() -> Outcome {
    let (line, reference) = (Basis::polynomial(1)?, Prior::reference());
    let x = Array1::range(0.0, 6.0, 1.0);
    let (exact, noisy) = (&x * 2.0, normals(6, &mut rng(9)));
    let all = |y: &Array1<f64>, rows: usize| {
        let (x, y) = (x.slice(s![..rows]), y.slice(s![..rows]).to_owned());
        [
            Average::growing(line.clone(), Rows::new(x, &y), &reference),
            series(line.clone(), x, &y).and_then(|series| Average::ar1(&series, &reference)),
            Summary::from_data(line.clone(), x, &y)
                .and_then(|summary| Average::hierarchical(&summary, None)),
        ]
    };
    for fit in all(&exact, 6) {
        assert!(fit.unwrap_err().to_string().contains("perfect"));
    }
    for fit in all(&noisy, 0).into_iter().chain(all(&noisy, 1)) {
        assert_eq!(fit.unwrap_err().kind(), ErrorKind::TooFewRows);
    }
    for fit in all(&noisy, 3) {
        assert!(fit?.predictive(&[1.5])?.interval(0.95)?.width().is_finite());
    }
    assert!(Average::growing(line.clone(), Rows::new(&x, &noisy), &Prior::empirical()).is_err());
    assert!(Series::new(line)?.summary(1.0).is_err());
    Ok(())
}
