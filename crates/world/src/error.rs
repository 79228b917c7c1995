//! Why a run stopped, and where.

use std::fmt::{self, Display};
use std::path::PathBuf;

/// A result whose error is ready to show to the user.
pub type Result<T> = std::result::Result<T, Error>;

/// A message that names the cause and the place.
///
/// It is no [`std::error::Error`], so that `?` can turn any of those into it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    /// From the outermost, such as a file, to the innermost, such as a line.
    place: Vec<String>,
    cause: String,
    excerpt: Vec<String>,
    /// A file that is still worth writing, with its bytes.
    salvage: Option<Box<(PathBuf, Vec<u8>)>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// Bad data, a bad file or a failed check.
    Data,
    /// Options that make no sense, whatever the data.
    Usage,
}

impl Error {
    pub fn data(cause: impl Display) -> Self {
        Self {
            kind: ErrorKind::Data,
            place: Vec::new(),
            cause: cause.to_string(),
            excerpt: Vec::new(),
            salvage: None,
        }
    }

    pub fn usage(cause: impl Display) -> Self {
        Self {
            kind: ErrorKind::Usage,
            ..Self::data(cause)
        }
    }

    /// Puts a place, such as a file and a line, in front of the message.
    pub fn at(mut self, place: impl Display) -> Self {
        let place = Some(place.to_string()).filter(|place| !place.is_empty());
        self.place.splice(..0, place);
        self
    }

    /// The same, for an error about the data that names no place yet.
    pub fn in_data(self, place: impl FnOnce() -> String) -> Self {
        if self.is_about_data() {
            self.at(place())
        } else {
            self
        }
    }

    /// Whether it is about the rows as a whole, and no option or file in particular.
    pub fn is_about_data(&self) -> bool {
        self.place.is_empty() && self.kind == ErrorKind::Data
    }

    /// The same, as a fault of the table and not of the options alone.
    pub fn about_data(self) -> Self {
        Self {
            kind: ErrorKind::Data,
            ..self
        }
    }

    /// Adds lines that quote the user's text and mark the place, for a font of fixed width.
    pub fn with_excerpt(self, excerpt: Vec<String>) -> Self {
        Self { excerpt, ..self }
    }

    /// Adds the saved fit of rows that are sound, but too few to be fitted by themselves.
    pub fn with_salvage(self, file: Option<(PathBuf, Vec<u8>)>) -> Self {
        let salvage = file.map(Box::new);
        Self { salvage, ..self }
    }

    pub fn take_salvage(&mut self) -> Option<(PathBuf, Vec<u8>)> {
        self.salvage.take().map(|file| *file)
    }

    pub fn excerpt(&self) -> &[String] {
        &self.excerpt
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub fn cause(&self) -> &str {
        &self.cause
    }

    pub fn place(&self) -> &[String] {
        &self.place
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place
            .iter()
            .try_for_each(|place| write!(formatter, "{place}: "))?;
        formatter.write_str(&self.cause)
    }
}

impl<Cause: std::error::Error> From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self::data(cause)
    }
}
