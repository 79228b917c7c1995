//! What an analysis found, as plain data. Serialized, it is the JSON that users get.
//!
//! A key that does not apply is left out. A number that does not exist, or is infinite, is `null`.

mod family;
mod regression;
mod warning;

use conjugate_distributions::{Interval, Univariate};
use conjugate_grid::{Reason, Verdict};
use serde::Serialize;

pub use family::*;
pub use regression::*;
pub use warning::{Quantity, Warning};

use crate::error::Result;

pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Results {
    pub format: u32,
    /// Set on a group's results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub model: String,
    pub rows: u64,
    pub level: f64,
    /// Absent under `--group`, where each group has its own.
    #[serde(flatten)]
    pub inference: Option<Inference>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Results>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    pub warnings: Vec<Warning>,
}

impl Results {
    /// The one inference, or each group's with the group's name.
    pub fn inferences(&self) -> impl Iterator<Item = (Option<&str>, &Inference)> {
        std::iter::once(self)
            .chain(&self.groups)
            .filter_map(|results| Some((results.name.as_deref(), results.inference.as_ref()?)))
    }

    pub fn fails_grid_check(&self) -> bool {
        self.inferences().any(|(_, inference)| {
            inference
                .grid
                .as_ref()
                .is_some_and(|grid| grid.verdict() == Some(Verdict::Disagrees))
        })
    }
}

/// What one model makes of one set of rows.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Inference {
    pub prior: Belief,
    pub posterior: Belief,
    pub parameters: Vec<Estimate>,
    pub ln_evidence: Option<f64>,
    /// Absent past three parameters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<GridCheck>,
    #[serde(flatten)]
    pub family: Option<FamilyResults>,
    #[serde(flatten)]
    pub regression: Option<RegressionResults>,
}

/// A prior or a posterior, under the keys of `--prior`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Belief {
    pub family: String,
    /// Set for a prior that was chosen by name, such as `jeffreys`.
    pub name: Option<String>,
    pub values: Vec<(String, Hyperparameter)>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Hyperparameter {
    Number(f64),
    Vector(Vec<f64>),
    Matrix(Vec<Vec<f64>>),
}

impl Belief {
    pub fn new(family: &str, numbers: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Self {
        let values = numbers
            .into_iter()
            .map(|(key, number)| (key.into(), Hyperparameter::Number(number)))
            .collect();
        Self {
            family: family.to_owned(),
            name: None,
            values,
        }
    }

    /// A prior that is known by its name alone.
    pub fn named(name: &str) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..Self::default()
        }
    }

    /// Every number, in order.
    pub fn numbers(&self) -> Vec<f64> {
        let numbers = self.values.iter().flat_map(|(_, value)| match value {
            Hyperparameter::Number(number) => vec![*number],
            Hyperparameter::Vector(numbers) => numbers.clone(),
            Hyperparameter::Matrix(rows) => rows.concat(),
        });
        numbers.collect()
    }
}

impl Serialize for Belief {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("family", &self.family)?;
        self.name
            .iter()
            .try_for_each(|name| map.serialize_entry("name", name))?;
        self.values
            .iter()
            .try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}

/// One quantity's distribution, in a few numbers.
#[derive(Debug, Clone, Serialize)]
pub struct Estimate {
    pub name: String,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub median: f64,
    pub mode: Option<f64>,
    pub interval: Interval,
    pub hdr: Vec<Interval>,
    #[serde(flatten)]
    pub exceedance: Option<Exceedance>,
    #[serde(flatten)]
    pub student: Option<Student>,
    /// Given for a family's parameters, though it may not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mle: Option<Option<f64>>,
    #[serde(skip)]
    pub support: Interval,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Exceedance {
    pub limit: f64,
    pub probability_above: f64,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Student {
    pub scale: f64,
    pub dof: f64,
}

impl Estimate {
    pub fn new(
        name: &str,
        distribution: &dyn Univariate,
        level: f64,
        limit: Option<f64>,
    ) -> Result<Self> {
        Ok(Self {
            name: name.to_owned(),
            mean: distribution.mean(),
            sd: distribution.sd(),
            median: distribution.median(),
            mode: distribution.mode(),
            interval: distribution.interval(level)?,
            hdr: distribution.hdr(level)?,
            exceedance: limit.map(|limit| Exceedance {
                limit,
                probability_above: distribution.survival(limit),
            }),
            student: None,
            mle: None,
            support: distribution.support(),
        })
    }

    /// The mean, unless a heavy tail leaves the median as the only typical value.
    pub fn typical(&self) -> f64 {
        self.mean
            .filter(|&mean| self.sd.is_some() && self.interval.contains(mean))
            .unwrap_or(self.median)
    }
}

/// Two groups' values of one parameter.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    pub first: String,
    pub second: String,
    pub parameter: String,
    /// That the first's is the greater.
    pub probability_greater: f64,
    /// First minus second.
    pub difference: Estimate,
    /// First over second, for a positive parameter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratio: Option<Estimate>,
}

impl Comparison {
    pub fn is_first_higher(&self) -> bool {
        self.probability_greater >= 0.5
    }
}

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum GridCheck {
    Run {
        verdict: Verdict,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<Reason>,
        rows: usize,
        cells: usize,
        max_density_difference: f64,
        total_variation: f64,
        ln_evidence_difference: Option<f64>,
    },
    NotRun {
        verdict: NotRun,
        reason: Obstacle,
        rows: usize,
    },
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NotRun {
    NotRun,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    /// Only saved statistics were given.
    NoRows,
    /// The sampled rows leave a posterior that is improper, or narrower than a grid can resolve.
    Degenerate,
}

impl GridCheck {
    pub fn not_run(reason: Obstacle) -> Self {
        Self::NotRun {
            verdict: NotRun::NotRun,
            reason,
            rows: 0,
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::Run { verdict, .. } => Some(*verdict),
            Self::NotRun { .. } => None,
        }
    }
}

/// A file that went into a result.
#[derive(Debug, Clone)]
pub struct Source {
    pub name: String,
    pub sha256: String,
}
