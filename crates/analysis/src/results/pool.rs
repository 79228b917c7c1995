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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<PoolCoverage>,
}

/// A group of which nothing is known but its population.
#[derive(Debug, Clone, Serialize)]
pub struct NewGroup {
    #[serde(flatten)]
    pub estimate: Estimate,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predictive: Option<Predictive>,
}

/// How often intervals held a group's true mean in a simulation.
#[derive(Debug, Clone, Serialize)]
pub struct PoolCoverage {
    pub sets: u32,
    /// The sd between the simulated groups.
    pub sd: f64,
    pub full: f64,
    pub empirical: f64,
    /// The share of sets in which empirical Bayes finds no spread at all.
    pub collapsed: f64,
}
