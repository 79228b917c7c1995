//! Turns pages into the files of the output folder. All are rendered before any is written.

mod engine;
mod exhibit;
mod files;
mod fonts;
mod image;
mod math;
mod numbers;
mod page;
mod prose;
mod site;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::assets::Assets;
use crate::document::Page;
use crate::error::Result;
use crate::escape;
pub use crate::escape::markdown as escape_markdown;
use crate::words::{Words, say};
use engine::Engine;
pub use files::replace_file;
use fonts::Fonts;
use site::Place;

/// What every output shares.
pub struct Settings<'a> {
    pub assets: &'a Assets,
    /// Where the output folder will be served, for the images of LMS fragments.
    pub base_url: Option<&'a str>,
}

impl Settings<'_> {
    /// The address of a folder below the output folder. Without a base, addresses are relative.
    fn address(&self, folders: &[&str]) -> String {
        let path = String::from_iter(folders.iter().map(|folder| escape::url(folder) + "/"));
        self.base_url.map_or(String::new(), |base| {
            format!("{}/{path}", base.trim_end_matches('/'))
        })
    }
}

/// The pages of one language, in reading order.
pub struct Edition<'a> {
    pub words: &'a Words,
    pub pages: Vec<Page>,
}

/// Writes a folder for each language and study, with contents pages. Returns notices for the user.
pub fn write_site(
    folder: &Path,
    editions: &[Edition<'_>],
    settings: &Settings<'_>,
) -> Result<Vec<String>> {
    let Some(first) = editions.first() else {
        return Ok(Vec::new());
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
        site::languages(editions, &Engine::new(settings.assets, first.words)?)?,
    );
    editions
        .iter()
        .try_for_each(|edition| edition.words.check())?;
    output.write(folder, first.words)
}

/// Writes one page's files straight into `folder`. Returns notices for the user.
pub fn write_page(
    folder: &Path,
    page: &Page,
    words: &Words,
    settings: &Settings<'_>,
) -> Result<Vec<String>> {
    let engine = Engine::new(settings.assets, words)?;
    let job = Job {
        page,
        engine: &engine,
        fonts: &fonts::SYSTEM,
        base_url: settings.address(&[]),
    };
    page::render(&job, None)?.write(folder, words)
}

fn render_edition(
    edition: &Edition<'_>,
    editions: &[Edition<'_>],
    settings: &Settings<'_>,
) -> Result<Output> {
    let engine = Engine::new(settings.assets, edition.words)?;
    let language = edition.words.language();
    let render = |(index, page): (usize, &Page)| {
        files::check_name(&page.name)?;
        let job = Job {
            page,
            engine: &engine,
            fonts: &fonts::SYSTEM,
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

/// A page, and what rendering it takes.
struct Job<'a> {
    page: &'a Page,
    engine: &'a Engine<'a>,
    fonts: &'a Fonts,
    /// The address of the page's folder with a final slash, or nothing.
    base_url: String,
}

/// Files that are rendered and not yet written.
#[derive(Default)]
struct Output {
    files: Vec<files::File>,
    /// For each PNG that was left out, the letters that no font has.
    undrawn: Vec<BTreeSet<char>>,
}

impl Output {
    fn add(&mut self, name: impl Into<PathBuf>, content: impl Into<Vec<u8>>) {
        self.files.push((name.into(), content.into()));
    }

    fn absorb(&mut self, folder: &str, other: Self) {
        self.files.extend(
            other
                .files
                .into_iter()
                .map(|(path, content)| (Path::new(folder).join(path), content)),
        );
        self.undrawn.extend(other.undrawn);
    }

    fn write(self, folder: &Path, words: &Words) -> Result<Vec<String>> {
        let letters = String::from_iter(
            BTreeSet::from_iter(self.undrawn.iter().flatten())
                .into_iter()
                .take(8),
        );
        let notice = (!letters.is_empty()).then(|| {
            say!(
                words,
                "page-no-font",
                letters = letters,
                count = self.undrawn.len()
            )
        });
        words.check()?;
        files::replace_all(folder, &self.files)?;
        Ok(Vec::from_iter(notice))
    }
}
