//! Everything that is written to the disk. It replaces or removes only what it wrote itself.

// Only the command needs all of it.
#![cfg_attr(not(feature = "unstable-host"), allow(dead_code))]

pub mod folder;
mod manifest;
pub mod saved;
pub mod stage;
