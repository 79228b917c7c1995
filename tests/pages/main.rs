//! The page crate with the project's own templates, and no command.

#[path = "../support/mod.rs"]
mod support;

mod messages;
mod render;
mod samples;
