//! What the core asks of the program around it.

use std::any::Any;
use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};
use crate::templates::Templates;

/// Where a file belongs, and its bytes.
pub type File = (PathBuf, Vec<u8>);

/// An image, or else the letters that no font has.
pub type Png = std::result::Result<Vec<u8>, BTreeSet<char>>;

pub trait World: Sync {
    /// The bytes at `path`, where `-` is standard input.
    fn open(&self, path: &Path) -> io::Result<Stream<'_>>;

    /// The same bytes for a look at the top, which leaves even a pipe whole for [`World::open`].
    fn peek(&self, path: &Path) -> io::Result<Stream<'_>> {
        self.open(path)
    }

    /// The columns in memory that stand in for the file at `path`. They are a `conjugate_table::Frame`,
    /// which this crate cannot name, since that one depends on it.
    fn frame(&self, _path: &Path) -> Option<&dyn Any> {
        None
    }

    /// The built-in templates, under those in the folder `overrides`.
    fn templates(&self, overrides: Option<&Path>) -> Result<Templates>;

    /// A draft is wanted at once, so it has no grid check, and no file but its page and its results.
    fn is_draft(&self) -> bool {
        false
    }

    /// A glance is a draft of which only the answer and the main figure are seen.
    fn is_glance(&self) -> bool {
        false
    }

    /// Draws `svg`, whose text needs `letters`.
    fn png(&self, svg: &str, letters: &str) -> Result<Png>;
}

pub struct Stream<'a> {
    pub bytes: Box<dyn Read + 'a>,
    pub progress: Box<dyn Progress + 'a>,
}

impl<'a> Stream<'a> {
    /// A stream whose progress nobody watches.
    pub fn unwatched(bytes: impl Read + 'a) -> Self {
        Self {
            bytes: Box::new(bytes),
            progress: Box::new(()),
        }
    }
}

/// Hears how far the reading of a table has come, in bytes at first.
pub trait Progress {
    fn advance(&self, _amount: usize) {}

    /// Counts rows from here on, for a workbook, whose bytes are all read first.
    fn count_rows(&self) {}
}

impl Progress for () {}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Where a path that starts from the folder `home` leads. Standard input is in no folder.
pub fn located(home: &Path, path: &Path) -> PathBuf {
    if is_standard_input(path) {
        path.to_owned()
    } else {
        home.join(path)
    }
}

/// The text at `path`, in UTF-8 or as its BOM says, unless it has more than `limit` bytes.
pub fn read_text(world: &dyn World, path: &Path, limit: u64) -> Result<String> {
    let read = |stream: Stream<'_>| {
        let text = DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .utf8_passthru(true)
            .build(stream.bytes);
        io::read_to_string(text.take(limit + 1))
    };
    match world.open(path).and_then(read) {
        Ok(text) if text.len() as u64 <= limit => Ok(text),
        Ok(_) => Err(Error::data(format!(
            "the file is over the limit of {} MiB",
            limit >> 20
        ))),
        Err(error) => Err(Error::data(error)),
    }
    .map_err(|error| error.at(path.display()))
}
