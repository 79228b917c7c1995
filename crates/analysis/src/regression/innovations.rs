//! Checks a regression with AR(1) noise against its rows.
//!
//! Its residuals run in streaks, which every check would take for a fault. What is new in each of
//! them, its innovation, is independent of the others, so the checks read those.

use std::collections::{HashMap, HashSet};

use conjugate_blr::{Average, Basis, Prior, Residuals, Series};
use conjugate_distributions::Outlier;
use conjugate_world::Result;

use super::fit::RegressionFit;
use super::rows::{inputs, with_rows};
use crate::checks::checkable::{Checkable, Remedy, Shape, Spread, Statistics};
use crate::checks::diagnosis::{self, Diagnosis};
use crate::checks::rows::CheckedRows;
use crate::results::{Check, Estimate, SkipReason};
use crate::rows::{Place, Role, Rows, Sample};
use crate::time::timeline::Clock;

/// The sample's rows are in order of time. Any sample will do, since rows that it lacks are only gaps.
pub fn check(
    fit: &RegressionFit,
    sample: &Sample,
    clock: &Clock,
    rho: &Estimate,
) -> Result<Diagnosis> {
    let first = check_at(rho.median, fit, sample, clock)?;
    // A gross outlier drags ρ towards zero, and the other rows' innovations then look wrong too.
    // In a table large enough to be sampled, a few rows hardly move it.
    let outlier = first.warnings.iter().find(|one| one.code == "outlier");
    let Some(outlier) = outlier.filter(|_| sample.is_whole) else {
        return Ok(first);
    };
    let rows = &sample.rows;
    let is_usual = |&row: &usize| !outlier.lines.contains(&rows.places[row].line());
    match rho_of(&rows.select((0..rows.len()).filter(is_usual)), fit, clock) {
        Some(rho) => check_at(rho, fit, sample, clock),
        None => Ok(first),
    }
}

fn check_at(rho: f64, fit: &RegressionFit, sample: &Sample, clock: &Clock) -> Result<Diagnosis> {
    let mut model = Innovations {
        fit,
        forecasts: HashMap::new(),
    };
    let gaps = clock.gaps(&sample.rows);
    let innovations = Sample {
        rows: model.of(&sample.rows, &gaps, rho)?,
        // The extreme rows have no neighbours at hand, so each stands alone.
        extremes: model.of(&sample.extremes, &[], rho)?,
        opening: Rows::new(vec![Role::Y, Role::X]),
        unused_time: None,
        ..*sample
    };
    Ok(diagnosis::diagnose(&model, &innovations, &[]))
}

/// The median of ρ for these rows' residuals alone, unless they are too few to give one.
fn rho_of(rows: &Rows, fit: &RegressionFit, clock: &Clock) -> Option<f64> {
    let curve = fit.curve.means(inputs(rows).view()).ok()?;
    let pairs = rows.column(Role::Y)?.iter().zip(&curve);
    let residuals = Vec::from_iter(pairs.map(|(y, curve)| y - curve));
    // Only the first row follows no other, and its gap has no effect.
    let gaps = Vec::from_iter(clock.gaps(rows).into_iter().map(|gap| gap.unwrap_or(1)));
    let mut series = Series::new(level()).ok()?;
    series.add_with_gaps(&curve, &residuals, &gaps).ok()?;
    let average = Average::ar1(&series, &Prior::reference()).ok()?;
    Some(average.hyperparameter()?.median())
}

/// What the row before lets one expect of a row.
#[derive(Clone, Copy)]
struct Forecast {
    mean: f64,
    /// In units of σ.
    sd: f64,
    /// The row before, if the forecast leans on it.
    after: Option<Place>,
}

struct Innovations<'a> {
    fit: &'a RegressionFit,
    forecasts: HashMap<Place, Forecast>,
}

impl Innovations<'_> {
    /// Rows whose y is the innovation, and whose one input is the curve's height. `gaps` has the steps
    /// from the row before, for each row that follows one.
    fn of(&mut self, rows: &Rows, gaps: &[Option<u64>], rho: f64) -> Result<Rows> {
        let mut innovations = Rows::new(vec![Role::Y, Role::X]);
        if rows.is_empty() {
            return Ok(innovations);
        }
        let curve = self.fit.curve.means(inputs(rows).view())?;
        let y = rows.column(Role::Y).unwrap_or_default();
        for row in 0..rows.len() {
            let gap = gaps.get(row).copied().flatten();
            let (kept, sd) = Series::carry_over(rho, gap.unwrap_or(u64::MAX))?;
            let before = gap.and(row.checked_sub(1));
            let forecast = Forecast {
                mean: curve[row] + before.map_or(0.0, |before| kept * (y[before] - curve[before])),
                sd,
                after: before.map(|before| rows.places[before]),
            };
            innovations.columns[0].push((y[row] - forecast.mean) / sd);
            innovations.columns[1].push(curve[row]);
            self.forecasts.insert(rows.places[row], forecast);
        }
        innovations.places.clone_from(&rows.places);
        Ok(innovations)
    }

    /// Where an outlier has been set aside, so is the row whose forecast it misled.
    fn sound(&self, rows: &Rows) -> Rows {
        let present = HashSet::<&Place>::from_iter(&rows.places);
        let is_sound = |&row: &usize| {
            let after = self.forecasts[&rows.places[row]].after;
            after.is_none_or(|before| present.contains(&before))
        };
        rows.select((0..rows.len()).filter(is_sound))
    }
}

/// Innovations scatter about one level.
fn level() -> Basis {
    Basis::polynomial(0).expect("0 is a valid degree")
}

fn residuals(rows: &Rows) -> std::result::Result<Residuals, SkipReason> {
    with_rows(rows, |rows| level().residuals(rows))?.ok_or(SkipReason::TooFewRows)
}

impl Checkable for Innovations<'_> {
    fn level(&self) -> f64 {
        0.75
    }

    fn statistics(&self, checked: &CheckedRows) -> Statistics {
        let fitted = checked.one_by_one().and_then(|rows| {
            let rows = self.sound(rows);
            Ok((residuals(&rows)?, rows))
        });
        let fitted = fitted.as_ref().map_err(|reason| *reason);
        let spread = |(residuals, rows): &(Residuals, Rows)| {
            let check = residuals.check_spread(rows.column(Role::X).unwrap_or_default())?;
            Ok(Spread {
                check: check.ok_or(SkipReason::TooFewRows)?,
                is_along_input: false,
                can_grow: false,
            })
        };
        let has_inputs = !self.fit.inputs.is_empty();
        Statistics {
            lone_row: Some(Ok(None)),
            fit: has_inputs.then_some(Err(SkipReason::SerialNoise)),
            spread: has_inputs.then(|| fitted.and_then(spread)),
            shape: Some(fitted.and_then(|(residuals, _)| Shape::of_noise(residuals))),
            ..Statistics::default()
        }
    }

    fn remedy(&self, check: Check, _: &CheckedRows, _: &Statistics) -> Remedy {
        match check {
            Check::UnequalNoise => Remedy::words("series"),
            _ => Remedy::NONE,
        }
    }

    fn outliers(
        &self,
        rows: &Rows,
        threshold: f64,
    ) -> std::result::Result<Vec<Outlier>, SkipReason> {
        let mut found = with_rows(rows, |rows| level().outliers(rows, threshold))?;
        // A wrong value misleads the forecast of the next row, which is not itself at fault.
        let places = Vec::from_iter(found.iter().map(|one| rows.places[one.row]));
        found.retain(|one| {
            let after = self.forecasts[&rows.places[one.row]].after;
            after.is_none_or(|before| !places.contains(&before))
        });
        Ok(found)
    }

    fn as_written(&self, place: Place, innovation: f64) -> f64 {
        let Forecast { mean, sd, .. } = self.forecasts[&place];
        self.fit.curve.undo(mean + sd * innovation)
    }
}
