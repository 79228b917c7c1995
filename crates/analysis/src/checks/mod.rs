//! Checks a model against its rows.
//!
//! A model only computes [test statistics](checkable::Statistics) and proposes remedies. Each check has a
//! file that judges its statistic in the same way for every model, and [`diagnosis`] ranks what they find.

pub mod autocorrelation;
pub mod checkable;
pub mod diagnosis;
mod excess_zeros;
pub mod finding;
mod influential_row;
mod lack_of_fit;
mod noise_mismatch;
mod outlier;
mod overdispersion;
mod response;
pub mod rows;
pub mod shape_misfit;
mod unequal_noise;
