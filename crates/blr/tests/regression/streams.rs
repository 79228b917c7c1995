//! Adding, merging, forgetting and saving.

use conjugate_blr::ndarray::{Array1, Array2, ShapeBuilder, s};
use conjugate_blr::{Basis, Posterior, Prior, Rows, Summary};

use crate::support::*;

fn fit(summary: &Summary) -> Posterior {
    summary
        .posterior(&Prior::normal_inverse_gamma(0.01, 2.0, 1.0).unwrap())
        .unwrap()
}

fn bases() -> Vec<Basis> {
    let cubic = || Basis::polynomial(3).unwrap();
    let range = [(-1.0, 1.0)];
    let others = [
        cubic()
            .with_center(0.3)
            .and_then(|basis| basis.with_scale(0.7)),
        cubic().with_center(-2.0).and_then(Basis::without_intercept),
        Basis::matrix(1),
        Basis::radial(4, range),
        Basis::fourier(3, range),
        Basis::spline(5, range),
    ];
    others
        .into_iter()
        .map(Result::unwrap)
        .chain([cubic()])
        .collect()
}

#[test]
fn rows_blocks_and_merges_all_give_the_fit_of_the_whole_matrix() -> Outcome {
    let (x, y) = cubic();
    for basis in bases() {
        let whole = fit(&Summary::from_data(
            Basis::matrix(basis.features())?,
            &basis.evaluate(&x)?,
            &y,
        )?);
        let [mut by_row, mut by_block, mut merged] = [(); 3].map(|()| Summary::new(basis.clone()));
        for (&x, &y) in x.iter().zip(&y) {
            by_row.add_row(&[x], y)?;
        }
        for (x, y) in x.chunks(4).zip(y.chunks(4)).rev() {
            by_block.add(x, y)?;
            let saved = serde_json::to_string(&Summary::from_data(basis.clone(), x, y)?)?;
            merged.merge(&serde_json::from_str(&saved)?)?;
        }
        merged.merge(&Summary::new(basis))?;
        for summary in [by_row, by_block, merged] {
            same_posterior(&fit(&summary), &whole, 1e-10);
            assert_eq!(summary.rows(), x.len() as u64);
            assert_eq!(
                summary.range(0).unwrap().1,
                x.iter().copied().fold(f64::MIN, f64::max)
            );
        }
    }
    Ok(())
}

#[test]
fn sorted_rows_far_from_zero_stream_without_losing_digits() -> Outcome {
    let t = Array1::linspace(-1.0, 1.0, 2001);
    let y = t.mapv(|t: f64| (3.0 * t).sin()) + normals(t.len(), &mut rng(3)) * 0.01;
    let x = t.mapv(|t| 1.7e9 + (1000.0 * t).round());
    let expected = Summary::from_data(Basis::polynomial(9)?, &t, &y)?
        .posterior(&Prior::reference())?
        .predict(&t)?;
    let mut summary = Summary::new(Basis::polynomial(9)?);
    for (&x, &y) in x.iter().zip(&y) {
        summary.add_row(&[x], y)?;
    }
    let found = summary.posterior(&Prior::reference())?.predict(&x)?;
    all_close(found.mean(), expected.mean(), 1e-11);
    all_close(&found.sd().unwrap(), &expected.sd().unwrap(), 1e-10);
    Ok(())
}

#[test]
fn a_lower_degree_needs_no_rows() -> Outcome {
    let (x, y) = (matrix(40, 2, &mut rng(4)) + 3.0, normals(40, &mut rng(5)));
    for basis in [
        Basis::powers(4, 2)?,
        Basis::powers(4, 2)?.without_intercept()?,
        Basis::fourier(4, [(0.0, 6.0); 2])?,
    ] {
        let summary = Summary::from_data(basis.clone(), &x, &y)?;
        for degree in 1..=4 {
            let mut direct = Summary::from_data(basis.clone().with_degree(degree)?, &x, &y)?;
            let mut lowered = summary.at_degree(degree)?;
            same_posterior(&fit(&lowered), &fit(&direct), 1e-10);
            for summary in [&mut direct, &mut lowered] {
                summary.add(&(&x * 2.0), &y)?;
            }
            same_posterior(&fit(&lowered), &fit(&direct), 1e-10);
        }
    }
    Ok(())
}

#[test]
fn frequencies_are_copies_and_row_sigmas_are_not() -> Outcome {
    let (x, y) = ([0.0, 1.0, 2.0, 1e9], [0.3, 0.8, 2.4, -1e9]);
    let line = Basis::polynomial(1)?;
    let weighted = Summary::from_rows(
        line.clone(),
        Rows::new(&x, &y).with_weights(&[4.0, 1.0, 1.0, 0.0]),
    )?;
    let copied = polynomial(
        1,
        &[0.0, 0.0, 0.0, 0.0, 1.0, 2.0],
        &[0.3, 0.3, 0.3, 0.3, 0.8, 2.4],
    );
    same_posterior(&fit(&weighted), &fit(&copied), 1e-13);
    assert_eq!(weighted.range(0), Some((0.0, 2.0)));

    let precise = Summary::from_rows(
        line,
        Rows::new(&x[..3], &y[..3]).with_sigmas(&[0.5, 1.0, 1.0]),
    )?;
    all_close(&fit(&precise).mean(), &fit(&weighted).mean(), 1e-13);
    assert_eq!(
        (fit(&precise).dof(), fit(&weighted).dof()),
        (Some(7.0), Some(10.0))
    );
    Ok(())
}

#[test]
fn forgetting_equals_geometric_weights() -> Outcome {
    let (x, y) = cubic();
    let sigmas = Array1::linspace(0.5, 2.0, x.len());
    let mut summary = Summary::new(Basis::polynomial(2)?);
    for i in 0..x.len() {
        summary.forget(0.9)?;
        summary.add_rows(Rows::new(&x[i..=i], &y[i..=i]).with_sigmas(&[sigmas[i]]))?;
    }
    let weights: Vec<f64> = (0..x.len() as i32)
        .rev()
        .map(|age| 0.9_f64.powi(age))
        .collect();
    let rows = Rows::new(&x, &y)
        .with_weights(&weights)
        .with_sigmas(&sigmas);
    same_posterior(
        &fit(&summary),
        &fit(&Summary::from_rows(Basis::polynomial(2)?, rows)?),
        1e-12,
    );

    summary.forget(0.0)?;
    same_belief(&fit(&summary), &fit(&polynomial(2, &[], &[])), 0.0);
    Ok(())
}

#[test]
fn a_forgetful_stream_follows_its_inputs_far_from_where_they_began() -> Outcome {
    let (mut summary, mut rng) = (Summary::new(Basis::polynomial(4)?), rng(6));
    let t = Array1::range(0.0, 20_000.0, 1.0);
    let y = t.mapv(|t: f64| (t / 30.0).sin() + 0.01 * normal(&mut rng));
    for (&t, &y) in t.iter().zip(&y) {
        summary.forget(0.9)?;
        summary.add_row(&[t], y)?;
    }
    let ago = &t.slice(s![-800..]) - 19_999.0;
    let weights = ago.mapv(|ago| 0.9_f64.powf(-ago));
    let recent = Summary::from_rows(
        Basis::polynomial(4)?,
        Rows::new(&ago, y.slice(s![-800..])).with_weights(&weights),
    )?;
    let found = summary
        .posterior(&Prior::reference())?
        .predictive(&[20_000.0])?;
    let expected = recent.posterior(&Prior::reference())?.predictive(&[1.0])?;
    close(found.location(), expected.location(), 1e-9);
    close(found.scale(), expected.scale(), 1e-9);
    Ok(())
}

#[test]
fn every_memory_layout_gives_the_same_bits() -> Outcome {
    for (rows, columns) in [(37, 3), (1500, 11), (700, 90)] {
        let (x, y) = (
            matrix(rows, columns, &mut rng(7)),
            normals(rows, &mut rng(8)),
        );
        let mut by_columns = Array2::zeros(x.raw_dim().f());
        by_columns.assign(&x);
        let mut padded = Array2::from_elem((2 * rows, 3 * columns), f64::NAN);
        padded.slice_mut(s![..;-2, 1..;3]).assign(&x);
        let mut wider = Array2::from_elem((rows, columns + 1), f64::NAN);
        wider.slice_mut(s![.., 1..]).assign(&x);
        wider.column_mut(0).assign(&y);

        let expected = Summary::from_data(Basis::linear(columns)?, &x, &y)?;
        for view in [
            by_columns.view(),
            padded.slice(s![..;-2, 1..;3]),
            wider.slice(s![.., 1..]),
        ] {
            assert_eq!(
                Summary::from_data(Basis::linear(columns)?, view, wider.column(0))?,
                expected
            );
            assert_eq!(fit(&expected).predict(view)?, fit(&expected).predict(&x)?);
        }
    }
    Ok(())
}

#[test]
fn saving_keeps_every_bit_and_does_not_grow_with_the_rows() -> Outcome {
    let mut lengths = Vec::new();
    for rows in [0, 100, 50_000] {
        let summary = Summary::from_data(
            Basis::polynomial(3)?,
            &normals(rows, &mut rng(9)),
            &normals(rows, &mut rng(10)),
        )?;
        let text = serde_json::to_string(&summary)?;
        assert_eq!(serde_json::from_str::<Summary>(&text)?, summary);
        assert_eq!(
            serde_json::from_str::<Posterior>(&serde_json::to_string(&fit(&summary))?)?,
            fit(&summary)
        );
        lengths.push(text.len());
    }
    assert!(lengths.iter().all(|&length| length < 1000), "{lengths:?}");
    Ok(())
}
