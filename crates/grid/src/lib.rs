#![doc = include_str!("../README.md")]

mod axis;
mod comparison;
mod error;
mod grid;
mod lattice;
mod marginal;
mod posterior;
mod quadrature;

pub use axis::Axis;
pub use comparison::{Comparison, Reason, Verdict};
pub use error::{Error, ErrorKind};
pub use grid::Grid;
pub use marginal::Marginal;
pub use posterior::{Accuracy, Posterior};
