//! Paths as a page may show them.

use std::path::{Component, Path, PathBuf};

/// A path as a page may show it. One that leads out of the working folder would tell readers about
/// the author's machine, so only its last name is left.
pub fn public_path(path: &Path) -> PathBuf {
    let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    match path.file_name() {
        _ if path.components().all(is_inside) => path.to_owned(),
        // A command would take such a name for a flag.
        Some(name) if name.as_encoded_bytes().starts_with(b"-") => Path::new(".").join(name),
        Some(name) => name.into(),
        None => ".".into(),
    }
}
