//! The `report` command.
//!
//! Data flow one way: [`study`] and [`table`] read, [`analysis`] computes, [`present`] words the
//! results as a [`document`], and [`render`] or [`terminal`] writes it.

mod analysis;
mod assets;
mod cli;
mod commands;
mod document;
mod draw;
mod error;
mod escape;
mod present;
mod render;
mod results;
mod study;
mod table;
mod terminal;
mod text_file;
mod words;

use std::process::ExitCode;

fn main() -> ExitCode {
    match commands::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            ExitCode::from(error.exit_status())
        }
    }
}
