//! Lets the top of a pipe be read twice.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub type Pipe = Box<dyn Read + Send>;

/// Pipes that have been peeked at, each from its start. They belong to the process, as standard
/// input does.
static REWOUND: Mutex<BTreeMap<PathBuf, Pipe>> = Mutex::new(BTreeMap::new());

pub fn take(path: &Path) -> Option<Pipe> {
    REWOUND
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .remove(path)
}

/// Reads a pipe, and when dropped leaves all of it for [`take`].
pub struct Peek {
    path: PathBuf,
    seen: Vec<u8>,
    rest: Pipe,
}

impl Peek {
    pub fn new(path: &Path, rest: Pipe) -> Self {
        Self {
            path: path.to_owned(),
            seen: Vec::new(),
            rest,
        }
    }
}

impl Read for Peek {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.rest.read(buffer)?;
        self.seen.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}

impl Drop for Peek {
    fn drop(&mut self) {
        let rest = std::mem::replace(&mut self.rest, Box::new(io::empty()));
        let whole = Cursor::new(std::mem::take(&mut self.seen)).chain(rest);
        let mut rewound = REWOUND.lock().unwrap_or_else(PoisonError::into_inner);
        rewound.insert(std::mem::take(&mut self.path), Box::new(whole));
    }
}
