//! `report mdbook`: mdBook's preprocessor protocol. The book comes in as JSON, and goes out with its figures.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use conjugate_page::words;
use conjugate_world::{Error, Result, World};
use pulldown_cmark::{Event, Parser, Tag};
use serde_json::Value;

use super::figure::PageFiles;
use crate::disk::Disk;
use crate::terminal;

const OPENING: &str = "{{#conjugate";

pub fn supports(renderer: &str) -> Result<()> {
    match renderer {
        "html" => Ok(()),
        _ => Err(Error::data(format!(
            "figures are HTML, so the renderer `{renderer}` gets none"
        ))),
    }
}

pub fn run() -> Result<()> {
    let (context, mut book): (Value, Value) =
        serde_json::from_reader(io::stdin().lock()).map_err(|cause| {
            Error::usage(format!(
                "mdBook runs this command, and sends it a book: {cause}"
            ))
        })?;
    let mut figures = Figures::new(&context)?;
    figures.fill_all(&mut book)?;
    figures.note_unwatched_inputs(&context["config"]);
    Ok(io::stdout().write_all(book.to_string().as_bytes())?)
}

/// The studies that a book names, each of which is run once.
struct Figures {
    root: PathBuf,
    language: String,
    disk: Disk,
    studies: BTreeMap<String, PageFiles>,
}

impl Figures {
    fn new(context: &Value) -> Result<Self> {
        let disk = Disk::default();
        let tag = context["config"]["book"]["language"].as_str();
        let wanted = tag.and_then(|tag| tag.split('-').next());
        let templates = disk.templates(None)?;
        let language = wanted.filter(|own| words::languages(&templates).contains(own));
        Ok(Self {
            root: context["root"].as_str().unwrap_or_default().into(),
            language: language.unwrap_or("en").to_owned(),
            disk,
            studies: BTreeMap::new(),
        })
    }

    /// Every chapter at or below `item`, under whichever keys this version of mdBook nests them.
    fn fill_all(&mut self, item: &mut Value) -> Result<()> {
        if let Some(text) = item["content"].as_str() {
            let chapter = item["source_path"].as_str().unwrap_or_default();
            item["content"] = self.fill(text).map_err(|error| error.at(chapter))?.into();
        }
        match item {
            Value::Array(items) => items.iter_mut().try_for_each(|own| self.fill_all(own)),
            Value::Object(parts) => parts.values_mut().try_for_each(|own| self.fill_all(own)),
            _ => Ok(()),
        }
    }

    fn fill(&mut self, text: &str) -> Result<String> {
        let code = code_spans(text);
        let (mut filled, mut start) = (String::new(), 0);
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let mut found = line.match_indices(OPENING).map(|(at, _)| start + at);
            if found.any(|at| !code.iter().any(|span| span.contains(&at))) {
                let place = format!("line {}", index + 1);
                let fragment = self
                    .fragment(line.trim())
                    .map_err(|error| error.at(place))?;
                // The indent keeps it inside a list's item, and the blank line ends the block of HTML.
                let indent = &line[..line.len() - line.trim_start().len()];
                filled += &format!("{indent}{}\n\n", fragment.trim_end());
            } else {
                filled += line;
            }
            start += line.len();
        }
        Ok(filled)
    }

    fn fragment(&mut self, directive: &str) -> Result<String> {
        let inside = directive.strip_prefix(OPENING);
        let words = inside.and_then(|rest| rest.strip_suffix("}}")?.trim().rsplit_once(' '));
        let (study, name) = words
            .filter(|(study, name)| !study.contains("}}") && !name.contains('.'))
            .ok_or_else(|| Error::usage("write {{#conjugate STUDY NAME}} on a line of its own"))?;
        let study = study.trim();
        let files = match self.studies.entry(study.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(PageFiles::new(
                &self.root.join(study),
                &self.language,
                &self.disk,
            )?),
        };
        Ok(String::from_utf8_lossy(files.get(name)?).into_owned())
    }

    /// A preprocessor cannot tell `mdbook serve` what to watch, so it tells the author.
    fn note_unwatched_inputs(&self, config: &Value) {
        let extra = config["build"]["extra-watch-dirs"].as_array();
        let folders = extra.into_iter().flatten().filter_map(Value::as_str);
        let folders = folders.chain([config["book"]["src"].as_str().unwrap_or("src")]);
        let watched =
            Vec::from_iter(folders.filter_map(|own| self.root.join(own).canonicalize().ok()));
        let is_unwatched = |input: &PathBuf| !watched.iter().any(|own| input.starts_with(own));
        if let Some(input) = self.disk.inputs().into_iter().find(is_unwatched) {
            terminal::note(&format!(
                "`mdbook serve` will not notice changes to {}; add its folder to `extra-watch-dirs` under [build] in book.toml",
                input.display()
            ));
        }
    }
}

/// Where Markdown shows code, in which a directive is only an example.
fn code_spans(text: &str) -> Vec<Range<usize>> {
    let events = Parser::new(text).into_offset_iter();
    let code = events
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    code.map(|(_, span)| span).collect()
}
