//! The crate's one error type.

use std::fmt;

/// What went wrong, for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A parameter, hyperparameter, probability or other argument is out of range.
    InvalidParameter,
    /// A datum is impossible under the model, or its weight is not a frequency.
    InvalidData,
    /// A prior or posterior does not integrate to one, and the answer needs it to.
    Improper,
    /// Two things that must agree in size or in their known constants do not.
    Mismatch,
    /// The model has no such answer, or none in closed form.
    Unsupported,
    /// A result does not fit in an `f64`.
    Overflow,
    /// A size is past the crate's limits.
    TooLarge,
}

/// An error that names its cause and, in a batch, the datum at fault.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, ErrorKind};
///
/// let error = Beta::new(-1.0, 2.0).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidParameter);
/// assert_eq!(error.to_string(), "a must be positive and finite, but is -1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    index: Option<usize>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error for a family or distribution defined outside this crate to return.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            index: None,
        }))
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The position, from zero, of the datum that made a batch fail.
    pub fn index(&self) -> Option<usize> {
        self.0.index
    }

    /// The message without the index, for callers that name the place their own way.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    #[cold]
    pub(crate) fn at(mut self, index: usize) -> Self {
        self.0.index = Some(index);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(index) = self.0.index {
            write!(f, "datum at index {index}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
