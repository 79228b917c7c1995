//! What ties pages together: their links, the contents and the choice of language.

use conjugate_chart::{self as chart, Panel, Size};
use conjugate_world::{Result, escape};
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

use super::engine::Engine;
use super::job::Edition;
use crate::document::{Block, Page};
use crate::words::say;

#[derive(Serialize)]
struct Link {
    href: String,
    text: String,
    language: String,
}

impl Link {
    /// `up` leads to the edition's folder.
    fn to_page(up: &str, page: &Page, edition: &Edition<'_>) -> Self {
        Self {
            href: format!("{up}{}/index.html", escape::url(&page.name)),
            text: page.title.clone(),
            language: edition.words.language().to_owned(),
        }
    }

    /// `up` leads to the output folder, and `down` from the edition's.
    fn to_edition(up: &str, edition: &Edition<'_>, down: &str) -> Self {
        let language = edition.words.language().to_owned();
        Self {
            href: format!("{up}{language}/{down}index.html"),
            text: say!(edition.words, "language-name"),
            language,
        }
    }
}

/// A page's neighbours.
#[derive(Serialize, Default)]
pub struct Place {
    previous: Option<Link>,
    next: Option<Link>,
    translations: Vec<Link>,
}

impl Place {
    pub fn new(index: usize, edition: &Edition<'_>, editions: &[Edition<'_>]) -> Self {
        let name = &edition.pages[index].name;
        let link = |index| {
            edition
                .pages
                .get(index)
                .map(|page| Link::to_page("../", page, edition))
        };
        let translated = others(edition, editions)
            .filter(|other| other.pages.iter().any(|page| page.name == *name));
        Self {
            previous: index.checked_sub(1).and_then(link),
            next: link(index + 1),
            translations: translated
                .map(|other| Link::to_edition("../../", other, &(escape::url(name) + "/")))
                .collect(),
        }
    }
}

fn others<'a>(
    edition: &Edition<'_>,
    editions: &'a [Edition<'a>],
) -> impl Iterator<Item = &'a Edition<'a>> {
    editions
        .iter()
        .filter(move |other| other.words.language() != edition.words.language())
}

pub fn contents(
    edition: &Edition<'_>,
    editions: &[Edition<'_>],
    engine: &Engine<'_>,
) -> Result<String> {
    let numbered = Vec::from_iter(edition.pages.iter().zip(1_usize..));
    let study = |&(page, number): &(&Page, usize)| {
        context! { number, link => Serde(Link::to_page("", page, edition)), summary => page.summary.as_str(), thumbnail => Serde(thumbnail(page)) }
    };
    let parts = numbered.chunk_by(|a, b| a.0.part == b.0.part).map(|studies| {
        context! { title => studies[0].0.part.as_deref(), studies => Vec::from_iter(studies.iter().map(study)) }
    });
    let translations = others(edition, editions)
        .map(|other| Link::to_edition("../", other, ""))
        .collect();
    let place = Place {
        translations,
        ..Place::default()
    };
    engine.render(
        "contents.html",
        context! { parts => Vec::from_iter(parts), place => Serde(place) },
    )
}

pub fn languages(editions: &[Edition<'_>], engine: &Engine<'_>) -> Result<String> {
    let entries = editions.iter().map(|edition| {
        (
            Link::to_edition("", edition, ""),
            say!(edition.words, "page-tagline"),
        )
    });
    engine.render(
        "languages.html",
        context! { editions => Serde(Vec::from_iter(entries)) },
    )
}

/// The first chart of the page, unless a solution comes before it.
fn thumbnail(page: &Page) -> Option<Panel> {
    let mut open = page
        .blocks
        .iter()
        .take_while(|block| !matches!(block, Block::Solution(_)));
    open.find_map(|block| match block {
        Block::Figure(figure) => {
            let frame = figure.frames.get(figure.shown())?;
            chart::panels(std::slice::from_ref(frame), 0, Size::THUMBNAIL)
                .into_iter()
                .next()
        }
        _ => None,
    })
}
