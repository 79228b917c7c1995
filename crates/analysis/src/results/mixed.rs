//! The results that only a mixed model has.

use conjugate_distributions::Interval;
use serde::Serialize;

use super::effect::Band;

#[derive(Debug, Clone, Serialize)]
pub struct MixedResults {
    /// One for each term of the formula.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub random_terms: Vec<TermSummary>,
    /// Of the variance that the fixed part leaves, the share that lies between groups.
    pub share_between: Band,
    pub group_effects: Vec<GroupEffect>,
    /// Whether the effects are so many that each was taken to be normal.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub group_effects_approximate: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_coverage: Option<GroupCoverage>,
}

#[derive(Debug, Clone, Serialize)]
pub struct TermSummary {
    pub factor: String,
    pub groups: usize,
    /// The fewest and the most rows in a group.
    pub sizes: [f64; 2],
    /// This term's part of the share between groups.
    pub share: Band,
}

/// How far one group's intercept or slope lies from the population's.
#[derive(Debug, Clone, Serialize)]
pub struct GroupEffect {
    /// The group's label.
    pub name: String,
    pub factor: String,
    /// `intercept`, or a slope's name.
    pub term: String,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub median: f64,
    pub interval: Interval,
}

/// The group that a prediction is for, in one factor.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct KnownGroup {
    pub factor: String,
    /// `None` for a new group.
    pub label: Option<String>,
}

/// How often intervals held the true weights, in data that were simulated from the fit.
#[derive(Debug, Clone, Serialize)]
pub struct GroupCoverage {
    pub sets: u32,
    pub seed: u64,
    pub weights: Vec<WeightCoverage>,
}

#[derive(Debug, Clone, Serialize)]
pub struct WeightCoverage {
    pub name: String,
    pub mixed: f64,
    /// Of the regression that takes the rows to be independent.
    pub independent: f64,
}

/// An sd between groups, or a correlation.
#[derive(Debug, Clone)]
pub struct Spread {
    /// The position of its random term.
    pub term: usize,
    /// `None` for the sd between rows, under extra noise.
    pub factor: Option<String>,
    pub of: Varying,
    /// Set for a correlation, to the earlier of its two columns.
    pub with: Option<Varying>,
}

/// One column of a random term.
#[derive(Debug, Clone)]
pub struct Varying {
    pub column: usize,
    /// `None` for the intercept.
    pub slope: Option<String>,
}

impl Spread {
    /// Such as `sd[Subject]`, `sd[Days | Subject]` or `cor[Days | Subject]`.
    pub fn name(&self) -> String {
        let Some(factor) = &self.factor else {
            return "sd".to_owned();
        };
        let kind = if self.with.is_some() { "cor" } else { "sd" };
        let slopes = self
            .with
            .iter()
            .chain([&self.of])
            .filter_map(|one| one.slope.as_deref());
        match Vec::from_iter(slopes).join(", ") {
            slopes if slopes.is_empty() => format!("{kind}[{factor}]"),
            slopes => format!("{kind}[{slopes} | {factor}]"),
        }
    }
}
