//! A formula as a model: rows are coded as they arrive, and its levels are settled after the last.

use std::collections::HashMap;
use std::sync::Arc;

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{MixedSummary, Series, Summary};
use conjugate_formula::{Coding, Formula, Level};
use conjugate_table::{Column, Kind, Refusal};
use conjugate_world::{Error, Result, date};
use serde::{Deserialize, Serialize};

use super::learned;
use super::problem::Regression;
use super::rows::{refusal, undefined, with_inputs};
use super::variable_summary::{MOST_LEVELS, VariableSummary, identifier};
use crate::fit::Fitted;
use crate::model::{Model, Summarize};
use crate::regression::prior::Weights;
use crate::rows::{Role, Rows, Sample};
use crate::saved;
use crate::time::timeline::{self, Clock};

/// A block is coded in pieces of about this many cells, so that many features take no more memory.
const CELLS: usize = 1 << 19;

#[derive(Clone, Copy)]
pub struct Coded<'a> {
    pub model: &'a Regression<'a>,
    pub formula: &'a Arc<Formula>,
    pub is_series: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statistics {
    variables: Vec<VariableSummary>,
    /// Under the full coding of the levels seen. `None` before the first row.
    rows: Option<Store>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Store {
    Summary(Summary),
    Series(Series),
    Mixed(MixedSummary),
}

impl Store {
    fn recoded(&self, from: &Coding, to: &Coding) -> Result<Self> {
        let (basis, sources) = (to.basis()?, to.sources(from));
        Ok(match self {
            _ if to.formula().curve().is_some() || sources.is_empty() => self.clone(),
            Self::Mixed(summary) => Self::Mixed(summary.with_inputs(basis, &sources)?),
            Self::Summary(summary) => Self::Summary(summary.with_inputs(basis, &sources)?),
            Self::Series(series) => Self::Series(series.with_inputs(basis, &sources)?),
        })
    }
}

impl<'a> Coded<'a> {
    fn full_coding(&self, variables: &[VariableSummary], categories: &[String]) -> Result<Coding> {
        // The categories may be the labels of very many groups, which only an input of labels needs.
        let has_labels = self
            .model
            .inputs
            .iter()
            .any(|input| input.kind == Kind::Label);
        let codes = HashMap::from_iter(
            categories
                .iter()
                .take_while(|_| has_labels)
                .map(String::as_str)
                .zip(0..),
        );
        let pairs = variables.iter().zip(&self.model.inputs);
        let levels = pairs.map(|(seen, column)| seen.levels(column.kind, &codes));
        Ok(Coding::full(self.formula, levels.collect())?)
    }

    /// Takes in what `later` rows show, and makes room for their new levels.
    fn widen<'s>(
        &self,
        statistics: &'s mut Statistics,
        later: &[VariableSummary],
        categories: &[String],
    ) -> Result<(Coding, &'s mut Store)> {
        let before = self.full_coding(&statistics.variables, &[])?;
        let each = statistics.variables.iter_mut().zip(later);
        for ((seen, later), column) in each.zip(&self.model.inputs) {
            if later.levels.len() <= MOST_LEVELS {
                seen.merge(later);
            }
            if later.levels.len().max(seen.levels.len()) > MOST_LEVELS {
                return Err(Error::data(identifier(&column.name)));
            }
        }
        let coding = self.full_coding(&statistics.variables, categories)?;
        let store = match statistics.rows.take() {
            None if self.is_series => Store::Series(Series::new(coding.basis()?)?),
            None => match &self.model.grouping {
                Some(grouping) => {
                    Store::Mixed(MixedSummary::new(coding.basis()?, grouping.terms())?)
                }
                None => Store::Summary(Summary::new(coding.basis()?)),
            },
            Some(store) if before.features().len() == coding.features().len() => store,
            Some(store) => store.recoded(&before, &coding)?,
        };
        Ok((coding, statistics.rows.insert(store)))
    }

    /// `gaps` has the steps before each row of a series, and is otherwise empty.
    fn add_rows(
        &self,
        statistics: &mut Statistics,
        rows: &Rows,
        gaps: &[u64],
    ) -> std::result::Result<(), Refusal> {
        let columns = rows.all(Role::X).zip(&self.model.inputs).enumerate();
        let seen = columns.map(|(variable, (values, column))| {
            let name = |value: f64| match column.kind {
                Kind::Label => rows.categories[value as usize].clone(),
                Kind::Date => date::show(value),
                _ => value.to_string(),
            };
            VariableSummary::of(
                values,
                rows.column(Role::Weight),
                self.formula.is_factor(variable).then_some(name),
            )
        });
        let (coding, store) = self
            .widen(statistics, &Vec::from_iter(seen), &rows.categories)
            .map_err(|error| Refusal {
                row: None,
                columns: Vec::new(),
                cause: error.to_string(),
            })?;
        let size = (CELLS / coding.features().len().max(1)).max(1024);
        (0..rows.len()).step_by(size).try_for_each(|start| {
            let piece =
                (rows.len() > size).then(|| rows.select(start..rows.len().min(start + size)));
            let gaps = gaps
                .get(start..rows.len().min(start + size))
                .unwrap_or_default();
            let added = self.store(store, &coding, piece.as_ref().unwrap_or(rows), gaps);
            added.map_err(|refusal| Refusal {
                row: refusal.row.map(|row| start + row),
                ..refusal
            })
        })
    }

    fn store(
        &self,
        store: &mut Store,
        coding: &Coding,
        rows: &Rows,
        gaps: &[u64],
    ) -> std::result::Result<(), Refusal> {
        let inputs = match coding.features() {
            [] => Ok(Array2::zeros((rows.len(), 0))),
            _ => coding.evaluate_columns(&Vec::from_iter(rows.all(Role::X))),
        };
        let inputs = inputs.map_err(|fault| undefined(fault, rows, Role::X))?;
        match store {
            Store::Summary(summary) => with_inputs(rows, &inputs, |block| summary.add_rows(block)),
            Store::Series(series) => {
                series.add_with_gaps(&inputs, rows.column(Role::Y).unwrap_or_default(), gaps)
            }
            Store::Mixed(summary) => {
                let mut grouping = self.model.grouping.iter();
                return grouping.try_for_each(|grouping| grouping.add(summary, &inputs, rows));
            }
        }
        .map_err(|error| refusal(&error, rows))
    }

    /// In a series, the `later` rows start `gap` steps after the last.
    fn join(&self, statistics: &mut Statistics, later: &Statistics, gap: u64) -> Result<()> {
        let is_sound = |(variable, seen): (usize, &VariableSummary)| {
            seen.levels.is_empty() != self.formula.is_factor(variable)
        };
        let Some(theirs) = &later.rows else {
            return Ok(());
        };
        if later.variables.len() != statistics.variables.len()
            || !later.variables.iter().enumerate().all(is_sound)
        {
            return Err(damaged());
        }
        let (coding, store) = self.widen(statistics, &later.variables, &[])?;
        match (
            store,
            theirs.recoded(&self.full_coding(&later.variables, &[])?, &coding)?,
        ) {
            (Store::Summary(own), Store::Summary(theirs)) => Ok(own.merge(&theirs)?),
            (Store::Mixed(own), Store::Mixed(theirs)) => Ok(own.merge(&theirs)?),
            (Store::Series(own), Store::Series(theirs)) => Ok(own.append_after(&theirs, gap)?),
            _ => Err(damaged()),
        }
    }

    /// The regression on the levels that were seen, in their sorted order, and its rows so coded. The
    /// sample's labels become those levels.
    fn settle(
        &self,
        statistics: &Statistics,
        sample: &mut Sample,
    ) -> Result<(Regression<'a>, Store)> {
        if statistics.rows.is_none() && self.model.plan.has_no_data() {
            let mut empty = Summarize::empty(self)?;
            self.widen(&mut empty, &[], &[])?;
            return self.settle(&empty, sample);
        }
        let (variables, columns) = (&statistics.variables, &self.model.inputs);
        let store = statistics
            .rows
            .as_ref()
            .ok_or_else(|| Error::data("there are no rows"))?;
        let levels = variables.iter().zip(columns).map(|(seen, column)| {
            let declared = self.model.plan.declared_order(&column.name);
            seen.sorted_levels(column.kind, self.model.sorts_by_bytes, declared)
        });
        let coding = Coding::full(self.formula, levels.collect())?.treatment()?;
        for rows in [&mut sample.rows, &mut sample.extremes, &mut sample.opening] {
            renumber(rows, columns, coding.levels());
        }
        let own = store.recoded(&self.full_coding(variables, &[])?, &coding)?;
        Ok((self.model.coded(coding, variables.clone())?, own))
    }

    /// The same for rows that are neither a series nor in groups.
    pub fn plain(
        &self,
        statistics: &Statistics,
        sample: &mut Sample,
    ) -> Result<(Regression<'a>, Summary)> {
        match self.settle(statistics, sample)? {
            (model, Store::Summary(summary)) => Ok((model, summary)),
            _ => Err(damaged()),
        }
    }

    /// `clock` is set for a series.
    fn fit_coded(
        &self,
        statistics: &Statistics,
        mut sample: Sample,
        clock: Option<Clock>,
    ) -> Result<Fitted> {
        let (model, own) = self.settle(statistics, &mut sample)?;
        if model.assumptions.weights == Weights::Hierarchical || self.is_series {
            learned::check_learned(&model)?;
        }
        let fitted = match (&own, clock) {
            (Store::Summary(summary), None) => model.fit(&vec![summary.clone()], sample),
            (Store::Mixed(summary), None) => learned::fit_mixed(&model, summary, sample),
            (Store::Series(series), Some(clock)) => {
                learned::fit_series(&model, series, sample, clock)
            }
            _ => Err(damaged()),
        };
        fitted.map_err(|error| self.explained(error, statistics))
    }

    /// An `error` of the fit, or a plainer cause of it.
    pub fn explained(&self, error: Error, statistics: &Statistics) -> Error {
        let summary = match &statistics.rows {
            _ if !error.is_about_data() || self.formula.curve().is_some() => None,
            Some(Store::Summary(summary)) => Some(summary.clone()),
            Some(Store::Series(series)) => series.summary(0.0).ok(),
            Some(Store::Mixed(summary)) => Some(summary.ungrouped().clone()),
            None => None,
        };
        match summary.zip(self.full_coding(&statistics.variables, &[]).ok()) {
            Some((summary, full)) => self.explain(error, &full, &summary),
            None => error,
        }
    }

    /// Says in the formula's terms why its weights cannot be told apart, where that is plain.
    fn explain(&self, error: Error, full: &Coding, summary: &Summary) -> Error {
        let is_empty = |index: &usize| summary.range(*index) == Some((0.0, 0.0));
        let empty = (0..full.features().len())
            .filter(is_empty)
            .map(|index| &full.features()[index]);
        let counts = full.levels().iter().map(Vec::len).zip(&self.model.inputs);
        let mut identifiers = counts.filter(|(count, _)| *count as u64 >= summary.rows());
        if let Some((count, Column { name, .. })) = identifiers.next() {
            return Error::data(format!(
                "`{name}` has another label in each of the {count} rows, so it is likely an identifier and not a factor; leave it out"
            ));
        }
        match empty
            .into_iter()
            .find(|feature| !full.cell(feature).is_empty())
        {
            Some(feature) => Error::data(format!(
                "no row informs the term {} at {}; drop the term, or merge some labels",
                full.formula()
                    .term_name(&full.formula().terms()[feature.term()]),
                full.cell(feature).join(" with ")
            )),
            None => error,
        }
    }
}

impl Summarize for Coded<'_> {
    type Statistics = Statistics;

    fn y_kind(&self) -> Kind {
        Kind::Number
    }

    fn prepare(&self, rows: &mut Rows) -> std::result::Result<(), Refusal> {
        self.model.prepare_rows(rows)
    }

    fn empty(&self) -> Result<Statistics> {
        Ok(Statistics {
            variables: vec![VariableSummary::default(); self.model.inputs.len()],
            rows: None,
        })
    }

    fn add(&self, statistics: &mut Statistics, rows: &Rows) -> std::result::Result<(), Refusal> {
        self.add_rows(statistics, rows, &[])
    }

    fn merge(&self, statistics: &mut Statistics, later: &Statistics) -> Result<()> {
        self.join(statistics, later, 1)
    }
}

fn damaged() -> Error {
    saved::damaged("it does not match its formula")
}

impl Model for Coded<'_> {
    fn fit(&self, statistics: &Statistics, sample: Sample) -> Result<Fitted> {
        self.fit_coded(statistics, sample, None)
    }

    fn answers_per_group(&self) -> usize {
        self.model.answers_per_group()
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        self.model.commensurate(y)
    }
}

impl timeline::Serial for Coded<'_> {
    type Series = Statistics;

    fn unordered(&self) -> impl Model {
        Self {
            is_series: false,
            ..*self
        }
    }

    fn empty(&self) -> Result<Statistics> {
        Summarize::empty(self)
    }

    fn add(&self, series: &mut Statistics, rows: &Rows, gaps: &[u64]) -> Result<()> {
        let added = self.add_rows(series, rows, gaps);
        added.map_err(|refusal| Error::data(refusal.cause))
    }

    fn append(&self, series: &mut Statistics, later: &Statistics, gap: u64) -> Result<()> {
        self.join(series, later, gap)
    }

    fn fit(&self, series: &Statistics, sample: Sample, clock: Clock) -> Result<Fitted> {
        self.fit_coded(series, sample, Some(clock))
    }
}

/// Gives each label its level's value, in place of the number that the pass gave it.
pub fn renumber(rows: &mut Rows, columns: &[Column], levels: &[Vec<Level>]) {
    let inputs = rows
        .positions(&[Role::X])
        .into_iter()
        .zip(columns)
        .zip(levels);
    for ((position, _), levels) in inputs.filter(|((_, column), _)| column.kind == Kind::Label) {
        let values =
            HashMap::<_, _>::from_iter(levels.iter().map(|level| (&level.name, level.value)));
        for cell in &mut rows.columns[position] {
            *cell = values[&rows.categories[*cell as usize]];
        }
    }
}
