//! Conjugate models with exact posteriors, evidence and predictions.
