//! The conjugate families.

mod answers;
mod any_model;
pub mod catalogue;
mod categorical;
mod checks;
pub mod datum;
pub mod entry;
pub mod fit;
mod grid;
mod model;
mod prior;
mod request;
pub mod simplex;
pub mod view;
