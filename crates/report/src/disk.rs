//! The world of the command.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use conjugate_world::{Png, Result, Stream, Templates, World, is_standard_input};

use crate::progress::Bar;
use crate::{fonts, png, templates};

#[derive(Default)]
pub struct Disk {
    opened: Mutex<BTreeSet<PathBuf>>,
}

impl Disk {
    /// The true paths of the files that have been read.
    pub fn inputs(&self) -> BTreeSet<PathBuf> {
        self.opened
            .lock()
            .map(|opened| opened.clone())
            .unwrap_or_default()
    }
}

impl World for Disk {
    fn open(&self, path: &Path) -> io::Result<Stream<'_>> {
        if is_standard_input(path) {
            return Ok(Stream {
                bytes: Box::new(io::stdin().lock()),
                progress: Box::new(Bar::new("standard input".to_owned(), None)),
            });
        }
        let file = File::open(path)?;
        if let Ok(mut opened) = self.opened.lock() {
            opened.extend(path.canonicalize());
        }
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
