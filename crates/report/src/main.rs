//! The `report` command: flags, files, the terminal and fonts, around a core that has none of them.

mod cli;
mod commands;
mod course;
mod disk;
mod flags;
mod fonts;
mod help;
mod png;
mod progress;
mod spool;
mod templates;
mod terminal;

use std::process::ExitCode;

use conjugate_world::ErrorKind;

fn main() -> ExitCode {
    let Err(error) = commands::run() else {
        return ExitCode::SUCCESS;
    };
    terminal::error(&error);
    ExitCode::from(match error.kind() {
        ErrorKind::Data => 1,
        ErrorKind::Usage => 2,
    })
}
