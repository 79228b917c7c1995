//! The crate's tests, in one program so that the generic laws compile once.

mod by_name;
mod catalogue;
mod comparisons;
mod diagnostics;
mod distribution_laws;
mod extremes;
mod frozen;
mod hard_cases;
mod interpolated;
mod misfit;
mod mixed;
mod model_laws;
mod points;
mod priors;
mod references;
mod support;
mod template_laws;
mod unknown_shape;
