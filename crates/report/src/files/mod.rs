//! Everything that the command writes. It replaces or removes only what it wrote itself.

pub mod folder;
mod manifest;
pub mod saved;
pub mod stage;
