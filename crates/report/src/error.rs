//! Why a run stopped, and the exit status that says so.

use std::fmt::{self, Display};

/// A result whose error is ready to show to the user.
pub type Result<T> = std::result::Result<T, Error>;

/// A message that names the cause and the place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    message: String,
    usage: bool,
    has_place: bool,
}

impl Error {
    /// Bad data, a bad file or a failed check.
    pub fn data(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            usage: false,
            has_place: false,
        }
    }

    /// Options that make no sense, whatever the data.
    pub fn usage(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            usage: true,
            has_place: false,
        }
    }

    /// Puts a place, such as a file and a line, in front of the message.
    pub fn at(self, place: impl Display) -> Self {
        Self {
            message: format!("{place}: {}", self.message),
            has_place: true,
            ..self
        }
    }

    /// The same, for an error about the data that names no place yet.
    pub fn in_data(self, place: impl FnOnce() -> String) -> Self {
        if self.has_place || self.usage {
            self
        } else {
            self.at(place())
        }
    }

    pub fn exit_status(&self) -> u8 {
        if self.usage { 2 } else { 1 }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<conjugate_distributions::Error> for Error {
    fn from(error: conjugate_distributions::Error) -> Self {
        Self::data(error)
    }
}

impl From<conjugate_blr::Error> for Error {
    fn from(error: conjugate_blr::Error) -> Self {
        Self::data(error)
    }
}
