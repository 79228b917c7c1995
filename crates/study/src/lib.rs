//! Internal to `conjugate`: this crate promises nothing.
//!
//! Flags, study files and the lab's links, each read as a spec and the wording of its page. A spec
//! is written back as a command by [`Analysis::arguments`], and as a link by [`Exercise`].

mod exercise;
mod file;
mod flag;
pub mod keys;
mod options;
mod output;
mod shell;
mod solutions;
mod starter;
mod study;
mod wording;

pub use exercise::Exercise;
pub use file::{FILE_NAME, read};
pub use flag::{Count, Flag, Key};
pub use options::Options;
pub use output::Output;
pub use shell::shell_line;
pub use solutions::Solutions;
pub use starter::Starter;
pub use study::{Analysis, Lineage, Prose, Study};
pub use wording::Text;
