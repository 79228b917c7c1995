//! The results that only a regression has.

use std::collections::BTreeMap;

use conjugate_distributions::Interval;
use conjugate_formula::Transform;
use serde::Serialize;

use super::contrasts::Contrasts;
use super::effect::{Band, Effect, NamedValues, Value};
use super::estimate::PointHypothesis;
use super::generalized::GeneralizedResults;
use super::mixed::{KnownGroup, MixedResults};
use crate::time::step::TimeStep;

#[derive(Debug, Clone, Default, Serialize)]
pub struct RegressionResults {
    /// The most probable one, of a range.
    pub degree: usize,
    /// Those that are fixed, by the user or by empirical Bayes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hyperparameters: Option<Hyperparameters>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compared_by: Option<Criterion>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<Model>,
    #[serde(flatten)]
    pub selection: Option<Selection>,
    #[serde(flatten)]
    pub layout: Layout,
    /// Of least squares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r_squared: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    #[serde(flatten)]
    pub mixed: Option<MixedResults>,
    #[serde(flatten)]
    pub generalized: Option<GeneralizedResults>,
    #[serde(flatten)]
    pub contrasts: Option<Contrasts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point_hypothesis: Option<PointHypothesis>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub predictions: Vec<Prediction>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inversions: Vec<Inversion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<DetectionLimits>,
    /// Set under AR(1) noise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Timing>,
    /// The last of the rows that were forecast.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predictive: Option<super::family::Predictive>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sensitivity: Vec<Sensitivity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub empirical_bayes: Option<Optimum>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub empirical_bayes_on_grid: Option<Optimum>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
}

/// What orders a series, and how long the step is that ρ belongs to.
#[derive(Debug, Clone, Serialize)]
pub struct Timing {
    /// `None` if it is the rows' position.
    pub column: Option<String>,
    #[serde(skip)]
    pub is_date: bool,
    pub step: TimeStep,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Hyperparameters {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alpha: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sigma: Option<f64>,
}

/// Which weights a Normal prior covers, and in what units.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Layout {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub flat_intercept: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub standardized: bool,
}

/// Which terms matter.
#[derive(Debug, Clone, Serialize)]
pub struct Selection {
    pub terms: Vec<Term>,
    pub subsets_weighed: usize,
    /// The most probable few, the best first.
    pub subsets: Vec<Subset>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Term {
    pub name: String,
    /// That it is in the model.
    pub probability: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Subset {
    pub terms: Vec<String>,
    /// Against no terms.
    pub ln_bayes_factor: f64,
    pub probability: f64,
}

/// Where the Bayes factors between degrees come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Criterion {
    Evidence,
    ZellnerSiow,
    /// The g-prior's.
    Zellner,
}

#[derive(Debug, Clone, Serialize)]
pub struct Model {
    pub degree: usize,
    /// Of the least-squares fit.
    pub rmse: f64,
    pub ln_evidence: Option<f64>,
    /// Against the first model.
    pub ln_bayes_factor: f64,
    pub probability: f64,
    #[serde(flatten)]
    pub split: Option<Split>,
}

/// ln evidence = fit − complexity.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Split {
    pub fit: f64,
    pub complexity: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Prediction {
    pub x: Vec<f64>,
    pub mean: f64,
    pub epistemic_sd: Option<f64>,
    pub sd: Option<f64>,
    /// For a new observation, or for the curve if its noise is unknown.
    #[serde(skip)]
    pub interval: Interval,
    /// The same, but only ever for a new observation.
    #[serde(rename = "interval")]
    pub observation: Option<Interval>,
    /// For the curve itself.
    pub epistemic_interval: Interval,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub truth: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<NoiseSource>,
    /// In a forecast, how many steps after the last row it comes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// In a forecast, its time, unless that is only the row's position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Value>,
    /// The inputs by name, where some are labels or dates.
    #[serde(skip_serializing_if = "NamedValues::is_empty")]
    pub at: NamedValues,
    /// In a mixed model, its group in each factor.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<KnownGroup>,
    /// Where the rest is a probability or a rate: a new row's count, if its trials or exposure are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<super::family::Predictive>,
    /// Set where the rest is on a formula's transformed scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_units: Option<OwnUnits>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct OwnUnits {
    #[serde(flatten)]
    pub band: Band,
    pub epistemic_interval: Interval,
}

impl Prediction {
    pub(crate) fn through(self, transform: Option<&Transform>) -> Self {
        let own_units = transform.map(|transform| OwnUnits {
            band: Band {
                median: self.mean,
                interval: self.interval,
            }
            .undone(transform),
            epistemic_interval: transform.undo_interval(self.epistemic_interval),
        });
        Self { own_units, ..self }
    }

    /// As a reader wants it. Under a transform the centre is a median, and there is no sd.
    pub fn in_own_units(&self) -> Self {
        match self.own_units {
            Some(OwnUnits {
                band,
                epistemic_interval,
            }) => Self {
                mean: band.median,
                interval: band.interval,
                observation: self.observation.and(Some(band.interval)),
                epistemic_interval,
                sd: None,
                epistemic_sd: None,
                ..self.clone()
            },
            None => self.clone(),
        }
    }
}

/// Where a new row's noise came from, when each row has its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NoiseSource {
    Given,
    Interpolated,
    /// So the interval is the curve's alone.
    Unknown,
    /// So the interval is for a new study's true value.
    Excluded,
}

/// The least x that can be told from a blank.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct DetectionLimits {
    pub decision: Option<f64>,
    pub detection: Option<f64>,
    /// The blank's one-sided bound.
    pub reading: f64,
}

/// The input behind a measured output.
#[derive(Debug, Clone, Serialize)]
pub struct Inversion {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<String>,
    pub y: f64,
    /// Where the mean curve meets `y`, if it does.
    pub x: Option<f64>,
    /// `None` where the data cannot bound it.
    pub interval: Option<Interval>,
    /// Other inputs that explain `y` as well, on a curve that turns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Interval>,
    /// Every input that explains `y`, in order.
    pub region: Vec<Interval>,
    /// How many readings `y` is the mean of.
    pub replicates: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<NoiseSource>,
}

/// The comparison of degrees at another α.
#[derive(Debug, Clone, Serialize)]
pub struct Sensitivity {
    pub alpha: f64,
    pub degree: usize,
    pub models: Vec<Model>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Optimum {
    pub alpha: f64,
    pub sigma: f64,
    pub ln_evidence: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Coverage {
    pub sets: usize,
    /// Absent when the sets came from a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    pub methods: BTreeMap<Method, MethodCoverage>,
    /// Of the σ that empirical Bayes chose for each set.
    pub median_sigma: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    PlugIn,
    TrueNoise,
    SmallNoise,
    Empirical,
    Hierarchical,
    /// As `TrueNoise`, on curves drawn from the prior.
    PriorDraws,
}

impl Method {
    /// Its name in the JSON, which its message shares.
    pub fn key(self) -> String {
        serde_json::to_value(self)
            .ok()
            .and_then(|name| name.as_str().map(str::to_owned))
            .unwrap_or_default()
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct MethodCoverage {
    pub covered: Hits,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<Hits>,
    /// The method's predictive sd on the study's own data, at each of the predictions' inputs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sd: Vec<f64>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Hits {
    pub hits: usize,
    pub points: usize,
    pub coverage: f64,
    /// The Monte Carlo error, taken across data sets.
    pub error: Option<f64>,
}
