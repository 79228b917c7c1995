//! Rows in any order, made into one series for each group.
//!
//! Rows wait until the last has been read, and are then sorted by time and summarised as a stretch.
//! A table too large to wait whole gives several stretches, and so do fits that were saved apart.
//! Stretches must not overlap, since a summary cannot take a row between two that it holds.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use conjugate_spec::Field;
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result, date};
use serde::{Deserialize, Serialize};

use super::column::{TimeColumn, rising};
use super::step::TimeStep;
use crate::fit::Fitted;
use crate::model::{Model, Summarize};
use crate::plan::Plan;
use crate::rows::{Rows, Sample};
use crate::setup::TIME_BY_ROW;

/// The most rows, and the most cells, that wait to be sorted over all groups.
const MOST_ROWS: usize = 1_000_000;
const MOST_CELLS: usize = 20_000_000;
/// Past this many stretches in a group, their gaps are closed to later rows.
const MOST_STRETCHES: usize = 100;

/// A model whose statistics depend on the order of its rows, and on the gaps between them.
pub trait Serial: Sync {
    type Series: Serialize + serde::de::DeserializeOwned + Send + Sync;

    /// The same regression with independent noise, which takes and refuses the same rows.
    fn unordered(&self) -> impl Model;
    fn empty(&self) -> Result<Self::Series>;
    /// Each row comes its gap after the one before.
    fn add(&self, series: &mut Self::Series, rows: &Rows, gaps: &[u64]) -> Result<()>;
    fn append(&self, series: &mut Self::Series, later: &Self::Series, gap: u64) -> Result<()>;
    fn fit(&self, series: &Self::Series, sample: Sample, clock: Clock) -> Result<Fitted>;
}

/// Where a series stands in time.
#[derive(Debug, Clone)]
pub struct Clock {
    /// `None` if the time is the row's position.
    pub column: Option<TimeColumn>,
    pub step: TimeStep,
    pub latest: f64,
}

impl Clock {
    /// For each of `rows`, which are in order of time, the steps from the row before it.
    pub fn gaps(&self, rows: &Rows) -> Vec<Option<u64>> {
        let gap = |row: usize| {
            let before = row.checked_sub(1)?;
            match &self.column {
                Some(column) => {
                    let times = column.values(rows);
                    self.step.between(times[before], times[row], column)
                }
                None => Some(rows.places[row].turn() - rows.places[before].turn()),
            }
        };
        (0..rows.len()).map(gap).collect()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stretches<Series> {
    /// `None` before the first row.
    step: Option<TimeStep>,
    /// In order of time.
    stretches: Vec<Stretch<Series>>,
    #[serde(skip)]
    waiting: Option<Rows>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stretch<Series> {
    first: f64,
    last: f64,
    series: Series,
}

pub struct Timeline<'a, S> {
    plan: &'a Plan<'a>,
    serial: S,
    /// `None` under `--time row`, or if no column could be the time.
    column: Option<TimeColumn>,
    /// One for all groups, so that their ρ mean the same.
    step: OnceLock<TimeStep>,
    waiting: AtomicUsize,
}

impl<'a, S: Serial> Timeline<'a, S> {
    pub fn new(plan: &'a Plan<'a>, serial: S, column: Option<TimeColumn>) -> Self {
        Self {
            plan,
            serial,
            column,
            step: OnceLock::new(),
            waiting: AtomicUsize::new(0),
        }
    }

    /// The step of the saved fits, or else the one that these groups' rows lie on.
    fn settle_step(&self, groups: &[&Rows]) -> Result<TimeStep> {
        if let Some(step) = self.step.get() {
            return Ok(*step);
        }
        let step = match &self.column {
            Some(column) => step_of(self.plan, groups, column)?,
            None => TimeStep::Row,
        };
        Ok(*self.step.get_or_init(|| step))
    }

    fn between(&self, step: TimeStep, earlier: f64, later: f64) -> Result<u64> {
        let Some(column) = self.column.as_ref().filter(|_| step != TimeStep::Row) else {
            // Saved fits follow each other, and the new rows follow them.
            return Ok((later - earlier).max(1.0) as u64);
        };
        step.between(earlier, later, column).ok_or_else(|| {
            let [from, to] = [earlier, later].map(|time| show(time, column));
            let (name, by_row) = (&column.name, by_row(self.plan));
            Error::data(match later > earlier {
                true => format!(
                    "`{name}` goes from {from} to {to}, which is no whole number of the earlier rows' steps of {}; fit all the rows together, or pass {by_row} to take them in the order given",
                    step.name(Some(column))
                ),
                false => format!(
                    "`{name}` {to} lies among rows that are summarised already, up to {from}; saved parts must not overlap in time, and a table of over {MOST_ROWS} rows must be sorted by it. To take the rows in the order given, fit every part with {by_row}"
                ),
            })
        })
    }

    /// Sorts the rows that wait, and summarises them as one more stretch.
    fn summarize(&self, all: &mut Stretches<S::Series>, step: TimeStep) -> Result<()> {
        let Some(rows) = all.waiting.take() else {
            return Ok(());
        };
        self.waiting.fetch_sub(rows.len(), Ordering::Relaxed);
        let times = match self.column.as_ref().filter(|_| step != TimeStep::Row) {
            Some(column) => column.values(&rows).to_vec(),
            None => Vec::from_iter(rows.places.iter().map(|place| place.turn() as f64)),
        };
        let order = rising(&times);
        let mut gaps = vec![1];
        for pair in order.windows(2) {
            gaps.push(self.between(step, times[pair[0]], times[pair[1]])?);
        }
        let mut stretch = Stretch {
            first: times[order[0]],
            last: times[order[order.len() - 1]],
            series: self.serial.empty()?,
        };
        let sorted = rows.select(order.into_iter());
        self.serial.add(&mut stretch.series, &sorted, &gaps)?;
        self.insert(all, stretch, step)
    }

    /// Puts a stretch in its place, and joins it to a neighbour if no row could come between them.
    fn insert(
        &self,
        all: &mut Stretches<S::Series>,
        new: Stretch<S::Series>,
        step: TimeStep,
    ) -> Result<()> {
        all.step = Some(step);
        let is_before = |own: &Stretch<_>| step == TimeStep::Row || own.first <= new.first;
        let place = all.stretches.partition_point(is_before);
        all.stretches.insert(place, new);
        let joins_all = step == TimeStep::Row || all.stretches.len() > MOST_STRETCHES;
        let mut joined = Vec::<Stretch<_>>::new();
        for next in std::mem::take(&mut all.stretches) {
            if let Some(before) = joined.last_mut() {
                let gap = self.between(step, before.last, next.first)?;
                if joins_all || gap == 1 && step != TimeStep::Date {
                    self.serial.append(&mut before.series, &next.series, gap)?;
                    before.last = next.last;
                    continue;
                }
            }
            joined.push(next);
        }
        all.stretches = joined;
        Ok(())
    }
}

fn step_of(plan: &Plan<'_>, groups: &[&Rows], column: &TimeColumn) -> Result<TimeStep> {
    let sorted = |rows: &&Rows| {
        let mut times = column.values(rows).to_vec();
        times.sort_by(f64::total_cmp);
        times
    };
    let series = Vec::from_iter(groups.iter().map(sorted));
    if let Some(step) = TimeStep::find(&series, column) {
        return Ok(step);
    }
    let mut pairs = series.iter().flat_map(|times| times.windows(2));
    let repeated = pairs.find(|pair| pair[0] == pair[1]);
    if column.is_stated {
        let cause = match repeated {
            Some(pair) => format!(
                "two rows have the time {}; give each series its label in {}",
                show(pair[0], column),
                plan.name(Field::Group)
            ),
            None => "these times lie on no regular step; round them to one".to_owned(),
        };
        return Err(Error::data(format!(
            "`{}`: {cause}, or pass {} to take the rows in the order given",
            column.name,
            by_row(plan)
        )));
    }
    let are_all = |holds: fn(&f64, &f64) -> bool| {
        let mut each = groups.iter().map(|rows| column.values(rows));
        each.all(|times| times.is_sorted_by(holds))
    };
    // Dates that repeat in no order are several series, one after another.
    let orders_rows = repeated.is_none() || are_all(|a, b| a >= b);
    Ok(match column.utc_offset {
        Some(_) if orders_rows && !are_all(|a, b| a <= b) => TimeStep::Date,
        _ => TimeStep::Row,
    })
}

fn show(time: f64, column: &TimeColumn) -> String {
    match column.utc_offset {
        Some(offset) => date::show_in(time, offset),
        None => time.to_string(),
    }
}

impl<S: Serial> Summarize for Timeline<'_, S> {
    type Statistics = Stretches<S::Series>;

    fn y_kind(&self) -> Kind {
        Kind::Number
    }

    fn prepare(&self, rows: &mut Rows) -> std::result::Result<(), Refusal> {
        self.serial.unordered().prepare(rows)
    }

    fn empty(&self) -> Result<Self::Statistics> {
        Ok(Stretches {
            step: None,
            stretches: Vec::new(),
            waiting: None,
        })
    }

    fn add(&self, all: &mut Self::Statistics, rows: &Rows) -> std::result::Result<(), Refusal> {
        let refusal = |error: Error| Refusal {
            row: None,
            columns: Vec::new(),
            cause: error.to_string(),
        };
        // A bad row is found now, while its line is known.
        let unordered = self.serial.unordered();
        unordered.add(&mut unordered.empty().map_err(refusal)?, rows)?;

        let waiting = all
            .waiting
            .get_or_insert_with(|| Rows::new(rows.roles.clone()));
        waiting.append(rows);
        waiting.categories.clone_from(&rows.categories);
        let count = self.waiting.fetch_add(rows.len(), Ordering::Relaxed) + rows.len();
        let needs_sorting = self.column.is_some() && self.step.get() != Some(&TimeStep::Row);
        if needs_sorting && count <= MOST_ROWS.min(MOST_CELLS / rows.columns.len()) {
            return Ok(());
        }
        let step = self.settle_step(&[waiting]).map_err(refusal)?;
        self.summarize(all, step).map_err(refusal)
    }

    fn merge(&self, all: &mut Self::Statistics, saved: &Self::Statistics) -> Result<()> {
        let Some(theirs) = saved.step else {
            return Ok(());
        };
        let (step, column) = (*self.step.get_or_init(|| theirs), self.column.as_ref());
        let is_stated = column.is_some_and(|column| column.is_stated);
        let conflict = match (theirs, column) {
            (TimeStep::Row, _) if is_stated => Some(format!("with {}", by_row(self.plan))),
            (TimeStep::Row, _) | (_, Some(_)) if step.is_like(theirs) => None,
            (_, None) if theirs != TimeStep::Row => Some("with a column as its time".to_owned()),
            _ => Some(format!(
                "with a step of {}, and the fit before it with {}",
                theirs.name(column),
                step.name(column)
            )),
        };
        if let Some(conflict) = conflict {
            return Err(Error::data(format!(
                "it was saved {conflict}, so it cannot be resumed with this time; fit all the rows together"
            )));
        }
        for Stretch {
            first,
            last,
            series,
        } in &saved.stretches
        {
            // The positions of the rows that are read now start at 0.
            let [first, last] = match step {
                TimeStep::Row => [-1.0; 2],
                _ => [*first, *last],
            };
            let mut copy = Stretch {
                first,
                last,
                series: self.serial.empty()?,
            };
            self.serial.append(&mut copy.series, series, 1)?;
            self.insert(all, copy, step)?;
        }
        Ok(())
    }
}

impl<S: Serial> Model for Timeline<'_, S> {
    fn align(&self, groups: &mut [Self::Statistics]) -> Result<()> {
        let waiting = groups.iter().filter_map(|all| all.waiting.as_ref());
        let step = self.settle_step(&Vec::from_iter(waiting))?;
        groups
            .iter_mut()
            .try_for_each(|all| self.summarize(all, step))
    }

    fn fit(&self, all: &Self::Statistics, mut sample: Sample) -> Result<Fitted> {
        let (mut series, mut latest) = (self.serial.empty()?, None);
        let step = all.step.unwrap_or(TimeStep::Row);
        for stretch in &all.stretches {
            let gap = latest.map_or(Ok(1), |latest| self.between(step, latest, stretch.first))?;
            self.serial.append(&mut series, &stretch.series, gap)?;
            latest = Some(stretch.last);
        }
        let column = self.column.clone().filter(|_| step != TimeStep::Row);
        if let Some(column) = &column {
            sample.rows = column.sorted(&sample.rows);
        }
        let clock = Clock {
            column,
            step,
            latest: latest.unwrap_or_default(),
        };
        self.serial.fit(&series, sample, clock)
    }

    fn answers_per_group(&self) -> usize {
        self.serial.unordered().answers_per_group()
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        self.serial.unordered().commensurate(y)
    }
}

/// How the spec's author would say that the rows are in order as they stand.
fn by_row(plan: &Plan<'_>) -> String {
    format!("{} {TIME_BY_ROW}", plan.name(Field::Time))
}
