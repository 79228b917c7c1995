//! The one pass over the rows, which feeds each group's statistics and the sample.

use std::collections::HashMap;
use std::sync::Arc;

use conjugate_spec::Field;
use conjugate_table::{Block, Format, Refusal};
use conjugate_world::{Error, Result};

use crate::engine::Engine;
use crate::extremes::Extremes;
use crate::moments::Moments;
use crate::plan::{Plan, Table};
use crate::provenance::Provenance;
use crate::response_totals::ResponseTotals;

use crate::rows::{Place, Reservoir, Role, Rows, Sample};
use crate::saved::{Resumed, Saved, damaged};
use crate::setup::{Setup, TIMED_MODELS};
use crate::time::column::TimeColumn;
use crate::watched::WatchedRows;

const MOST_GROUPS: usize = 1000;
const MOST_POOLED_GROUPS: usize = 10_000;
const SAMPLE_ROWS: usize = 10_000;

/// One label of `--group`, or all the rows of an analysis without groups.
pub struct Group {
    pub name: Option<String>,
    /// How many rows its statistics hold.
    pub rows: u64,
}

pub struct Pass<'a> {
    engine: &'a mut dyn Engine,
    plan: &'a Plan<'a>,
    setup: &'a Setup,
    groups: Vec<Group>,
    group_positions: HashMap<Option<String>, usize>,
    category_positions: HashMap<String, usize>,
    block: Rows,
    reservoir: Reservoir,
    opening: Rows,
    watched: WatchedRows,
    /// One for each group.
    extremes: Vec<Extremes>,
    /// For each group, the rows that it has had from tables, the skipped ones included.
    turns: Vec<u64>,
    response_totals: Option<ResponseTotals>,
    provenance: Provenance,
}

/// What the pass found.
pub struct Totals {
    /// In order of appearance.
    pub groups: Vec<Group>,
    /// One for each group.
    pub samples: Vec<Sample>,
    pub watched: WatchedRows,
    /// Set if every row was read now, for a model with no inputs.
    pub response_totals: Option<ResponseTotals>,
    pub provenance: Provenance,
}

impl<'a> Pass<'a> {
    pub fn run(
        engine: &'a mut dyn Engine,
        plan: &'a Plan<'a>,
        setup: &'a Setup,
        resumed: Vec<Resumed>,
    ) -> Result<Totals> {
        let is_representative = resumed.is_empty() && plan.moments.is_empty();
        let mut pass = Self {
            engine,
            plan,
            setup,
            groups: Vec::new(),
            group_positions: HashMap::new(),
            category_positions: HashMap::new(),
            block: Rows::new(setup.roles()),
            reservoir: Reservoir::new(setup.roles(), SAMPLE_ROWS, plan.spec.seed()),
            opening: Rows::new(setup.roles()),
            watched: WatchedRows::new(setup.roles()),
            extremes: Vec::new(),
            turns: Vec::new(),
            response_totals: (resumed.is_empty() && !plan.tables.is_empty())
                .then(ResponseTotals::default)
                .filter(|_| setup.features.is_none()),
            provenance: Provenance::default(),
        };
        if !setup.has(Role::Group) {
            pass.group(None)?;
        }
        for (mut saved, source) in resumed {
            let holds = std::mem::take(&mut saved.holds);
            pass.resume(saved).map_err(|error| error.at(&source.name))?;
            pass.provenance.enter(source, holds);
        }
        plan.tables.iter().try_for_each(|table| pass.read(table))?;
        for moments in &plan.moments {
            pass.summary(moments)
                .map_err(|cause| plan.blame(Field::Given, cause))?;
        }
        if pass.groups.is_empty() {
            return Err(Error::data("there are no rows, and so no groups"));
        }
        let groups = pass.groups.len();
        let split = |rows: Rows| {
            rows.membership(groups)
                .into_iter()
                .map(move |own| rows.select(own.into_iter()))
        };
        if let Some(time) = TimeColumn::of(setup).filter(|time| time.is_stated) {
            pass.opening = time.sorted(&pass.opening);
        }
        let seeks_time =
            plan.spec.columns.time.is_none() && TIMED_MODELS.contains(&setup.model.as_str());
        let (time, sorted) = seeks_time
            .then(|| pass.watched.time(groups))
            .flatten()
            .unzip();
        let opening = sorted.flatten().unwrap_or(pass.opening);
        let kept = split(pass.reservoir.into_rows()).zip(split(opening));
        let samples = kept
            .zip(pass.extremes)
            .zip(pass.groups.iter().enumerate())
            .map(|(((rows, opening), extremes), (place, group))| Sample {
                place,
                extremes: extremes.beyond(&rows),
                opening,
                unused_time: time.clone(),
                total: group.rows,
                groups,
                is_whole: rows.len() as u64 == group.rows,
                is_representative,
                rows,
            })
            .collect();
        Ok(Totals {
            groups: pass.groups,
            samples,
            watched: pass.watched,
            response_totals: pass.response_totals,
            provenance: pass.provenance,
        })
    }

    fn resume(&mut self, saved: Saved) -> Result<()> {
        if let Some(conflict) = self.setup.conflict(self.plan, &saved.setup) {
            return Err(Error::data(conflict));
        }
        self.provenance.enter_doubts(&saved.doubts);
        for tally in saved.groups {
            if tally.name.is_some() != self.setup.has(Role::Group) {
                return Err(damaged("its groups do not match its columns"));
            }
            let position = self.group(tally.name)?;
            self.engine.add_saved(position, tally.statistics)?;
            let total = &mut self.groups[position];
            total.rows = total
                .rows
                .checked_add(tally.rows)
                .ok_or_else(|| damaged("too many rows"))?;
        }
        Ok(())
    }

    /// The rows that stand in for a summary are no observations, so the sample gets none of them.
    fn summary(&mut self, moments: &Moments) -> std::result::Result<(), String> {
        let rows = moments.rows(self.setup.known.get("sigma").copied())?;
        let group = self.group(moments.group.clone());
        let position = group.map_err(|error| error.to_string())?;
        let total = &mut self.groups[position].rows;
        *total = total.saturating_add(moments.count);
        let added = self.engine.add_rows(position, &rows);
        added.map_err(|refusal| refusal.cause)
    }

    fn read(&mut self, table: &Table) -> Result<()> {
        let columns = self.setup.columns_to_read(self.engine.y_kind());

        // Each table numbers its labels in its own order of appearance.
        let mut renumbering = vec![Vec::new(); columns.len()];
        let plan = self.plan;
        // Another table may have other columns, and saved rows have none.
        let watches = plan.tables.len() == 1 && !plan.is_resumed();
        let format = Format {
            watches,
            ..self.setup.format(&plan.format)
        };
        let mut take = |block: Block<'_>| self.take(block, &mut renumbering);
        let receipt = plan.read(table, &format, &columns, &mut take)?;
        self.provenance
            .enter_table(table.public_name(), &columns, &format, receipt);
        Ok(())
    }

    fn take(
        &mut self,
        block: Block<'_>,
        renumbering: &mut [Vec<usize>],
    ) -> std::result::Result<(), Refusal> {
        for (position, numbers) in renumbering.iter_mut().enumerate() {
            for label in &block.labels[position][numbers.len()..] {
                self.provenance.enter_label(position, label);
                let number = if self.block.roles[position] == Role::Group {
                    self.group(Some(label.clone()))
                } else {
                    Ok(self.category(label))
                };
                numbers.push(number.map_err(|error| Refusal {
                    row: None,
                    columns: vec![position],
                    cause: error.to_string(),
                })?);
            }
            let column = &mut self.block.columns[position];
            column.clone_from(&block.columns[position]);
            if self.setup.has_events && self.block.roles[position] == Role::Censored {
                column.iter_mut().for_each(|cell| *cell = 1.0 - *cell);
            }
            if !numbers.is_empty() {
                column
                    .iter_mut()
                    .for_each(|cell| *cell = numbers[*cell as usize] as f64);
            }
        }
        if self.setup.rows_are_groups {
            let groups = block.lines.iter().map(|_| Ok(self.group(None)? as f64));
            let groups = groups.collect::<Result<_>>().map_err(|error| Refusal {
                row: None,
                columns: Vec::new(),
                cause: error.to_string(),
            })?;
            self.block.columns[renumbering.len()] = groups;
        }
        self.place_rows(&block);
        self.engine.prepare(&mut self.block)?;
        self.reservoir.offer(&self.block);
        self.watched.offer(block.watched, &self.block);
        if self.opening.len() < SAMPLE_ROWS {
            self.opening
                .append(&self.block.first(SAMPLE_ROWS - self.opening.len()));
            self.opening.categories.clone_from(&self.block.categories);
        }
        if let Some(response_totals) = &mut self.response_totals {
            response_totals.add(&self.block);
        }

        if !self.setup.has(Role::Group) {
            self.groups[0].rows += self.block.len() as u64;
            let (extremes, block) = (&mut self.extremes[0], &self.block);
            // The search for extremes takes about as long as the statistics, and needs nothing of them.
            return rayon::in_place_scope(|scope| {
                scope.spawn(|_| extremes.offer(block));
                self.engine.add_rows(0, block)
            });
        }
        let members = self.block.membership(self.groups.len());
        let members = members
            .iter()
            .enumerate()
            .filter(|(_, rows)| !rows.is_empty());
        let refusals = members.filter_map(|(group, rows)| {
            self.groups[group].rows += rows.len() as u64;
            let own = self.block.select(rows.iter().copied());
            self.extremes[group].offer(&own);
            let refusal = self.engine.add_rows(group, &own).err()?;
            Some(Refusal {
                row: refusal.row.map(|row| rows[row]),
                ..refusal
            })
        });
        refusals
            .min_by_key(|refusal| refusal.row)
            .map_or(Ok(()), Err)
    }

    /// Gives each row its line, and its turn in its group.
    fn place_rows(&mut self, block: &Block<'_>) {
        let table = self.provenance.sources.len();
        let column = self.block.positions(&[Role::Group]).pop();
        let mut skipped = block.skipped.iter().peekable();
        self.turns.resize(self.groups.len(), 0);
        self.block.places.clear();
        for row in 0..=block.lines.len() {
            while let Some(gap) = skipped.next_if(|gap| gap.after == row) {
                let label = gap.labels.iter().find(|(own, _)| Some(*own) == column);
                let name = label.map(|(_, label)| label.clone());
                if let Some(&group) = self.group_positions.get(&name) {
                    self.turns[group] += 1;
                }
            }
            if let Some(&line) = block.lines.get(row) {
                let group = column.map_or(0, |column| self.block.columns[column][row] as usize);
                let place = Place::new(table, line).with_turn(self.turns[group]);
                self.block.places.push(place);
                self.turns[group] += 1;
            }
        }
    }

    fn group(&mut self, name: Option<String>) -> Result<usize> {
        let number = self
            .setup
            .rows_are_groups
            .then(|| (self.groups.len() + 1).to_string());
        let name = number.or(name);
        if let Some(&position) = self.group_positions.get(&name) {
            return Ok(position);
        }
        let most = if self.plan.spec.assumptions.pool {
            MOST_POOLED_GROUPS
        } else {
            MOST_GROUPS
        };
        if self.groups.len() == most {
            let cause = match self.setup.rows_are_groups {
                true => format!(
                    "{} without {} makes each row a group, so ",
                    self.plan.name(Field::Pool),
                    self.plan.name(Field::Group)
                ),
                false => String::new(),
            };
            return Err(Error::data(format!(
                "{cause}there are more groups than the limit of {most}"
            )));
        }
        self.group_positions.insert(name.clone(), self.groups.len());
        self.extremes.push(Extremes::new(self.block.roles.clone()));
        self.engine.add_group()?;
        self.groups.push(Group { name, rows: 0 });
        Ok(self.groups.len() - 1)
    }

    fn category(&mut self, label: &str) -> usize {
        *self
            .category_positions
            .entry(label.to_owned())
            .or_insert_with(|| {
                Arc::make_mut(&mut self.block.categories).push(label.to_owned());
                self.block.categories.len() - 1
            })
    }
}
