//! Random terms, and which of their groups a row belongs to.

use std::fmt::{self, Write};

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::error::{Column, Error, ErrorKind, Result, same_count};
use crate::rows::Columns;

/// What varies between the groups of one factor: `(1 | g)`, `(x | g)` or `(x || g)` in lme4.
///
/// Its columns are the intercept, if it has one, and then its slopes. Nesting is not declared but
/// found in the rows, so `(1 | a/b)` is a term for `a` and one whose labels combine `a` and `b`.
///
/// ```
/// use conjugate_blr::RandomTerm;
///
/// let term = RandomTerm::new("Subject").with_slope("Days");
/// assert_eq!((term.columns(), term.to_string()), (2, "(1 + Days | Subject)".to_owned()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RandomTerm {
    factor: String,
    intercept: bool,
    slopes: Vec<String>,
    correlated: bool,
}

impl RandomTerm {
    /// An intercept that varies between the groups of the factor with this name.
    pub fn new(factor: impl Into<String>) -> Self {
        Self {
            factor: factor.into(),
            intercept: true,
            slopes: Vec::new(),
            correlated: true,
        }
    }

    /// Lets the slope of one more column vary. [`Groups::with_slopes`] gives its values.
    #[must_use]
    pub fn with_slope(mut self, name: impl Into<String>) -> Self {
        self.slopes.push(name.into());
        self
    }

    /// Lets only the slopes vary.
    #[must_use]
    pub fn without_intercept(mut self) -> Self {
        self.intercept = false;
        self
    }

    /// Takes a group's effects to be independent of each other.
    #[must_use]
    pub fn uncorrelated(mut self) -> Self {
        self.correlated = false;
        self
    }

    /// The name of the factor.
    pub fn factor(&self) -> &str {
        &self.factor
    }

    /// Whether the intercept varies. It is then column 0.
    pub fn has_intercept(&self) -> bool {
        self.intercept
    }

    /// The names of the slopes.
    pub fn slopes(&self) -> &[String] {
        &self.slopes
    }

    /// The number of effects that each group has.
    pub fn columns(&self) -> usize {
        usize::from(self.intercept) + self.slopes.len()
    }

    /// Whether there are correlations to learn.
    pub fn is_correlated(&self) -> bool {
        self.correlated && self.columns() > 1
    }

    /// The number of sds and correlations.
    pub(super) fn hyperparameters(&self) -> usize {
        match self.is_correlated() {
            true => self.columns() * (self.columns() + 1) / 2,
            false => self.columns(),
        }
    }
}

impl fmt::Display for RandomTerm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}", u8::from(self.intercept))?;
        for slope in &self.slopes {
            write!(f, " + {slope}")?;
        }
        let is_plain = self.correlated || self.columns() == 1;
        write!(f, " {} {})", if is_plain { "|" } else { "||" }, self.factor)
    }
}

/// For one random term, the group of each row in a block, and the values of the term's slopes.
#[derive(Clone, Debug)]
pub struct Groups<'a> {
    labels: Labels<'a>,
    slopes: Option<ArrayView2<'a, f64>>,
}

#[derive(Clone, Debug)]
enum Labels<'a> {
    Text(Vec<&'a str>),
    Numbers(&'a [usize]),
}

impl<'a> Groups<'a> {
    /// Rows with the same label are in the same group.
    pub fn labelled(labels: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            labels: Labels::Text(labels.into_iter().collect()),
            slopes: None,
        }
    }

    /// Rows with the same number are in the same group, whose label is that number in decimal.
    pub fn numbered(numbers: &'a [usize]) -> Self {
        Self {
            labels: Labels::Numbers(numbers),
            slopes: None,
        }
    }

    /// Gives a column for each of the term's slopes. They need not be among the fixed part's inputs.
    #[must_use]
    pub fn with_slopes(mut self, slopes: impl Columns<'a>) -> Self {
        self.slopes = Some(slopes.into_view());
        self
    }

    /// A row's label, which may be written into `buffer`.
    pub(super) fn label<'b>(&'b self, row: usize, buffer: &'b mut String) -> &'b str {
        match &self.labels {
            Labels::Text(labels) => labels[row],
            Labels::Numbers(numbers) => {
                buffer.clear();
                write!(buffer, "{}", numbers[row]).expect("a string takes any text");
                buffer
            }
        }
    }

    pub(super) fn are_together(&self, first: usize, second: usize) -> bool {
        match &self.labels {
            Labels::Text(labels) => labels[first] == labels[second],
            Labels::Numbers(numbers) => numbers[first] == numbers[second],
        }
    }

    /// A row's value in one of the term's columns.
    pub(super) fn value(&self, term: &RandomTerm, row: usize, column: usize) -> f64 {
        match (column.checked_sub(usize::from(term.intercept)), self.slopes) {
            (Some(slope), Some(slopes)) => slopes[(row, slope)],
            _ => 1.0,
        }
    }

    /// Checks that `groups` describe this many rows, for each of the terms.
    pub(super) fn check_all(groups: &[Self], terms: &[RandomTerm], rows: usize) -> Result<()> {
        same_count("lists of groups", terms.len(), groups.len())?;
        for (term, (groups, declared)) in groups.iter().zip(terms).enumerate() {
            let labels = match &groups.labels {
                Labels::Text(labels) => labels.len(),
                Labels::Numbers(numbers) => numbers.len(),
            };
            same_count("group labels", rows, labels)?;
            let (height, width) = groups.slopes.map_or((rows, 0), |slopes| slopes.dim());
            same_count("columns of slopes", declared.slopes.len(), width)?;
            same_count("rows of slopes", rows, height)?;
            let mut values = groups.slopes.iter().flat_map(|table| table.indexed_iter());
            if let Some(((row, index), value)) = values.find(|(_, value)| !value.is_finite()) {
                let message = format!("{value:?} is not a finite number");
                let error = Error::new(ErrorKind::InvalidData, message);
                return Err(error.at(row, Column::Slope { term, index }));
            }
        }
        Ok(())
    }
}

/// For one random term, the group that a prediction is for, and the row's values of the term's slopes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Membership<'a> {
    pub(super) group: Group,
    slopes: &'a [f64],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Group {
    Known(usize),
    New,
    Typical,
}

impl<'a> Membership<'a> {
    /// The group with this [index](crate::MixedSummary::group_index).
    pub fn known(group: usize) -> Self {
        Self::of(Group::Known(group))
    }

    /// A group of which nothing is known but that it comes from the same population.
    pub fn new_group() -> Self {
        Self::of(Group::New)
    }

    /// A group whose effects are zero, which is the mean over all groups. It needs no slopes.
    pub fn typical() -> Self {
        Self::of(Group::Typical)
    }

    /// Gives the row's value for each of the term's slopes.
    #[must_use]
    pub fn with_slopes(mut self, slopes: &'a [f64]) -> Self {
        self.slopes = slopes;
        self
    }

    fn of(group: Group) -> Self {
        Self { group, slopes: &[] }
    }

    /// The row's value in each of the term's columns.
    pub(super) fn values(&self, term: &RandomTerm) -> Result<Vec<f64>> {
        same_count("slopes", term.slopes.len(), self.slopes.len())?;
        let values = term
            .intercept
            .then_some(&1.0)
            .into_iter()
            .chain(self.slopes);
        values
            .map(|&x| crate::error::finite("a slope's input", x))
            .collect()
    }
}
