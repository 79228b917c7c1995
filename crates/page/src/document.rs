//! A page as plain data: worded and computed, but in no format yet.
//!
//! Every `String` here is plain text that each format escapes, unless its doc says otherwise.

use std::path::PathBuf;

use conjugate_chart::Chart;

/// One study in one language.
#[derive(Debug, Clone, Default)]
pub struct Page {
    /// The folder's name.
    pub name: String,
    pub title: String,
    /// One sentence for the contents page.
    pub summary: String,
    /// The heading that the contents page lists it under.
    pub part: Option<String>,
    /// The fragment of a link that opens its first analysis in the lab.
    pub lab: Option<String>,
    /// The folder in which its prose's images are.
    pub home: PathBuf,
    /// Whether it is an exercise without its solutions, whose results must not be published.
    pub is_students_copy: bool,
    pub blocks: Vec<Block>,
    /// The text of `results.json`.
    pub results: String,
    pub console: Console,
}

/// What only the person who runs the command sees. Its paths are whole, so its commands can be run.
#[derive(Debug, Clone, Default)]
pub struct Console {
    /// The page's warnings.
    pub warnings: Vec<Warning>,
    /// Warnings about the study's own text, which are not on the page.
    pub remarks: Vec<Warning>,
    /// The results as JSON.
    pub results: String,
}

#[derive(Debug, Clone)]
pub enum Block {
    /// The result in a sentence or a few. The first one opens the page.
    Answer(Vec<String>),
    Heading(String),
    /// Markdown with `$LaTeX$`, `$$LaTeX$$` and tables. HTML in it is shown as text.
    Prose(String),
    /// The blocks from here to the next `EndOfSolution` are folded away, under this heading.
    Solution(String),
    EndOfSolution,
    Warning(Warning),
    Figure(Figure),
    Table(Exhibit),
    Formulas(Vec<Formula>),
    /// What became of each check of the model against its rows.
    ModelChecks(String),
    /// The outcome of an independent check. `passed` is `None` when it was not run or cannot tell.
    Check {
        passed: Option<bool>,
        text: String,
    },
    /// What made the page.
    Colophon {
        facts: Vec<(String, String)>,
        command: String,
    },
}

#[derive(Debug, Clone)]
pub struct Warning {
    pub code: String,
    /// What was seen, with its number.
    pub finding: String,
    /// What to do about it.
    pub advice: String,
    /// The line for a shell that does it.
    pub command: Option<String>,
}

/// One step of a derivation.
#[derive(Debug, Clone)]
pub struct Formula {
    pub label: String,
    /// LaTeX.
    pub general: String,
    /// LaTeX: the same with this data's numbers.
    pub substituted: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Figure {
    /// The stem of its files, unique on the page.
    pub name: String,
    pub caption: String,
    /// What is wrong with the model behind it. This goes with it into every file of its own.
    pub doubt: Option<String>,
    /// Exactly one without a slider. All have the same axes.
    pub frames: Vec<Frame>,
    pub slider: Option<Slider>,
}

impl Figure {
    /// The index of the frame shown at first.
    pub fn shown(&self) -> usize {
        self.slider.as_ref().map_or(0, |slider| slider.default)
    }
}

#[derive(Debug, Clone)]
pub struct Slider {
    pub label: String,
    /// The value at each frame, as shown.
    pub values: Vec<String>,
    /// The frame shown at first, without script, on paper and in image files.
    pub default: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Frame {
    /// Side by side where there is room, else stacked.
    pub charts: Vec<Chart>,
    /// The charts in words, from their numbers. Shown as the readout under a slider.
    pub description: String,
    pub table: Option<Table>,
}

impl AsRef<[Chart]> for Frame {
    fn as_ref(&self) -> &[Chart] {
        &self.charts
    }
}

/// A table that stands alone, with files of its own.
#[derive(Debug, Clone)]
pub struct Exhibit {
    /// The stem of its files, unique on the page.
    pub name: String,
    pub caption: String,
    /// What is wrong with the model behind it. This goes with it into every file of its own.
    pub doubt: Option<String>,
    pub table: Table,
}

/// The first cell of each row is that row's header.
#[derive(Debug, Clone, Default)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// The row to emphasise, such as the most probable degree.
    pub highlight: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub text: String,
    /// The number behind the text. The CSV holds it at full precision.
    pub value: Option<f64>,
}
