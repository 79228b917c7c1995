#![doc = include_str!("../README.md")]

mod counts;
mod fitted;
mod measurements;
mod pooled;
mod prior;
mod standing;

pub use conjugate_distributions as distributions;
pub use conjugate_distributions::{Error, ErrorKind};
pub use fitted::{Comparison, Coverage};
pub use pooled::{Group, Pooled};
pub use prior::PopulationPrior;

type Result<T> = std::result::Result<T, Error>;

/// Any distribution of one number.
type Answer = Box<dyn distributions::Univariate>;
