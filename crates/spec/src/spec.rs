//! What is assumed and what is asked. A part that is empty, `None` or `false` has its default.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::path::public_path;
use crate::prior::Prior;
use crate::values::{
    BasisKind, Best, Derivation, InputValue, Mark, NoiseKind, Row, Ruler, Settings, Truth,
};

/// One model and its questions. The tables that it is fitted to are no part of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spec {
    /// A family's name, `regression`, `logistic` or `poisson`.
    pub model: String,
    pub columns: Columns,
    pub reading: Reading,
    pub terms: Terms,
    pub assumptions: Assumptions,
    pub questions: Questions,
    pub storage: Storage,
    pub teaching: Teaching,
}

impl Spec {
    pub fn new(model: impl Into<String>) -> Self {
        Self {
            model: model.into(),
            ..Self::default()
        }
    }

    /// Another model of the same rows, with the questions that any model has. A prior and the other
    /// questions belong to a model, so they are left behind.
    pub fn with_model(&self, model: &str) -> Self {
        let mut spec = Self {
            columns: self.columns.clone(),
            reading: self.reading.clone(),
            ..Self::new(model)
        };
        spec.questions.level = self.questions.level;
        spec.questions.best = self.questions.best;
        spec.questions.control.clone_from(&self.questions.control);
        spec.assumptions.as_stated = self.assumptions.as_stated;
        spec.teaching.seed = self.teaching.seed;
        spec.storage.resume.clone_from(&self.storage.resume);
        spec
    }

    /// Leaves of each file that it reads only what a page may show.
    pub fn hide_folders(&mut self) {
        let files = [
            &mut self.questions.predict,
            &mut self.questions.unknowns,
            &mut self.teaching.sets,
        ];
        for path in files.into_iter().flatten().chain(&mut self.storage.resume) {
            *path = public_path(path);
        }
    }

    /// The mass of every interval.
    pub fn level(&self) -> f64 {
        self.questions.level.unwrap_or(0.95)
    }

    pub fn seed(&self) -> u64 {
        self.teaching.seed.unwrap_or(0)
    }

    /// Whether rows may vary more than the model says.
    pub fn has_extra_noise(&self) -> bool {
        self.assumptions.noise == Some(NoiseKind::Extra)
    }

    /// Whether it is a regression of outcomes or counts, whose curve passes through a link.
    pub fn has_link(&self) -> bool {
        matches!(self.model.as_str(), "logistic" | "poisson")
    }

    /// Whether it is a regression that has no closed form at any value of a hyperparameter.
    pub fn is_generalized(&self) -> bool {
        self.has_link() || self.assumptions.noise == Some(NoiseKind::Heavy)
    }

    /// Whether this is `normal` with a noise model or a formula, which is a regression on no input.
    pub fn is_regression_on_nothing(&self) -> bool {
        self.model == "normal"
            && (self.assumptions.noise.is_some() || self.columns.formula.is_some())
    }
}

/// Which columns the model reads, and what each is for.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Columns {
    /// The response, or one column for each category.
    pub y: Vec<String>,
    pub x: Vec<String>,
    /// A regression in R's notation, which names its own columns.
    pub formula: Option<String>,
    pub trials: Option<String>,
    pub exposure: Option<String>,
    pub censored: Option<String>,
    /// The opposite of `censored`.
    pub event: Option<String>,
    pub sigma: Option<String>,
    pub precision: Option<String>,
    pub weight: Option<String>,
    pub group: Option<String>,
    /// A column, or `row` for the rows' own order.
    pub time: Option<String>,
    /// Rows or summaries that were typed in place of a table.
    pub given: Vec<Row>,
}

/// What a table's file leaves open.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub delimiter: Option<String>,
    pub decimal: Option<String>,
    /// The label that means yes.
    pub success: Option<String>,
    pub missing: Vec<String>,
    pub date_format: Option<String>,
    /// What parts the labels of a cell that holds several.
    pub split: Option<String>,
    pub no_header: bool,
    pub first_line: Option<u64>,
    pub last_line: Option<u64>,
    /// The condition that a row must meet to be used.
    pub filter: Option<String>,
}

/// A regression's terms, where no formula states them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terms {
    /// More than one degree makes as many models, which are compared.
    pub degree: Option<RangeInclusive<usize>>,
    pub basis: Option<BasisKind>,
    pub center: Option<InputValue>,
    pub scale: Option<f64>,
    /// The span of each input's basis, or of each of a formula's splines.
    pub range: Vec<[InputValue; 2]>,
    pub no_intercept: bool,
    /// Whether every subset of the terms is weighed.
    pub select: bool,
}

/// What is taken to be true before the data.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assumptions {
    /// The likelihood's constants.
    pub known: Option<Settings>,
    pub categories: Vec<String>,
    pub prior: Prior,
    pub flat_intercept: bool,
    pub standardized: bool,
    pub pool: bool,
    /// Overrides the pooling that a resumed fit remembers.
    pub no_pool: bool,
    pub noise: Option<NoiseKind>,
    /// Whether the model answers as it stands, even where a check finds one that fits better.
    pub as_stated: bool,
}

/// What is asked of the posterior.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Questions {
    pub level: Option<f64>,
    pub above: Vec<Mark>,
    pub below: Vec<Mark>,
    pub derive: Vec<Derivation>,
    /// The factor whose labels' marginal means are compared.
    pub compare: Option<String>,
    pub best: Option<Best>,
    pub control: Option<String>,
    pub equals: Option<Mark>,
    /// How many trials, units of exposure or observations to forecast.
    pub next: Option<f64>,
    pub exceeds: Option<f64>,
    /// The share of the observations that lie below the value that is sought.
    pub quantile: Option<f64>,
    /// The numbers of rows after which the posterior is given too.
    pub steps: Vec<usize>,
    pub predict_at: Vec<InputValue>,
    /// A table of rows to predict at.
    pub predict: Option<PathBuf>,
    /// Readings whose inputs are sought.
    pub invert: Vec<f64>,
    pub replicates: Option<u32>,
    /// A table of such readings.
    pub unknowns: Option<PathBuf>,
}

impl Questions {
    /// Drops the questions that name parameters, for a model whose parameters are others.
    pub fn forget_parameters(&mut self) {
        self.above.clear();
        self.below.clear();
        self.derive.clear();
    }
}

/// Where sufficient statistics come from, and go.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Storage {
    pub save: Option<PathBuf>,
    pub resume: Vec<PathBuf>,
}

/// The experiments and fixed grids that lessons use.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Teaching {
    pub grid: Option<Ruler>,
    /// The curve behind made-up data.
    pub truth: Option<Truth>,
    pub alphas: Vec<f64>,
    pub alpha_grid: Option<Ruler>,
    pub sigma_grid: Option<Ruler>,
    /// How many data sets to measure coverage on.
    pub simulate: Option<u32>,
    /// A table of such sets.
    pub sets: Option<PathBuf>,
    pub covered: Vec<(f64, f64)>,
    pub gap: Vec<(f64, f64)>,
    pub seed: Option<u64>,
}
