//! A fit in words and figures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use conjugate_analysis::Outcome;
use conjugate_page::document::{self, Block};
use conjugate_page::present::{self, Medium};
use conjugate_page::render::{self, Rendered, Settings};
use conjugate_page::words::Words;
use conjugate_study::Study;
use conjugate_world::{Memory, Result, Templates, World};

use crate::templates::built_in_templates;

/// A language that pages can be written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// English.
    English,
    /// 한국어.
    Korean,
}

/// The page of one [`Fit`](crate::Fit). As bytes it is its HTML, so it can be passed to [`std::fs::write`].
#[derive(Debug, Clone)]
pub struct Page {
    answer: Vec<String>,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Page {
    pub(crate) fn new(study: &Study, outcome: &Outcome, language: Language) -> Result<Self> {
        let code = match language {
            Language::English => "en",
            Language::Korean => "ko",
        };
        let templates = built_in_templates();
        let words = Words::new(code, &templates)?;
        let (page, rendered) = alone(
            study,
            std::slice::from_ref(outcome),
            &words,
            &templates,
            &Memory::default(),
        )?;
        let answer = page.blocks.into_iter().find_map(|block| match block {
            Block::Answer(sentences) => Some(sentences),
            _ => None,
        });
        Ok(Self {
            answer: answer.unwrap_or_default(),
            files: rendered.files.into_iter().collect(),
        })
    }

    /// The sentences that open the page, with any doubt that spoils them.
    pub fn answer(&self) -> &[String] {
        &self.answer
    }

    /// The whole page as one document, which needs no other file.
    pub fn html(&self) -> &str {
        self.text("index.html")
    }

    /// The results as JSON, with a message in each warning.
    pub fn json(&self) -> &str {
        self.text("results.json")
    }

    /// Every file that `report fit --out` would write, by its path in the folder, but for the PNG images:
    /// Markdown, and each figure and table by itself for embedding.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.files
            .iter()
            .map(|(path, bytes)| (path.as_path(), bytes.as_slice()))
    }

    fn text(&self, name: &str) -> &str {
        std::str::from_utf8(&self.files[Path::new(name)]).expect("templates write text")
    }
}

impl AsRef<[u8]> for Page {
    fn as_ref(&self) -> &[u8] {
        self.html().as_bytes()
    }
}

/// A study's page and its files, where it is no part of a site.
pub(crate) fn alone(
    study: &Study,
    outcomes: &[Outcome],
    words: &Words,
    templates: &Templates,
    world: &dyn World,
) -> Result<(document::Page, Rendered)> {
    let page = present::page(study, outcomes, words, Medium::Page)?;
    let settings = Settings {
        world,
        templates,
        base_url: study.output.base_url.as_deref(),
    };
    let rendered = render::page(&page, words, &settings)?;
    Ok((page, rendered))
}
