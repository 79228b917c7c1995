//! Words results as a page. It chooses what to show and to how many digits, and does no statistics.

mod answer;
mod colophon;
mod curve;
mod digits;
mod exhibit;
mod family;
mod filling;
mod grid;
mod groups;
mod parameters;
mod prose;
mod registry;
mod regression;
mod scene;
mod sentence;
mod warnings;

pub use self::registry::{Medium, names as exhibit_names};

use conjugate_analysis::Outcome;
use conjugate_analysis::results::{FORMAT, Results};
use conjugate_study::{Study, Text};
use conjugate_world::{Error, Result};
use serde::Serialize;

use self::prose::Piece;
use self::scene::Scene;
use crate::document::{Block, Page};
use crate::words::Words;

/// What `results.json` holds.
#[derive(Serialize)]
#[serde(untagged)]
enum Published<'a> {
    One(Box<Results>),
    Several {
        format: u32,
        #[serde(serialize_with = "in_order")]
        analyses: Vec<(&'a str, Results)>,
    },
}

fn in_order<S: serde::Serializer>(
    entries: &[(&str, Results)],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, results)| (name, results)))
}

/// The answer, the main figure, the prose with what it places, the rest, the checks, the colophon.
pub fn page(study: &Study, outcomes: &[Outcome], words: &Words, medium: Medium) -> Result<Page> {
    let language = words.language();
    let scenes: Vec<_> = Scene::all(words, &study.analyses, outcomes).collect();
    let main = &scenes[0];
    let published = match main.analysis.name {
        None => Published::One(Box::new(warnings::worded(main))),
        Some(_) => {
            let analyses = scenes.iter().map(|scene| {
                (
                    scene.analysis.name.as_deref().unwrap_or_default(),
                    warnings::worded(scene),
                )
            });
            Published::Several {
                format: FORMAT,
                analyses: analyses.collect(),
            }
        }
    };
    let answer = match &study.answer {
        Some(answer) => vec![prose::fill_plain(answer, language, &published)?],
        None => answer::sentences(main),
    };
    let pieces = study
        .prose
        .as_ref()
        .map(|prose| prose::fill(prose, language, &published))
        .transpose()?
        .unwrap_or_default();

    let mut sections = scenes
        .iter()
        .map(|scene| Section::new(scene, medium))
        .collect::<Result<Vec<_>>>()?;
    let mut blocks = vec![Block::Answer(answer.clone())];
    let is_placed = |name: &String| pieces.contains(&Piece::Show(name.clone()));
    blocks.extend(sections[0].take_first(|name| !is_placed(name)));
    for piece in &pieces {
        match piece {
            Piece::Markdown(text) => blocks.push(Block::Prose(text.clone())),
            Piece::Show(name) => blocks.extend(place(name, &mut sections).map_err(|error| {
                error.at(study
                    .prose
                    .as_ref()
                    .map_or("", |prose| prose.place.get(language)))
            })?),
        }
    }
    for (index, (scene, mut section)) in scenes.iter().zip(sections).enumerate() {
        if index > 0 && !section.exhibits.is_empty() {
            blocks.extend([
                Block::Heading(scene.title()),
                Block::Answer(answer::sentences(scene)),
            ]);
        }
        blocks.extend(section.take_first(|_| true));
        blocks.extend(section.exhibits.into_iter().map(|(_, block)| block));
    }
    blocks.extend(scenes.iter().filter_map(grid::check));
    blocks.push(colophon::block(&scenes, &study.command));

    let own = |text: &Option<Text>| text.as_ref().map(|text| text.get(language).to_owned());
    let page = Page {
        name: study.name.clone(),
        title: own(&study.title).unwrap_or_else(|| main.model_title()),
        summary: own(&study.summary)
            .or(answer.into_iter().next())
            .unwrap_or_default(),
        part: own(&study.part),
        blocks,
        results: conjugate_world::escape::json(
            &serde_json::to_string_pretty(&published).map_err(Error::data)?,
        ) + "\n",
    };
    words.check()?;
    Ok(page)
}

/// What one analysis has still to put on the page.
struct Section {
    exhibits: Vec<(String, Block)>,
    /// They follow whichever exhibit comes first.
    warnings: Vec<Block>,
}

impl Section {
    fn new(scene: &Scene<'_>, medium: Medium) -> Result<Self> {
        refuse_unknown_names(scene)?;
        Ok(Self {
            exhibits: registry::draw_all(scene, medium)?,
            warnings: warnings::blocks(scene),
        })
    }

    fn take_first(&mut self, is_wanted: impl Fn(&String) -> bool) -> Vec<Block> {
        let is_first_wanted = self
            .exhibits
            .first()
            .is_some_and(|(name, _)| is_wanted(name));
        self.take(is_first_wanted.then_some(0))
    }

    fn take(&mut self, index: Option<usize>) -> Vec<Block> {
        index
            .map(|index| self.exhibits.remove(index).1)
            .into_iter()
            .chain(self.warnings.drain(..))
            .collect()
    }
}

fn place(name: &str, sections: &mut [Section]) -> Result<Vec<Block>> {
    for section in sections.iter_mut() {
        if let Some(index) = section.exhibits.iter().position(|(own, _)| own == name) {
            return Ok(section.take(Some(index)));
        }
    }
    let left: Vec<_> = sections
        .iter()
        .flat_map(|section| &section.exhibits)
        .map(|(name, _)| name.as_str())
        .collect();
    Err(Error::data(format!(
        "cannot show `{name}`: it is not among `figures`, or is shown already; what is left to show: {}",
        left.join(", ")
    )))
}

/// A mistyped name would otherwise lose its label or unit in silence.
fn refuse_unknown_names(scene: &Scene<'_>) -> Result<()> {
    let wording = &scene.analysis.wording;
    // Analyses inherit the study's labels and units, so a name need only be known to one of them.
    let mut quantities: Vec<_> = scene.study.1.iter().flat_map(Outcome::names).collect();
    quantities.sort_unstable();
    quantities.dedup();
    let exhibits: Vec<_> = registry::names().collect();
    for (key, glossary, known) in [
        ("label", &wording.label, &quantities),
        ("unit", &wording.unit, &quantities),
        ("caption", &wording.caption, &exhibits),
    ] {
        if let Some(name) = glossary.names().find(|name| {
            !known
                .iter()
                .any(|known| known.to_lowercase() == name.to_lowercase())
        }) {
            return Err(scene.analysis.blame(
                key,
                format!(
                    "nothing here is named `{name}`; the names are {}",
                    known.join(", ")
                ),
            ));
        }
    }
    Ok(())
}
