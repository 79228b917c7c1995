//! Rows that lie far from what the others predict, or that decide the fit by themselves.

use super::checkable::{Checkable, Statistics, judged};
use super::finding::Verdict;
use super::rows::CheckedRows;
use crate::results::Fault;
use crate::results::{Estimate, Quantity, SkipReason, Warning};
use crate::rows::{Place, Role, Sample};

/// Among fewer rows there is no saying which is the odd one.
const FEWEST_FOR_OUTLIERS: usize = 4;
const FEWEST_FOR_EXACT_FIT: usize = 8;

/// The ratio within which the misses of several outliers count as the same.
const ALIKE: f64 = 1.3;

/// A row that sets a line's slope by itself is no outlier, and passes every other check.
pub fn judge(_: &dyn Checkable, statistics: &Statistics, _: &CheckedRows) -> Option<Verdict> {
    judged(&statistics.lone_row, |line| {
        line.map(|line| {
            let warning = Warning::new("outlier", "lone-row", Quantity::Count(line));
            (
                Fault::StrayRows,
                Warning {
                    lines: vec![line],
                    ..warning
                },
            )
        })
    })
}

pub struct Outliers {
    pub places: Vec<Place>,
    /// Whether several rows miss by about the same amount, as another population does. Where a curve
    /// bends away, or a tail is long, each row misses by more than the last.
    pub are_alike: bool,
    pub warning: Warning,
}

pub fn search(
    model: &dyn Checkable,
    sample: &Sample,
    checked: &CheckedRows,
    estimates: &[Estimate],
) -> Result<Option<Outliers>, SkipReason> {
    let fitted = checked.one_by_one()?.len();
    if fitted < FEWEST_FOR_OUTLIERS {
        return Err(SkipReason::TooFewRows);
    }
    let mut rows = checked.one_by_one()?.clone();
    rows.append(&sample.extremes.clone().without_column(Role::Weight));
    let weighted = |weight: &dyn Fn(usize) -> f64| {
        rows.clone()
            .with_column(Role::Weight, (0..rows.len()).map(weight).collect())
    };
    // A sample's fit is rough so far out, so in a larger table only gross values count.
    let level = if sample.is_whole {
        checked.alarm
    } else {
        1e-4 * checked.alarm
    };
    let found = model.outliers(
        &weighted(&|row| f64::from(row < fitted)),
        level / checked.total,
    )?;
    let Some(worst) = found.first() else {
        return Ok(None);
    };
    let mut places = Vec::from_iter(found.iter().map(|one| rows.places[one.row]));
    places.sort_unstable();
    places.dedup();

    // Each sampled row stands for many, and an outlier for itself.
    let medians = |of_outlier: f64| {
        model.medians(&weighted(&|row| match places.contains(&rows.places[row]) {
            true => of_outlier,
            false => f64::from(row < fitted) * checked.total / fitted as f64,
        }))
    };
    let changes = medians(0.0)
        .zip(medians(1.0))
        .into_iter()
        .flat_map(|(without, with)| without.into_iter().zip(with));
    let mut shifts = Vec::from_iter(estimates.iter().zip(changes).map(|(own, (without, with))| {
        let ratio_holds = own.support.lower == 0.0 && with > 0.0;
        (
            own,
            if ratio_holds {
                own.median * without / with
            } else {
                own.median + without - with
            },
        )
    }));
    // A few rounded values can lie on a line exactly by chance, which says nothing against the next one.
    let is_rest_exact =
        |(own, other): &(&Estimate, f64)| own.name == "sigma" && *other < 1e-10 * own.median;
    if fitted < FEWEST_FOR_EXACT_FIT && shifts.iter().any(is_rest_exact) {
        return Ok(None);
    }
    let size = |(own, other): &(&Estimate, f64)| (other - own.median).abs() / own.interval.width();
    shifts.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let matters = shifts.first().is_none_or(|largest| size(largest) > 0.1);
    let shifts = shifts
        .into_iter()
        .take(3)
        .map(|(own, other)| (own.name.clone(), own.median, other));
    let shifts = Vec::from_iter(shifts);

    let lines = Vec::from_iter(places.iter().map(|place| place.line()));
    let topic = if shifts.is_empty() {
        "outlier-alone"
    } else {
        "outlier"
    };
    let as_written = |y: f64| model.as_written(rows.places[worst.row], y);
    let ends = [worst.expected.lower, worst.expected.upper].map(as_written);
    let warning = Warning::new("outlier", topic, Quantity::Count(lines.len() as u64))
        .with("lines", Quantity::Lines(lines.clone()))
        .with("line", Quantity::Count(rows.places[worst.row].line()))
        .with(
            "seen",
            Quantity::Number(as_written(
                rows.cell(Role::Y, worst.row).ok_or(SkipReason::NoRows)?,
            )),
        )
        .with("low", Quantity::Number(ends[0].min(ends[1])))
        .with("high", Quantity::Number(ends[0].max(ends[1])))
        .with("shifts", Quantity::Shifts(shifts))
        .with(
            "effect",
            Quantity::Text(if matters { "large" } else { "small" }.to_owned()),
        );
    let misses = Vec::from_iter(found.iter().filter_map(|one| {
        Some(rows.cell(Role::Y, one.row)? - one.expected.lower.midpoint(one.expected.upper))
    }));
    let is_like_worst = |miss: &f64| (ALIKE.recip()..ALIKE).contains(&(miss / misses[0]));
    let is_past_fit = |one: &f64| one.abs() > worst.expected.width();
    Ok(Some(Outliers {
        are_alike: places.len() > 1
            && misses
                .iter()
                .all(|miss| is_like_worst(miss) && is_past_fit(miss)),
        places,
        warning: Warning { lines, ..warning },
    }))
}
