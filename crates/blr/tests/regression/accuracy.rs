//! The fast path trades no accuracy, and threads change no bits.

use conjugate_blr::ndarray::{Array1, Array2, Axis, s};
use conjugate_blr::{Basis, Prior, Rows, Summary, blas};

use crate::dense::Dense;
use crate::plain_qr::{Double, ridge};
use crate::support::*;

/// How many times further from the truth than plain Householder QR a result may be.
const SLACK: f64 = 10.0;

/// Compares our errors with plain QR's, taking QR in doubled precision as the truth. QR's own error
/// is the larger of two row orders', since either may be small by luck.
#[track_caller]
fn is_as_accurate_as_qr(case: &str, basis: Basis, x: &Array2<f64>, y: &Array1<f64>, sigma: f64) {
    let (phi, alpha) = (basis.evaluate(x).unwrap(), 1e-30);
    let (weights, ln_evidence) = ridge::<Double>(phi.view(), y.view(), alpha, sigma);
    let length = |values: &Array1<f64>| values.dot(values).sqrt();
    let errors = |(found, evidence): (Array1<f64>, f64)| {
        [
            length(&(found - &weights)) / length(&weights),
            (evidence - ln_evidence).abs() / ln_evidence.abs().max(y.len() as f64),
        ]
    };
    let forwards = errors(ridge::<f64>(phi.view(), y.view(), alpha, sigma));
    let backwards = errors(ridge::<f64>(
        phi.slice(s![..;-1, ..]),
        y.slice(s![..;-1]),
        alpha,
        sigma,
    ));
    let posterior = Summary::from_data(basis, x, y)
        .unwrap()
        .posterior(&Prior::normal(alpha, sigma).unwrap())
        .unwrap();
    let ours = errors((posterior.mean(), posterior.ln_evidence().unwrap()));
    for (i, what) in ["weights", "evidence"].into_iter().enumerate() {
        let qr = forwards[i].max(backwards[i]).max(4.0 * f64::EPSILON);
        println!(
            "{case}, {what}: ours {:.1e}, QR {qr:.1e}, ratio {:.1}",
            ours[i],
            ours[i] / qr
        );
        assert!(
            ours[i] <= SLACK * qr,
            "{case}: the {what} are off by {:e}, and QR's by {qr:e}",
            ours[i]
        );
    }
}

/// Features with this condition number, which no scaling of the columns improves, and their y.
fn conditioned(
    rows: usize,
    columns: usize,
    exponent: f64,
    sigma: f64,
) -> (Array2<f64>, Array1<f64>) {
    let mut rng = rng(columns as u64 + (100.0 * exponent) as u64);
    let rotation = matrix(columns, columns, &mut rng).orthonormal();
    let x = (matrix(rows, columns, &mut rng) * Array1::logspace(10.0, 0.0, -exponent, columns))
        .dot(&rotation);
    let y = x.dot(&normals(columns, &mut rng)) + normals(rows, &mut rng) * sigma;
    (x, y)
}

#[test]
fn condition_numbers_from_1_to_1e14() -> Outcome {
    // The steps are finest where the fast path gives way, near a condition number of 100.
    let exponents = (0..12)
        .map(|i| f64::from(i) / 4.0)
        .chain((3..=14).map(f64::from));
    for (exponent, sigma) in exponents.flat_map(|exponent| [(exponent, 0.1), (exponent, 1e-9)]) {
        let (x, y) = conditioned(2000, 9, exponent, sigma);
        is_as_accurate_as_qr(
            &format!("condition 1e{exponent}, noise {sigma:e}"),
            Basis::matrix(9)?,
            &x,
            &y,
            sigma,
        );
    }
    Ok(())
}

/// The reference uses no BLAS, so this also catches a build of BLAS that multiplies wrongly.
#[test]
fn wide_fits_agree_with_arithmetic_that_uses_no_blas() -> Outcome {
    for (columns, exponent) in [(40, 1.5), (100, 0.0), (100, 8.0)] {
        let (x, y) = conditioned(2400, columns, exponent, 0.1);
        is_as_accurate_as_qr(
            &format!("{columns} columns, condition 1e{exponent}"),
            Basis::matrix(columns)?,
            &x,
            &y,
            0.1,
        );
    }
    let (x, y) = conditioned(900, 600, 0.0, 0.1);
    let posterior =
        Summary::from_data(Basis::matrix(600)?, &x, &y)?.posterior(&Prior::empirical())?;
    let optimum = posterior.optimum().unwrap();
    let (weights, ln_evidence) = ridge::<f64>(x.view(), y.view(), optimum.alpha, optimum.sigma);
    all_close(&posterior.mean(), &weights, 1e-12);
    close(posterior.ln_evidence().unwrap(), ln_evidence, 1e-12);
    Ok(())
}

#[test]
fn offsets_and_near_perfect_fits() -> Outcome {
    for (offset, sigma) in [0.0, 3.0, 10.0, 30.0, 1e3, 1e8]
        .into_iter()
        .flat_map(|offset| [1.0, 1e-4, 1e-7].map(|sigma| (offset, sigma)))
    {
        let (x, y) = conditioned(3000, 5, 0.0, sigma);
        for basis in [Basis::matrix(5)?, Basis::linear(5)?] {
            let case = format!("{basis}, offset {offset:e}, noise {sigma:e}");
            is_as_accurate_as_qr(
                &format!("x of {case}"),
                basis.clone(),
                &(&x + offset),
                &y,
                sigma,
            );
            is_as_accurate_as_qr(&format!("y of {case}"), basis, &x, &(&y + offset), sigma);
        }
    }
    Ok(())
}

#[test]
fn rows_sorted_by_x_across_many_pieces() -> Outcome {
    // Dyadic inputs have nearly exact powers, so the reference sees the same features as we do.
    let x = Array2::from_shape_fn((40_000, 1), |(i, _)| (i / 625) as f64 / 16.0 - 1.0);
    let y = x.column(0).sin() + normals(40_000, &mut rng(1)) * 0.01;
    for degree in [1, 3, 4, 5, 6, 9] {
        is_as_accurate_as_qr(
            &format!("sorted, degree {degree}"),
            Basis::polynomial(degree)?,
            &x,
            &y,
            0.01,
        );
    }
    Ok(())
}

#[test]
fn rows_that_the_pilot_misses() -> Outcome {
    let (x, y) = conditioned(5000, 6, 0.0, 0.1);
    let (mut heavy, mut rare) = (x.clone(), x.clone());
    heavy.row_mut(3333).fill(1e9);
    rare.column_mut(2).fill(0.0);
    rare[(1, 2)] = 1.0;
    is_as_accurate_as_qr("one huge row", Basis::matrix(6)?, &heavy, &y, 0.1);
    is_as_accurate_as_qr("a rare category", Basis::matrix(6)?, &rare, &y, 0.1);

    let fit = |x: &Array2<f64>, y: &Array1<f64>, prior| {
        Summary::from_data(Basis::matrix(x.ncols())?, x, y)?.posterior(&prior)
    };
    let expected = fit(&x, &y, Prior::reference())?.mean();
    for unit in [1e-200, 1e-160, 1e160] {
        all_close(
            &(fit(&(&x * unit), &y, Prior::reference())?.mean() * unit),
            &expected,
            1e-14,
        );
    }
    rare[(1, 2)] = 0.0;
    let absent = fit(&rare, &y, Prior::normal(4.0, 0.1)?)?;
    let without = fit(
        &rare.select(Axis(1), &[0, 1, 3, 4, 5]),
        &y,
        Prior::normal(4.0, 0.1)?,
    )?;
    close(absent.weight(2)?.scale(), 0.5, 1e-15);
    close(
        absent.ln_evidence().unwrap(),
        without.ln_evidence().unwrap(),
        1e-14,
    );
    Ok(())
}

#[test]
fn large_blocks_with_weights_and_several_outputs_equal_small_ones() -> Outcome {
    let (x, mut rng) = (matrix(6000, 4, &mut rng(2)), rng(3));
    let y = x.dot(&matrix(4, 2, &mut rng)) + matrix(6000, 2, &mut rng) * 0.01;
    let (weights, sigmas) = (
        normals(6000, &mut rng).abs().round(),
        normals(6000, &mut rng).exp(),
    );
    let rows = |part: std::ops::Range<usize>| {
        let rows = Rows::new(x.slice(s![part.clone(), ..]), y.slice(s![part.clone(), ..]));
        rows.with_weights(weights.slice(s![part.clone()]))
            .with_sigmas(sigmas.slice(s![part]))
    };
    let (mut large, mut small) = (
        Summary::from_rows(Basis::linear(4)?, rows(0..3000))?,
        Summary::with_outputs(Basis::linear(4)?, 2)?,
    );
    large.add_rows(rows(3000..6000))?;
    (0..60).try_for_each(|i| small.add_rows(rows(100 * i..100 * (i + 1))))?;
    let prior = Prior::normal_inverse_gamma(1.0, 1.0, 1e-4)?;
    for output in 0..2 {
        same_posterior(
            &large.output(output)?.posterior(&prior)?,
            &small.output(output)?.posterior(&prior)?,
            1e-12,
        );
    }
    Ok(())
}

#[test]
fn any_number_of_threads_gives_the_same_bits() -> Outcome {
    blas::use_one_thread();
    for (rows, columns, exponent) in [
        (70_000, 5, 0.0),
        (70_000, 5, 9.0),
        (17_000, 100, 0.0),
        (17_000, 100, 9.0),
    ] {
        let (x, y) = conditioned(rows, columns, exponent, 0.1);
        let fit = || {
            let summary = Summary::from_data(Basis::linear(columns)?, &x, &y)?;
            Ok::<_, conjugate_blr::Error>((
                summary.posterior(&Prior::empirical())?.predict(&x)?,
                summary,
            ))
        };
        let with = |threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(fit)
        };
        let alone = with(1)?;
        assert!(with(2)? == alone && with(5)? == alone);
    }
    Ok(())
}
