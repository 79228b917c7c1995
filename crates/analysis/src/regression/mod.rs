//! Linear regression.

mod answers;
mod asked;
mod calibration;
mod candidates;
mod checks;
pub mod curve;
mod design;
mod features;
pub mod fit;
mod grid;
mod lab;
pub mod model;
mod noise;
mod parameters;
mod prior;
mod problem;
mod request;
mod rows;
mod select;
pub mod series;
mod sets;
