//! Stages the course for embedding, and rebuilds the binary when an embedded file changes.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

#[allow(dead_code, reason = "the lab's build script has this file as a module")]
fn main() -> io::Result<()> {
    stage(Path::new("."))
}

/// `root` holds `reports`.
pub fn stage(root: &Path) -> io::Result<()> {
    let staged = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("course");
    if staged.exists() {
        fs::remove_dir_all(&staged)?;
    }
    fs::create_dir(&staged)?;

    // `reports/html` is output, so neither it nor `reports` itself can be embedded or watched.
    for study in fs::read_dir(root.join("reports"))? {
        let study = study?;
        if study.path().join("study.toml").exists() {
            println!("cargo::rerun-if-changed={}", study.path().display());
            copy_files(&study.path(), &staged.join(study.file_name()))?;
        }
    }
    Ok(())
}

fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for file in fs::read_dir(from)? {
        let file = file?;
        if file.file_type()?.is_file() {
            fs::copy(file.path(), to.join(file.file_name()))?;
        }
    }
    Ok(())
}
