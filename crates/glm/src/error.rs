//! The crate's one error type.

use std::fmt;

/// What went wrong, for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting, an index or another argument is out of range, or does not suit the family.
    InvalidParameter,
    /// There are no rows, or a row is impossible under the model.
    InvalidData,
    /// Two things that must agree in length do not.
    Mismatch,
    /// A column of the design is zero, or is a combination of others.
    Collinear,
    /// The rows and the prior do not make a posterior that integrates to one.
    Improper,
    /// The posterior is so far from normal that not even the error of an answer can be judged.
    Irregular,
    /// A size is past the crate's limits.
    TooLarge,
}

/// An error that names its cause, and the row or the columns at fault.
///
/// # Example
/// ```
/// use conjugate_glm::{ErrorKind, Family, Regression, Rows};
///
/// let rows = Rows::new(&[1.0, 1.0, 1.0], 1, &[0.0, 1.0, 2.0]);
/// let error = Regression::new(Family::Binomial).fit(rows).unwrap_err();
/// assert_eq!((error.kind(), error.row()), (ErrorKind::InvalidData, Some(2)));
/// assert_eq!(error.message(), "the response must be 0 or 1 unless trials are given, but is 2");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    row: Option<usize>,
    columns: Vec<usize>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            row: None,
            columns: Vec::new(),
        }
    }

    pub(crate) fn in_row(mut self, row: usize) -> Self {
        self.row = Some(row);
        self
    }

    pub(crate) fn in_columns(mut self, columns: impl Into<Vec<usize>>) -> Self {
        self.columns = columns.into();
        self
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The position, from zero, of the row at fault.
    pub fn row(&self) -> Option<usize> {
        self.row
    }

    /// The positions of the columns at fault. A collinear column is followed by those it repeats.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// The message without the row, for callers that name the place their own way.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(row) = self.row {
            write!(f, "row at index {row}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<conjugate_distributions::Error> for Error {
    fn from(error: conjugate_distributions::Error) -> Self {
        use conjugate_distributions::ErrorKind as Theirs;
        let kind = match error.kind() {
            Theirs::InvalidData => ErrorKind::InvalidData,
            Theirs::Mismatch => ErrorKind::Mismatch,
            Theirs::Improper => ErrorKind::Improper,
            Theirs::TooLarge => ErrorKind::TooLarge,
            _ => ErrorKind::InvalidParameter,
        };
        Self::new(kind, error.to_string())
    }
}

/// No input may be larger than this, so that its square and sums of those are finite.
pub(crate) const LARGEST: f64 = 1e100;

/// Refuses a `value` for which a requirement does not hold.
pub(crate) fn require(holds: bool, kind: ErrorKind, requirement: &str, value: f64) -> Result<()> {
    if holds {
        return Ok(());
    }
    let message = if value == 0.0 || (1e-5..1e16).contains(&value.abs()) {
        format!("{requirement}, but is {value}")
    } else {
        format!("{requirement}, but is {value:e}")
    };
    Err(Error::new(kind, message))
}

/// Refuses a list of the wrong length.
pub(crate) fn require_length(what: &str, found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    let message = format!("the number of {what} must be {expected}, but is {found}");
    Err(Error::new(ErrorKind::Mismatch, message))
}

/// Refuses an input or a coefficient that is missing or huge, and names its column.
pub(crate) fn require_inputs(inputs: &[f64], kind: ErrorKind) -> Result<()> {
    let is_bad = |value: &f64| value.is_nan() || value.abs() > LARGEST;
    let Some(column) = inputs.iter().position(is_bad) else {
        return Ok(());
    };
    let requirement = format!("the value in column {column} must be between -1e100 and 1e100");
    require(false, kind, &requirement, inputs[column]).map_err(|error| error.in_columns([column]))
}

/// Refuses the index of a column that the design does not have.
pub(crate) fn require_column(column: usize, columns: usize) -> Result<()> {
    if column < columns {
        return Ok(());
    }
    let message = format!("there is no column at index {column}: the design has {columns}");
    Err(Error::new(ErrorKind::InvalidParameter, message))
}
