//! The course, built into the binary.

use std::io;
use std::path::Path;

use conjugate_study::{self as study, FILE_NAME, Study};
use conjugate_world::{Error, Png, Result, Stream, Templates, World};
use include_dir::{Dir, include_dir};

use crate::disk::Disk;

/// The build script's copy of `reports/`, without its output.
static COURSE: Dir<'_> = include_dir!("$OUT_DIR/course");

/// The disk, but with the course's files in place of its own.
pub struct Course;

impl World for Course {
    fn open(&self, path: &Path) -> io::Result<Stream<'_>> {
        let file = COURSE
            .get_file(path)
            .ok_or(io::Error::other("the course has no such file"))?;
        Ok(Stream::unwatched(file.contents()))
    }

    fn templates(&self, overrides: Option<&Path>) -> Result<Templates> {
        Disk::default().templates(overrides)
    }

    fn png(&self, svg: &str, letters: &str) -> Result<Png> {
        Disk::default().png(svg, letters)
    }
}

pub fn studies() -> Result<Vec<Study>> {
    let read = |folder: &Dir<'_>| {
        study::read(
            &Course,
            &folder.path().join(FILE_NAME),
            name(folder),
            "report course".to_owned(),
        )
    };
    COURSE
        .dirs()
        .map(|folder| {
            Ok(Study {
                is_lesson: true,
                ..read(folder)?
            })
        })
        .collect()
}

pub fn folder(study: &str) -> Result<&'static Dir<'static>> {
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

fn name(folder: &Dir<'_>) -> String {
    folder.path().to_string_lossy().into_owned()
}
