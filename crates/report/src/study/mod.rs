//! What the user asks for, whether by flags, a study file or the built-in course.

mod course;
mod file;
mod options;
pub mod values;
mod wording;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use include_dir::Dir;

pub use course::{course, course_folder};
pub use file::{FILE_NAME, load};
pub use options::{BasisKind, Options, Output};
pub use wording::{Text, Wording, WordingFlags};

use crate::error::{Error, Result};
use crate::table::Source;

/// One page's worth of analyses.
#[derive(Debug, Clone)]
pub struct Study {
    /// The name of its output folder.
    pub name: String,
    pub title: Option<Text>,
    pub summary: Option<Text>,
    /// The heading that the contents page lists it under.
    pub part: Option<Text>,
    /// Its place in the reading order.
    pub order: Option<i64>,
    /// The page's opening, in place of the first analysis's answer.
    pub answer: Option<Prose>,
    pub prose: Option<Prose>,
    /// At least one.
    pub analyses: Vec<Analysis>,
    pub output: Output,
    /// The command that builds it again.
    pub command: String,
}

/// A template over the results.
#[derive(Debug, Clone)]
pub struct Prose {
    pub text: Text,
    /// Where the text stands, for errors.
    pub place: Text,
}

/// One model on one set of data.
#[derive(Debug, Clone)]
pub struct Analysis {
    /// Set when the study names its analyses.
    pub name: Option<String>,
    pub model: String,
    pub data: Vec<PathBuf>,
    pub options: Options,
    pub wording: Wording,
    pub home: Home,
    pub origin: Origin,
}

impl Analysis {
    /// An error about one option, placed at its flag or at its line in the study file.
    pub fn blame(&self, key: &str, cause: impl Display) -> Error {
        self.origin.blame(key, cause)
    }

    pub fn is_given(&self, key: &str) -> bool {
        self.origin.keys.contains_key(key)
    }
}

/// Which options were given, and where.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// The study file, unless the options were flags.
    pub file: Option<String>,
    /// Each key given, with its line in that file.
    pub keys: BTreeMap<String, usize>,
}

impl Origin {
    fn blame(&self, key: &str, cause: impl Display) -> Error {
        match (&self.file, self.keys.get(key)) {
            (None, _) if matches!(key, "model" | "data") => Error::usage(cause),
            (None, _) => Error::usage(cause).at(format!("--{key}")),
            (Some(file), Some(line)) => Error::data(cause).at(format!("{file}:{line}: {key}")),
            (Some(file), None) => Error::data(cause).at(format!("{file}: {key}")),
        }
    }
}

/// What a study's relative paths start from.
#[derive(Debug, Clone)]
pub enum Home {
    Folder(PathBuf),
    Course(&'static Dir<'static>),
}

impl Home {
    pub fn path(&self, relative: &Path) -> PathBuf {
        match self {
            Self::Folder(folder) => folder.join(relative),
            Self::Course(folder) => folder.path().join(relative),
        }
    }

    /// Calls `read` with the table at `relative`.
    pub fn with_table<T>(
        &self,
        relative: &Path,
        read: impl FnOnce(Source<'_>) -> Result<T>,
    ) -> Result<T> {
        let path = self.path(relative);
        match self {
            _ if relative == Path::new("-") => read(Source::StandardInput),
            Self::Folder(_) => read(Source::File(&path)),
            Self::Course(folder) => read(Source::Embedded {
                name: &path.to_string_lossy(),
                bytes: course::file(folder, &path)?,
            }),
        }
    }

    /// The whole of a study file or a prose file.
    fn text(&self, relative: &Path) -> Result<String> {
        let path = self.path(relative);
        match self {
            Self::Folder(_) => crate::text_file::read(&path, 1 << 20),
            Self::Course(folder) => {
                Ok(String::from_utf8_lossy(course::file(folder, &path)?).into_owned())
            }
        }
    }
}
