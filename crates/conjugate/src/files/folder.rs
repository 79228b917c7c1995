//! Brings an output folder up to date.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use conjugate_world::{Error, File, Result};
use rayon::prelude::*;

use super::manifest::{self, Manifest};
use super::stage::{self, failure};

/// What a run has made, and so which earlier files it outdates.
pub enum Scope<'a> {
    /// One page, with no folders.
    Page,
    /// These studies, in every language. Those of other runs stay.
    Site(Vec<&'a str>),
}

impl Scope<'_> {
    fn covers(&self, name: &str) -> bool {
        match (self, Vec::from_iter(name.split('/')).as_slice()) {
            (_, [_]) => true,
            (Self::Page, _) => false,
            (Self::Site(studies), [_language, study, _]) => studies.contains(study),
            (Self::Site(_), _) => true,
        }
    }
}

/// Every file is checked and written to a hidden folder first, so that someone else's file or a full
/// disk stops the run before anything is replaced. The files in `inputs` are never touched.
pub fn write(
    folder: &Path,
    files: &[File],
    scope: &Scope<'_>,
    inputs: &BTreeSet<PathBuf>,
) -> Result<()> {
    fs::create_dir_all(folder).map_err(failure(folder))?;
    let _lock = stage::take_turn(folder);
    let old = Manifest::read(folder)?;
    let has_manifest = old.is_some();
    let old = old.unwrap_or_else(Manifest::empty);
    let is_input = |name: &Path| {
        folder
            .join(name)
            .canonicalize()
            .is_ok_and(|path| inputs.contains(&path))
    };

    let mut changed = Vec::new();
    for file @ (name, content) in files {
        let path = folder.join(name);
        let cause = match path.symlink_metadata() {
            Ok(found)
                if found.len() == content.len() as u64
                    && fs::read(&path).is_ok_and(|old| old == *content) =>
            {
                continue;
            }
            Ok(_) if is_input(name) => "this run reads this file",
            Ok(found)
                if found.is_dir()
                    || found.is_file() && found.len() == 0
                    || old.vouches_for(folder, name) =>
            {
                ""
            }
            Ok(_) if old.lists(name) => "this file has been changed since `report` wrote it",
            Ok(_) if !has_manifest => {
                let cause = format!(
                    "this folder has no {}, the list of what `report` wrote, so its files are taken to be yours and `report` will not replace them; if they are only old output, delete them, or else choose another --out",
                    manifest::NAME
                );
                return Err(Error::data(cause).at(path.display()));
            }
            Ok(_) => "`report` did not write this file",
            Err(_) => "",
        };
        if !cause.is_empty() {
            return Err(Error::data(format!(
                "{cause}, so it will not replace it; move it, or choose another --out"
            ))
            .at(path.display()));
        }
        changed.push(file);
    }

    let mut new = Manifest::new(files.iter().map(|(name, content)| (name, content)));
    let mut both = new.clone();
    for (name, hashes) in &old.files {
        both.files
            .entry(name.clone())
            .or_default()
            .extend(hashes.iter().cloned());
    }

    let area = stage::area(folder).map_err(failure(folder))?;
    let stage = |(name, content): &&File| {
        let path = folder.join(name);
        let staged = fs::create_dir_all(stage::parent(&path))
            .and_then(|()| stage::stage(area.path(), &path, content));
        Ok(staged.map_err(failure(&path))?.1)
    };
    let staged: Vec<Result<_>> = changed.par_iter().map(stage).collect();
    let staged = staged.into_iter().collect::<Result<Vec<_>>>()?;
    // A run that is killed from here on leaves files of both kinds, which the next must know.
    both.write(folder)?;
    for (staged, (name, content)) in staged.into_iter().zip(changed) {
        let path = folder.join(name);
        stage::commit(staged, &path, content).map_err(failure(&path))?;
    }

    for (name, hashes) in &old.files {
        let path = folder.join(name);
        if new.files.contains_key(name) || !old.vouches_for(folder, Path::new(name)) {
            continue;
        }
        // Where letter case does not count, the old name may be a new file's.
        let is_twin = || {
            new.files
                .keys()
                .any(|other| other.eq_ignore_ascii_case(name))
        };
        if !scope.covers(name) || is_input(Path::new(name)) || is_twin() {
            new.files.insert(name.clone(), hashes.clone());
            continue;
        }
        fs::remove_file(&path).map_err(failure(&path))?;
        let mut above = path.ancestors().skip(1).take(name.matches('/').count());
        // Only an empty folder can be removed.
        let _ = above.try_for_each(fs::remove_dir);
    }
    new.write(folder)
}
