//! The world of the command.

use std::fs::File;
use std::io;
use std::path::Path;

use conjugate_world::{Png, Result, Stream, Templates, World, is_standard_input};

use crate::progress::Bar;
use crate::{fonts, png, templates};

pub struct Disk;

impl World for Disk {
    fn open(&self, path: &Path) -> io::Result<Stream<'_>> {
        if is_standard_input(path) {
            return Ok(Stream {
                bytes: Box::new(io::stdin().lock()),
                progress: Box::new(Bar::new("standard input".to_owned(), None)),
            });
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        let length = metadata.is_file().then_some(metadata.len());
        Ok(Stream {
            bytes: Box::new(file),
            progress: Box::new(Bar::new(path.display().to_string(), length)),
        })
    }

    fn templates(&self, overrides: Option<&Path>) -> Result<Templates> {
        templates::load(overrides)
    }

    fn png(&self, svg: &str, letters: &str) -> Result<Png> {
        png::draw(svg, letters, &fonts::SYSTEM)
    }
}
