//! The features of each basis.

use conjugate_blr::ndarray::{Array1, array};
use conjugate_blr::{Basis, Prior, Summary};

use crate::support::*;

#[test]
fn powers_are_ordered_by_power_then_input() -> Outcome {
    let basis = Basis::powers(2, 2)?
        .with_center(1.0)?
        .with_scale(2.0)?
        .with_names(["a", "b"])?;
    assert_eq!(basis.feature_names(), ["intercept", "a", "b", "a^2", "b^2"]);
    assert_eq!(
        basis.evaluate(&array![[5.0, -5.0]])?,
        array![[1.0, 2.0, -3.0, 4.0, 9.0]]
    );
    let basis = basis.without_intercept()?;
    assert_eq!(basis.feature_names(), ["a", "b", "a^2", "b^2"]);
    assert_eq!(
        basis.evaluate(&array![[5.0, -5.0]])?,
        array![[2.0, -3.0, 4.0, 9.0]]
    );
    Ok(())
}

#[test]
fn radial_and_fourier_functions_follow_their_formulas() -> Outcome {
    let bump = |distance: f64| (-0.5 * distance * distance).exp();
    let radial = Basis::radial(2, [(0.0, 4.0), (10.0, 12.0)])?;
    all_close(
        &radial.evaluate(&array![[1.0, 13.0]])?,
        &[1.0, 1.0, bump(2.5), bump(1.0), bump(1.5)],
        1e-15,
    );
    assert_eq!(radial.feature_names()[2], "radial1(x2)");

    let (fourier, angle) = (
        Basis::fourier(3, [(1.0, 13.0)])?,
        std::f64::consts::TAU / 12.0,
    );
    for x in [2.0, 26.0, -10.0] {
        all_close(
            &fourier.evaluate(&[x])?,
            &[1.0, 0.5, angle.cos(), (2.0 * angle).sin()],
            1e-14,
        );
    }
    assert_eq!(
        fourier.feature_names(),
        ["intercept", "sin1(x)", "cos1(x)", "sin2(x)"]
    );
    Ok(())
}

#[test]
fn b_splines_have_the_textbook_values_and_sum_to_one() -> Outcome {
    let basis = Basis::spline(9, [(0.0, 6.0)])?.without_intercept()?;
    all_close(
        &basis.evaluate(&[3.0])?,
        &[
            0.0,
            0.0,
            0.0,
            1.0 / 6.0,
            4.0 / 6.0,
            1.0 / 6.0,
            0.0,
            0.0,
            0.0,
        ],
        1e-15,
    );
    let bernstein = Basis::spline(4, [(0.0, 1.0)])?.without_intercept()?;
    all_close(
        &bernstein.evaluate(&[0.25])?,
        &[27.0 / 64.0, 27.0 / 64.0, 9.0 / 64.0, 1.0 / 64.0],
        1e-15,
    );
    for row in basis.evaluate(&Array1::linspace(-1.0, 7.0, 33))?.rows() {
        close(row.sum(), 1.0, 1e-13);
    }
    Ok(())
}

#[test]
fn splines_span_the_truncated_powers() -> Outcome {
    let (x, at) = (
        Array1::linspace(0.0, 3.0, 40),
        Array1::linspace(-1.0, 4.0, 21),
    );
    let spline = |x: f64| {
        1.0 - x + 0.3 * x.powi(3) - (x - 1.0).max(0.0).powi(3) + 2.0 * (x - 2.0).max(0.0).powi(3)
    };
    let curves: [(usize, &dyn Fn(f64) -> f64); 3] =
        [(5, &spline), (2, &|x| 1.0 + x * x), (1, &|x| 2.0 - x)];
    for (count, curve) in curves {
        let summary = Summary::from_data(Basis::spline(count, [(0.0, 3.0)])?, &x, &x.mapv(curve))?;
        all_close(
            summary.posterior(&Prior::reference())?.predict(&at)?.mean(),
            &at.mapv(curve),
            1e-12,
        );
    }
    Ok(())
}
