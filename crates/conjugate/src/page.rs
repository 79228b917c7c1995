//! A fit in words and figures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use conjugate_analysis::Outcome;
use conjugate_page::document::{self, Block};
use conjugate_page::present::{self, Medium};
use conjugate_page::render::{self, Rendered, Settings};
use conjugate_page::words::Words;
use conjugate_study::Study;
use conjugate_world::{Memory, Result, Templates, World, escape};

#[cfg(feature = "write")]
use crate::files::folder::{self, Scope};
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

impl Language {
    fn words(self, templates: &Templates) -> Result<Words> {
        let code = match self {
            Self::English => "en",
            Self::Korean => "ko",
        };
        Words::new(code, templates)
    }
}

/// A [`Fit`](crate::Fit) in words, which takes far less work than its [`Page`].
#[derive(Debug, Clone)]
pub struct Text {
    answer: Vec<String>,
    json: String,
}

impl Text {
    pub(crate) fn new(study: &Study, outcome: &Outcome, language: Language) -> Result<Self> {
        let words = language.words(&built_in_templates())?;
        let outcomes = std::slice::from_ref(outcome);
        let page = present::page(study, outcomes, &words, Medium::Terminal)?;
        Ok(Self {
            answer: answer(&page),
            json: page.console.results,
        })
    }

    /// The sentences that answer the question, with any doubt that spoils them.
    pub fn answer(&self) -> &[String] {
        &self.answer
    }

    /// What `report fit --json` prints.
    pub fn json(&self) -> &str {
        &self.json
    }
}

/// The page of one [`Fit`](crate::Fit). As bytes it is its HTML, so it can be passed to [`std::fs::write`].
#[derive(Debug, Clone)]
pub struct Page {
    answer: Vec<String>,
    /// The files of its figures and tables, in order.
    fragments: Vec<String>,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Page {
    pub(crate) fn new(study: &Study, outcome: &Outcome, language: Language) -> Result<Self> {
        let templates = built_in_templates();
        let words = language.words(&templates)?;
        let (page, rendered) = alone(
            study,
            std::slice::from_ref(outcome),
            &words,
            &templates,
            &Memory::default(),
        )?;
        Ok(Self {
            answer: answer(&page),
            fragments: Vec::from_iter(exhibit_names(&page).map(|name| format!("{name}.html"))),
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

    /// The answer, the figures and the tables as one `<div>`, for a notebook or another's page. It loads
    /// nothing, takes its host's font and colours, and changes nothing outside itself.
    pub fn fragment(&self) -> String {
        let sentences = self.answer.iter();
        let sentences = sentences.map(|sentence| format!("<p>{}</p>", escape::html(sentence)));
        // The classes keep a host's MathJax from taking the `$` of a label for the start of a formula.
        format!(
            r#"<div class="tex2jax_ignore mathjax_ignore" style="max-width:760px">{}{}</div>"#,
            String::from_iter(sentences),
            String::from_iter(self.fragments.iter().map(|name| self.text(name)))
        )
    }

    /// Writes its [files](Self::files) into `folder`, and removes those that an earlier page left there.
    ///
    /// # Errors
    /// If they cannot be written, or one would replace a file that someone else wrote or changed.
    #[cfg(feature = "write")]
    pub fn write(&self, folder: impl AsRef<Path>) -> crate::error::Result<()> {
        let files = Vec::from_iter(self.files.clone());
        folder::write(folder.as_ref(), &files, &Scope::Page, &Default::default())
            .map_err(crate::error::Error::new)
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

fn answer(page: &document::Page) -> Vec<String> {
    let sentences = page.blocks.iter().find_map(|block| match block {
        Block::Answer(sentences) => Some(sentences.clone()),
        _ => None,
    });
    sentences.unwrap_or_default()
}

/// The stems of the files of a page's figures and tables, in order.
fn exhibit_names(page: &document::Page) -> impl Iterator<Item = &str> {
    page.blocks.iter().filter_map(|block| match block {
        Block::Figure(figure) => Some(figure.name.as_str()),
        Block::Table(table) => Some(table.name.as_str()),
        _ => None,
    })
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
