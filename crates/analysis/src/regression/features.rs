//! A regression's features, from its options, a saved fit and the data.

use std::ops::RangeInclusive;

use conjugate_blr::Basis;
use conjugate_spec::Field;
use conjugate_spec::values::{self, BasisKind, InputValue};
use conjugate_table::{Block, Column, Refusal};
use conjugate_world::Result;

use crate::plan::{Plan, Table};
use crate::setup::{Features, Setup};

/// What the spec says, with `saved`'s settings wherever it is silent.
pub fn settle(plan: &Plan<'_>, saved: Option<Features>, setup: &Setup) -> Result<Features> {
    let (fallback, given) = (saved.unwrap_or_default(), &plan.spec.terms);
    let center = given
        .center
        .as_ref()
        .map(|center| setup.input_value(plan, center));
    let center = center
        .transpose()
        .map_err(|cause| plan.blame(Field::Center, cause))?;
    let degrees = given
        .degree
        .clone()
        .map_or(fallback.degrees, RangeInclusive::into_inner);
    Ok(Features {
        basis: given.basis.unwrap_or(fallback.basis),
        degrees: if plan.spec.is_regression_on_nothing() {
            (0, 0)
        } else {
            degrees
        },
        center: center.unwrap_or(fallback.center),
        scale: given.scale.unwrap_or(fallback.scale),
        intercept: !given.no_intercept && fallback.intercept,
        ranges: if given.range.is_empty() {
            fallback.ranges
        } else {
            stated_ranges(plan, setup)?
        },
    })
}

/// The spans that the spec gives, once it is known whether they are dates.
pub fn stated_ranges(plan: &Plan<'_>, setup: &Setup) -> Result<Vec<(f64, f64)>> {
    let range = |[low, high]: &[InputValue; 2]| {
        values::range(
            setup.input_value(plan, low)?,
            setup.input_value(plan, high)?,
        )
    };
    let ranges = plan
        .spec
        .terms
        .range
        .iter()
        .map(range)
        .collect::<values::Parsed<_>>();
    ranges.map_err(|cause| plan.blame(Field::Range, cause))
}

/// A basis other than the polynomial must know its range before it meets the first row.
pub fn spanned(plan: &Plan<'_>, mut features: Features, setup: &Setup) -> Result<Features> {
    if features.is_polynomial() {
        return Ok(features);
    }
    let inputs = &setup.inputs();
    if features.ranges.is_empty() {
        features.ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); inputs.len()];
        for table in &plan.tables {
            if table.is_standard_input() {
                return Err(plan.blame(
                    Field::Range,
                    "standard input can be read only once, so this basis needs its range given",
                ));
            }
            read_inputs(plan, setup, table, inputs, |row, _, _| {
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
            Field::Range,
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

/// Hands `take` each row of a table's input columns, with the labels that its numbers stand for
/// and its line.
pub fn read_inputs(
    plan: &Plan<'_>,
    setup: &Setup,
    table: &Table,
    inputs: &[Column],
    mut take: impl FnMut(&[f64], &[Vec<String>], u64) -> std::result::Result<(), String>,
) -> Result<()> {
    let mut row = vec![0.0; inputs.len()];
    let mut consume = |block: Block<'_>| {
        (0..block.columns[0].len()).try_for_each(|index| {
            row.iter_mut()
                .zip(block.columns)
                .for_each(|(cell, column)| *cell = column[index]);
            take(&row, block.labels, block.lines[index]).map_err(|cause| Refusal {
                row: Some(index),
                columns: Vec::new(),
                cause,
            })
        })
    };
    plan.read(table, &setup.format(&plan.format), inputs, &mut consume)
        .map(drop)
}
