//! `report new`: an editable copy of one of the course's studies.

use std::fs;
use std::path::Path;

use conjugate_study::{FILE_NAME, shell_line};
use conjugate_world::{Error, Result};

use crate::files::stage;
use crate::{course, terminal};

const GUIDE: &str = include_str!("new.toml");

pub fn run(folder: &Path, from: &str) -> Result<()> {
    let source = course::folder(from)?;
    let copies: Vec<_> = source
        .files()
        .map(|file| {
            (
                folder.join(file.path().file_name().unwrap_or_default()),
                file.contents(),
            )
        })
        .collect();
    if let Some((path, _)) = copies
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        return Err(
            Error::data("the file exists already; choose another folder").at(path.display()),
        );
    }
    fs::create_dir_all(folder).map_err(|error| Error::data(error).at(folder.display()))?;
    let guide = format!("{GUIDE}lesson = \"{from}\"\n\n");
    for (path, contents) in copies {
        let guide = if path.ends_with(FILE_NAME) {
            &guide
        } else {
            ""
        };
        stage::replace(&path, &[guide.as_bytes(), contents].concat())
            .map_err(stage::failure(&path))?;
    }
    let build = shell_line(["report", "build", &folder.to_string_lossy()]);
    terminal::print(&format!(
        "Edit {}, then run: {build}\n",
        folder.join(FILE_NAME).display()
    ))
}
