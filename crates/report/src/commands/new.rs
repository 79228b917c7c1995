//! `report new`: an editable copy of one of the course's studies.

use std::fs;
use std::path::Path;

use crate::cli::shell_line;
use crate::error::{Error, Result};
use crate::study::{self, FILE_NAME};
use crate::{render, terminal};

const GUIDE: &str = include_str!("new.toml");

pub fn run(folder: &Path, from: &str) -> Result<()> {
    let source = study::course_folder(from)?;
    let files: Vec<_> = source
        .files()
        .map(|file| {
            (
                folder.join(file.path().file_name().unwrap_or_default()),
                file.contents(),
            )
        })
        .collect();
    if let Some((path, _)) = files
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        return Err(
            Error::data("the file exists already; choose another folder").at(path.display()),
        );
    }
    fs::create_dir_all(folder).map_err(|error| Error::data(error).at(folder.display()))?;
    for (path, contents) in files {
        let guide = if path.ends_with(FILE_NAME) { GUIDE } else { "" };
        render::replace_file(&path, &[guide.as_bytes(), contents].concat())?;
    }
    let build = shell_line(["report", "build", &folder.to_string_lossy()]);
    terminal::print(&format!(
        "Edit {}, then run: {build}\n",
        folder.join(FILE_NAME).display()
    ))
}
