//! A study, whether it came from flags or from a file.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use conjugate_spec::{Field, Spec, Spelling};
use conjugate_world::{Error, Result, located};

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
    /// The page's opening, in place of the first analysis's answer. If it is empty, the page has none.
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
        options: Options,
        command: String,
    ) -> Result<Self> {
        if options.has("solutions") {
            let cause = "only a study's prose has solutions, so this goes with `report build`";
            return Err(Origin::default().blame("solutions", cause));
        }
        let spec = options
            .spec(model)
            .map_err(|(key, cause)| Origin::default().blame(key, cause))?;
        Ok(Self::of_spec(spec, data, &options, command))
    }

    /// The study of one analysis, whose page and output are as `options` say.
    pub fn of_spec(spec: Spec, data: Vec<PathBuf>, options: &Options, command: String) -> Self {
        let mut wording = Wording::of(options);
        Self {
            name: spec.model.clone(),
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
                spec,
                data,
                layout: Layout::of(options),
                wording,
                home: PathBuf::new(),
                origin: Origin::default(),
            }],
            output: Output::of(options),
            command,
        }
    }

    /// Every file and folder that it names, both as written and as the world finds it.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.output.templates.clone());
        for analysis in &self.analyses {
            let flags = keys::ANALYSIS.iter().filter(|flag| flag.is_path());
            let given = flags
                .flat_map(|flag| flag.written(&analysis.spec))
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
    pub spec: Spec,
    pub data: Vec<PathBuf>,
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

    /// The arguments of `report` that fit `spec` to this analysis's tables, from the working folder.
    /// `None` if a path is not UTF-8.
    pub fn arguments(&self, spec: &Spec) -> Option<Vec<String>> {
        let path = |path: &Path| self.path(path).to_str().map(str::to_owned);
        let mut words = vec!["fit".to_owned(), spec.model.clone()];
        for table in &self.data {
            let table = path(table)?;
            let looks_like_flag = table.starts_with('-') && table != "-";
            words.push(format!(
                "{}{table}",
                if looks_like_flag { "./" } else { "" }
            ));
        }
        for flag in keys::ANALYSIS {
            let values = flag
                .written(spec)
                .into_iter()
                .map(|value| match flag.is_path() {
                    true => path(value.as_ref()),
                    false => value.into_string().ok(),
                });
            words.extend(flag.words(&values.collect::<Option<Vec<_>>>()?));
        }
        Some(words)
    }

    /// Where the world finds a file that this analysis names.
    pub fn path(&self, relative: &Path) -> PathBuf {
        located(&self.home, relative)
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

impl Spelling for Origin {
    fn name(&self, field: Field) -> String {
        match self.file {
            None => format!("--{}", field.name()),
            Some(_) => format!("`{}`", field.name()),
        }
    }

    fn blame(&self, key: &str, cause: &dyn Display) -> Error {
        Self::blame(self, key, cause)
    }
}
