use std::fmt;

/// Why a grid could not be built, evaluated or queried.
///
/// The message names the value at fault; [`Error::kind`] is for programs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A bound, a number of points or a probability is out of range.
    InvalidParameter,
    /// The grid has too many axes or cells.
    TooLarge,
    /// The log-prior or the log-likelihood returned NaN inside the grid, or +∞ over a region.
    InvalidDensity,
    /// Prior × likelihood is zero at every point.
    NoMass,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { kind, message }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidParameter, message)
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
