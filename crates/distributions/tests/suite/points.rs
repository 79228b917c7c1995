//! Weighted points and quantile splines, against distributions that are known exactly.

use conjugate_distributions::{
    Error, ErrorKind, Gamma, Interval, Normal, PointSearch, QuantileSpline, Univariate,
    WeightedPoints,
};

fn run(
    search: &PointSearch,
    size: usize,
    f: &dyn Fn(&[f64]) -> f64,
) -> Result<WeightedPoints, Error> {
    search.run(&mut |batch| Ok(batch.chunks(size).map(f).collect()))
}

/// The logarithm of an independent Gamma variable is each coordinate less `shear` times the last.
fn unsheared(x: &[f64], index: usize, shear: f64) -> f64 {
    x[index] - if index > 0 { shear * x[index - 1] } else { 0.0 }
}

fn log_gammas(shapes: &[f64], shear: f64) -> Result<WeightedPoints, Error> {
    let search = PointSearch::from_start(&vec![0.0; shapes.len()]);
    run(&search, shapes.len(), &|x| {
        let term = |(index, shape)| {
            let u = unsheared(x, index, shear);
            shape * u - u.exp()
        };
        shapes.iter().copied().enumerate().map(term).sum()
    })
}

#[test]
fn the_stated_error_bounds_the_true_one_for_skewed_and_correlated_targets() -> Result<(), Error> {
    let (mut cases, mut misses) = (0, 0);
    for size in [1, 2, 3, 5, 8] {
        for (least, shear) in [(1.0, 0.0), (2.0, 0.9), (30.0, -2.0)] {
            let shapes = Vec::from_iter((0..size).map(|index| least + index as f64));
            let points = log_gammas(&shapes, shear)?;
            assert!(points.error() <= 0.05, "{shapes:?}: {}", points.error());
            for (index, &shape) in shapes.iter().enumerate() {
                let values = Vec::from_iter(points.iter().map(|(_, x)| unsheared(x, index, shear)));
                let found = points.marginal(&values, Interval::REAL)?;
                let exact = |p| Gamma::new(shape, 1.0)?.quantile(p).map(f64::ln);
                let sd = (exact(0.975)? - exact(0.025)?) / 3.92;
                for p in [0.025, 0.5, 0.975] {
                    let error = (found.quantile(p)? - exact(p)?).abs() / sd;
                    assert!(error < 0.08, "{shapes:?}, {index}, {p}: {error}");
                    cases += 1;
                    misses += u32::from(error > points.error_in(&values)?);
                }
            }
        }
    }
    assert!(misses * 20 <= cases, "{misses} of {cases}");
    Ok(())
}

#[test]
fn the_integral_is_the_normalising_constant_and_the_points_repeat() -> Result<(), Error> {
    let points = log_gammas(&[3.0, 4.0, 5.0], 0.5)?;
    assert!((points.ln_integral() - (2.0f64 * 6.0 * 24.0).ln()).abs() < 0.005);
    assert_eq!(points, log_gammas(&[3.0, 4.0, 5.0], 0.5)?);
    Ok(())
}

#[test]
fn a_ridge_ten_thousand_times_longer_than_wide_is_found() -> Result<(), Error> {
    let points = run(&PointSearch::from_start(&[0.0, 0.0]), 2, &|x| {
        -0.5 * ((x[0] - 30.0).powi(2) + (1e4 * (x[1] - x[0])).powi(2))
    })?;
    assert!((points.ln_integral() - (std::f64::consts::TAU * 1e-4).ln()).abs() < 0.005);
    Ok(())
}

#[test]
fn a_poor_normal_approximation_in_thirty_dimensions_is_corrected() -> Result<(), Error> {
    let covariance = Vec::from_iter((0..900).map(|index| f64::from(index % 31 == 0)));
    let search = PointSearch::from_normal(&[0.0; 30], &covariance).with_tolerance(0.1);
    let points = run(&search, 30, &|x| {
        x.iter().map(|x| -0.5 * ((x - 0.2) / 1.1).powi(2)).sum()
    })?;
    let last = Vec::from_iter(points.iter().map(|(_, x)| x[29]));
    let upper = points.marginal(&last, Interval::REAL)?.quantile(0.975)?;
    assert!((upper - Normal::new(0.2, 1.1)?.quantile(0.975)?).abs() < 0.11);
    Ok(())
}

#[test]
fn thinned_points_keep_a_mean_within_their_stated_error() -> Result<(), Error> {
    let points = log_gammas(&[3.0, 4.0], 0.0)?.thinned(256);
    assert!(points.weights().len() <= 256);
    assert!((points.weights().iter().sum::<f64>() - 1.0).abs() < 1e-12);
    let products = Vec::from_iter(points.iter().map(|(_, x)| (x[0] + x[1]).exp()));
    let (mean, error) = points.expectation(&products)?;
    assert!(
        (mean - 12.0).abs() < error && error < 0.8,
        "{mean} ± {error}"
    );
    Ok(())
}

#[test]
fn an_improper_or_broken_density_is_an_error() {
    let search = PointSearch::from_start(&[0.0, 0.0]).with_max_points(4096);
    assert!(run(&search, 2, &|x| -x[0] * x[0]).is_err());
    assert!(run(&search, 2, &|_| f64::NAN).is_err());
    assert!(run(&search, 2, &|_| f64::NEG_INFINITY).is_err());
    assert!(run(&search, 1, &|x| -x[0] * x[0]).is_err());
    assert!(run(&PointSearch::from_start(&[]), 1, &|_| 0.0).is_err());
    assert!(run(&PointSearch::from_normal(&[0.0], &[-1.0]), 1, &|_| 0.0).is_err());
    let wide = run(&PointSearch::from_start(&[0.0; 65]), 65, &|_| 0.0);
    assert_eq!(wide.unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_spline_times_a_factor_has_the_known_product() -> Result<(), Error> {
    // A Gamma(a + b) variable times an independent Beta(a, b) variable is Gamma(a).
    let total = QuantileSpline::of_increasing(&Gamma::new(40.0, 1.0)?, Interval::POSITIVE, &Ok)?;
    let product = total.times(&conjugate_distributions::Beta::new(4.0, 36.0)?)?;
    let exact = Gamma::new(4.0, 1.0)?;
    for p in [0.001, 0.025, 0.5, 0.975, 0.999] {
        let x = exact.quantile(p)?;
        assert!((product.quantile(p)? / x - 1.0).abs() < 1e-3);
        assert!((product.density(x) / exact.density(x) - 1.0).abs() < 1e-2);
    }
    assert!((product.mean().unwrap() - 4.0).abs() < 1e-3);
    assert!((product.variance().unwrap() - 4.0).abs() < 1e-2);
    assert!(total.cdf(f64::NAN).is_nan() && total.ln_density(f64::NAN).is_nan());
    assert_eq!((total.cdf(-1.0), total.cdf(f64::INFINITY)), (0.0, 1.0));
    assert_eq!(total.with_tail_index(2.0).variance(), None);
    Ok(())
}

#[test]
fn peaks_that_are_searched_apart_add_up_in_common_coordinates() -> Result<(), Error> {
    // These are normal peaks at −20 and 20, of which the second has three times the mass.
    let peak = |centre: f64, mass: f64| {
        let search = PointSearch::from_normal(&[0.0], &[1.0]);
        run(&search, 1, &|z| mass.ln() - 0.5 * z[0] * z[0])?.mapped(&|z| vec![centre + z[0]])
    };
    let both = WeightedPoints::sum(&[peak(-20.0, 1.0)?, peak(20.0, 3.0)?])?;
    let (mean, error) = both.expectation(&Vec::from_iter(both.iter().map(|(_, x)| x[0])))?;
    assert!((mean - 10.0).abs() < 0.02 && error < 0.05, "{mean} {error}");
    let exact = (4.0 * std::f64::consts::TAU.sqrt()).ln();
    assert!((both.ln_integral() - exact).abs() < 0.005);

    assert!(both.mapped(&|_| vec![f64::NAN]).is_err());
    assert!(both.mapped(&|_| vec![0.0, 0.0]).is_err());
    assert!(WeightedPoints::sum(&[]).is_err());
    assert!(WeightedPoints::sum(&[both.thinned(16)]).is_err());
    Ok(())
}

#[test]
fn a_mixture_follows_thin_arms_that_one_proposal_cannot() -> Result<(), Error> {
    // The density is a cross of two normal distributions, each 60 times as long as it is wide.
    let arm = |along: f64, across: f64| (-0.5 * ((along / 60.0).powi(2) + across * across)).exp();
    let cross = |x: &[f64]| (arm(x[0], x[1]) + arm(x[1], x[0])).ln();
    let search = PointSearch::from_start(&[0.0, 0.0]).with_max_points(1 << 15);
    let (plain, mixed) = (
        run(&search, 2, &cross)?,
        run(&search.with_mixture(), 2, &cross)?,
    );
    assert!(mixed.effective_number() > 3.0 * plain.effective_number());
    let exact = Normal::new(0.0, 60.0)?.quantile(0.95)?;
    let values = Vec::from_iter(mixed.iter().map(|(_, x)| x[0]));
    let found = mixed.marginal(&values, Interval::REAL)?.quantile(0.975)?;
    assert!(
        (found - exact).abs() < 0.05 * exact / 1.96,
        "{found} {exact}"
    );
    assert!((mixed.ln_integral() - (120.0 * std::f64::consts::TAU).ln()).abs() < 0.01);
    Ok(())
}
