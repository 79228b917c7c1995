#![doc = include_str!("../README.md")]

mod data;
mod error;
#[cfg(feature = "write")]
mod files;
mod fit;
#[cfg(feature = "unstable-host")]
pub mod host;
mod outcome;
#[cfg(feature = "pages")]
mod page;
mod posterior;
mod spec;
mod stop;
#[cfg(feature = "pages")]
mod templates;
mod warning;

pub use conjugate_distributions::{self as distributions, Interval, Univariate};
pub use data::{Column, Data};
pub use error::{Error, ErrorKind};
pub use fit::{Fit, fit};
#[cfg(feature = "pages")]
pub use page::{Language, Page, Text};
pub use posterior::{Posterior, Value};
pub use spec::{Noise, Spec};
pub use stop::Stop;
pub use warning::{Check, CheckOutcome, Warning};
