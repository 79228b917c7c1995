//! `report new`: a short study to start from, whose words hold for any data.

use std::fs;
use std::path::{Component, Path, PathBuf};

use conjugate::host::stage::{self, failure};
use conjugate_study::{FILE_NAME, Options, Output, Starter, Study, keys, shell_line};
use conjugate_world::{Error, File, Result, is_standard_input};

use crate::course;
use crate::disk::Disk;
use crate::{progress, terminal};

/// What a new study is about.
pub enum Subject {
    /// A lesson's model, on its example data.
    Lesson(String),
    /// A model, on the user's own tables.
    Tables { model: String, data: Vec<PathBuf> },
}

pub fn run(folder: &Path, subject: Subject, options: Options) -> Result<()> {
    let rebased = |path: &Path| seen_from(folder, path);
    let (mut starter, mut files) = match &subject {
        Subject::Lesson(name) => {
            if let Some(flag) =
                keys::all().find(|flag| flag.heading == keys::COLUMNS && options.has(flag.name))
            {
                return Err(Error::usage(
                    "a lesson has its own columns; for your table, write `report new DIR MODEL DATA` before the options",
                ).at(format!("--{}", flag.name)));
            }
            let (lesson, text) = course::lesson(name)?;
            (Starter::of_lesson(&lesson, text)?, course::tables(&lesson))
        }
        Subject::Tables { model, data } => {
            let tables = data.iter().map(|table| rebased(table));
            (
                Starter::of_model(model, &tables.collect::<Result<Vec<_>>>()?)?,
                Vec::new(),
            )
        }
    };
    starter.set(&options, rebased)?;
    let texts = starter
        .prose_files()
        .into_iter()
        .map(|(name, text)| (name.into(), text.into()));
    files.extend(texts);
    // The study file comes last, so that a run that is cut short leaves no study that lacks a file.
    files.push((FILE_NAME.into(), starter.study_file().into()));

    let mut paths = files.iter().map(|(name, _)| folder.join(name));
    if let Some(path) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(
            Error::data("the file exists already; choose another folder").at(path.display()),
        );
    }
    if let Subject::Tables { model, data } = subject {
        try_out(Study::from_flags(model, data, options, String::new())?)?;
    }
    write(folder, &files)?;
    let build = shell_line(["report", "build", &folder.to_string_lossy()]);
    terminal::print(&format!(
        "Edit {}, then run: {build}\n",
        folder.join(FILE_NAME).display()
    ))
}

/// Runs the analysis and writes nothing, so that a mistake is reported at the flag that made it.
fn try_out(study: Study) -> Result<()> {
    let study = Study {
        output: Output::default(),
        ..study
    };
    progress::during(|| conjugate::host::run(&study, &Disk::default())).map(drop)
}

fn write(folder: &Path, files: &[File]) -> Result<()> {
    fs::create_dir_all(folder).map_err(failure(folder))?;
    let _lock = stage::take_turn(folder);
    for (name, content) in files {
        let path = folder.join(name);
        stage::replace(&path, content).map_err(failure(&path))?;
    }
    Ok(())
}

/// The path by which a study in `folder` reaches the file that is at `path` now. The table is not
/// copied, so that there is one of it to correct, and none to publish with the study by mistake.
fn seen_from(folder: &Path, path: &Path) -> Result<PathBuf> {
    if is_standard_input(path) {
        return Err(Error::usage(
            "a study reads its table at each build, so it cannot use standard input; save the table as a file",
        ));
    }
    if path.is_absolute() {
        return Ok(path.to_owned());
    }
    let from = resolved(folder)?;
    // The file's own name is kept even if it is a link, which may be pointed elsewhere later.
    let to = match path.file_name() {
        Some(name) => resolved(stage::parent(path))?.join(name),
        None => resolved(path)?,
    };
    let pairs = from.components().zip(to.components());
    let shared = pairs.take_while(|(from, to)| from == to).count();
    if shared == 0 {
        return Ok(to);
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let relative = PathBuf::from_iter(up.chain(to.components().skip(shared)));
    Ok(if relative.as_os_str().is_empty() {
        ".".into()
    } else {
        relative
    })
}

/// The absolute path without links or `..`, of a folder that need not exist yet.
fn resolved(folder: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(folder)?.components() {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(part),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    Ok(resolved)
}
