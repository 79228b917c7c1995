//! A regression's features, from its options, a saved fit and the data.

use std::ops::RangeInclusive;

use conjugate_blr::Basis;
use conjugate_study::BasisKind;
use conjugate_table::{self as table, Column, Refusal};
use conjugate_world::{Result, is_standard_input};

use super::request::Request;
use crate::plan::Plan;
use crate::setup::{Features, Setup};

/// What the options say, with `saved`'s settings wherever they are silent.
/// A basis other than the polynomial must know its range before it meets the first row.
pub fn settle(
    plan: &Plan<'_>,
    given: &Request,
    saved: Option<Features>,
    setup: &Setup,
) -> Result<Features> {
    let (fallback, inputs) = (saved.unwrap_or_default(), &setup.inputs());
    let center = given
        .center
        .as_ref()
        .map(|center| setup.input_value(plan, center));
    let center = center
        .transpose()
        .map_err(|cause| plan.blame("center", cause))?;
    let mut features = Features {
        basis: given.basis.unwrap_or(fallback.basis),
        degrees: given
            .degree
            .clone()
            .map_or(fallback.degrees, RangeInclusive::into_inner),
        center: center.unwrap_or(fallback.center),
        scale: given.scale.unwrap_or(fallback.scale),
        intercept: !given.no_intercept && fallback.intercept,
        ranges: if given.range.is_empty() {
            fallback.ranges
        } else {
            given.ranges(plan, setup)?
        },
    };
    if features.degrees.0 == 0 && !features.intercept {
        return Err(plan.blame(
            "degree",
            "without an intercept, degree 0 has no features; start at 1",
        ));
    }
    if features.basis == BasisKind::Polynomial {
        plan.refuse(
            &["range"],
            "a polynomial has no range; see `center` and `scale`",
        )?;
        return Ok(features);
    }
    plan.refuse(
        &["center", "scale"],
        "only a polynomial has this; see `range`",
    )?;
    if features.ranges.is_empty() {
        features.ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); inputs.len()];
        for path in &plan.analysis.data {
            if is_standard_input(path) {
                return Err(plan.blame(
                    "range",
                    "standard input can be read only once, so this basis needs its range given",
                ));
            }
            read_inputs(plan, setup, path, inputs, |row, _| {
                features
                    .ranges
                    .iter_mut()
                    .zip(row)
                    .for_each(|((low, high), &x)| (*low, *high) = (low.min(x), high.max(x)));
                Ok(())
            })?;
        }
    }
    if features.ranges.len() != inputs.len()
        || features.ranges.iter().any(|(low, high)| low >= high)
    {
        return Err(plan.blame(
            "range",
            format!(
                "this basis needs a range for each of {}, and the data give none",
                Vec::from_iter(inputs.iter().map(|input| input.name.as_str())).join(", ")
            ),
        ));
    }

    Ok(features)
}

pub fn basis(
    features: &Features,
    size: usize,
    inputs: &[String],
) -> std::result::Result<Basis, conjugate_blr::Error> {
    let ranges = features.ranges.iter().copied();
    let basis = match features.basis {
        BasisKind::Polynomial => Basis::powers(size, inputs.len())?
            .with_center(features.center)?
            .with_scale(features.scale)?,
        BasisKind::Radial => Basis::radial(size, ranges)?,
        BasisKind::Fourier => Basis::fourier(size, ranges)?,
        BasisKind::Spline => Basis::spline(size, ranges)?,
    };
    if features.intercept {
        basis
    } else {
        basis.without_intercept()?
    }
    .with_names(inputs)
}

/// Hands `take` each row of a table's input columns, with the labels that its numbers stand for.
pub fn read_inputs(
    plan: &Plan<'_>,
    setup: &Setup,
    path: &std::path::Path,
    inputs: &[Column],
    mut take: impl FnMut(&[f64], &[Vec<String>]) -> std::result::Result<(), String>,
) -> Result<()> {
    let mut row = vec![0.0; inputs.len()];
    let mut consume = |block: table::Block<'_>| {
        (0..block.columns[0].len()).try_for_each(|index| {
            row.iter_mut()
                .zip(block.columns)
                .for_each(|(cell, column)| *cell = column[index]);
            take(&row, block.labels).map_err(|cause| Refusal {
                row: Some(index),
                columns: Vec::new(),
                cause,
            })
        })
    };
    plan.read(path, &setup.format(&plan.format), inputs, &mut consume)
        .map(drop)
}
