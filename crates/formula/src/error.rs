//! The crate's one error type.

use std::fmt::{self, Display};
use std::ops::Range;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a formula, or a row under it, was refused. The message names the cause, and the accessors
/// give the place as data.
///
/// ```
/// use conjugate_formula::{ErrorKind, Formula};
///
/// let error = Formula::parse("y ~ ln(x)").unwrap_err();
/// assert_eq!((error.kind(), error.span()), (ErrorKind::Notation, Some(4..9)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Range<usize>>,
    row: Option<usize>,
    variables: Vec<usize>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is no formula, or asks for something that makes no sense.
    Notation,
    /// The formula has no value at a row, as `log(x)` has none at 0, or a label has no level.
    Undefined,
    /// The columns do not suit the formula: one is missing, say, or a factor has only one label.
    Data,
    /// A size is past the crate's limits.
    TooLarge,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            span: None,
            row: None,
            variables: Vec::new(),
        }))
    }

    pub(crate) fn data(message: impl Display) -> Self {
        Self::new(ErrorKind::Data, message)
    }

    pub(crate) fn notation(span: Range<usize>, message: impl Display) -> Self {
        Self::new(ErrorKind::Notation, message).at(span)
    }

    pub(crate) fn undefined(row: usize, variables: Vec<usize>, message: impl Display) -> Self {
        let mut error = Self::new(ErrorKind::Undefined, message);
        (error.0.row, error.0.variables) = (Some(row), variables);
        error
    }

    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.0.span = Some(span);
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The bytes of the formula's text that are at fault, if some are.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// The first row at fault, from 0 within the rows that were passed.
    pub fn row(&self) -> Option<usize> {
        self.0.row
    }

    /// The columns of that row that are at fault, as positions among those that were passed.
    pub fn variables(&self) -> &[usize] {
        &self.0.variables
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<conjugate_blr::Error> for Error {
    fn from(error: conjugate_blr::Error) -> Self {
        match error.kind() {
            conjugate_blr::ErrorKind::TooLarge => Self::new(ErrorKind::TooLarge, error),
            _ => Self::data(error),
        }
    }
}
