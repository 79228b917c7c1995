//! Lets a pipe be read more than once: its top for the header, and all of it again for a repair.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

pub type Pipe = Box<dyn Read + Send>;

/// So much of a pipe is kept in memory, and the rest in a temporary file that has no name.
const IN_MEMORY: usize = 8 << 20;
/// A longer pipe is only streamed, so that it cannot fill the disk.
const LONGEST: u64 = 2 << 30;

/// The pipes that have been opened. They belong to the process, as standard input does.
static SPOOLS: Mutex<BTreeMap<PathBuf, Arc<Mutex<Spool>>>> = Mutex::new(BTreeMap::new());

struct Spool {
    /// All that has been read, unless that could not be kept.
    kept: Option<SpooledTempFile>,
    length: u64,
    rest: Pipe,
}

/// Reads a pipe from its start.
struct Reader {
    spool: Arc<Mutex<Spool>>,
    position: u64,
}

/// The pipe at `path` from its start, if it has been opened before.
pub fn again(path: &Path) -> Option<Pipe> {
    let spool = Arc::clone(
        SPOOLS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(path)?,
    );
    Some(Box::new(Reader { spool, position: 0 }))
}

/// The `pipe` that was just opened at `path`, which [`again`] will give too.
pub fn keep(path: &Path, pipe: Pipe) -> Pipe {
    let spool = Arc::new(Mutex::new(Spool {
        kept: Some(SpooledTempFile::new(IN_MEMORY)),
        length: 0,
        rest: pipe,
    }));
    SPOOLS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(path.to_owned(), Arc::clone(&spool));
    Box::new(Reader { spool, position: 0 })
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let spool = &mut *self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        let count = if self.position < spool.length {
            let kept = spool.kept.as_mut().ok_or_else(|| {
                io::Error::other("this pipe could not be kept for a second reading")
            })?;
            kept.seek(SeekFrom::Start(self.position))?;
            kept.read(buffer)?
        } else {
            let count = spool.rest.read(buffer)?;
            spool.length += count as u64;
            let is_too_long = spool.length > LONGEST;
            spool.kept.take_if(|kept| {
                is_too_long
                    || kept
                        .seek(SeekFrom::End(0))
                        .and_then(|_| kept.write_all(&buffer[..count]))
                        .is_err()
            });
            count
        };
        self.position += count as u64;
        Ok(count)
    }
}
