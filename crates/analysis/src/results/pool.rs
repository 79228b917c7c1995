//! What pooled groups have in common.

use serde::Serialize;

use super::estimate::{Belief, Estimate};
use super::family::Predictive;

#[derive(Debug, Clone, Serialize)]
pub struct PoolResults {
    /// On the population.
    pub prior: Belief,
    pub population: Vec<Estimate>,
    pub new_group: NewGroup,
    pub ln_evidence: Option<f64>,
    /// Of the integral over the population, in probability.
    pub quadrature_error: f64,
}

/// A group of which nothing is known but its population.
#[derive(Debug, Clone, Serialize)]
pub struct NewGroup {
    #[serde(flatten)]
    pub estimate: Estimate,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predictive: Option<Predictive>,
}
