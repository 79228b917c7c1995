//! The tests of a regression's noise.

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{Basis, Prior, Rows, Summary, Univariate};

fn line() -> Basis {
    Basis::polynomial(1).unwrap()
}

/// Twenty rows whose noise is like a random one.
fn table() -> (Vec<f64>, Vec<f64>) {
    let row = |x: f64| (x, x + (x * x).sin() + 0.9 * (x / 2.0).sin());
    (0..20).map(f64::from).map(row).unzip()
}

/// NumPy's residuals, and Imhof's integral over the exact eigenvalues.
#[test]
fn the_order_test_is_close_to_the_exact_durbin_watson_test() {
    let (x, y) = table();
    let doubled = Array2::from_shape_fn((20, 2), |(row, _)| x[row]);
    for residuals in [
        line().residuals(Rows::new(&x, &y)),
        Basis::linear(2).unwrap().residuals(Rows::new(&doubled, &y)),
    ] {
        let check = residuals.unwrap().unwrap().check_order().unwrap();
        assert!((check.correlation - 0.114_237_833_736_287).abs() < 1e-12);
        assert!((check.p_value - 0.421_72).abs() < 5e-3, "{check:?}");
    }
}

#[test]
fn an_outlier_is_judged_by_the_fit_of_the_other_rows() {
    let (x, mut y) = table();
    y[19] += 9.0;
    let others = Summary::from_data(line(), &x[..19], &y[..19]).unwrap();
    let others = others.posterior(&Prior::reference()).unwrap();
    let expected = others.predict(&[19.0]).unwrap().intervals(0.95).unwrap()[0];
    let all = Summary::from_data(line(), &x, &y).unwrap();
    let all = all.posterior(&Prior::reference()).unwrap();
    let left_out = all.diagnose(Rows::new(&x, &y)).unwrap()[19].leave_one_out;

    let found = line().outliers(Rows::new(&x, &y), 1e-3).unwrap();
    assert_eq!((found.len(), found[0].row), (1, 19));
    assert!((found[0].expected.upper - expected.upper).abs() < 1e-10);
    let p_value = 2.0 * left_out.unwrap().survival(y[19]);
    assert!((found[0].p_value / p_value - 1.0).abs() < 1e-8);
}

#[test]
fn one_wrong_value_among_exact_ones_is_an_outlier() {
    let (x, _) = table();
    let mut y = x.clone();
    y[4] = 1e12;
    let found = line().outliers(Rows::new(&x, &y), 1e-3).unwrap();
    assert_eq!((found.len(), found[0].row), (1, 4));
}

#[test]
fn growing_noise_is_found_until_the_rows_are_given_their_own() {
    let x = Vec::from_iter((1..=40).map(|step| f64::from(step).powi(2)));
    let y = Vec::from_iter(x.iter().map(|x| x * (1.0 + 0.1 * (x * x).sin())));
    let check = |rows| {
        let residuals = line().residuals(rows).unwrap().unwrap();
        residuals.check_spread(&x).unwrap().unwrap()
    };
    let plain = check(Rows::new(&x, &y));
    assert!(plain.p_value < 1e-3 && plain.ratio > 3.0, "{plain:?}");
    assert!(check(Rows::new(&x, &y).with_sigmas(&x)).p_value > 0.05);
}

#[test]
fn a_row_that_decides_the_slope_alone_is_named() {
    let (_, y) = table();
    let x = Vec::from_iter((0..20).map(|row| f64::from(row == 7)));
    let residuals = line().residuals(Rows::new(&x, &y)).unwrap().unwrap();
    assert_eq!(residuals.lone_rows(), [7]);
    let halves = Rows::new(&x, &y).with_weights(&[0.5; 20]);
    assert!(line().residuals(halves).is_err());
}
