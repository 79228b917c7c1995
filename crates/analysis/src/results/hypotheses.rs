//! The results of Bayes' rule for a few hypotheses.

use serde::Serialize;

/// One row of the table of prior × likelihood = posterior.
#[derive(Debug, Clone, Serialize)]
pub struct Hypothesis {
    pub name: String,
    /// Set where it is a value of a parameter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    pub prior: f64,
    /// It rounds to zero after many rows, and its logarithm does not.
    pub likelihood: f64,
    pub ln_likelihood: f64,
    pub probability: f64,
}

/// The table for the rows since the update before, whose probabilities are its priors.
#[derive(Debug, Clone, Serialize)]
pub struct Update {
    /// How many rows have been seen in all.
    pub rows: usize,
    pub hypotheses: Vec<Hypothesis>,
}
