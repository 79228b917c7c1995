//! Checks of the model and the prior against the data.

mod anderson_darling;
pub(crate) mod conflict;
pub(crate) mod dispersion;
mod kaplan_meier;
mod outlier;
mod shape;

pub use kaplan_meier::kaplan_meier;
pub use outlier::Outlier;
pub use shape::{Departure, ShapeCheck};
