//! The `report` command, end to end.

#[path = "../support/mod.rs"]
mod support;

mod course;
mod decisions;
mod families;
mod frozen;
mod groups;
mod lessons;
mod manual;
mod output;
mod refusals;
mod regression;
mod saved;
mod warnings;
