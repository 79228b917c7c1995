//! The results that only a conjugate family has.

use conjugate_distributions::{Interval, Univariate};
use conjugate_world::Result;
use serde::Serialize;

use super::estimate::{Belief, Estimate, PointHypothesis};

#[derive(Debug, Clone, Serialize)]
pub struct FamilyResults {
    /// The data's share of the posterior, against the prior's.
    pub data_weight: Option<f64>,
    /// Absent where each row has its own σ, since the next row's is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predictive: Option<Predictive>,
    /// For an exposure like the rows', where none was asked for and theirs is far from one.
    #[serde(skip)]
    pub typical: Option<Predictive>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub components: Vec<Component>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point_hypothesis: Option<PointHypothesis>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

impl FamilyResults {
    /// The forecast that is worth showing.
    pub fn forecast(&self) -> Option<&Predictive> {
        self.typical.as_ref().or(self.predictive.as_ref())
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Predictive {
    pub next: f64,
    /// Absent where there are categories.
    #[serde(flatten)]
    pub total: Option<Forecast>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<Forecast>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Forecast {
    /// Set for a category.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub median: f64,
    pub interval: Interval,
    /// What `--exceeds` asks about, and the chance of passing it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exceeds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability_exceeds: Option<f64>,
    /// The same with the MLE taken for the truth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plug_in: Option<Box<Forecast>>,
    #[serde(skip)]
    pub is_discrete: bool,
    #[serde(skip)]
    pub support: Interval,
}

impl Forecast {
    pub fn new(distribution: &dyn Univariate, level: f64, exceeds: Option<f64>) -> Result<Self> {
        Ok(Self {
            name: None,
            mean: distribution.mean(),
            sd: distribution.sd(),
            median: distribution.median(),
            interval: distribution.interval(level)?,
            exceeds,
            probability_exceeds: exceeds.map(|value| distribution.survival(value)),
            plug_in: None,
            is_discrete: distribution.is_discrete(),
            support: distribution.support(),
        })
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Component {
    pub weight: f64,
    pub prior_weight: f64,
    pub prior: Belief,
    pub posterior: Belief,
    pub ln_evidence: f64,
}

/// The posterior after the first `rows` rows.
#[derive(Debug, Clone, Serialize)]
pub struct Step {
    pub rows: usize,
    pub posterior: Belief,
    pub parameters: Vec<Estimate>,
    pub data_weight: Option<f64>,
    pub ln_evidence: Option<f64>,
    /// Of the rows since the step before, with that step's posterior as the prior.
    pub batch_ln_evidence: Option<f64>,
}
