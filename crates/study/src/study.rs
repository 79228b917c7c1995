//! A study, whether it came from flags or from a file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use conjugate_world::{Error, Result, is_standard_input};

use crate::options::Options;
use crate::output::Output;
use crate::wording::{Layout, Text, Wording};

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
    pub lineage: Lineage,
    /// Whether it is one of the course's lessons as written, whose warnings are part of the teaching.
    pub is_lesson: bool,
    /// Set for a copy of a lesson whose data or settings have changed.
    pub departure: Option<Departure>,
    /// At least one.
    pub analyses: Vec<Analysis>,
    pub output: Output,
    /// The command that builds it again.
    pub command: String,
}

impl Study {
    /// The study of one analysis that `report fit` makes.
    pub fn from_flags(
        model: String,
        data: Vec<PathBuf>,
        mut options: Options,
        command: String,
    ) -> Self {
        let (output, mut wording) = (Output::take(&mut options), Wording::take(&mut options));
        Self {
            name: model.clone(),
            title: wording.title.take(),
            summary: None,
            part: None,
            order: None,
            answer: None,
            prose: None,
            lineage: Lineage::Own,
            is_lesson: false,
            departure: None,
            analyses: vec![Analysis {
                name: None,
                model,
                data,
                layout: Layout::take(&mut options),
                options,
                wording,
                home: PathBuf::new(),
                origin: Origin::default(),
            }],
            output,
            command,
        }
    }
}

/// What the key `lesson` says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lineage {
    Unstated,
    Lesson(String),
    /// Every text and key is meant for the study's own data.
    Own,
}

/// What a copy of a lesson still has of it.
#[derive(Debug, Clone, Default)]
pub struct Departure {
    pub lesson: String,
    /// Whether only settings have changed.
    pub own_data: bool,
    /// The lesson's lines of prose, which are left out if they cannot be filled in.
    pub lines: BTreeSet<String>,
    /// Lines that are left out in any case.
    pub stale: BTreeSet<String>,
    /// The lesson's keys that were taken out.
    pub unused: BTreeSet<String>,
    /// Whether one of those asked for results, which any line may use.
    pub has_lost_results: bool,
    /// The lesson's assumptions and questions that are still in force.
    pub assumed: BTreeSet<&'static str>,
}

impl Departure {
    /// Whether it is no fault of the user's if `line` cannot be filled in.
    pub fn excuses(&self, line: &str) -> bool {
        self.is_borrowed(line) || self.has_lost_results && !line.is_empty()
    }

    pub fn is_borrowed(&self, line: &str) -> bool {
        self.lines.contains(line.trim()) || self.stale.contains(line.trim())
    }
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
    pub layout: Layout,
    /// What its relative paths start from.
    pub home: PathBuf,
    pub origin: Origin,
}

impl Analysis {
    /// An error about one option, placed at its flag or at its line in the study file.
    pub fn blame(&self, key: &str, cause: impl Display) -> Error {
        self.origin.blame(key, cause)
    }

    /// Refuses the first of `keys` that was given.
    pub fn refuse(&self, keys: &[&str], cause: &str) -> Result<()> {
        let given = keys.iter().find(|key| self.options.has(key));
        given.map_or(Ok(()), |key| Err(self.blame(key, cause)))
    }

    /// Where the world finds a file that this analysis names.
    pub fn path(&self, relative: &Path) -> PathBuf {
        if is_standard_input(relative) {
            relative.to_owned()
        } else {
            self.home.join(relative)
        }
    }
}

/// Where options were given.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// The study file, unless the options were flags.
    pub file: Option<String>,
    /// Each key given, with its line in that file.
    pub keys: BTreeMap<String, usize>,
}

impl Origin {
    pub(crate) fn blame(&self, key: &str, cause: impl Display) -> Error {
        match (&self.file, self.keys.get(key)) {
            (None, _) if matches!(key, "model" | "data") => Error::usage(cause),
            (None, _) => Error::usage(cause).at(format!("--{key}")),
            (Some(file), Some(line)) => Error::data(cause).at(format!("{file}:{line}: {key}")),
            (Some(file), None) => Error::data(cause).at(format!("{file}: {key}")),
        }
    }
}
