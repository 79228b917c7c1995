#![doc = include_str!("../README.md")]

// A fit goes through these stages, which `Regression::fit` calls in order. `rows` checks and merges
// the data, and `table` orthonormalises them. `model` joins the `likelihood` and the `prior` in one
// density. `peak` climbs it, from the several starts of `robust` if the noise is heavy, and of `starts`
// if a prior may disagree with the rows. `integrate` lays weighted points around the peaks, and weighs them a `batch` at a time, or through `cubic` if the
// table is long. `posterior` answers, and takes linear combinations from `cloud`.

mod batch;
mod cloud;
mod cubic;
mod error;
mod evidence;
mod family;
mod integrate;
mod laplace;
mod likelihood;
mod matrix;
mod model;
mod peak;
mod posterior;
mod predictive;
mod prior;
mod regression;
mod residuals;
mod robust;
mod rows;
mod separation;
mod starts;
mod table;
mod vector;

pub use conjugate_distributions as distributions;
pub use error::{Error, ErrorKind};
pub use family::Family;
pub use integrate::Accuracy;
pub use laplace::Laplace;
pub use posterior::Posterior;
pub use predictive::Predictive;
pub use regression::Regression;
pub use residuals::{Bend, Influence, Residuals, Scatter, Zeros};
pub use rows::Rows;
pub use separation::Bounds;
