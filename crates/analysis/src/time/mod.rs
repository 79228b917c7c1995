//! What puts rows in order, for noise that carries over in time and for the check that looks for it.
//!
//! ```text
//! column: which values are times ─► step: how far apart two are ─► timeline: rows, sorted and joined
//! ```

pub mod column;
pub mod step;
pub mod timeline;
