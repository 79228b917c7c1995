//! What an analysis found, as plain data. Serialized, it is the JSON that users get.
//!
//! A key that does not apply is left out. A number that does not exist, or is infinite, is `null`.

mod analysis;
mod check;
mod contrasts;
mod effect;
mod estimate;
mod family;
mod generalized;
mod grid;
mod hypotheses;
mod mixed;
mod pool;
mod regression;

mod warning;

pub use analysis::*;
pub use check::*;
pub use contrasts::*;
pub use effect::*;
pub use estimate::*;
pub use family::*;
pub use generalized::*;
pub use grid::*;
pub use mixed::*;
pub use pool::*;
pub use regression::*;

pub use hypotheses::{Hypothesis, Update};
pub use warning::*;
