//! Turns pages into the files of the output folder.

mod engine;
mod exhibit;
mod families;
mod image;
mod job;
mod math;
mod numbers;
mod page;
mod pictures;
pub(crate) mod prose;
mod site;
mod slide;

use conjugate_world::Result;
use rayon::prelude::*;

use self::engine::Engine;
pub use self::families::{KOREAN, LATIN};
pub use self::job::{Edition, Rendered, Settings};
use self::job::{Job, Output};
use self::site::Place;
use crate::document::Page;
use crate::words::Words;

/// A folder for each language and study, with contents pages.
pub fn site(editions: &[Edition<'_>], settings: &Settings<'_>) -> Result<Rendered> {
    let Some(first) = editions.first() else {
        return Ok(Rendered::default());
    };
    let mut output = Output::default();
    let rendered: Vec<_> = editions
        .par_iter()
        .map(|edition| render_edition(edition, editions, settings))
        .collect();
    for (edition, files) in editions.iter().zip(rendered) {
        output.absorb(edition.words.language(), files?);
    }
    output.add(
        "index.html",
        site::languages(editions, &Engine::new(settings.templates, first.words)?)?,
    );
    editions
        .iter()
        .try_for_each(|edition| edition.words.check())?;
    output.finish(first.words)
}

/// One page's files, with no folder.
pub fn page(page: &Page, words: &Words, settings: &Settings<'_>) -> Result<Rendered> {
    let engine = Engine::new(settings.templates, words)?;
    let job = Job {
        page,
        engine: &engine,
        world: settings.world,
        base_url: settings.address(&[]),
    };
    page::render(&job, None)?.finish(words)
}

fn render_edition(
    edition: &Edition<'_>,
    editions: &[Edition<'_>],
    settings: &Settings<'_>,
) -> Result<Output> {
    let engine = Engine::new(settings.templates, edition.words)?;
    let language = edition.words.language();
    let render = |(index, page): (usize, &Page)| {
        job::check_name(&page.name)?;
        let job = Job {
            page,
            engine: &engine,
            world: settings.world,
            base_url: settings.address(&[language, &page.name]),
        };
        page::render(&job, Some(&Place::new(index, edition, editions)))
            .map_err(|error| error.at(format!("{} ({language})", page.name)))
    };
    let rendered: Vec<_> = edition.pages.par_iter().enumerate().map(render).collect();
    let mut output = Output::default();
    for (page, files) in edition.pages.iter().zip(rendered) {
        output.absorb(&page.name, files?);
    }
    output.add("index.html", site::contents(edition, editions, &engine)?);
    Ok(output)
}
