//! The conjugate families.

mod answers;
mod any_model;
pub mod catalogue;
mod categorical;
mod checks;
pub mod datum;
mod entry;
pub mod fit;
mod grid;
pub mod link;
mod model;
mod prior;
mod request;
pub mod simplex;
pub mod view;
