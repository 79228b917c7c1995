//! A group's rows, in the forms that the checks read.

use super::finding::ALARM;
use crate::results::SkipReason;
use crate::rows::{Place, Role, Rows, Sample};

/// Weighted rows are checked one observation at a time, up to this many.
const MOST_OBSERVATIONS: f64 = 10_000.0;

/// Fewer rows than this are often in order by chance.
const FEWEST_SORTED: usize = 6;

/// A group's rows, as the checks need them.
pub struct CheckedRows {
    /// With their weights.
    rows: Result<Rows, SkipReason>,
    one_by_one: Result<Rows, SkipReason>,
    in_order: Result<Rows, SkipReason>,
    /// A check warns when its p-value is below this.
    pub alarm: f64,
    /// The same for a check that does not share its level with the model's others.
    pub whole_alarm: f64,
    /// Whether the rows have a time, so that streaks along it can be repaired.
    pub has_time: bool,
    /// The unused column that gives that time, if one does.
    pub unused_time: Option<String>,
    /// How many observations the fit rests on.
    pub total: f64,
}

impl CheckedRows {
    pub fn new(sample: &Sample, level: f64, has_time: bool) -> Self {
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
            has_time: has_time || sample.unused_time.is_some(),
            unused_time: sample.unused_time.clone(),
            whole_alarm: ALARM / sample.groups as f64,
            alarm: level * ALARM / sample.groups as f64,
            total: weight * sample.total as f64 / rows.len().max(1) as f64,
        }
    }

    /// A `level` of one of the checks that lead to a repair, shared among the groups.
    pub fn repair_alarm(&self, level: f64) -> f64 {
        self.whole_alarm * level / ALARM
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

    pub fn without(&self, places: &[Place]) -> Self {
        let rest = |rows: &Rows| {
            rows.select((0..rows.len()).filter(|&row| !places.contains(&rows.places[row])))
        };
        Self {
            rows: self.weighted().map(rest),
            one_by_one: self.one_by_one().map(rest),
            in_order: self.in_order().map(rest),
            unused_time: self.unused_time.clone(),
            ..*self
        }
    }
}

fn borrowed(rows: &Result<Rows, SkipReason>) -> Result<&Rows, SkipReason> {
    rows.as_ref().map_err(|reason| *reason)
}
