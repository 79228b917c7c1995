//! Bad input gets an error that names the cause, and changes nothing.

use conjugate_blr::ndarray::{Array1, Array2, array};
use conjugate_blr::{
    Basis, Column, Comparison, Error, ErrorKind, EvidenceSurface, Prior, Rows, Summary, Univariate,
};
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{error:?}"
    );
}

#[test]
fn a_nan_in_row_900_000_is_named_and_changes_nothing() {
    let (x, y) = cubic();
    let (before, mut large) = (polynomial(1, &x, &y), Array1::linspace(0.0, 1.0, 1_000_000));
    let (mut summary, y) = (before.clone(), large.sin());
    (large[900_000], large[950_000]) = (f64::NAN, f64::INFINITY);
    let error = summary.add(&large, &y).unwrap_err();
    assert_eq!(
        (error.row(), error.column()),
        (Some(900_000), Some(Column::Input(0)))
    );
    assert_eq!(
        error.to_string(),
        "row 900000, input 0: NaN is not a finite number"
    );
    assert_eq!(summary, before);
}

#[test]
fn a_bad_value_is_found_in_every_column_and_basis() -> Outcome {
    let bases = [
        Basis::powers(0, 2)?,
        Basis::linear(2)?,
        Basis::matrix(2)?,
        Basis::powers(3, 2)?,
        Basis::radial(50, [(0.0, 1.0); 2])?,
    ];
    let columns = [
        Column::Input(0),
        Column::Input(1),
        Column::Output(0),
        Column::Weight,
        Column::Sigma,
    ];
    for (basis, (j, column)) in bases.iter().flat_map(|basis| {
        columns
            .into_iter()
            .enumerate()
            .map(move |column| (basis, column))
    }) {
        let also = [&[][..], &[], &[], &[-1.0], &[0.0, -1.0]][j];
        for (&bad, (count, row)) in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY]
            .iter()
            .chain(also)
            .zip([(1, 0), (700, 601), (30, 29)].into_iter().cycle())
        {
            let mut table = matrix(count, 5, &mut rng(1)).abs();
            table[(row, j)] = bad;
            let x = table.slice(conjugate_blr::ndarray::s![.., ..2]);
            let plain = Rows::new(x, table.column(2));
            let weighted = plain
                .with_weights(table.column(3))
                .with_sigmas(table.column(4));
            for rows in [weighted, plain]
                .into_iter()
                .take(if j < 3 { 2 } else { 1 })
            {
                let error = Summary::from_rows(basis.clone(), rows).unwrap_err();
                assert_eq!(
                    (error.kind(), error.row(), error.column()),
                    (ErrorKind::InvalidData, Some(row), Some(column))
                );
            }
            if j < 2 {
                let prior = Summary::new(basis.clone()).posterior(&Prior::normal(1.0, 1.0)?)?;
                assert_eq!(prior.predict(x).unwrap_err().row(), Some(row));
            }
        }
    }
    Ok(())
}

#[test]
fn mismatches_are_named() -> Outcome {
    let (x, y) = cubic();
    let (mut summary, kind) = (polynomial(2, &x, &y), ErrorKind::Mismatch);
    refused(summary.add(&x, &y[1..]), kind, "rows of y");
    refused(
        summary.add(&Array2::zeros((x.len(), 2)), &y),
        kind,
        "input columns",
    );
    refused(
        summary.add_rows(Rows::new(&x, &y).with_weights(&[1.0])),
        kind,
        "weights",
    );
    refused(summary.merge(&polynomial(3, &x, &y)), kind, "degree 3");
    refused(
        summary.merge(&Summary::new(Basis::polynomial(2)?.with_scale(3.0)?)),
        kind,
        "scale 3",
    );
    refused(summary.at_degree(3), kind, "degree 3");
    refused(
        Summary::new(Basis::spline(5, [(0.0, 1.0)])?).at_degree(4),
        kind,
        "B-splines",
    );
    refused(
        summary.posterior(&Prior::normal([1.0, 1.0], 1.0)?),
        kind,
        "precision is 2, but must be 3",
    );
    refused(
        summary.posterior(&Prior::empirical().with_mean(&[0.0])?),
        kind,
        "mean",
    );
    refused(
        Summary::with_outputs(Basis::linear(1)?, 2)?.posterior(&Prior::reference()),
        kind,
        "one output",
    );
    refused(
        Comparison::new([&summary, &polynomial(1, &x, &x)], &Prior::reference()),
        kind,
        "same y",
    );
    let through_origin = Summary::from_data(Basis::matrix(1)?, &x, &y)?;
    refused(
        Comparison::new([&summary, &through_origin], &Prior::reference()),
        kind,
        "intercept",
    );
    let named = |names| {
        Basis::linear(2)
            .and_then(|basis| basis.with_names(names))
            .map(Summary::new)
    };
    refused(named(["a", "b"])?.merge(&named(["b", "a"])?), kind, "b, a");
    assert_eq!(summary, polynomial(2, &x, &y));
    Ok(())
}

#[test]
fn bad_parameters_are_named() -> Outcome {
    let kind = ErrorKind::InvalidParameter;
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        refused(Prior::normal(1.0, bad), kind, "sigma");
        refused(Prior::normal([1.0, bad], 1.0), kind, "alpha");
        refused(Prior::normal_inverse_gamma(1.0, bad, 1.0), kind, "shape");
        refused(Prior::g(bad), kind, "g must");
        refused(Basis::polynomial(1)?.with_scale(bad), kind, "scale");
        refused(Basis::radial(3, [(0.0, bad)]), kind, "range");
    }
    refused(
        Prior::normal(array![[1.0, 2.0], [2.0, 1.0]], 1.0),
        kind,
        "positive definite",
    );
    refused(
        Prior::normal(array![[1.0, 0.5], [0.0, 1.0]], 1.0),
        kind,
        "symmetric",
    );
    refused(Prior::reference().standardized(), kind, "needs a normal");
    refused(
        Basis::polynomial(0)?.without_intercept(),
        kind,
        "no intercept",
    );
    refused(
        Summary::new(Basis::linear(1)?).forget(1.5),
        kind,
        "from 0 to 1",
    );
    refused(
        Basis::polynomial(usize::MAX),
        ErrorKind::TooLarge,
        "limit of 50",
    );
    refused(
        Basis::matrix(usize::MAX),
        ErrorKind::TooLarge,
        "limit of 4096",
    );
    refused(Basis::powers(50, 100), ErrorKind::TooLarge, "5001 features");
    Ok(())
}

/// Every call on extreme values gives finite numbers or an error.
#[test]
fn extreme_values_never_panic_or_give_nan() {
    let sizes = [
        0.0,
        5e-324,
        1e-300,
        1e-160,
        1e-20,
        1.0,
        1.0,
        1.0,
        1e20,
        1e160,
        1e300,
        f64::MAX,
    ];
    let mut fitted = 0;
    for seed in 0..3000 {
        let mut rng = rng(seed);
        let [of_x, of_y, of_weights, alpha, sigma] =
            [(); 5].map(|()| *sizes.choose(&mut rng).unwrap());
        let count = seed as usize % 9;
        let (x, y) = (
            normals(count, &mut rng).sin() * of_x,
            normals(count, &mut rng).sin() * of_y,
        );
        let weights = Array1::from_elem(count, if seed % 4 == 0 { of_weights } else { 1.0 });
        let rows = Rows::new(&x, &y).with_weights(&weights);
        let bases = [
            Basis::polynomial(3),
            Basis::polynomial(1),
            Basis::matrix(1),
            Basis::spline(4, [(0.0, 1.0)]),
            Basis::fourier(2, [(0.0, 1.0)]),
        ];
        let basis = bases.choose(&mut rng).unwrap().clone().unwrap();
        assert!(
            basis
                .check_fit(rows)
                .ok()
                .flatten()
                .is_none_or(|check| !check.p_value.is_nan()),
            "seed {seed}"
        );
        let Ok(summary) = Summary::from_rows(basis, rows) else {
            continue;
        };
        let priors = [
            Ok(Prior::reference()),
            Prior::reference().with_sigma(sigma),
            Prior::g(alpha),
            Prior::normal(alpha, sigma),
            Prior::normal_inverse_gamma(alpha, 1.0, sigma).and_then(Prior::standardized),
            Ok(Prior::empirical()),
            Prior::empirical().with_alpha(alpha),
            Prior::empirical().with_sigma(sigma),
        ];
        let mut numbers = Vec::new();
        numbers.extend(
            EvidenceSurface::new(&summary).and_then(|surface| surface.ln_evidence(alpha, sigma)),
        );
        numbers.extend(
            summary
                .check_noise(sigma)
                .ok()
                .flatten()
                .map(|check| check.p_value),
        );
        numbers.extend(
            summary
                .relevance(&Prior::empirical())
                .iter()
                .flat_map(|relevance| relevance.posterior.mean()),
        );
        for comparison in priors
            .iter()
            .flatten()
            .flat_map(|prior| Comparison::new([&summary], prior))
        {
            let (model, posterior) = (comparison.best(), &comparison.best().posterior);
            numbers.extend(
                [model.probability, model.rmse]
                    .into_iter()
                    .chain(posterior.mean())
                    .chain(posterior.fit()),
            );
            numbers.extend(posterior.scale_matrix());
            numbers.extend(
                posterior
                    .predictive(&[of_x])
                    .iter()
                    .map(|next| next.cdf(of_y)),
            );
            numbers.extend(
                posterior
                    .diagnose(rows)
                    .iter()
                    .flatten()
                    .flat_map(|row| [row.leverage, row.studentized.unwrap_or(0.0)]),
            );
            if seed % 100 == 0 {
                numbers.extend(
                    posterior
                        .invert(of_y, 0.9)
                        .iter()
                        .flat_map(|inversion| inversion.estimate),
                );
            }
            fitted += 1;
        }
        assert!(
            numbers.iter().all(|number| !number.is_nan()),
            "seed {seed}: {numbers:?}"
        );
    }
    assert!(fitted > 3000, "{fitted}");
}

#[test]
fn a_damaged_or_newer_file_is_refused() -> Outcome {
    let (x, y) = cubic();
    let saved = serde_json::to_value(polynomial(2, &x, &y))?;
    for (place, value, words) in [
        ("/format", json!(2), "format 2"),
        ("/weight", json!(-1.0), "`weight`"),
        ("/factor/1", json!([1.0]), "`factor`"),
        ("/basis/degree", json!(3), "`factor`"),
        ("/basis/degree", json!(1_000_000_000), "limit"),
        ("/frame/inputs/0/scale", json!(0.0), "`frame`"),
        ("/ranges", json!([]), "`ranges`"),
        ("/locations", json!([]), "`locations`"),
    ] {
        let mut damaged: Value = saved.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        let message = serde_json::from_value::<Summary>(damaged)
            .unwrap_err()
            .to_string();
        assert!(message.contains(words), "{message}");
    }
    Ok(())
}
