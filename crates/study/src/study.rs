//! A study, whether it came from flags or from a file.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use conjugate_world::{Error, Result, is_standard_input};

use crate::keys;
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
    /// Whether its page may link to the lab, which publishes the rows in use.
    pub links_to_lab: bool,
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
            links_to_lab: false,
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

    /// Every file and folder that it names, both as written and as the world finds it.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.output.templates.clone());
        for analysis in &self.analyses {
            let specs = keys::ANALYSIS.iter().filter(|spec| spec.is_path());
            let given = specs
                .flat_map(|spec| analysis.options.written(spec))
                .map(PathBuf::from);
            for path in given.chain(analysis.data.iter().cloned()) {
                paths.extend([analysis.path(&path), path]);
            }
            paths.extend(analysis.origin.file.iter().map(PathBuf::from));
        }
        let places = self.prose.iter().flat_map(|prose| prose.place.all());
        paths.extend(places.map(PathBuf::from));
        paths
    }
}

/// A path as a page may show it. One that leads out of the working folder would tell readers about
/// the author's machine, so only its last name is left.
pub fn public_path(path: &Path) -> PathBuf {
    let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    match path.file_name() {
        _ if path.components().all(is_inside) => path.to_owned(),
        // A command would take such a name for a flag.
        Some(name) if name.as_encoded_bytes().starts_with(b"-") => Path::new(".").join(name),
        Some(name) => name.into(),
        None => ".".into(),
    }
}

/// Whether a study's words are those of one of the course's lessons.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lineage {
    /// The study does not say.
    Unstated,
    /// Every text and key is meant for the study's own data.
    Own,
    /// It has a lesson's data and settings, so its warnings are part of the teaching.
    Lesson,
    /// It was copied from the lesson of this name, whose data or settings it no longer has.
    ChangedLesson(String),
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
