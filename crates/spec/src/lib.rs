//! Internal to `conjugate`: this crate promises nothing.
//!
//! A [`Spec`] states a model and its questions. A [`Field`] names one part of it, so that an error
//! can point there, and so that any front end can read and write that part as text.

mod field;
mod notation;
mod path;
pub mod prior;
mod spec;
mod spelling;
pub mod values;

pub use field::Field;
pub use notation::FromWritten;
pub use path::public_path;
pub use spec::{Assumptions, Columns, Questions, Reading, Spec, Storage, Teaching, Terms};
pub use spelling::Spelling;
