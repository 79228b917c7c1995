//! The course, built into the binary.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::{FILE_NAME, Home, Study};
use crate::error::{Error, Result};

/// The build script's copy of `reports/`, without its output.
static COURSE: Dir<'_> = include_dir!("$OUT_DIR/course");

pub fn course() -> Result<Vec<Study>> {
    let load = |folder| {
        super::file::parse(
            Home::Course(folder),
            Path::new(FILE_NAME),
            name(folder),
            "report course".to_owned(),
        )
    };
    COURSE.dirs().map(load).collect()
}

pub fn course_folder(study: &str) -> Result<&'static Dir<'static>> {
    COURSE
        .dirs()
        .find(|folder| name(folder) == study)
        .ok_or_else(|| {
            let known: Vec<_> = COURSE.dirs().map(name).collect();
            Error::usage(format!(
                "the course has no study `{study}`; its studies are {}",
                known.join(", ")
            ))
        })
}

pub(super) fn file(folder: &Dir<'static>, path: &Path) -> Result<&'static [u8]> {
    let file = folder
        .get_file(path)
        .ok_or_else(|| Error::data("the course has no such file").at(path.display()))?;
    Ok(file.contents())
}

fn name(folder: &Dir<'_>) -> String {
    folder.path().to_string_lossy().into_owned()
}
