//! Checks of the model and the prior against the data.

mod anderson_darling;
pub(crate) mod conflict;
mod dispersion;
mod kaplan_meier;
mod outlier;
mod shape;

pub use dispersion::Dispersion;
pub use kaplan_meier::kaplan_meier;
pub use outlier::Outlier;
pub use shape::{Departure, ShapeCheck};
