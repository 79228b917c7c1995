//! The course, built into the binary.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use conjugate_study::{self as study, Analysis, FILE_NAME, Lineage, Study};
use conjugate_world::{Error, File, Png, Result, Stream, Templates, World, read_text};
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
    COURSE.dirs().map(read).collect()
}

/// The lesson of this name, and the text of its study file.
pub fn lesson(wanted: &str) -> Result<(Study, &'static str)> {
    let Some(folder) = COURSE.dirs().find(|folder| name(folder) == wanted) else {
        let known = Vec::from_iter(COURSE.dirs().map(name)).join(", ");
        return Err(Error::usage(format!(
            "the course has no lesson `{wanted}`; its lessons are {known}"
        )));
    };
    let file = COURSE.get_file(folder.path().join(FILE_NAME));
    Ok((
        read(folder)?,
        file.and_then(|file| file.contents_utf8())
            .unwrap_or_default(),
    ))
}

/// The tables that a lesson reads, by their names.
pub fn tables(lesson: &Study) -> Vec<File> {
    let tables = lesson.analyses.iter().flat_map(|analysis| {
        analysis.data.iter().filter_map(|table| {
            let file = COURSE.get_file(analysis.path(table))?;
            Some((table.clone(), file.contents().to_vec()))
        })
    });
    BTreeMap::from_iter(tables).into_iter().collect()
}

/// Settles the lineage of a study that names one of `lessons`, or that has its title or summary.
/// Nothing in the study changes, but a lesson's words over other data earn a warning.
pub fn trace(study: &mut Study, lessons: &[Study], world: &dyn World) {
    let source = lessons.iter().find(|lesson| match &study.lineage {
        Lineage::ChangedLesson(name) => lesson.name == *name,
        Lineage::Unstated => lesson.title == study.title || lesson.summary == study.summary,
        Lineage::Own | Lineage::Lesson => false,
    });
    if let Some(lesson) = source {
        let mut pairs = study.analyses.iter().zip(&lesson.analyses);
        let is_unchanged = study.analyses.len() == lesson.analyses.len()
            && pairs.all(|(own, original)| is_same(own, original, world));
        study.lineage = match is_unchanged {
            true => Lineage::Lesson,
            false => Lineage::ChangedLesson(lesson.name.clone()),
        };
    }
}

/// Only a file of the lesson's own name is opened, since another may be a pipe.
fn is_same(own: &Analysis, original: &Analysis, world: &dyn World) -> bool {
    const LARGEST: u64 = 1 << 20;
    let has_same_rows = |table: &PathBuf| {
        let mine = read_text(world, &own.path(table), LARGEST);
        let theirs = read_text(&Course, &original.path(table), LARGEST);
        matches!((mine, theirs), (Ok(mine), Ok(theirs)) if mine.lines().eq(theirs.lines()))
    };
    (&own.spec, &own.data) == (&original.spec, &original.data) && own.data.iter().all(has_same_rows)
}

fn read(folder: &Dir<'_>) -> Result<Study> {
    let path = folder.path().join(FILE_NAME);
    Ok(Study {
        lineage: Lineage::Lesson,
        ..study::read(&Course, &path, name(folder), "report course".to_owned())?
    })
}

fn name(folder: &Dir<'_>) -> String {
    folder.path().to_string_lossy().into_owned()
}
