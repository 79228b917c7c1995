//! Which columns each kind of observation takes, and how a row becomes one.

use conjugate_distributions::{
    AnyPair, Count, Lifetime, Measurement, Observation, ObservationKind, ShapeCheck, Trials,
};
use conjugate_table::Kind;

use crate::results::SkipReason;
use crate::rows::{Role, Rows};

/// What `--next` counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Trials,
    Exposure,
    Observations,
}

pub trait Datum {
    const REQUIRED: &'static [Role] = &[Role::Y];
    const OPTIONAL: &'static [Role] = &[];
    const SEVERAL_Y: bool = false;
    const KIND: Kind = Kind::Number;
    const NEXT: Next = Next::Observations;

    /// The observation in a row whose first `y` is given.
    fn read(y: f64, rows: &Rows, row: usize) -> Self;
}

impl Datum for f64 {
    fn read(y: f64, _: &Rows, _: usize) -> Self {
        y
    }
}

impl Datum for bool {
    const KIND: Kind = Kind::Outcome;
    const NEXT: Next = Next::Trials;

    fn read(y: f64, _: &Rows, _: usize) -> Self {
        y == 1.0
    }
}

impl Datum for Trials {
    const REQUIRED: &'static [Role] = &[Role::Y, Role::Trials];
    const NEXT: Next = Next::Trials;

    fn read(successes: f64, rows: &Rows, row: usize) -> Self {
        (successes, rows.cell(Role::Trials, row).unwrap_or(1.0)).into()
    }
}

impl Datum for Count {
    const OPTIONAL: &'static [Role] = &[Role::Exposure];
    const NEXT: Next = Next::Exposure;

    fn read(count: f64, rows: &Rows, row: usize) -> Self {
        (count, rows.cell(Role::Exposure, row).unwrap_or(1.0)).into()
    }
}

impl Datum for Lifetime {
    const OPTIONAL: &'static [Role] = &[Role::Censored];

    fn read(time: f64, rows: &Rows, row: usize) -> Self {
        (time, rows.cell(Role::Censored, row) == Some(1.0)).into()
    }
}

impl Datum for Measurement {
    const OPTIONAL: &'static [Role] = &[Role::Sigma];

    fn read(value: f64, rows: &Rows, row: usize) -> Self {
        rows.cell(Role::Sigma, row)
            .map_or(value.into(), |sigma| (value, sigma).into())
    }
}

/// A category's position.
impl Datum for usize {
    const KIND: Kind = Kind::Label;
    const NEXT: Next = Next::Trials;

    fn read(y: f64, _: &Rows, _: usize) -> Self {
        y as usize
    }
}

/// A count for each category.
impl Datum for Vec<f64> {
    const SEVERAL_Y: bool = true;
    const NEXT: Next = Next::Trials;

    fn read(_: f64, rows: &Rows, row: usize) -> Self {
        rows.all(Role::Y).map(|column| column[row]).collect()
    }
}

/// Each row's observation with its weight.
pub fn weighted<D: Datum>(rows: &Rows) -> impl Iterator<Item = (D, f64)> {
    let ys = rows.column(Role::Y).unwrap_or_default().iter().enumerate();
    ys.map(|(row, &y)| (D::read(y, rows, row), rows.weight(row)))
}

/// The same as any pair takes them. Outcomes and categories have no checks of their own rows.
pub fn observations(pair: &AnyPair, rows: &Rows) -> Vec<(Observation, f64)> {
    fn each<D: Datum>(rows: &Rows, wrap: fn(D) -> Observation) -> Vec<(Observation, f64)> {
        weighted(rows)
            .map(|(datum, weight)| (wrap(datum), weight))
            .collect()
    }
    match pair.observation_kind() {
        ObservationKind::Value => each(rows, Observation::Value),
        ObservationKind::Trials => each(rows, Observation::Trials),
        ObservationKind::Count => each(rows, Observation::Count),
        ObservationKind::Lifetime => each(rows, Observation::Lifetime),
        ObservationKind::Measurement => each(rows, Observation::Measurement),
        ObservationKind::Counts => each(rows, Observation::Counts),
        _ => Vec::new(),
    }
}

/// How well `pair` describes the shape of rows that are one observation each.
pub fn shape_test(pair: &AnyPair, rows: &Rows) -> Result<ShapeCheck, SkipReason> {
    let values = observations(pair, rows).into_iter().map(|(value, _)| value);
    pair.check_shape(&Vec::from_iter(values))?
        .ok_or(SkipReason::TooFewRows)
}
