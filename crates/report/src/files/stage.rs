//! Writes files so that a reader, or a crash, never meets half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use conjugate_world::Error;
use tempfile::TempPath;

const PREFIX: &str = ".report-";
/// `tempfile` adds this many random letters and digits.
const RANDOM: usize = 6;

/// A hidden file beside `path`, which is deleted unless it is persisted.
pub fn stage(path: &Path, content: &[u8]) -> io::Result<(File, TempPath)> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // `tempfile`'s own files are private to their owner, which a web server could not read.
    let mut staged = tempfile::Builder::new()
        .prefix(PREFIX)
        .rand_bytes(RANDOM)
        .make_in(parent(path), |path| File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file_mut().write_all(content)?;
    Ok(staged.into_parts())
}

/// Replaces or creates one file, all at once, and waits until its content is on the disk.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let (file, staged) = stage(path, content)?;
    file.sync_all()?;
    Ok(staged.persist(path)?)
}

/// Makes other runs wait until the result is dropped, where the system can lock a folder.
pub fn lock(folder: &Path) -> Option<File> {
    File::open(folder)
        .ok()
        .filter(|handle| handle.lock().is_ok())
}

/// Removes what killed runs had staged in a folder.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry
            .file_name()
            .to_str()
            .and_then(|name| name.strip_prefix(PREFIX))
            .is_some_and(is_random)
        {
            // A leftover that cannot be removed does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A word or a number, as in `.report-backup`, is more likely a person's choice.
fn is_random(ending: &str) -> bool {
    let all = |holds: fn(&u8) -> bool, from: usize| ending.as_bytes()[from..].iter().all(holds);
    ending.len() == RANDOM
        && all(u8::is_ascii_alphanumeric, 0)
        && !all(u8::is_ascii_lowercase, 1)
        && !all(u8::is_ascii_digit, 0)
}

pub fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn failure(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::data(format!("cannot write: {error}")).at(path.display())
}
