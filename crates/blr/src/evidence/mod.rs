//! Choosing among priors and models by their evidence.

pub(crate) mod comparison;
pub(crate) mod relevance;
pub(crate) mod selection;
mod spectrum;
mod subsets;
pub(crate) mod surface;
mod zellner_siow;
