//! All that the form is built from, taken from the core so that it cannot drift.

use std::collections::BTreeMap;
use std::path::Path;

use conjugate_analysis::{Listing, models, takes};
use conjugate_page::words::Words;
use conjugate_study::{Analysis, Exercise, FILE_NAME, Flag, Study};
use conjugate_world::{Memory, Result, World, read_text};
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};

use crate::session::LabSession;

static COURSE: Dir<'_> = include_dir!("$OUT_DIR/course");

/// A lesson whose table has more bytes would not be one to edit in a box.
const LARGEST_TABLE: u64 = 16_000;

pub fn all(language: &str, session: &LabSession) -> Result<Value> {
    let templates = session.templates(None)?;
    let words = Words::new(language, &templates)?;
    let own = templates
        .iter()
        .filter(|(path, _)| *path == format!("messages/{language}/lab.ftl"));
    let keys = own
        .flat_map(|(_, text)| text.lines())
        .filter_map(|line| line.strip_prefix("lab-")?.split_once(" ="));
    // The script fills the value in.
    let say = |key: &str| words.say(&format!("lab-{key}"), &[("value", "{}".to_owned())]);
    let name = |language| {
        Ok((
            language,
            Words::new(language, &templates)?.say("language-name", &[]),
        ))
    };
    let catalogue = json!({
        "words": BTreeMap::from_iter(keys.map(|(key, _)| (key, say(key)))),
        "languages": conjugate_page::words::languages(&templates).into_iter().map(name).collect::<Result<Vec<_>>>()?,
        "models": Vec::from_iter(models().iter().map(|listing| model(listing, &words))),
        "options": Vec::from_iter(Exercise::flags().map(|flag| option(flag, &words))),
        "lessons": lessons(language)?,
    });
    words.check()?;
    Ok(catalogue)
}

fn model(listing: &Listing, words: &Words) -> Value {
    json!({
        "name": listing.name,
        "title": words.say(&format!("model-{}", listing.name), &[]),
        "required": Vec::from_iter(listing.signature.required.iter().map(|role| role.key())),
        "severalY": listing.signature.several_y,
        "constants": listing.signature.constants,
        "priors": listing.priors,
        "options": Vec::from_iter(Exercise::flags().filter(|flag| flag.field.is_none_or(|field| takes(listing, field))).map(|flag| flag.name)),
    })
}

fn option(flag: &Flag, words: &Words) -> Value {
    let heading = flag.heading.to_lowercase().replace(' ', "-");
    json!({
        "name": flag.name,
        "label": words.say(&format!("option-{}", flag.name), &[]),
        "heading": heading,
        "placeholder": flag.placeholder,
        "count": format!("{:?}", flag.count),
        "choices": flag.choices,
        "isPath": flag.is_path(),
    })
}

/// Each analysis of each lesson, in the course's order.
fn lessons(language: &str) -> Result<Vec<Value>> {
    let course = files(&COURSE)
        .into_iter()
        .fold(Memory::default(), |world, (path, bytes)| {
            world.with_file(path, bytes)
        });
    let read = |folder: &Dir<'_>| {
        let name = folder.path().to_string_lossy().into_owned();
        conjugate_study::read(&course, &folder.path().join(FILE_NAME), name, String::new())
    };
    let mut studies = COURSE.dirs().map(read).collect::<Result<Vec<Study>>>()?;
    studies.sort_by_key(|study| study.order);
    let of_study = |study: &Study| {
        let title = study
            .title
            .as_ref()
            .map_or(study.name.as_str(), |title| title.get(language));
        let analyses = study.analyses.iter().filter_map(|analysis| {
            let own = analysis.wording.title.as_ref().map(|title| title.get(language));
            Some(json!({ "title": own.unwrap_or(title), "exercise": with_whole_table(analysis, &course, language)? }))
        });
        json!({ "title": title, "analyses": Vec::from_iter(analyses) })
    };
    Ok(studies.iter().map(of_study).collect())
}

/// Unlike a link, this keeps every column: the course's tables are public, and a student may ask
/// other questions of them. `None` if the analysis needs more than one small table.
fn with_whole_table(analysis: &Analysis, course: &Memory, language: &str) -> Option<Exercise> {
    let data = match &analysis.data[..] {
        [] => None,
        [table] => Some(read_text(course, &analysis.path(table), LARGEST_TABLE).ok()?),
        _ => return None,
    };
    Some(Exercise {
        data,
        ..Exercise::without_data(analysis, language)?
    })
}

fn files(folder: &Dir<'static>) -> Vec<(&'static Path, &'static [u8])> {
    let own = folder.files().map(|file| (file.path(), file.contents()));
    own.chain(folder.dirs().flat_map(files)).collect()
}
