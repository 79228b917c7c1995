//! Checks a regression with AR(1) noise against its rows.
//!
//! Its residuals run in streaks, which every check would take for a fault. What is new in each of
//! them, its innovation, is independent of the others, so the checks read those.

use std::collections::HashMap;

use conjugate_blr::{Basis, Residuals, Series};
use conjugate_distributions::Outlier;
use conjugate_world::Result;

use super::fit::RegressionFit;
use super::rows::{inputs, with_rows};
use crate::diagnosis::{self, Checkable, CheckedRows, Fault, Finding};
use crate::results::{Estimate, Warning};
use crate::rows::{Place, Role, Rows, Sample};
use crate::time::timeline::Clock;

/// The sample's rows are in order of time. Any sample will do, since rows that it lacks are only gaps.
pub fn check(
    fit: &RegressionFit,
    sample: &Sample,
    clock: &Clock,
    rho: &Estimate,
) -> Result<Vec<Warning>> {
    let mut checked = Innovations {
        fit,
        forecasts: HashMap::new(),
    };
    let gaps = clock.gaps(&sample.rows);
    let innovations = Sample {
        rows: checked.of(&sample.rows, &gaps, rho.median)?,
        // The extreme rows have no neighbours at hand, so each stands alone.
        extremes: checked.of(&sample.extremes, &[], rho.median)?,
        opening: Rows::new(vec![Role::Y, Role::X]),
        ..*sample
    };
    Ok(diagnosis::diagnose(&checked, &innovations, &[]))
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
}

/// Innovations scatter about one level.
fn level() -> Basis {
    Basis::polynomial(0).expect("0 is a valid degree")
}

fn spread(rows: &Rows, residuals: &Residuals, checked: &CheckedRows) -> Option<Finding> {
    let check = residuals.check_spread(rows.column(Role::X)?).ok()??;
    let warning = diagnosis::unequal_noise(&check, checked, "fitted")?;
    Some((Fault::UnequalNoise, warning.remedied("series", None)))
}

fn shape(residuals: &Residuals, checked: &CheckedRows) -> Option<Finding> {
    let check = residuals.check_shape();
    let check = check.filter(|check| diagnosis::is_misfit(check, checked))?;
    let warning = diagnosis::shape_misfit(&check, checked, "noise-shape", true);
    Some((Fault::Shape, warning.remedied("none", None)))
}

impl Checkable for Innovations<'_> {
    const LEVEL: f64 = 0.75;

    fn faults(&self, checked: &CheckedRows) -> Vec<Finding> {
        let rows = &checked.each;
        let Ok(Some(residuals)) = with_rows(rows, |rows| level().residuals(rows)) else {
            return Vec::new();
        };
        let findings = [
            spread(rows, &residuals, checked),
            shape(&residuals, checked),
        ];
        findings.into_iter().flatten().collect()
    }

    fn outliers(&self, rows: &Rows, threshold: f64) -> Vec<Outlier> {
        let mut found =
            with_rows(rows, |rows| level().outliers(rows, threshold)).unwrap_or_default();
        // A wrong value misleads the forecast of the next row, which is not itself at fault.
        let places = Vec::from_iter(found.iter().map(|one| rows.places[one.row]));
        found.retain(|one| {
            let after = self.forecasts[&rows.places[one.row]].after;
            after.is_none_or(|before| !places.contains(&before))
        });
        found
    }

    /// They would need the whole series to be fitted again.
    fn medians(&self, _: &Rows) -> Option<Vec<f64>> {
        None
    }

    fn as_written(&self, place: Place, innovation: f64) -> f64 {
        let Forecast { mean, sd, .. } = self.forecasts[&place];
        self.fit.curve.undo(mean + sd * innovation)
    }
}
