//! The conjugate families.

mod answers;
mod any_model;
pub mod catalogue;
mod categorical;
mod choices;
pub mod datum;
pub mod entry;
pub mod fit;
mod grid;
mod labels;
mod model;
mod no_failures;
pub mod picture;
mod pooling;
mod prior;
mod prior_checks;
mod register;
pub mod request;
mod row_checks;
mod shape;
pub mod simplex;
pub mod two_sample;
pub mod view;
