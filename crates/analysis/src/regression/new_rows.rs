//! The points to predict at and the readings to invert, from options and from tables.

use std::collections::HashMap;

use conjugate_blr::ndarray::Array2;
use conjugate_formula::{Coding, Level};
use conjugate_spec::Field;
use conjugate_spec::values::Parsed;
use conjugate_table::{Block, Column, Kind, Refusal};
use conjugate_world::{Error, Result};

use super::features::read_inputs;
use crate::plan::{Plan, Table};
use crate::rows::Role;
use crate::setup::Setup;

const MOST_PREDICTIONS: usize = 100_000;
const MOST_UNKNOWNS: usize = 10_000;

#[derive(Clone)]
pub struct NewRows {
    /// A row of inputs for each prediction.
    pub points: Array2<f64>,
    /// Each one's own noise in units of σ, where its table gives it.
    pub sigmas: Vec<Option<f64>>,
    /// Under a link, each one's trials or exposure, where that is known.
    pub sizes: Vec<Option<f64>>,
    /// Each one's label in each cluster column, where its table gives one.
    pub clusters: Vec<Vec<Option<String>>>,
    pub readings: Vec<Reading>,
    /// For each input, the labels that its numbers in `points` stand for.
    labels: Vec<Vec<String>>,
}

/// A measured y, or the mean of several.
#[derive(Clone)]
pub struct Reading {
    pub sample: Option<String>,
    pub y: f64,
    pub replicates: u64,
    /// The noise of `y` in units of σ, where its table gives it.
    pub sigma: Option<f64>,
}

impl NewRows {
    pub fn read(plan: &Plan<'_>, setup: &Setup) -> Result<Self> {
        let inputs = setup.inputs();
        let mut labels = vec![Vec::new(); inputs.len()];
        let typed = plan.spec.questions.predict_at.iter();
        let mut values = (typed.map(|x| setup.input_value(plan, x)))
            .collect::<Parsed<Vec<_>>>()
            .map_err(|cause| plan.blame(Field::PredictAt, cause))?;
        let mut sigmas = vec![None; values.len()];
        let mut clusters = vec![Vec::new(); values.len()];
        let is_plain_count = plan.spec.model == "poisson" && !setup.has(Role::Exposure);
        let usual_size = plan
            .spec
            .questions
            .next
            .or(is_plain_count.then_some(1.0))
            .filter(|_| plan.spec.has_link());
        let mut sizes = vec![usual_size; values.len()];
        if let Some(path) = &plan.spec.questions.predict {
            let table = &Table::Asked(path.to_owned());
            let own = OwnColumn::find(plan, table, setup);
            let own_column = own.map(|own| Column {
                name: own.name.to_owned(),
                kind: Kind::Number,
            });
            let mut columns = Vec::from_iter(inputs.iter().cloned().chain(own_column));

            let named = Vec::from_iter(setup.names(Role::Cluster).iter().map(|name| {
                plan.has_column(table, name).then(|| Column {
                    name: name.clone(),
                    kind: Kind::Label,
                })
            }));
            // For a model without inputs, the table has only its groups to tell.
            if columns.is_empty() {
                let first = named.iter().flatten().next().cloned();
                columns.push(first.ok_or_else(|| {
                    plan.blame(
                        Field::Predict,
                        "there is no input to predict from, and the table names no group",
                    )
                })?);
            }
            let mut lines = Vec::new();
            read_inputs(plan, setup, table, &columns, |row, met, line| {
                lines.push(line);
                for (known, met) in labels.iter_mut().zip(met) {
                    known.extend_from_slice(&met[known.len()..]);
                }
                values.extend(&row[..inputs.len()]);
                let given = own.map(|own| own.value(row[inputs.len()])).transpose()?;
                sigmas.push(given.filter(|_| !plan.spec.has_link()));
                sizes.push(given.filter(|_| plan.spec.has_link()).or(usual_size));
                if sigmas.len() > MOST_PREDICTIONS {
                    return Err(format!("the limit is {MOST_PREDICTIONS} predictions"));
                }
                Ok(())
            })?;
            if !named.is_empty() {
                let by_line = named
                    .iter()
                    .map(|column| labels_by_line(plan, table, column.as_ref()))
                    .collect::<Result<Vec<_>>>()?;
                let of_line = |line: &u64| {
                    by_line
                        .iter()
                        .map(|labels| labels.get(line).cloned())
                        .collect()
                };
                clusters.extend(lines.iter().map(of_line));
            }
        }

        let replicates = plan.spec.questions.replicates.map_or(1, u64::from);
        let reading = |&y: &f64| Reading {
            sample: None,
            y,
            replicates,
            sigma: None,
        };
        let mut readings: Vec<_> = plan.spec.questions.invert.iter().map(reading).collect();
        if let Some(path) = &plan.spec.questions.unknowns {
            readings.extend(unknowns(
                plan,
                &Table::Asked(path.to_owned()),
                setup,
                replicates,
            )?);
        }
        let points =
            Array2::from_shape_vec((sigmas.len(), inputs.len()), values).map_err(Error::data)?;
        Ok(Self {
            points,
            sigmas,
            sizes,
            clusters,
            readings,
            labels,
        })
    }

    /// The same with each label as its level's value, unless the formula has none at a point.
    pub fn under(&self, coding: &Coding) -> std::result::Result<Self, String> {
        let mut points = self.points.clone();
        for (input, labels) in self
            .labels
            .iter()
            .enumerate()
            .filter(|(_, labels)| !labels.is_empty())
        {
            let (levels, name) = (&coding.levels()[input], &coding.formula().inputs()[input]);
            for cell in points.column_mut(input) {
                let label = &labels[*cell as usize];
                let level = levels.iter().find(|level| level.name == *label);
                *cell = level
                    .ok_or_else(|| Level::unseen(name, label, levels))?
                    .value;
            }
        }
        let place = |error: conjugate_formula::Error| {
            format!("prediction {}: {error}", error.row().unwrap_or(0) + 1)
        };
        coding.evaluate(points.view()).map_err(place)?;
        Ok(Self {
            points,
            ..self.clone()
        })
    }
}

/// A cluster column is read by itself, so that an empty cell means a new group and drops no row.
fn labels_by_line(
    plan: &Plan<'_>,
    table: &Table,
    column: Option<&Column>,
) -> Result<HashMap<u64, String>> {
    let mut labels = HashMap::new();
    if let Some(column) = column {
        plan.read(
            table,
            &plan.format,
            std::slice::from_ref(column),
            &mut |block| {
                let cells = block.columns[0]
                    .iter()
                    .map(|&cell| block.labels[0][cell as usize].clone());
                labels.extend(block.lines.iter().copied().zip(cells));
                Ok(())
            },
        )?;
    }
    Ok(labels)
}

/// The column that gives each row its noise, its trials or its exposure, in a table of new rows.
#[derive(Clone, Copy)]
struct OwnColumn<'a> {
    name: &'a str,
    role: Role,
}

impl<'a> OwnColumn<'a> {
    fn find(plan: &Plan<'_>, table: &Table, setup: &'a Setup) -> Option<Self> {
        let named = |role| {
            Some(Self {
                name: setup.names(role).first()?,
                role,
            })
        };
        let column = [Role::Sigma, Role::Precision, Role::Trials, Role::Exposure]
            .into_iter()
            .find_map(named)?;
        plan.has_column(table, column.name).then_some(column)
    }

    /// The noise in units of σ, or the size.
    fn value(self, cell: f64) -> std::result::Result<f64, String> {
        match self.role {
            _ if cell <= 0.0 => Err(format!("`{}` is {cell}, but must be positive", self.name)),
            Role::Precision => Ok(cell.sqrt().recip()),
            _ => Ok(cell),
        }
    }
}

/// Each row stands for `replicates` readings. A sample's rows are averaged by their precision.
fn unknowns(
    plan: &Plan<'_>,
    table: &Table,
    setup: &Setup,
    replicates: u64,
) -> Result<Vec<Reading>> {
    const SAMPLE: &str = "sample";
    if table.is_standard_input() {
        return Err(plan.blame(Field::Unknowns, "this must be a file"));
    }
    let (own, has_samples) = (
        OwnColumn::find(plan, table, setup),
        plan.has_column(table, SAMPLE),
    );
    let columns: Vec<_> = [
        Some((setup.names(Role::Y)[0].as_str(), Kind::Number)),
        own.map(|own| (own.name, Kind::Number)),
        has_samples.then_some((SAMPLE, Kind::Label)),
    ]
    .into_iter()
    .flatten()
    .map(|(name, kind)| Column {
        name: name.to_owned(),
        kind,
    })
    .collect();

    let (mut readings, mut places) = (Vec::<Reading>::new(), HashMap::new());
    let mut take = |block: &Block<'_>, row: usize| {
        let last = columns.len() - 1;
        let sigma = own
            .map(|own| own.value(block.columns[1][row]))
            .transpose()?;
        let new = Reading {
            sample: has_samples
                .then(|| block.labels[last][block.columns[last][row] as usize].clone()),
            y: block.columns[0][row],
            replicates,
            sigma: sigma.map(|sigma| sigma / (replicates as f64).sqrt()),
        };
        let place = new
            .sample
            .clone()
            .map(|name| *places.entry(name).or_insert(readings.len()));
        match place.and_then(|place| readings.get_mut(place)) {
            Some(earlier) => earlier.pool(&new),
            None => readings.push(new),
        }
        if readings.len() > MOST_UNKNOWNS {
            return Err(format!("the limit is {MOST_UNKNOWNS} unknowns"));
        }
        Ok(())
    };
    let receipt = plan.read(table, &plan.format, &columns, &mut |block| {
        (0..block.columns[0].len()).try_for_each(|row| {
            take(&block, row).map_err(|cause| Refusal {
                row: Some(row),
                columns: Vec::new(),
                cause,
            })
        })
    })?;
    // Results without names are matched to rows by position, which a skipped row would shift.
    if let Some(line) = receipt.first_skipped {
        return Err(Error::data(format!(
            "line {line} has an empty or NA cell; fill it in or remove the row"
        ))
        .at(table.name()));
    }
    Ok(readings)
}

impl Reading {
    fn pool(&mut self, other: &Self) {
        self.replicates += other.replicates;
        let mut share = other.replicates as f64 / self.replicates as f64;
        if let (Some(own), Some(theirs)) = (&mut self.sigma, other.sigma) {
            let root_share = *own / own.hypot(theirs);
            (share, *own) = (root_share * root_share, root_share * theirs);
        }
        self.y += share * (other.y - self.y);
    }
}
