//! The conjugate families.

mod answers;
mod any_model;
pub mod catalogue;
mod categorical;
mod checks;
mod choices;
pub mod datum;
pub mod entry;
mod faults;
pub mod fit;
mod grid;
mod labels;
mod model;
mod no_failures;
pub mod picture;
mod pooling;
mod prior;
mod register;
pub mod request;
mod shape;
pub mod simplex;
pub mod two_sample;
pub mod view;
