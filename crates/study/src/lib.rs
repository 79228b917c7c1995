//! Internal to `conjugate-report`: this crate promises nothing.
//!
//! What the user asks for, whether by flags or in a study file.

mod exercise;
mod file;
mod key;
pub mod keys;
mod options;
mod output;
mod shell;
mod starter;
mod study;
pub mod values;
mod wording;

pub use exercise::Exercise;
pub use file::{FILE_NAME, read};
pub use key::{Count, Key, Spec};
pub use options::Options;
pub use output::Output;
pub use shell::shell_line;
pub use starter::Starter;
pub use study::{Analysis, Lineage, Prose, Study, public_path};
pub use values::BasisKind;
pub use wording::Text;
