//! The results of one analysis.

use conjugate_distributions::Tail;
use conjugate_grid::Verdict;
use conjugate_spec::Spec;
use serde::Serialize;

use super::check::CheckReport;
use super::contrasts::Comparison;
use super::estimate::{Belief, Estimate};
use super::family::FamilyResults;
use super::grid::GridCheck;
use super::hypotheses::{Hypothesis, Update};
use super::pool::PoolResults;
use super::regression::RegressionResults;
use super::warning::Warning;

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
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<Filter>,
    /// Absent under `--group`, where each group has its own.
    #[serde(flatten)]
    pub inference: Option<Inference>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Results>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    /// A group's chance of being the best in the [`Ranking`]'s quantity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability_best: Option<f64>,
    /// How far a group falls short of the best on average, which may not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_loss: Option<Option<f64>>,
    /// For one set of parameters in all groups, against one for each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ln_bayes_factor_same: Option<f64>,
    /// The population's share in a pooled group's estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shrinkage: Option<f64>,
    #[serde(flatten)]
    pub pool: Option<PoolResults>,
    #[serde(skip)]
    pub ranking: Option<Ranking>,
    /// Set if these results are not the stated model's, because that failed a check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repair: Option<Repair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternative: Option<Alternative>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Repair {
    #[serde(flatten)]
    pub model: OtherModel,
    pub as_stated: Brief,
}

/// What a remedy that changes the question would answer.
#[derive(Debug, Clone, Serialize)]
pub struct Alternative {
    #[serde(flatten)]
    pub model: OtherModel,
    #[serde(flatten)]
    pub results: Brief,
}

/// A model that a failed check led to.
#[derive(Debug, Clone, Serialize)]
pub struct OtherModel {
    /// The check's.
    pub code: &'static str,
    pub model: String,
    /// The options of `report fit` that state the `spec`. The front end fills them in.
    pub options: Vec<String>,
    #[serde(skip)]
    pub spec: Box<Spec>,
}

/// The main numbers of a model that does not give the answer.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Brief {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Estimate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Brief>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
}

impl Brief {
    pub fn of(results: &Results) -> Self {
        let inference = results.inference.as_ref();
        let contrasts = inference.and_then(|own| own.regression.as_ref()?.contrasts.as_ref());
        Self {
            name: results.name.clone(),
            parameters: inference.map_or(Vec::new(), |own| own.parameters.clone()),
            groups: results.groups.iter().map(Self::of).collect(),
            comparisons: contrasts
                .map_or(&results.comparisons, |own| &own.comparisons)
                .clone(),
        }
    }
}

/// How a condition divided the tables' rows.
#[derive(Debug, Clone, Serialize)]
pub struct Filter {
    pub condition: String,
    pub kept: u64,
    pub left_out: u64,
}

/// What makes a group the best.
#[derive(Debug, Clone)]
pub struct Ranking {
    /// A parameter, or a quantity derived from them.
    pub quantity: String,
    pub is_derived: bool,
    pub best: Tail,
    pub control: Option<String>,
}

impl Results {
    /// The one inference, or each group's with the group's name.
    pub fn inferences(&self) -> impl Iterator<Item = (Option<&str>, &Inference)> {
        std::iter::once(self)
            .chain(&self.groups)
            .filter_map(|results| Some((results.name.as_deref(), results.inference.as_ref()?)))
    }

    /// The analysis's warnings, and each group's copy of its own.
    pub fn warnings_mut(&mut self) -> impl Iterator<Item = &mut Warning> {
        let of_groups = self.groups.iter_mut().flat_map(|group| &mut group.warnings);
        self.warnings.iter_mut().chain(of_groups)
    }

    /// The models that failed checks led to.
    pub fn other_models_mut(&mut self) -> impl Iterator<Item = &mut OtherModel> {
        let repair = self.repair.iter_mut().map(|own| &mut own.model);
        repair.chain(self.alternative.iter_mut().map(|own| &mut own.model))
    }

    /// The groups that have a chance of being the best, with it, from the likeliest down.
    pub fn standings(&self) -> Vec<(&Self, f64)> {
        let each = self
            .groups
            .iter()
            .filter_map(|one| Some((one, one.probability_best?)));
        let mut standings = Vec::from_iter(each);
        standings.sort_by(|a, b| b.1.total_cmp(&a.1));
        standings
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
    /// Quantities that follow from the parameters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub derived: Vec<Estimate>,
    /// Under a discrete prior, or in a table of named hypotheses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hypotheses: Vec<Hypothesis>,
    /// The same, one row after another.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub updates: Vec<Update>,
    /// Where rows or groups come from a population and there is no input: a new one's true value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_group: Option<Estimate>,
    pub ln_evidence: Option<f64>,
    /// Of the integral over that population.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quadrature_error: Option<f64>,
    /// Absent past three parameters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<GridCheck>,
    /// Every check that applies to the model, whether or not it could be made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckReport>,
    #[serde(flatten)]
    pub family: Option<FamilyResults>,
    #[serde(flatten)]
    pub regression: Option<RegressionResults>,
}

impl Inference {
    /// The parameters, and then what the model itself derives from them.
    pub fn estimates(&self) -> impl Iterator<Item = &Estimate> {
        self.parameters.iter().chain(self.own_derived())
    }

    pub fn own_derived(&self) -> impl DoubleEndedIterator<Item = &Estimate> {
        self.derived.iter().filter(|one| one.derivation.is_none())
    }

    /// The quantities that the spec asked to derive.
    pub fn requested(&self) -> impl Iterator<Item = &Estimate> {
        self.derived.iter().filter(|one| one.derivation.is_some())
    }
}

/// A file that went into a result.
#[derive(Debug, Clone)]
pub struct Source {
    pub name: String,
    pub sha256: String,
}
