//! Writes files so that a reader, or a crash, never meets half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use conjugate_world::Error;
use tempfile::{TempDir, TempPath};

/// The start of the name of everything that is staged, which no person would choose.
const PREFIX: &str = ".conjugate-partial-";

/// A hidden file in `folder` that is to take the place of `path`. It is deleted unless it is persisted.
pub fn stage(folder: &Path, path: &Path, content: &[u8]) -> io::Result<(File, TempPath)> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // `tempfile`'s own files are private to their owner, which a web server could not read.
    let mut staged = tempfile::Builder::new()
        .prefix(PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file_mut().write_all(content)?;
    Ok(staged.into_parts())
}

/// One hidden folder for all that a run stages below `folder`. A run that is killed then leaves
/// nothing among the pages, and the next has one place to clear, whatever it builds itself.
pub fn area(folder: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(PREFIX).tempdir_in(folder)
}

/// Moves a staged file to `path`. If that is on another disk, `content` is staged again beside it.
pub fn commit(staged: TempPath, path: &Path, content: &[u8]) -> io::Result<()> {
    match staged.persist(path) {
        Err(failed) if failed.error.kind() == io::ErrorKind::CrossesDevices => {
            replace(path, content)
        }
        moved => Ok(moved?),
    }
}

/// Replaces or creates one file, all at once, and waits until its content is on the disk.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let (file, staged) = stage(parent(path), path, content)?;
    file.sync_all()?;
    Ok(staged.persist(path)?)
}

/// Makes other runs wait until the result is dropped, where the system can lock a folder, and
/// removes what killed runs had staged there.
pub fn take_turn(folder: &Path) -> Option<File> {
    let lock = File::open(folder)
        .ok()
        .filter(|handle| handle.lock().is_ok());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) {
            // A leftover that cannot be removed does no harm.
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
    lock
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Turns a failure to write `path` into an error that names it.
pub fn failure(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::data(format!("cannot write: {error}")).at(path.display())
}
