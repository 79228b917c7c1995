//! Bad input gets an error that names its cause and its place.

use conjugate_glm::ErrorKind::{self, *};
use conjugate_glm::Family::{self, *};
use conjugate_glm::distributions::rand::rngs::StdRng;
use conjugate_glm::distributions::rand::{RngExt, SeedableRng};
use conjugate_glm::distributions::{Hyperprior, Interval, Univariate};
use conjugate_glm::{Error, Regression, Rows};

use crate::support::{Outcome, data, doses, fit, normal};

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, kind: ErrorKind, words: &str) -> Error {
    let error = result.err().expect("it should be refused");
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{error:?}"
    );
    error
}

fn pair(responses: &[f64]) -> Rows<'_> {
    Rows::new(&[1.0, 1.0], 1, responses)
}

#[test]
fn an_impossible_row_is_named() {
    let cases: [(Family, Rows, &str); 10] = [
        (
            Binomial,
            Rows::new(&[1.0, f64::NAN], 1, &[0.0, 1.0]),
            "column 0",
        ),
        (Binomial, pair(&[0.0, 0.5]), "0 or 1"),
        (
            Binomial,
            pair(&[0.0, 4.0]).with_trials(&[3.0, 3.0]),
            "successes",
        ),
        (
            BetaBinomial,
            pair(&[0.0, 1.0]).with_trials(&[3.0, f64::INFINITY]),
            "trials",
        ),
        (Poisson, pair(&[0.0, -1.0]), "count"),
        (NegativeBinomial, pair(&[0.0, 1.5]), "count"),
        (
            Poisson,
            pair(&[0.0, 1.0]).with_exposures(&[0.0, 0.0]),
            "exposure is 0",
        ),
        (
            Poisson,
            pair(&[0.0, 1.0]).with_exposures(&[1.0, -1.0]),
            "exposure",
        ),
        (StudentT, pair(&[0.0, f64::NAN]), "response"),
        (
            StudentT,
            pair(&[0.0, 1.0]).with_frequencies(&[1.0, -2.0]),
            "frequency",
        ),
    ];
    for (family, rows, words) in cases {
        let error = assert_refused(Regression::new(family).fit(rows), InvalidData, words);
        assert_eq!(error.row(), Some(1));
    }
}

#[test]
fn wrong_shapes_settings_and_sizes_are_refused() {
    let (poisson, rows) = (|| Regression::new(Poisson), pair(&[1.0, 2.0]));
    for (rows, kind, words) in [
        (pair(&[1.0]), Mismatch, "cells"),
        (rows.with_exposures(&[1.0]), Mismatch, "exposures"),
        (
            rows.with_trials(&[2.0, 2.0]),
            InvalidParameter,
            "takes no trials",
        ),
        (rows.with_frequencies(&[0.0, 0.0]), InvalidData, "no rows"),
        (Rows::new(&[], 1, &[]), InvalidData, "no rows"),
        (Rows::new(&[], 0, &[1.0]), InvalidData, "one column"),
        (Rows::new(&[1.0; 64], 64, &[1.0]), TooLarge, "63 columns"),
        (pair(&[1.0, 1e13]), TooLarge, "1e12"),
    ] {
        assert_refused(poisson().fit(rows), kind, words);
    }
    for (regression, words) in [
        (poisson().with_tolerance(f64::NAN), "tolerance"),
        (poisson().with_max_points(0), "points"),
        (
            poisson().with_weight_prior(1, normal(0.0, 1.0)),
            "no column at index 1",
        ),
        (
            poisson().with_dispersion_prior(normal(0.0, 1.0)),
            "no dispersion",
        ),
    ] {
        assert_refused(regression.fit(rows), InvalidParameter, words);
    }
}

#[test]
fn a_collinear_column_is_named_with_those_it_repeats() {
    let (x, a, b) = (
        [0.1, 0.7, 0.4, 0.9, 0.3],
        [1.0, 0.0, 1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 1.0, 1.0],
    );
    let refused = |inputs: &[&[f64]], words| {
        let data = data(Poisson, inputs, &[1.0, 2.0, 3.0, 4.0, 5.0], &[1.0]);
        assert_refused(Regression::new(Poisson).fit(data.rows()), Collinear, words)
    };
    assert_eq!(refused(&[&x, &a, &b], "combination").columns(), [3, 0, 2]);
    assert_eq!(
        refused(&[&x, &x.map(|x| 3e9 * x)], "multiple of column 1").columns(),
        [2, 1]
    );
    assert_eq!(refused(&[&[0.0; 5]], "zero in every row").columns(), [1]);
}

#[test]
fn an_improper_posterior_is_refused_and_a_proper_prior_mends_it() -> Outcome {
    let x: Vec<f64> = (0..12).map(f64::from).collect();
    let mut line = Vec::from_iter(x.iter().map(|x| 0.3 + 0.1 * x));
    (line[2], line[7]) = (5.0, -3.0);
    for (data, words) in [
        (data(StudentT, &[], &[1.0], &[1.0]), "more rows"),
        (data(StudentT, &[], &[2.0; 4], &[1.0]), "exactly"),
        (
            data(StudentT, &[&x], &line, &[1.0]),
            "10 of the 12 rows exactly",
        ),
        (
            data(BetaBinomial, &[], &[0.0, 1.0, 1.0], &[1.0]),
            "both successes and failures",
        ),
        (
            data(NegativeBinomial, &[], &[0.0, 0.0], &[1.0]),
            "one event",
        ),
    ] {
        let regression = Regression::new(data.family);
        assert_refused(regression.fit(data.rows()), Improper, words);
        let prior = Hyperprior::uniform(Interval::new(1.0, 2.0))?;
        assert!(
            regression
                .with_dispersion_prior(prior)
                .fit(data.rows())?
                .accuracy()
                .is_met()
        );
    }
    let flat =
        Regression::new(StudentT).with_dispersion_prior(Hyperprior::uniform(Interval::POSITIVE)?);
    assert_refused(flat.fit(pair(&[1.0, 2.0])), Improper, "more rows");
    line[9] = 2.0;
    fit(&data(StudentT, &[&x], &line, &[1.0]));

    let none = data(Poisson, &[&[0.0, 1.0]], &[4.0, 0.0], &[1.0]);
    let flat_on =
        |range| Regression::new(Poisson).with_weight_prior(1, Hyperprior::uniform(range).unwrap());
    let error = assert_refused(
        flat_on(Interval::REAL).fit(none.rows()),
        Improper,
        "lower bound",
    );
    assert_eq!(error.columns(), [1]);
    assert!(
        flat_on(Interval::POSITIVE)
            .fit(none.rows())?
            .accuracy()
            .is_met()
    );
    Ok(())
}

#[test]
fn a_question_that_does_not_suit_the_fit_is_refused() {
    let (data, posterior) = (doses(), fit(&doses()));
    assert_refused(posterior.weight(2), InvalidParameter, "no column");
    assert_refused(posterior.dispersion(), InvalidParameter, "no dispersion");
    assert_refused(posterior.curve(&[1.0]), Mismatch, "inputs");
    assert_refused(
        posterior.combination(&[1.0, f64::NAN]),
        InvalidParameter,
        "column 1",
    );
    assert_refused(
        posterior.predictive(&[1.0, 0.0], 1.5),
        InvalidParameter,
        "trials",
    );
    assert_refused(
        posterior.derived(Interval::REAL, |w| w[0].ln()),
        InvalidParameter,
        "NaN",
    );
    assert_refused(
        posterior.row_weights(data.rows()),
        InvalidParameter,
        "discounts no rows",
    );
    assert_refused(posterior.draws(usize::MAX, 0), TooLarge, "draws");
}

#[test]
fn extreme_tables_give_an_error_or_answers_without_nan() -> Outcome {
    let (mut rng, mut fitted) = (StdRng::seed_from_u64(0), 0);
    for case in 0..100 {
        let family = [Binomial, BetaBinomial, Poisson, NegativeBinomial, StudentT][case % 5];
        let rows = rng.random_range(1..7);
        let mut column = |values: &[f64]| {
            Vec::from_iter((0..rows).map(|_| values[rng.random_range(0..values.len())]))
        };
        let x = column(&[0.0, 1.0, -1.0, 2.0, 1e-9, 1e9, -1e100, 1e-300]);
        let (y, sizes) = (column(&[0.0, 0.0, 1.0, 3.0, 1e6]), column(&[1e6, 1e10]));
        let data = data(family, &[&x], &y, &sizes);
        let Ok(posterior) = Regression::new(family)
            .with_max_points(1024)
            .fit(data.rows())
        else {
            continue;
        };
        fitted += 1;
        assert!(!posterior.accuracy().error.is_nan(), "{data:?}");
        for inputs in [[0.0, 0.0], [1.0, 1.0], [1.0, -1e100]] {
            let (curve, next) = (
                posterior.curve(&inputs)?,
                posterior.predictive(&inputs, 1.0)?,
            );
            assert!(
                !curve.median().is_nan() && !next.cdf(0.0).is_nan(),
                "{data:?}"
            );
        }
    }
    assert!(fitted > 40, "{fitted}");
    Ok(())
}
