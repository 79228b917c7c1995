//! Bayesian linear regression: posterior, predictive and evidence from one mergeable summary.
