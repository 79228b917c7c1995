//! A factor's labels, compared by their marginal means.

use conjugate_distributions::Tail;
use serde::Serialize;

use super::analysis::Comparison;
use super::estimate::Estimate;

#[derive(Debug, Clone, Serialize)]
pub struct Contrasts {
    #[serde(skip)]
    pub factor: String,
    pub marginal_means: Vec<MarginalMean>,
    pub comparisons: Vec<Comparison>,
    /// The number of posterior draws behind the chances of being the best, unless those are exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranking_draws: Option<usize>,
    #[serde(skip)]
    pub best: Tail,
    #[serde(skip)]
    pub control: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct MarginalMean {
    /// It is named by its label.
    #[serde(flatten)]
    pub estimate: Estimate,
    pub probability_best: f64,
}
