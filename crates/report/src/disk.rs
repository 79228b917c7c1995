//! The world of the command.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use conjugate_world::{Png, Result, Stream, Templates, World, is_standard_input};

use crate::progress::Bar;
use crate::spool::{self, Pipe};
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
        let (bytes, length) = source(path)?;
        let name = if is_standard_input(path) {
            "standard input".to_owned()
        } else {
            path.display().to_string()
        };
        if let Ok(mut opened) = self.opened.lock() {
            opened.extend(
                path.canonicalize()
                    .ok()
                    .filter(|_| !is_standard_input(path)),
            );
        }
        Ok(Stream {
            bytes,
            progress: Box::new(Bar::new(name, length)),
        })
    }

    fn peek(&self, path: &Path) -> io::Result<Stream<'_>> {
        Ok(Stream::unwatched(source(path)?.0))
    }

    fn templates(&self, overrides: Option<&Path>) -> Result<Templates> {
        templates::load(overrides)
    }

    fn png(&self, svg: &str, letters: &str) -> Result<Png> {
        png::draw(svg, letters, &fonts::SYSTEM)
    }
}

/// The bytes at `path`, and their number if it is a regular file.
fn source(path: &Path) -> io::Result<(Pipe, Option<u64>)> {
    if let Some(pipe) = spool::again(path) {
        return Ok((pipe, None));
    }
    if is_standard_input(path) {
        return Ok((spool::keep(path, Box::new(io::stdin())), None));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok(match metadata.is_file() {
        true => (Box::new(file), Some(metadata.len())),
        false => (spool::keep(path, Box::new(file)), None),
    })
}
