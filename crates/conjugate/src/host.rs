//! Studies in, files out, for a program that has files and fonts of its own: the command and the lab.
//!
//! Its types are those of the internal crates, so any release may change it.

use conjugate_analysis::{Outcome, Table, excerpt};
use conjugate_page::document::Page;
use conjugate_page::present::{self, Medium};
use conjugate_page::render::{self, Edition, Rendered, Settings};
use conjugate_page::words::{self, Words};
use conjugate_study::{Analysis, Exercise, Output, Study};
use conjugate_world::{Error, File, Result, World, is_standard_input};
use rayon::prelude::*;

#[cfg(feature = "write")]
pub use crate::files::{folder, saved, stage};
use crate::outcome;
use crate::page::alone;
pub use crate::templates::built_in_templates;

/// Everything that a run makes. Nothing has been written yet.
pub struct Report {
    /// Each study in the first language, for a terminal to show.
    pub pages: Vec<Page>,
    /// By their paths below the output folder.
    pub files: Vec<File>,
    /// What the user should know about the files, such as an image that could not be drawn.
    pub notices: Vec<String>,
    /// The fits to save, unless a check says that they cannot be relied on.
    pub saves: Result<Vec<File>>,
}

/// One study in one language. It makes files only if the study has an output folder.
pub fn run(study: &Study, world: &dyn World) -> Result<Report> {
    let output = &study.output;
    let templates = world.templates(output.templates.as_deref())?;
    let words = match output.lang.as_slice() {
        [] => Words::new("en", &templates)?,
        [language] => Words::new(language, &templates)?,
        _ => {
            return Err(Error::usage(
                "--lang: `report fit` writes one language; `report build` writes several",
            ));
        }
    };
    let outcomes = match analyse_all(study, world) {
        // A page was not asked for, so the saved fit alone is a result.
        Err(mut error) if output.out.is_none() => {
            let saved = error.take_salvage().ok_or_else(|| error.clone())?;
            return Ok(Report {
                pages: vec![present::unfitted(study, &error, &words)?],
                files: Vec::new(),
                notices: Vec::new(),
                saves: Ok(vec![saved]),
            });
        }
        outcomes => outcomes?,
    };
    let text = present::page(study, &outcomes, &words, Medium::Terminal)?;
    let Rendered { files, notices } = match output.out {
        Some(_) => alone(study, &outcomes, &words, &templates, world)?.1,
        None => Rendered::default(),
    };
    Ok(Report {
        pages: vec![text],
        files,
        notices,
        saves: saves(vec![(study, outcomes)]),
    })
}

/// One study's page and its files, with nothing for a terminal.
pub fn run_page(study: &Study, language: &str, world: &dyn World) -> Result<Report> {
    let templates = world.templates(study.output.templates.as_deref())?;
    let (words, outcomes) = (
        Words::new(language, &templates)?,
        analyse_all(study, world)?,
    );
    let (page, Rendered { files, notices }) = alone(study, &outcomes, &words, &templates, world)?;
    Ok(Report {
        pages: vec![page],
        files,
        notices,
        saves: saves(vec![(study, outcomes)]),
    })
}

/// A site of studies, with a folder for each language and contents pages.
pub fn run_all(studies: &[Study], output: &Output, world: &dyn World) -> Result<Report> {
    let templates = world.templates(output.templates.as_deref())?;
    let languages = if output.lang.is_empty() {
        words::languages(&templates)
    } else {
        output.lang.iter().map(String::as_str).collect()
    };
    let languages = languages
        .into_iter()
        .map(|language| Words::new(language, &templates))
        .collect::<Result<Vec<_>>>()?;

    let analysed = in_parallel(studies, |study| Ok((study, analyse_all(study, world)?)))?;
    let has_lab = world.peek(&output.folder().join("lab/index.html")).is_ok();
    // One language after another, so that the first computes the figures' data for all.
    let editions = languages
        .iter()
        .map(|words| {
            let pages = in_parallel(&analysed, |(study, outcomes)| {
                let page = present::page(study, outcomes, words, Medium::Page)?;
                // The lab would work the solution out.
                let exercise = (has_lab && study.links_to_lab && !page.is_students_copy)
                    .then(|| exercise(&study.analyses[0], &outcomes[0], world, words.language()))
                    .flatten();
                Ok(Page {
                    lab: exercise.map(|own| own.fragment(words.language())),
                    ..page
                })
            })?;
            Ok(Edition { words, pages })
        })
        .collect::<Result<Vec<_>>>()?;
    let Rendered { files, notices } = render::site(
        &editions,
        &Settings {
            world,
            templates: &templates,
            base_url: output.base_url.as_deref(),
        },
    )?;
    let pages = editions
        .into_iter()
        .take(1)
        .flat_map(|edition| edition.pages)
        .collect();
    Ok(Report {
        pages,
        files,
        notices,
        saves: saves(analysed),
    })
}

/// One analysis of a study, on the files that it names.
pub fn analyse(analysis: &Analysis, world: &dyn World) -> Result<Outcome> {
    let tables = Vec::from_iter(analysis.data.iter().cloned().map(Table::File));
    outcome::of(analysis, &tables, world, &analysis.origin)
}

/// The analysis as a link can hold it, with no more of its table than was fitted. `None` if it needs other
/// files, or is too large.
pub fn exercise(
    analysis: &Analysis,
    outcome: &Outcome,
    world: &dyn World,
    language: &str,
) -> Option<Exercise> {
    let (spec, data) = match &analysis.data[..] {
        [] => (analysis.spec.clone(), None),
        [table] if !is_standard_input(table) => {
            let (spec, text) = excerpt(&analysis.spec, &analysis.path(table), outcome, world)?;
            (spec, Some(text))
        }
        _ => return None,
    };
    let settings = Exercise::without_data(
        &Analysis {
            spec,
            ..analysis.clone()
        },
        language,
    )?;
    Some(Exercise {
        data,
        ..settings.naming_only(&Vec::from_iter(outcome.names()))
    })
}

fn analyse_all(study: &Study, world: &dyn World) -> Result<Vec<Outcome>> {
    study
        .analyses
        .iter()
        .map(|analysis| analyse(analysis, world))
        .collect()
}

fn saves(studies: Vec<(&Study, Vec<Outcome>)>) -> Result<Vec<File>> {
    let mut saves = Vec::new();
    for (study, outcomes) in studies {
        for outcome in outcomes {
            outcome::confirm(&outcome).map_err(|error| error.at(&study.name))?;
            saves.extend(outcome.to_save);
        }
    }
    Ok(saves)
}

/// Of several errors the first is returned, whichever thread meets one sooner.
fn in_parallel<Items: IntoParallelIterator, T: Send>(
    items: Items,
    work: impl Fn(Items::Item) -> Result<T> + Sync + Send,
) -> Result<Vec<T>> {
    items
        .into_par_iter()
        .map(work)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}
