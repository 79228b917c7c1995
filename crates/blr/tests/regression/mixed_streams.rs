//! A mixed summary grows, merges and is saved without changing its answers.

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{
    Basis, Column, ErrorKind, Groups, Membership, MixedPrior, MixedSummary, RandomTerm, Rows,
    Univariate,
};
use serde_json::json;

use crate::mixed_support::*;
use crate::support::*;

/// Inputs that drift, so that each block has another frame.
fn drifting(terms: Vec<(RandomTerm, Vec<usize>)>) -> Grouped {
    let mut data = Grouped::simulate(terms, 1.0, 1);
    for (row, (x, y)) in data.x.iter_mut().zip(&mut data.y).enumerate() {
        (*x, *y) = (*x + 0.2 * row as f64, *y + 0.1 * row as f64);
    }
    data
}

#[track_caller]
fn same_answers(found: &MixedSummary, expected: &MixedSummary, tolerance: f64) -> Outcome {
    let mut answers = Vec::new();
    for summary in [found, expected] {
        let fit = summary.posterior(&MixedPrior::default())?;
        let effect = fit.effect(0, summary.group_index(0, "3").unwrap(), 0)?;
        let slope = fit.fixed().weight(1)?.quantile(0.9)?;
        answers.push([slope, fit.sd(0, 0)?.median(), effect.quantile(0.1)?]);
    }
    all_close(&answers[0], &answers[1], tolerance);
    Ok(())
}

#[test]
fn blocks_merges_and_saving_give_the_same_answers() -> Outcome {
    let (first, second) = ((0..60).map(|i| i % 7), (0..60).map(|i| i / 6));
    let one = vec![intercept(first.clone())];
    for (terms, tolerance) in [
        (one, 1e-8),
        (vec![intercept(first), intercept(second)], 1e-5),
    ] {
        let data = drifting(terms);
        let (whole, mut streamed) = (data.summary_of(0..60)?, data.summary_of(0..0)?);
        for range in [0..1, 1..20, 20..20, 20..60] {
            let (rows, groups) = data.block(range);
            streamed = serde_json::from_str(&serde_json::to_string(&streamed)?)?;
            streamed.add_rows(rows, &groups)?;
        }
        same_answers(&streamed, &whole, tolerance)?;
        let mut merged = data.summary_of(25..60)?;
        merged.merge(&data.summary_of(0..25)?)?;
        same_answers(&merged, &whole, tolerance)?;
        assert_eq!(
            serde_json::from_value::<MixedSummary>(json!(merged))?,
            merged
        );
    }
    Ok(())
}

#[test]
fn a_weight_is_so_many_copies_and_an_input_can_arrive_late() -> Outcome {
    let data = drifting(vec![intercept((0..30).map(|i| i % 6))]);
    let mut twice = data.summary_of(0..30)?;
    twice.merge(&data.summary_of(0..20)?)?;
    let (mut weighted, (rows, groups)) = (data.summary_of(0..0)?, data.block(0..30));
    let weights = Vec::from_iter((0..30).map(|row| if row < 20 { 2.0 } else { 1.0 }));
    weighted.add_rows(rows.with_weights(&weights), &groups)?;
    weighted.add_rows(
        Rows::new(&[0.0], &[0.0]).with_weights(&[0.0]),
        &[Groups::labelled(["unseen"])],
    )?;
    same_answers(&weighted, &twice, 1e-8)?;
    assert_eq!(weighted.group_sizes(0)?, [9.0, 9.0, 8.0, 8.0, 8.0, 8.0]);

    let x = Array2::from_shape_fn((30, 2), |(i, j)| [f64::from(i >= 20), data.x[i]][j]);
    let mut whole = MixedSummary::new(Basis::linear(2)?, [RandomTerm::new("g")])?;
    whole.add_rows(Rows::new(&x, &data.y), &groups)?;
    let mut late = data
        .summary_of(0..20)?
        .with_inputs(Basis::linear(2)?, &[None, Some(0)])?;
    let rest = x.slice(conjugate_blr::ndarray::s![20.., ..]);
    late.add_rows(Rows::new(rest, &data.y[20..]), &data.block(20..30).1)?;
    same_answers(&late, &whole, 1e-8)
}

#[test]
fn a_failed_call_names_the_place_and_changes_nothing() -> Outcome {
    let data = drifting(vec![slope((0..30).map(|i| i % 6))]);
    let (mut summary, before) = (data.summary_of(0..30)?, data.summary_of(0..30)?);
    let (rows, new) = (
        Rows::new(&[1.0, 2.0], &[1.0, 2.0]),
        Groups::labelled(["p", "q"]),
    );
    let error = summary
        .add_rows(rows, &[new.clone().with_slopes(&[1.0, f64::NAN])])
        .unwrap_err();
    assert_eq!(
        (error.row(), error.column()),
        (Some(1), Some(Column::Slope { term: 0, index: 0 }))
    );
    let huge = summary.add_rows(rows, &[new.clone().with_slopes(&[1.0, 1e300])]);
    assert_eq!(huge.unwrap_err().kind(), ErrorKind::Overflow);
    for groups in [
        vec![],
        vec![new],
        vec![Groups::numbered(&[1]).with_slopes(&[1.0, 2.0])],
    ] {
        assert_eq!(
            summary.add_rows(rows, &groups).unwrap_err().kind(),
            ErrorKind::Mismatch
        );
    }
    assert!(
        summary
            .merge(&drifting(vec![intercept(0..9)]).summary_of(0..9)?)
            .is_err()
    );
    assert_eq!(summary, before);

    let fit = drifting(vec![intercept((0..30).map(|i| i % 6))]).fit(&MixedPrior::default())?;
    assert!(fit.sd(1, 0).is_err() && fit.sd(0, 1).is_err() && fit.correlation(0, 0, 0).is_err());
    assert!(
        fit.effect(0, 6, 0).is_err() && fit.effects(1).is_err() && fit.curve(&[0.0], &[]).is_err()
    );
    assert!(
        fit.curve(&[0.0], &[Membership::new_group().with_slopes(&[1.0])])
            .is_err()
    );
    Ok(())
}

#[test]
fn a_damaged_summary_is_refused() -> Outcome {
    let saved = json!(drifting(vec![slope((0..12).map(|i| i % 3))]).summary_of(0..12)?);
    for (place, value) in [
        ("/format", json!(2)),
        ("/terms", json!([])),
        ("/groups/0/1/0", json!("0")),
        ("/groups/0/1/1", json!(5.0)),
        ("/cell_groups", json!([0, 1])),
        ("/cell_groups/2", json!(3)),
        ("/cell_groups", json!([1, 0, 2])),
        ("/cell_rows/5", json!(1.0)),
        ("/cell_rows", json!([])),
        ("/within", json!([[1.0]])),
    ] {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        assert!(
            serde_json::from_value::<MixedSummary>(damaged).is_err(),
            "{place}"
        );
    }
    Ok(())
}

#[test]
fn a_mixed_summary_of_the_first_format_still_loads() -> Outcome {
    let data = Grouped {
        x: (0..24).map(|i| f64::from(i % 4)).collect(),
        y: (0..24)
            .map(|i| f64::from(i * i % 11 + i / 4 * (i % 4)))
            .collect(),
        sigmas: vec![1.0; 24],
        terms: vec![slope((0..24).map(|i| i / 4))],
    };
    let loaded: MixedSummary = serde_json::from_str(include_str!("../frozen/mixed.json"))?;
    same_answers(&loaded, &data.summary_of(0..24)?, 1e-5)
}

#[test]
fn the_number_of_threads_changes_no_bit() -> Outcome {
    let data = drifting(vec![slope((0..60).map(|i| i % 10))]);
    let on = |threads| -> Result<_, Box<dyn std::error::Error>> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?;
        let fit = pool.install(|| data.fit(&MixedPrior::default()))?;
        Ok((
            fit.fixed().weight(1)?,
            fit.sd(0, 1)?.median(),
            fit.sample(&mut rng(1)),
        ))
    };
    assert!(on(1)? == on(3)?);
    Ok(())
}
