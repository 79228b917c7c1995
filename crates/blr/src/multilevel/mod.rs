//! Linear mixed models: y = Φw + Σ Zb + noise, where each group's effects b are N(0, σ²ΛΛᵀ).
//!
//! Given each term's relative covariance factor Λ, this is a linear regression on decorrelated rows.
//! `summary` streams the rows, `design` decorrelates them at one Λ, `propriety` refuses what has no
//! posterior, and `fit` integrates Λ out in the coordinates of `covariance`, on the points that
//! `search` finds if there are several. The result is a weighted set of ordinary posteriors, which
//! `posterior` and `effects` read.

pub(crate) mod covariance;
mod design;
pub(crate) mod effects;
mod fit;
mod lanes;
pub(crate) mod posterior;
pub(crate) mod prior;
mod propriety;
mod saved;
pub(crate) mod search;
pub(crate) mod spreads;
mod starts;
pub(crate) mod summary;
pub(crate) mod term;
mod warp;
