//! A summary of some features is the summary of those columns.

use conjugate_blr::ndarray::{Array1, Axis};
use conjugate_blr::{Basis, Prior, Rows, Summary};

use crate::support::*;

#[test]
fn some_features_give_what_their_columns_would_and_take_more_rows() -> Outcome {
    let mut rng = rng(1);
    let (x, y) = (matrix(30, 3, &mut rng) + 4.0, normals(30, &mut rng) + 7.0);
    let sigmas = Array1::linspace(0.5, 2.0, 30);
    let prior = Prior::normal_inverse_gamma(0.3, 2.0, 1.0)?;
    for (basis, is_linear) in [
        (Basis::linear(3)?, true),
        (Basis::matrix(3)?, true),
        (Basis::powers(2, 3)?.with_center(1.0)?, false),
        (Basis::powers(2, 3)?.without_intercept()?, false),
        (Basis::spline(4, [(0.0, 8.0); 3])?, false),
    ] {
        let whole = Summary::from_rows(basis.clone(), Rows::new(&x, &y).with_sigmas(&sigmas))?;
        let last = basis.features() - 1;
        for features in [&[0][..], &[0, last, 1], &[last, 1], &[0, 2]] {
            let mut some = whole.of_features(features)?;
            let columns = basis.evaluate(&x)?.select(Axis(1), features);
            let rows = Rows::new(&columns, &y).with_sigmas(&sigmas);
            let mut direct = Summary::from_rows(Basis::matrix(features.len())?, rows)?;
            same_posterior(&some.posterior(&prior)?, &direct.posterior(&prior)?, 1e-11);
            assert_eq!(
                some.range(0).is_some(),
                is_linear && some.basis().inputs() > 0
            );

            let first = usize::from(some.basis().has_intercept());
            some.add(columns.view().split_at(Axis(1), first).1, &y)?;
            direct.add(&columns, &y)?;
            same_posterior(&some.posterior(&prior)?, &direct.posterior(&prior)?, 1e-11);
            assert_eq!(
                serde_json::from_str::<Summary>(&serde_json::to_string(&some)?)?,
                some
            );
        }
    }
    Ok(())
}

#[test]
fn inputs_far_from_zero_keep_their_digits() -> Outcome {
    let mut rng = rng(2);
    let (x, y) = (matrix(30, 3, &mut rng) + 1e9, normals(30, &mut rng) + 1e9);
    let some = Summary::from_data(Basis::linear(3)?, &x, &y)?.of_features(&[0, 3])?;
    let direct = Summary::from_data(Basis::linear(1)?, x.column(2), &y)?;
    let slope = |summary: Summary| {
        summary
            .posterior(&Prior::reference())
            .map(|fit| fit.mean()[1])
    };
    close(slope(some)?, slope(direct)?, 1e-13);
    Ok(())
}

#[test]
fn a_list_that_is_no_set_of_features_is_refused() -> Outcome {
    let summary = Summary::new(Basis::linear(3)?);
    for features in [&[][..], &[4], &[1, 1], &[1, 0]] {
        assert!(summary.of_features(features).is_err());
    }
    assert_eq!(
        summary.of_features(&[0, 2])?.basis().feature_names(),
        ["intercept", "x2"]
    );
    Ok(())
}
