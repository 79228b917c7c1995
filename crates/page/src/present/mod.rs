//! Words results as a page. It chooses what to show and to how many digits, and does no statistics.

mod answer;
mod claims;
mod colophon;
mod counted;
mod curve;
mod decision;
mod derived;
mod digits;
mod exhibit;
mod family;
mod filling;
mod folders;
mod grid;
mod groups;
mod hypotheses;
mod mixed;
mod model_checks;
mod parameters;
mod pool;
mod priors;
mod prose;
mod registry;
mod regression;
mod repair;
mod scene;
mod sentence;
mod solutions;
mod stale;
mod unfitted;
mod warnings;

use conjugate_analysis::Outcome;
use conjugate_analysis::results::{FORMAT, Results, Warning};
use conjugate_study::{Lineage, Study, Text};
use conjugate_world::{Error, Result};
use serde::Serialize;

use self::folders::PrivatePaths;
use self::prose::{Context, Piece};
pub use self::registry::{Medium, names as exhibit_names};
use self::scene::Scene;
pub use self::unfitted::unfitted;
use crate::document::{self, Block, Console, Page};
use crate::words::{Words, say};

/// What `results.json` holds.
#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Published<'a> {
    One(Box<Results>),
    Several {
        format: u32,
        #[serde(serialize_with = "in_order")]
        analyses: Vec<(&'a str, Results)>,
    },
}

impl Published<'_> {
    /// Adds a warning about the whole study to the first analysis's, and words it.
    fn add(&mut self, scene: &Scene<'_>, mut warning: Warning) -> document::Warning {
        let worded = warnings::word_alone(scene, &warning);
        warning.message = format!("{} {}", worded.finding, worded.advice);
        match self {
            Self::One(results) => results.warnings.push(warning),
            Self::Several { analyses, .. } => analyses[0].1.warnings.push(warning),
        }
        worded
    }

    fn hiding(&self, paths: &PrivatePaths) -> Self {
        let mut public = self.clone();
        let all = match &mut public {
            Self::One(results) => vec![&mut **results],
            Self::Several { analyses, .. } => {
                analyses.iter_mut().map(|(_, results)| results).collect()
            }
        };
        for results in all {
            paths.hide_in_results(results);
        }
        public
    }

    fn json(&self) -> Result<String> {
        let json = serde_json::to_string_pretty(self).map_err(Error::data)?;
        Ok(conjugate_world::escape::json(&json) + "\n")
    }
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
    let mut published = match main.analysis.name {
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
    let mut sections = scenes
        .iter()
        .map(|scene| Section::new(study, scene, medium))
        .collect::<Result<Vec<_>>>()?;
    let exhibits = sections.iter().flat_map(|section| &section.exhibits);
    let figures = exhibits.map(|(name, _)| name.clone()).collect();
    let paths = PrivatePaths::of(study);
    let mut context = Context::new(
        &published.hiding(&paths),
        figures,
        study.lineage == Lineage::Lesson,
    );
    let is_students_copy = solutions::is_students_copy(study);
    context.omits_solutions = is_students_copy;
    if let Some(answer) = study
        .answer
        .as_ref()
        .filter(|_| solutions::are_in(&study.answer))
    {
        let cause =
            "a solution belongs in the prose; for no opening answer, write `answer = false`";
        return Err(Error::data(cause).at(answer.place.get(language)));
    }
    let fill = |prose: &Option<_>| {
        let filled = prose
            .as_ref()
            .map(|prose| prose::fill(prose, language, &context));
        filled.transpose()
    };
    let answer = match fill(&study.answer)?.map(|filled| filled.plain()) {
        _ if is_students_copy || solutions::has_no_answer(study, language) => Vec::new(),
        // A lesson words its own faults.
        Some(answer) if !answer.trim().is_empty() && study.lineage == Lineage::Lesson => {
            vec![answer]
        }
        Some(answer) if !answer.trim().is_empty() => [answer::lead(main), vec![answer]].concat(),
        _ => answer::sentences(main),
    };
    let pieces = fill(&study.prose)?.map_or(Vec::new(), |filled| filled.pieces());
    let copied = stale::copied_lesson(study).map(|warning| published.add(main, warning));
    let failed = stale::failed_claims(study, &context).map(|warning| published.add(main, warning));

    let mut blocks = Vec::from_iter((!answer.is_empty()).then(|| Block::Answer(answer.clone())));
    blocks.extend(copied.map(Block::Warning));
    // In an exercise, whatever the prose does not place is a part of the solution.
    let is_exercise = is_students_copy || solutions::are_in(&study.prose);
    let mut rest = Vec::new();
    if is_exercise {
        rest.extend(sections.iter_mut().flat_map(Section::take_warnings));
    } else {
        let is_placed = |name: &String| pieces.contains(&Piece::Show(name.clone()));
        blocks.extend(sections[0].take_first(|name| !is_placed(name)));
    }
    for piece in &pieces {
        match piece {
            Piece::Markdown(text) => blocks.push(Block::Prose(text.clone())),
            Piece::Solution => blocks.push(Block::Solution(say!(words, "page-solution"))),
            Piece::EndOfSolution => blocks.push(Block::EndOfSolution),
            Piece::Show(name) => blocks.extend(place(name, &mut sections).map_err(|error| {
                error.at(study
                    .prose
                    .as_ref()
                    .map_or("", |prose| prose.place.get(language)))
            })?),
        }
    }
    rest.extend(unplaced(&scenes, sections));
    let end_of_prose = blocks.len();
    if is_exercise && !rest.is_empty() {
        rest = [
            vec![Block::Solution(say!(words, "page-other-results"))],
            rest,
            vec![Block::EndOfSolution],
        ]
        .concat();
    }
    blocks.extend(rest);
    blocks.push(colophon::block(&scenes, &study.command));

    let mut console = Console {
        warnings: Vec::new(),
        remarks: Vec::from_iter(failed),
        results: published.json()?,
    };
    for block in &mut blocks {
        if let Block::Warning(warning) = block {
            console.warnings.push(warning.clone());
            paths.hide_on_page(warning);
        }
    }

    if is_students_copy {
        blocks.truncate(end_of_prose);
        // A doubt tells what is wrong with the model, which may be the very question.
        for block in &mut blocks {
            match block {
                Block::Figure(figure) => figure.doubt = None,
                Block::Table(table) => table.doubt = None,
                _ => {}
            }
        }
    }

    let own = |text: &Option<Text>| text.as_ref().map(|text| text.get(language).to_owned());
    let page = Page {
        name: study.name.clone(),
        title: own(&study.title).unwrap_or_else(|| main.model_title()),
        summary: own(&study.summary)
            .or(answer.into_iter().next())
            .unwrap_or_default(),
        part: own(&study.part),
        lab: None,
        home: main.analysis.home.clone(),
        is_students_copy,
        blocks,
        results: published.hiding(&paths).json()?,
        console,
    };
    words.check()?;
    Ok(page)
}

/// The figures, tables and warnings that are left once the prose has placed its own, and then the checks.
fn unplaced(scenes: &[Scene<'_>], sections: Vec<Section>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (index, (scene, mut section)) in scenes.iter().zip(sections).enumerate() {
        if index > 0 && !section.exhibits.is_empty() {
            blocks.extend([
                Block::Heading(scene.title()),
                Block::Answer(answer::sentences(scene)),
            ]);
        }
        blocks.extend(section.take_first(|_| true));
        while !section.exhibits.is_empty() {
            blocks.extend(section.take(Some(0)));
        }
    }
    blocks.extend(scenes.iter().filter_map(model_checks::block));
    blocks.extend(scenes.iter().filter_map(grid::check));
    blocks
}

/// What one analysis has still to put on the page.
struct Section {
    exhibits: Vec<(String, Block)>,
    /// They follow whichever exhibit comes first.
    warnings: Vec<Block>,
    /// They follow the table that first names their inputs.
    about_inputs: Vec<Block>,
}

impl Section {
    fn new(study: &Study, scene: &Scene<'_>, medium: Medium) -> Result<Self> {
        // A copied lesson still labels the lesson's columns, and its warning says to check its keys.
        if !matches!(study.lineage, Lineage::ChangedLesson(_)) {
            refuse_unknown_names(scene)?;
        }
        let exhibits = registry::draw_all(scene, medium)?;
        // Made-up data decide nothing, so a doubt about an input can wait until the reader meets it.
        let can_wait = scene.has_truth() && exhibits.iter().any(|(name, _)| lists_inputs(name));
        let (about_inputs, warnings) = warnings::blocks(scene).into_iter().partition(|block| {
            can_wait && matches!(block, Block::Warning(warning) if warning.code == "extrapolation")
        });
        Ok(Self {
            exhibits,
            warnings,
            about_inputs,
        })
    }

    fn take_warnings(&mut self) -> Vec<Block> {
        self.warnings
            .drain(..)
            .chain(self.about_inputs.drain(..))
            .collect()
    }

    fn take_first(&mut self, is_wanted: impl Fn(&String) -> bool) -> Vec<Block> {
        let is_first_wanted = self
            .exhibits
            .first()
            .is_some_and(|(name, _)| is_wanted(name));
        self.take(is_first_wanted.then_some(0))
    }

    fn take(&mut self, index: Option<usize>) -> Vec<Block> {
        let mut blocks = Vec::new();
        if let Some((name, block)) = index.map(|index| self.exhibits.remove(index)) {
            blocks.push(block);
            if lists_inputs(&name) {
                blocks.append(&mut self.about_inputs);
            }
        }
        blocks.append(&mut self.warnings);
        blocks
    }
}

fn lists_inputs(exhibit: &str) -> bool {
    exhibit.ends_with("predictions") || exhibit.ends_with("widths")
}

fn place(name: &str, sections: &mut [Section]) -> Result<Vec<Block>> {
    for section in sections.iter_mut() {
        if let Some(index) = section.exhibits.iter().position(|(own, _)| own == name) {
            return Ok(section.take(Some(index)));
        }
    }
    Err(Error::data(format!("cannot show `{name}` twice")))
}

/// A mistyped name would otherwise lose its label or unit in silence.
fn refuse_unknown_names(scene: &Scene<'_>) -> Result<()> {
    let wording = &scene.analysis.wording;
    // Analyses inherit the study's labels and units, so a name need only be known to one of them.
    let outcomes = scene
        .study
        .1
        .iter()
        .flat_map(|outcome| [outcome].into_iter().chain(outcome.as_stated.as_deref()));
    let mut quantities: Vec<_> = outcomes.flat_map(Outcome::names).collect();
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
