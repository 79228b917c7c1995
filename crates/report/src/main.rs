//! The `report` command.

mod assets;
mod document;
mod error;
mod render;
mod table;
mod words;

fn main() {}
