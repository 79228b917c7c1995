//! The crate's one error type.

use std::fmt;

/// Why a call was refused. The message names the cause; the accessors give the place as data.
///
/// The errors of [`Univariate`](crate::Univariate) convert into it with `?`.
///
/// ```
/// use conjugate_blr::{Basis, Column, Summary};
///
/// let error = Summary::from_data(Basis::polynomial(1)?, &[0.0, 1.0], &[2.0, f64::NAN]).unwrap_err();
/// assert_eq!((error.row(), error.column()), (Some(1), Some(Column::Output(0))));
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<(usize, Column)>,
    features: Vec<usize>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A parameter is outside its domain, or does not go with the others.
    InvalidParameter,
    /// A value in the rows is not finite, or is a negative weight, or a σ that is not positive.
    InvalidData,
    /// Lengths, shapes or bases that must agree do not.
    Mismatch,
    /// Under a flat prior, some features are linear combinations of others.
    Collinear,
    /// The rows are too few to determine what was asked for.
    TooFewRows,
    /// A result is beyond the range of `f64`.
    Overflow,
    /// A size is past the crate's limits.
    TooLarge,
    /// The groups of a mixed model leave its posterior improper under this prior.
    Improper,
    /// A mixed model's posterior is proper, but could not be integrated accurately.
    Irregular,
}

/// The column of a block of rows in which a bad value was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// The input with this index.
    Input(usize),
    /// The output with this index.
    Output(usize),
    /// The frequency weights.
    Weight,
    /// The rows' own noise standard deviations.
    Sigma,
    /// A column whose slope varies between groups.
    Slope {
        /// The index of the random term.
        term: usize,
        /// The index among that term's slopes.
        index: usize,
    },
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The index, from 0 within the block that was passed, of the first bad row.
    pub fn row(&self) -> Option<usize> {
        self.0.place.map(|(row, _)| row)
    }

    /// The column of the bad value in [`row`](Self::row).
    pub fn column(&self) -> Option<Column> {
        self.0.place.map(|(_, column)| column)
    }

    /// For [`ErrorKind::Collinear`], the indices of the features that depend on each other.
    pub fn features(&self) -> &[usize] {
        &self.0.features
    }

    /// The message without the row and column, for callers that name the place their own way.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            place: None,
            features: Vec::new(),
        }))
    }

    pub(crate) fn parameter(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidParameter, message)
    }

    pub(crate) fn mismatch(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Mismatch, message)
    }

    pub(crate) fn overflow(what: &str) -> Self {
        let message =
            format!("{what} cannot be held in 64-bit floats; rescale the data or the prior");
        Self::new(ErrorKind::Overflow, message)
    }

    pub(crate) fn at(mut self, row: usize, column: Column) -> Self {
        self.0.place = Some((row, column));
        self
    }

    pub(crate) fn among(mut self, features: Vec<usize>) -> Self {
        self.0.features = features;
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((row, column)) = self.0.place {
            write!(f, "row {row}, ")?;
            match column {
                Column::Input(index) => write!(f, "input {index}: ")?,
                Column::Output(index) => write!(f, "output {index}: ")?,
                Column::Weight => f.write_str("weight: ")?,
                Column::Sigma => f.write_str("sigma: ")?,
                Column::Slope { term, index } => write!(f, "slope {index} of term {term}: ")?,
            }
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<conjugate_distributions::Error> for Error {
    fn from(error: conjugate_distributions::Error) -> Self {
        use conjugate_distributions::ErrorKind as Theirs;
        let kind = match error.kind() {
            Theirs::InvalidData => ErrorKind::InvalidData,
            Theirs::Mismatch => ErrorKind::Mismatch,
            Theirs::Overflow => ErrorKind::Overflow,
            Theirs::TooLarge => ErrorKind::TooLarge,
            _ => ErrorKind::InvalidParameter,
        };
        Self::new(kind, error.to_string())
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn positive(name: &str, value: f64) -> Result<f64> {
    if value > 0.0 && value.is_finite() {
        return Ok(value);
    }
    Err(Error::parameter(format!(
        "{name} must be positive and finite, not {value:?}"
    )))
}

pub(crate) fn finite(name: &str, value: f64) -> Result<f64> {
    if value.is_finite() {
        return Ok(value);
    }
    Err(Error::parameter(format!(
        "{name} must be finite, not {value:?}"
    )))
}

pub(crate) fn check_index(what: &str, index: usize, count: usize) -> Result<()> {
    if index < count {
        return Ok(());
    }
    Err(Error::parameter(format!(
        "there is no {what} {index} among {count}"
    )))
}

pub(crate) fn same_count(what: &str, expected: usize, found: usize) -> Result<()> {
    if expected == found {
        return Ok(());
    }
    Err(Error::mismatch(format!(
        "the number of {what} is {found}, but must be {expected}"
    )))
}
