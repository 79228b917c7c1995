//! The crate's one error type.

use std::fmt::{self, Display};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer. Its message names the place, such as a field of the spec or a table's line, and
/// then the cause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(conjugate_world::Error);

/// The broad cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The spec or the question makes no sense, whatever the data are.
    Spec,
    /// The data cannot be read, or cannot answer the question.
    Data,
}

impl Error {
    pub(crate) fn new(inner: conjugate_world::Error) -> Self {
        Self(inner)
    }

    pub(crate) fn of_spec(cause: impl Display) -> Self {
        Self(conjugate_world::Error::usage(cause))
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        match self.0.kind() {
            conjugate_world::ErrorKind::Usage => ErrorKind::Spec,
            conjugate_world::ErrorKind::Data => ErrorKind::Data,
        }
    }

    /// For a fault in a formula, lines that quote it and mark the place. They need a font of fixed width.
    pub fn excerpt(&self) -> &[String] {
        self.0.excerpt()
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl From<conjugate_distributions::Error> for Error {
    fn from(error: conjugate_distributions::Error) -> Self {
        Self(error.into())
    }
}
