//! A column, or arithmetic on columns, with the name that results give it.

use crate::error::{Error, Result};
use crate::expression::{Expression, Variables};
use crate::syntax::{self, Node};
use crate::transform::Transform;

/// A column or arithmetic on columns, such as `water` or `log(dose / weight)`.
///
/// It knows its columns as *variables*: their positions among the formula's
/// [inputs](crate::Formula::inputs) or, for the response, its [outputs](crate::Formula::outputs).
#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    pub(crate) name: String,
    pub(crate) expression: Expression,
}

impl Quantity {
    pub(crate) fn new(node: &Node, variables: &mut Variables) -> Result<Self> {
        let expression = Expression::new(node, variables)?;
        if expression.constant().is_some() {
            return Err(
                node.fault("this names no column; put backticks round a name that is a number")
            );
        }
        Ok(Self {
            name: node.to_string(),
            expression,
        })
    }

    /// Reads arithmetic that stands by itself. With it come the names of its variables, in order.
    ///
    /// # Example
    /// ```
    /// use conjugate_formula::Quantity;
    ///
    /// let (index, names) = Quantity::parse("mass / `body height`^2")?;
    /// assert_eq!(names, ["mass", "body height"]);
    /// assert_eq!(index.values(&[&[80.0], &[2.0]])?, [20.0]);
    /// # Ok::<(), conjugate_formula::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not arithmetic, or names no variable.
    pub fn parse(text: &str) -> Result<(Self, Vec<String>)> {
        let mut variables = Variables::default();
        let quantity = Self::new(&syntax::parse_side(text)?, &mut variables)?;
        Ok((quantity, variables.0))
    }

    /// Its constant term and the coefficient of each variable up to its last, if it is linear in them.
    pub fn linear(&self) -> Option<(f64, Vec<f64>)> {
        let count = self.variables().into_iter().max()? + 1;
        let mut terms = self.expression.linear(count)?;
        let is_finite = terms.iter().all(|term| term.is_finite());
        is_finite.then(|| (terms.remove(0), terms))
    }

    /// As R would print it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each variable, as often as it is named.
    pub fn variables(&self) -> Vec<usize> {
        self.expression.variables()
    }

    /// The way back to its one column. `None` unless it names one column once, and only rises or only
    /// falls with it.
    pub fn transform(&self) -> Option<Transform> {
        Transform::of(&self.expression)
    }

    /// Whether every use of `variable` is inside a logarithm.
    pub fn is_under_logarithm(&self, variable: usize) -> bool {
        self.expression.is_under_logarithm(variable)
    }

    /// The one variable, if this is no more than that.
    pub fn variable(&self) -> Option<usize> {
        match self.expression {
            Expression::Variable(position) => Some(position),
            _ => None,
        }
    }

    /// Whether it uses the variables that `are_dates` marks only through differences between them,
    /// so that it does not depend on the day from which dates are counted.
    pub fn is_difference_of(&self, are_dates: &[bool]) -> bool {
        let variables = self.expression.variables();
        if variables
            .iter()
            .any(|&variable| variable >= are_dates.len())
            || !variables
                .iter()
                .any(|&variable| are_dates.get(variable) == Some(&true))
        {
            return false;
        }
        // Either date may be the later one, and a logarithm has a value for only one of the orders.
        let is_unmoved = |sign: f64| {
            let value = |variable: usize| 1000.0 + sign * (3.0 + variable as f64).powi(2);
            let shift = |is_date: bool| if is_date { 512.0 } else { 0.0 };
            let pairs = are_dates.iter().enumerate();
            let columns = Vec::from_iter(
                pairs.map(|(own, &is_date)| [value(own), value(own) + shift(is_date)]),
            );
            let values =
                (self.expression).values(&Vec::from_iter(columns.iter().map(|pair| &pair[..])), 2);
            (values[0] - values[1]).abs() <= 1e-9 * values[0].abs()
        };
        is_unmoved(1.0) || is_unmoved(-1.0)
    }

    /// Its value at one row, whose variables `cell` gives. It is NaN or infinite where it has none.
    pub fn value_at(&self, mut cell: impl FnMut(usize) -> f64) -> f64 {
        self.expression.value_at(&mut cell)
    }

    /// Its value at each row of the variables' `columns`, which is NaN or infinite where it has none.
    ///
    /// # Errors
    /// If the columns are too few, or differ in length.
    pub fn raw_values(&self, columns: &[&[f64]]) -> Result<Vec<f64>> {
        let needed = self
            .variables()
            .into_iter()
            .max()
            .map_or(0, |last| last + 1);
        Ok(self
            .expression
            .values(columns, count_rows(columns, needed)?))
    }

    /// Its value at each row of the variables' `columns`.
    ///
    /// # Errors
    /// As for [`raw_values`](Self::raw_values), or at the first row where it has no finite value.
    pub fn values(&self, columns: &[&[f64]]) -> Result<Vec<f64>> {
        let values = self.raw_values(columns)?;
        match values.iter().position(|value| !value.is_finite()) {
            None => Ok(values),
            Some(row) => {
                let cells = Vec::from_iter(columns.iter().map(|column| &column[row..=row]));
                Err(self.undefined(columns, row, self.expression.obstacle(&cells)))
            }
        }
    }

    pub(crate) fn undefined(&self, columns: &[&[f64]], row: usize, obstacle: &str) -> Error {
        let mut variables = self.expression.variables();
        variables.sort_unstable();
        variables.dedup();
        let cells = variables
            .iter()
            .map(|&variable| format!("{:?}", columns[variable][row]));
        let cells = Vec::from_iter(cells.map(|cell| cell.trim_end_matches(".0").to_owned()));
        let cause = format!(
            "{} has no value at {}: {obstacle}",
            self.name,
            cells.join(" and ")
        );
        Error::undefined(row, variables, cause)
    }
}

/// The common length of `columns`, of which there must be at least `needed`.
pub(crate) fn count_rows(columns: &[&[f64]], needed: usize) -> Result<usize> {
    if columns.len() < needed {
        let given = columns.len();
        return Err(Error::data(format!(
            "the formula needs {needed} columns, and there are {given}"
        )));
    }
    let rows = columns.first().map_or(0, |first| first.len());
    match columns.iter().find(|column| column.len() != rows) {
        Some(other) => Err(Error::data(format!(
            "one column has {rows} rows, and another has {}",
            other.len()
        ))),
        None => Ok(rows),
    }
}
