//! Conjugate models with exact posteriors, evidence and predictions.

mod check;
mod continuous;
mod error;
mod mixture;
mod numeric;
mod univariate;

pub use continuous::{Beta, Gamma, InverseGamma, Normal, RootInverseGamma, StudentT};
pub use error::{Error, ErrorKind};
pub use mixture::Mixture;
pub use univariate::{Interval, Tail, Univariate};
