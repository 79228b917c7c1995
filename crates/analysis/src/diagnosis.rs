//! One diagnosis from all the checks of a model against its rows.

use std::collections::BTreeMap;

use conjugate_blr::{OrderCheck, SpreadCheck};
use conjugate_distributions::{Departure, Outlier, ShapeCheck};

use crate::alarm::ALARM;
use crate::results::{
    Check, CheckOutcome, CheckReport, Estimate, Quantity, Rank, SkipReason, Warning,
};
use crate::rows::{Place, Role, Rows, Sample};

/// Weighted rows are checked one observation at a time, up to this many.
const MOST_OBSERVATIONS: f64 = 10_000.0;

/// Among fewer rows there is no saying which is the odd one.
const FEWEST_FOR_OUTLIERS: usize = 4;

/// Fewer rows than this are often in order by chance.
const FEWEST_SORTED: usize = 6;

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

/// A check passes with `Ok(None)`, fails with what it found, or says why it did not run.
pub type Verdict = Result<Option<Finding>, SkipReason>;

/// A group's rows, as the checks need them.
pub struct CheckedRows {
    /// With their weights.
    rows: Result<Rows, SkipReason>,
    one_by_one: Result<Rows, SkipReason>,
    in_order: Result<Rows, SkipReason>,
    /// A check warns when its p-value is below this.
    pub alarm: f64,
    /// How many observations the fit rests on.
    pub total: f64,
}

/// A fitted model that can be checked.
pub trait Checkable {
    /// Each check's share of the usual level, for a model with so many that they would add up.
    const LEVEL: f64 = 1.0;

    /// Makes every check that applies to the model. Where [`Check::Outlier`] is among them, the search
    /// for outliers completes it.
    fn checks(&self, checked: &CheckedRows) -> Vec<(Check, Verdict)>;
    /// A row of weight 0 is judged without being fitted.
    fn outliers(&self, rows: &Rows, threshold: f64) -> Result<Vec<Outlier>, SkipReason>;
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
        let is_weighted = rows.column(Role::Weight).is_some();
        let is_sorted = y.is_sorted() || y.iter().rev().is_sorted();
        let at_hand = (!rows.is_empty()).then_some(rows).ok_or(SkipReason::NoRows);
        Self {
            rows: at_hand.cloned(),
            one_by_one: at_hand.and_then(|rows| match is_countable {
                true => Ok(rows.select(copies).without_column(Role::Weight)),
                false => Err(SkipReason::Weights),
            }),
            in_order: at_hand.and_then(|_| match (is_weighted, is_sorted) {
                (true, _) => Err(SkipReason::Weights),
                (_, true) if y.len() < FEWEST_SORTED => Err(SkipReason::TooFewRows),
                (_, true) => Err(SkipReason::SortedByResponse),
                _ => Ok(sample.opening.clone()),
            }),
            alarm: level * ALARM / sample.groups as f64,
            total: weight * sample.total as f64 / rows.len().max(1) as f64,
        }
    }

    /// The rows with their weights.
    pub fn weighted(&self) -> Result<&Rows, SkipReason> {
        borrowed(&self.rows)
    }

    /// One row for each observation, so that a row of weight 3 comes three times.
    pub fn one_by_one(&self) -> Result<&Rows, SkipReason> {
        borrowed(&self.one_by_one)
    }

    /// Rows that are neighbours in the table.
    pub fn in_order(&self) -> Result<&Rows, SkipReason> {
        borrowed(&self.in_order)
    }

    fn without(&self, places: &[Place]) -> Self {
        let rest = |rows: &Rows| {
            rows.select((0..rows.len()).filter(|&row| !places.contains(&rows.places[row])))
        };
        Self {
            rows: self.weighted().map(rest),
            one_by_one: self.one_by_one().map(rest),
            in_order: self.in_order().map(rest),
            ..*self
        }
    }
}

fn borrowed(rows: &Result<Rows, SkipReason>) -> Result<&Rows, SkipReason> {
    rows.as_ref().map_err(|reason| *reason)
}

pub struct Diagnosis {
    pub checks: Vec<CheckReport>,
    /// One for each fault that was found, the likely cause first.
    pub warnings: Vec<Warning>,
}

pub fn diagnose<Model: Checkable>(
    model: &Model,
    sample: &Sample,
    estimates: &[Estimate],
) -> Diagnosis {
    let checked = CheckedRows::new(sample, Model::LEVEL);
    let mut verdicts = model.checks(&checked);
    let can_search =
        |(check, verdict): &(Check, Verdict)| *check == Check::Outlier && verdict.is_ok();
    if verdicts.iter().any(can_search) {
        let found = outliers(model, sample, &checked, estimates);
        let ranked = |(places, warning): (Vec<Place>, Warning)| {
            (blame_of(&places, model, &checked, &verdicts), warning)
        };
        verdicts.push((Check::Outlier, found.map(|found| found.map(ranked))));
    }

    let mut outcomes = BTreeMap::new();
    for (check, verdict) in &verdicts {
        let outcome = match verdict {
            Ok(None) => CheckOutcome::Passed,
            Ok(Some(_)) => CheckOutcome::Failed,
            Err(reason) => CheckOutcome::NotRun(*reason),
        };
        let so_far = outcomes.entry(*check).or_insert(outcome);
        *so_far = outcome.max(*so_far);
    }
    let report = |(code, outcome)| CheckReport { code, outcome };

    let mut findings = Vec::from_iter(findings(&verdicts));
    findings.sort_by_key(|(fault, _)| *fault);
    let ranked = |(index, (_, warning)): (usize, &Finding)| Warning {
        rank: if index == 0 {
            Rank::Cause
        } else {
            Rank::Symptom
        },
        ..warning.clone()
    };
    Diagnosis {
        checks: outcomes.into_iter().map(report).collect(),
        warnings: findings.into_iter().enumerate().map(ranked).collect(),
    }
}

fn findings(verdicts: &[(Check, Verdict)]) -> impl Iterator<Item = &Finding> {
    verdicts.iter().flat_map(|(_, verdict)| verdict).flatten()
}

/// Outliers are the cause if the other checks pass without them, and otherwise a symptom.
fn blame_of(
    outliers: &[Place],
    model: &impl Checkable,
    checked: &CheckedRows,
    verdicts: &[(Check, Verdict)],
) -> Fault {
    let is_sound = |verdicts: &[(Check, Verdict)]| findings(verdicts).next().is_none();
    // The far end of a skewed distribution is no mistake.
    let has_better_model =
        findings(verdicts).any(|(fault, one)| *fault == Fault::Shape && one.remedy.is_some());
    let explains_all = is_sound(verdicts)
        || !has_better_model && is_sound(&model.checks(&checked.without(outliers)));
    match explains_all {
        true => Fault::StrayRows,
        false => Fault::FarRows,
    }
}

/// The places of the outliers, and the warning about them.
fn outliers(
    model: &impl Checkable,
    sample: &Sample,
    checked: &CheckedRows,
    estimates: &[Estimate],
) -> Result<Option<(Vec<Place>, Warning)>, SkipReason> {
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
    Ok(Some((places, Warning { lines, ..warning })))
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
