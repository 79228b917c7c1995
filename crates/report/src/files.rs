//! Writes files so that a reader, or a crash, never meets half of one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use conjugate_study::{Study, keys};
use conjugate_world::{Error, File, Result};
use rayon::prelude::*;
use tempfile::TempPath;

/// Replaces or creates one file, all at once, and waits until its content is on the disk.
pub fn replace_file(path: &Path, content: &[u8]) -> Result<()> {
    let replace = || {
        let (file, staged) = stage(path, content)?;
        file.sync_all()?;
        Ok(staged.persist(path)?)
    };
    replace().map_err(|error| failure(path, &error))
}

/// Writes every file beside its place first, so that a full disk or a folder that cannot be
/// written stops the run before anything is replaced.
pub fn replace_all(folder: &Path, files: &[File]) -> Result<()> {
    let stage_changed = |(path, content): &File| {
        let path = folder.join(path);
        let same_size = path
            .metadata()
            .is_ok_and(|old| old.is_file() && old.len() == content.len() as u64);
        if same_size && std::fs::read(&path).is_ok_and(|old| old == *content) {
            return None;
        }
        let staged = std::fs::create_dir_all(parent(&path)).and_then(|()| stage(&path, content));
        Some(
            staged
                .map_err(|error| failure(&path, &error))
                .map(|(_, staged)| (staged, path)),
        )
    };
    let staged: Vec<Result<_>> = files.par_iter().filter_map(stage_changed).collect();
    for (staged, path) in staged.into_iter().collect::<Result<Vec<_>>>()? {
        staged
            .persist(&path)
            .map_err(|error| failure(&path, &error.error))?;
    }
    Ok(())
}

/// A hidden file beside `path`, which is deleted unless it is persisted.
fn stage(path: &Path, content: &[u8]) -> io::Result<(std::fs::File, TempPath)> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // `tempfile`'s own files are private to their owner, which a web server could not read.
    let mut staged = tempfile::Builder::new()
        .prefix(".report-")
        .make_in(parent(path), |path| std::fs::File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file_mut().write_all(content)?;
    Ok(staged.into_parts())
}

fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn failure(path: &Path, error: &io::Error) -> Error {
    Error::data(format!("cannot write: {error}")).at(path.display())
}

/// The last step of a run, so that a run that fails can be repeated without counting rows twice.
pub fn save(fits: &[File]) -> Result<()> {
    fits.iter()
        .try_for_each(|(path, content)| replace_file(path, content))
}

/// A slip such as `--save data.csv` would cost the user their rows.
pub fn refuse_to_replace_data(study: &Study) -> Result<()> {
    for analysis in &study.analyses {
        let resolve = |path: &PathBuf| analysis.path(path).canonicalize().ok();
        let target = analysis
            .options
            .clone()
            .take(keys::SAVE)
            .as_ref()
            .and_then(resolve);
        if let Some(table) = analysis
            .data
            .iter()
            .find(|table| target.is_some() && resolve(table) == target)
        {
            return Err(analysis.blame(
                "save",
                format!("this would replace the table {}", table.display()),
            ));
        }
    }
    Ok(())
}
