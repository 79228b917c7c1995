//! The list, in an output folder, of the files that were written there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path};

use conjugate_world::{Error, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::stage;

pub const NAME: &str = ".conjugate-files.json";
const FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// The hashes that each file may have. There are two while a run is replacing it.
    pub files: BTreeMap<String, BTreeSet<String>>,
}

impl Manifest {
    pub fn new<Name: AsRef<Path>, Bytes: AsRef<[u8]>>(
        files: impl Iterator<Item = (Name, Bytes)>,
    ) -> Self {
        let files =
            files.map(|(name, content)| (key(name.as_ref()), [hash(content.as_ref())].into()));
        Self {
            format: FORMAT,
            files: files.collect(),
        }
    }

    pub fn empty() -> Self {
        Self {
            format: FORMAT,
            files: BTreeMap::new(),
        }
    }

    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        let is_inside = |name: &String| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        let cause = match fs::read(&path).map(|bytes| serde_json::from_slice::<Self>(&bytes)) {
            Ok(Ok(manifest)) if manifest.format == FORMAT && manifest.files.keys().all(is_inside) => return Ok(Some(manifest)),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => error.to_string(),
            Ok(_) => "this list of the files written here is damaged, or from a newer `report`; delete it, or choose another --out".to_owned(),
        };
        Err(Error::data(cause).at(path.display()))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let (path, text) = (
            folder.join(NAME),
            serde_json::to_string_pretty(self)? + "\n",
        );
        if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        stage::replace(&path, text.as_bytes()).map_err(stage::failure(&path))
    }

    pub fn lists(&self, name: &Path) -> bool {
        self.files.contains_key(&key(name))
    }

    /// Whether the file is still as it was written.
    pub fn vouches_for(&self, folder: &Path, name: &Path) -> bool {
        let path = folder.join(name);
        let is_plain = || path.symlink_metadata().is_ok_and(|found| found.is_file());
        self.files.get(&key(name)).is_some_and(|hashes| {
            is_plain() && fs::read(&path).is_ok_and(|content| hashes.contains(&hash(&content)))
        })
    }
}

fn key(name: &Path) -> String {
    name.to_string_lossy().replace('\\', "/")
}

/// Without carriage returns, which Git may add or drop.
fn hash(content: &[u8]) -> String {
    let mut hash = Sha256::new();
    content
        .split(|&byte| byte == b'\r')
        .for_each(|piece| hash.update(piece));
    hash.finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
