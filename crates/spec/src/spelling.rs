//! How an error speaks of a spec to the person who wrote it.

use std::fmt::Display;

use conjugate_world::Error;

use crate::field::Field;

/// The way in which a spec was written: as flags, in a study file or in code.
pub trait Spelling: Sync {
    /// A field as its author would write it.
    fn name(&self, field: Field) -> String;

    /// An error placed where its author wrote the field with this name, or `model` or `data`.
    fn blame(&self, key: &str, cause: &dyn Display) -> Error;
}
