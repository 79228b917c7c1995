//! A formula applied to a whole table in memory.

use std::collections::HashMap;
use std::sync::Arc;

use conjugate_blr::ndarray::{Array2, ArrayView2};

use crate::coding::{Coding, Level};
use crate::collation::dictionary_order;
use crate::error::{Error, Result};
use crate::quantity::count_rows;
use crate::terms::Formula;

/// One column of a table.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Column<'a> {
    /// Finite numbers. Inside `factor()`, each different one is a level.
    Numbers(&'a [f64]),
    /// The levels of a factor.
    Labels(&'a [&'a str]),
}

/// The response and the design matrix that a formula makes of a table.
#[derive(Clone, Debug)]
pub struct Design {
    coding: Coding,
    /// For each of the formula's inputs.
    holds_labels: Vec<bool>,
    names: Vec<String>,
    matrix: Array2<f64>,
    response: Vec<f64>,
}

impl Design {
    /// Applies a formula to the named columns of `table`. Its factors get their levels, and its
    /// splines their ranges, from these rows.
    ///
    /// # Errors
    /// If the text is no formula, has a random term, or names a column that the table lacks. If the
    /// columns in use differ in length, or a factor has fewer than two levels. If the formula has no
    /// finite value at a row.
    pub fn new(formula: &str, table: &[(&str, Column<'_>)]) -> Result<Self> {
        let mut formula = Formula::parse(formula)?;
        if let Some(term) = formula.random_terms().first() {
            return Err(Error::notation(
                term.span.clone(),
                "a design matrix has no place for a random term; fit a mixed model with the crate `conjugate`, or with `conjugate-blr` and the design of the fixed part",
            ));
        }
        for (name, span) in formula.mentions() {
            find(table, name).map_err(|error| error.at(span.clone()))?;
        }
        if formula.has_dot() {
            let names = table.iter().map(|(name, _)| *name);
            let others = names.filter(|name| formula.outputs().iter().all(|own| own != name));
            formula = formula.with_dot_as(&Vec::from_iter(others))?;
        }
        let inputs = formula.inputs().iter().map(|name| find(table, name));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let holds_labels =
            Vec::from_iter(inputs.iter().map(|own| matches!(own, Column::Labels(_))));
        for variable in (0..inputs.len()).filter(|&variable| holds_labels[variable]) {
            formula.take_as_labels(variable)?;
        }
        let levels =
            inputs
                .iter()
                .enumerate()
                .map(|(variable, column)| match formula.is_factor(variable) {
                    true => levels_of(*column),
                    false => Vec::new(),
                });
        let levels = Vec::from_iter(levels);

        let variables = as_numbers(&formula, &levels, &holds_labels, table)?;
        let variables = Vec::from_iter(variables.iter().map(Vec::as_slice));
        let ranges = formula.splines().map(|spline| {
            let values = spline.quantity().values(&variables)?.into_iter();
            Ok(
                values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
                    (low.min(value), high.max(value))
                }),
            )
        });
        let ranges = ranges.collect::<Result<Vec<_>>>()?;
        formula.set_spline_ranges(&ranges)?;

        let outputs = formula
            .outputs()
            .iter()
            .map(|name| match find(table, name)? {
                Column::Numbers(values) => Ok(values),
                Column::Labels(_) => Err(Error::data(format!(
                    "the response must be a number, and `{name}` holds labels"
                ))),
            });
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        let rows = count_rows(&[&variables[..], &outputs].concat(), 1)?;
        let response = formula.response().values(&outputs)?;
        let coding = Coding::full(&Arc::new(formula), levels)?.treatment()?;
        let (names, matrix) = design_columns(&coding, &variables, rows)?;
        Ok(Self {
            coding,
            holds_labels,
            names,
            matrix,
            response,
        })
    }

    /// The name of each design column, the intercept's first if there is one.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A row for each of the table's, and a column for each of the [`names`](Self::names).
    pub fn matrix(&self) -> ArrayView2<'_, f64> {
        self.matrix.view()
    }

    /// The left side of the formula at each row.
    pub fn response(&self) -> &[f64] {
        &self.response
    }

    /// The formula with its levels, for the stages that [`Design::new`] went through.
    pub fn coding(&self) -> &Coding {
        &self.coding
    }

    /// The same design columns at other rows, such as those to predict at. The table needs no response.
    ///
    /// # Errors
    /// As for [`Design::new`], or if a label was not among the first table's.
    pub fn matrix_of(&self, table: &[(&str, Column<'_>)]) -> Result<Array2<f64>> {
        let (formula, levels) = (self.coding.formula(), self.coding.levels());
        let variables = as_numbers(formula, levels, &self.holds_labels, table)?;
        let variables = Vec::from_iter(variables.iter().map(Vec::as_slice));
        let rows = table.first().map_or(0, |(_, column)| match column {
            Column::Numbers(values) => values.len(),
            Column::Labels(labels) => labels.len(),
        });
        Ok(design_columns(&self.coding, &variables, rows)?.1)
    }
}

fn find<'a>(table: &[(&str, Column<'a>)], name: &str) -> Result<Column<'a>> {
    let mut named = table.iter().filter(|(own, _)| *own == name);
    match (named.next(), named.next()) {
        (Some((_, column)), None) => Ok(*column),
        (Some(_), Some(_)) => Err(Error::data(format!("two columns are named `{name}`"))),
        (None, _) => {
            let names = Vec::from_iter(table.iter().map(|(own, _)| *own)).join(", ");
            Err(Error::data(format!(
                "there is no column `{name}`; the columns are {names}"
            )))
        }
    }
}

/// Numbers in rising order, or labels in a dictionary's, each with its position as its value.
fn levels_of(column: Column<'_>) -> Vec<Level> {
    match column {
        Column::Numbers(values) => {
            // Adding zero makes −0 the same level as 0.
            let finite = values.iter().filter(|value| value.is_finite());
            let mut values = Vec::from_iter(finite.map(|value| value + 0.0));
            values.sort_by(f64::total_cmp);
            values.dedup();
            values
                .iter()
                .map(|&value| Level::new(value, value.to_string()))
                .collect()
        }
        Column::Labels(labels) => {
            let mut labels = labels.to_vec();
            labels.sort_unstable();
            labels.dedup();
            labels.sort_by(|a, b| dictionary_order(a, b));
            let numbered = labels.into_iter().zip(0..);
            numbered
                .map(|(label, position)| Level::new(f64::from(position), label))
                .collect()
        }
    }
}

/// Each of the formula's inputs, with a label as the value of its level.
fn as_numbers(
    formula: &Formula,
    levels: &[Vec<Level>],
    holds_labels: &[bool],
    table: &[(&str, Column<'_>)],
) -> Result<Vec<Vec<f64>>> {
    let column =
        |(variable, name): (usize, &String)| match (find(table, name)?, holds_labels[variable]) {
            (Column::Numbers(values), false) => Ok(values.to_vec()),
            (Column::Labels(labels), true) => {
                let levels = &levels[variable];
                let values = HashMap::<_, _>::from_iter(
                    levels.iter().map(|level| (&*level.name, level.value)),
                );
                let value = |(row, label): (usize, &&str)| {
                    let unseen = || {
                        Error::undefined(row, vec![variable], Level::unseen(name, label, levels))
                    };
                    values.get(label).copied().ok_or_else(unseen)
                };
                labels.iter().enumerate().map(value).collect()
            }
            (_, true) => Err(Error::data(format!(
                "`{name}` must hold labels, as it did at first"
            ))),
            (_, false) => Err(Error::data(format!(
                "`{name}` must hold numbers, as it did at first"
            ))),
        };
    formula.inputs().iter().enumerate().map(column).collect()
}

/// The names and the matrix. Only a formula of no terms needs to be told its number of `rows`.
fn design_columns(
    coding: &Coding,
    variables: &[&[f64]],
    rows: usize,
) -> Result<(Vec<String>, Array2<f64>)> {
    if variables.is_empty() {
        return Ok((vec!["intercept".to_owned()], Array2::ones((rows, 1))));
    }
    let basis = coding.basis()?;
    let matrix = basis.evaluate(&coding.evaluate_columns(variables)?)?;
    Ok((basis.feature_names(), matrix))
}
