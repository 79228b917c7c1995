//! One diagnosis from all the checks of a model against its rows.

use conjugate_blr::{OrderCheck, SpreadCheck};
use conjugate_distributions::{Departure, Outlier, ShapeCheck};

use crate::alarm::ALARM;
use crate::results::{Estimate, Quantity, Rank, Warning};
use crate::rows::{Place, Role, Rows, Sample};

/// Weighted rows are checked one observation at a time, up to this many.
const MOST_OBSERVATIONS: f64 = 10_000.0;

/// What can be wrong. An earlier fault trips the checks of later ones, and so is the likelier cause.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// Outliers without which nothing else is wrong.
    StrayRows,
    /// A curve that is plainly of the wrong form.
    WrongCurve,
    Persistence,
    Scatter,
    UnequalNoise,
    Pattern,
    Shape,
    Alternation,
    FarRows,
}

pub type Finding = (Fault, Warning);

/// A group's rows, as the checks need them.
pub struct CheckedRows {
    /// With their weights.
    pub rows: Rows,
    /// One row for each observation, or none if the weights do not allow that.
    pub each: Rows,
    /// Neighbours in the table, or none if their order means nothing.
    pub in_order: Rows,
    /// A check warns when its p-value is below this.
    pub alarm: f64,
    /// How many observations the fit rests on.
    pub total: f64,
}

/// A fitted model that can be checked.
pub trait Checkable {
    /// Each check's share of the usual level, for a model with so many that they would add up.
    const LEVEL: f64 = 1.0;

    /// Everything but outliers.
    fn faults(&self, checked: &CheckedRows) -> Vec<Finding>;
    /// A row of weight 0 is judged without being fitted.
    fn outliers(&self, rows: &Rows, threshold: f64) -> Vec<Outlier>;
    /// The parameters' medians on these rows alone.
    fn medians(&self, rows: &Rows) -> Option<Vec<f64>>;
    /// A modelled value of y in one row, in the table's own units.
    fn as_written(&self, _place: Place, y: f64) -> f64 {
        y
    }
}

impl CheckedRows {
    fn new(sample: &Sample, level: f64) -> Self {
        let rows = &sample.rows;
        let weights = Vec::from_iter((0..rows.len()).map(|row| rows.weight(row)));
        let weight: f64 = weights.iter().sum();
        let is_countable =
            weight <= MOST_OBSERVATIONS && weights.iter().all(|one| one.fract() == 0.0);
        let copies = weights
            .iter()
            .enumerate()
            .filter(|_| is_countable)
            .flat_map(|(row, &weight)| std::iter::repeat_n(row, weight as usize));
        let y = sample.opening.column(Role::Y).unwrap_or_default();
        let has_order =
            rows.column(Role::Weight).is_none() && !y.is_sorted() && !y.iter().rev().is_sorted();
        Self {
            rows: rows.clone(),
            each: rows.select(copies).without_column(Role::Weight),
            in_order: sample.opening.first(if has_order { usize::MAX } else { 0 }),
            alarm: level * ALARM / sample.groups as f64,
            total: weight * sample.total as f64 / rows.len() as f64,
        }
    }

    fn without(&self, places: &[Place]) -> Self {
        let rest = |rows: &Rows| {
            rows.select((0..rows.len()).filter(|&row| !places.contains(&rows.places[row])))
        };
        Self {
            rows: rest(&self.rows),
            each: rest(&self.each),
            in_order: rest(&self.in_order),
            ..*self
        }
    }
}

/// Every check that trips, the likely cause first.
pub fn diagnose<Checked: Checkable>(
    model: &Checked,
    sample: &Sample,
    estimates: &[Estimate],
) -> Vec<Warning> {
    if sample.rows.is_empty() {
        return Vec::new();
    }
    let checked = CheckedRows::new(sample, Checked::LEVEL);
    let mut findings = model.faults(&checked);
    if let Some((places, warning)) = outliers(model, sample, &checked, estimates) {
        // The far end of a skewed distribution is no mistake.
        let has_better_model = findings
            .iter()
            .any(|(fault, one)| *fault == Fault::Shape && one.remedy.is_some());
        let explains_all = findings.is_empty()
            || !has_better_model && model.faults(&checked.without(&places)).is_empty();
        findings.push((
            if explains_all {
                Fault::StrayRows
            } else {
                Fault::FarRows
            },
            warning,
        ));
    }
    findings.sort_by_key(|(fault, _)| *fault);
    let ranked = findings
        .into_iter()
        .enumerate()
        .map(|(index, (_, warning))| match index {
            0 => Warning {
                rank: Rank::Cause,
                ..warning
            },
            _ => Warning {
                rank: Rank::Symptom,
                ..warning
            },
        });
    ranked.collect()
}

fn outliers(
    model: &impl Checkable,
    sample: &Sample,
    checked: &CheckedRows,
    estimates: &[Estimate],
) -> Option<(Vec<Place>, Warning)> {
    let fitted = Some(checked.each.len()).filter(|&count| count > 0)?;
    let mut rows = checked.each.clone();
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
    );
    let worst = found.first()?;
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
            Quantity::Number(as_written(rows.cell(Role::Y, worst.row)?)),
        )
        .with("low", Quantity::Number(ends[0].min(ends[1])))
        .with("high", Quantity::Number(ends[0].max(ends[1])))
        .with("shifts", Quantity::Shifts(shifts))
        .with(
            "effect",
            Quantity::Text(if matters { "large" } else { "small" }.to_owned()),
        );
    Some((places, Warning { lines, ..warning }))
}

/// Huge tables expose a correlation that changes no interval, so a small one passes.
pub fn autocorrelation(check: OrderCheck, checked: &CheckedRows) -> Option<Finding> {
    let (fault, topic) = match check.correlation {
        _ if check.p_value >= checked.alarm => return None,
        0.1.. => (Fault::Persistence, "autocorrelation"),
        ..-0.1 => (Fault::Alternation, "alternation"),
        _ => return None,
    };
    let warning = Warning::new(
        "autocorrelation",
        topic,
        Quantity::Number(check.correlation),
    );
    Some((
        fault,
        warning.with("p", Quantity::Probability(check.p_value)),
    ))
}

/// `along` says whether the residuals were ranked by the input or by the fitted value.
pub fn unequal_noise(check: &SpreadCheck, checked: &CheckedRows, along: &str) -> Option<Warning> {
    let ratio = check.ratio.max(check.ratio.recip());
    let half = if check.ratio > 1.0 { "upper" } else { "lower" };
    (check.p_value < checked.alarm && ratio >= 1.25).then(|| {
        Warning::new("unequal-noise", "unequal-noise", Quantity::Number(ratio))
            .with("p", Quantity::Probability(check.p_value))
            .with("half", Quantity::Text(half.to_owned()))
            .with("along", Quantity::Text(along.to_owned()))
    })
}

pub fn is_misfit(check: &ShapeCheck, checked: &CheckedRows) -> bool {
    check.p_value < checked.alarm && check.distance > 0.03
}

/// `is_of_mean` says that the estimates are averages, which many rows make normal whatever the shape.
pub fn shape_misfit(
    check: &ShapeCheck,
    checked: &CheckedRows,
    topic: &'static str,
    is_of_mean: bool,
) -> Warning {
    // Sugden, Smith and Jones's refinement of Cochran's rule.
    let is_sound = is_of_mean && checked.total >= 28.0 + 25.0 * check.skewness.powi(2);
    let departure = match check.departure {
        Departure::RightSkew => "right",
        Departure::LeftSkew => "left",
        Departure::HeavyTails => "heavy",
        Departure::Flat => "flat",
        Departure::RisingHazard => "rising",
        Departure::FallingHazard => "falling",
        _ => "other",
    };
    Warning::new("shape-misfit", topic, Quantity::Probability(check.p_value))
        .with("departure", Quantity::Text(departure.to_owned()))
        .with(
            "spoils",
            Quantity::Text(if is_sound { "forecasts" } else { "all" }.to_owned()),
        )
}
