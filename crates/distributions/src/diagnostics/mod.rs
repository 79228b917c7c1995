//! Checks of the model and the prior against the data.

pub(crate) mod conflict;
mod dispersion;

pub use dispersion::Dispersion;
