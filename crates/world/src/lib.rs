//! Internal to `conjugate`: this crate promises nothing.
//!
//! The core has no files, terminal, clock or threads of its own. It asks a [`World`].

pub mod date;
mod error;
pub mod escape;
mod memory;
pub mod stop;
mod templates;
mod world;

pub use error::{Error, ErrorKind, Result};
pub use memory::Memory;
pub use templates::Templates;
pub use world::{File, Png, Progress, Stream, World, is_standard_input, located, read_text};
