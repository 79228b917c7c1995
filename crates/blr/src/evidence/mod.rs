//! Choosing among priors and models by their evidence.

pub(crate) mod comparison;
pub(crate) mod relevance;
mod spectrum;
pub(crate) mod surface;
mod zellner_siow;
