//! A prior's conflict with the rows, against the prior predictive of y written out in full.

use conjugate_blr::distributions::{Beta, Gamma};
use conjugate_blr::ndarray::{Array1, Array2, array};
use conjugate_blr::{Basis, Precision, Prior, Rows, Summary, Univariate};

use crate::dense::Dense;
use crate::support::*;

const ROWS: usize = 12;
const MEAN: [f64; 3] = [0.5, -1.0, 0.0];

fn precisions() -> [(Precision, Array2<f64>); 3] {
    let full = array![[2.0, 0.5, 0.0], [0.5, 1.0, -0.3], [0.0, -0.3, 4.0]];
    [
        (0.7.into(), Array2::eye(3) * 0.7),
        (
            [1.0, 4.0, 9.0].into(),
            Array2::from_diag(&array![1.0, 4.0, 9.0]),
        ),
        (full.clone().into(), full),
    ]
}

#[test]
fn the_check_follows_from_the_prior_predictive_with_any_rank_and_row_sigmas() -> Outcome {
    let mut rng = rng(3);
    for (rank, row_sigma) in [(3, 1.0), (3, 0.1), (2, 1.0), (2, 7.0)] {
        let independent = matrix(ROWS, rank, &mut rng);
        let x = Array2::from_shape_fn((ROWS, 3), |(i, j)| independent[(i, j % rank)]);
        let sigmas = Array1::from_shape_fn(ROWS, |i| row_sigma * (1.0 + i as f64 / 10.0));
        let y = x.dot(&array![1.0, -0.5, 0.4]) + normals(ROWS, &mut rng) * &sigmas;
        let rows = Rows::new(&x, &y).with_sigmas(&sigmas);
        let summary = Summary::from_rows(Basis::matrix(3)?, rows)?;

        let whiten = Array2::from_diag(&sigmas.recip());
        let (phi, span) = (whiten.dot(&x), whiten.dot(&independent));
        let surprise = whiten.dot(&y) - phi.dot(&Array1::from(MEAN.to_vec()));
        let hat = span.dot(&span.t().dot(&span).inverse()).dot(&span.t());
        let least = (&surprise - hat.dot(&surprise)).pow2().sum();
        let (half_rank, half_spare) = (rank as f64 / 2.0, (ROWS - rank) as f64 / 2.0);

        for (precision, full) in precisions() {
            let widened = full / 4.0;
            let check = |prior: Prior| summary.check_prior(&prior.with_mean(&MEAN)?.widened(2.0)?);
            let expected = |variance: f64| {
                let spread = phi.dot(&widened.inverse()).dot(&phi.t());
                let kernel = spread + Array2::<f64>::eye(ROWS) * variance;
                let after = (&widened + phi.t().dot(&phi) / variance).inverse();
                (
                    surprise.dot(&kernel.inverse().dot(&surprise)),
                    1.0 - widened.dot(&after).diag().sum() / 3.0,
                )
            };

            let known = check(Prior::normal(precision.clone(), 1.5)?)?.unwrap();
            let (distance, share) = expected(2.25);
            let chi_squared = Gamma::new(half_rank, 0.5)?;
            close(
                known.p_value,
                chi_squared.survival(distance - least / 2.25),
                1e-9,
            );
            close(known.data_share, share, 1e-10);

            let unknown = check(Prior::normal_inverse_gamma(precision, 3.0, 2.0)?)?.unwrap();
            let (distance, share) = expected(1.0);
            let kept = (4.0 + least) / (4.0 + distance);
            close(
                unknown.p_value,
                Beta::new(3.0 + half_spare, half_rank)?.cdf(kept),
                1e-9,
            );
            close(unknown.data_share, share, 1e-10);
        }
    }
    Ok(())
}

#[test]
fn weights_drawn_from_the_prior_give_uniform_p_values() -> Outcome {
    const SETS: usize = 2000;
    let mut rng = rng(4);
    let unknown = Prior::normal_inverse_gamma(4.0, 3.0, 2.0)?;
    for prior in [Prior::normal(4.0, 0.5)?, unknown] {
        // More features than rows, and fewer.
        for (rows, features) in [(3, 6), (10, 2)] {
            let basis = Basis::matrix(features)?;
            let before = Summary::new(basis.clone()).posterior(&prior)?;
            let mut below = 0.0;
            for _ in 0..SETS {
                let (x, truth) = (matrix(rows, features, &mut rng), before.sample(&mut rng));
                let y = x.dot(&truth.weights) + normals(rows, &mut rng) * truth.sigma;
                let check = Summary::from_data(basis.clone(), &x, &y)?.check_prior(&prior)?;
                below += f64::from(check.unwrap().p_value < 0.2);
            }
            near(below / SETS as f64, 0.2, 0.03);
        }
    }
    Ok(())
}

#[test]
fn no_rows_have_no_share_and_no_conflict() -> Outcome {
    let empty = Summary::new(Basis::polynomial(2)?);
    let check = empty.check_prior(&Prior::normal(3.0, 1.0)?)?.unwrap();
    assert_eq!(check.p_value, 1.0);
    near(check.data_share, 0.0, 1e-15);
    Ok(())
}

#[test]
fn a_prior_that_is_improper_or_taken_from_the_rows_has_no_check() -> Outcome {
    let (x, y) = cubic();
    let normal = Prior::normal(1.0, 1.0)?;
    for prior in [
        Prior::reference(),
        Prior::g(10.0)?,
        Prior::empirical(),
        normal.clone().with_flat_intercept()?,
        normal.standardized()?,
    ] {
        assert_eq!(polynomial(3, &x, &y).check_prior(&prior)?, None);
    }
    Ok(())
}
