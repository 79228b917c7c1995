//! The `report` command.

mod assets;
mod document;
mod draw;
mod error;
mod escape;
mod render;
mod table;
mod words;

fn main() {}
