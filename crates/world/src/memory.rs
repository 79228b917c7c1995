//! A world without a disk or fonts.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::templates::Templates;
use crate::world::{Png, Stream, World};

#[derive(Debug, Clone, Default)]
pub struct Memory {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub templates: Templates,
}

impl Memory {
    pub fn with_file(mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.into(), bytes.into());
        self
    }
}

impl World for Memory {
    fn open(&self, path: &Path) -> io::Result<Stream<'_>> {
        let bytes = self
            .files
            .get(path)
            .ok_or(io::Error::other("there is no such file"))?;
        Ok(Stream::unwatched(bytes.as_slice()))
    }

    fn templates(&self, overrides: Option<&Path>) -> Result<Templates> {
        match overrides {
            None => Ok(self.templates.clone()),
            Some(_) => Err(Error::usage("templates cannot be replaced here")),
        }
    }

    fn png(&self, _svg: &str, _letters: &str) -> Result<Png> {
        Ok(Err(BTreeSet::new()))
    }
}
