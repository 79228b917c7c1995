//! Stages the course for embedding, as the command does.

#[path = "../report/build.rs"]
mod command;

fn main() -> std::io::Result<()> {
    command::stage(std::path::Path::new("../.."))
}
