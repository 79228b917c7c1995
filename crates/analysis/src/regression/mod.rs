//! Linear regression.

mod answers;
mod candidates;
mod checks;
pub mod curve;
mod features;
pub mod fit;
mod grid;
mod lab;
pub mod model;
mod prior;
mod problem;
mod request;
mod rows;
mod sets;
