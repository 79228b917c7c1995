#![doc = include_str!("../README.md")]

mod counts;
mod measurements;
mod pooled;
mod prior;
mod standing;

pub use conjugate_distributions as distributions;
pub use conjugate_distributions::{Error, ErrorKind};
pub use measurements::Coverage;
pub use pooled::{Comparison, Group, Pooled};
pub use prior::PopulationPrior;

type Result<T> = std::result::Result<T, Error>;

/// Any distribution of one number.
type Answer = Box<dyn distributions::Univariate>;
