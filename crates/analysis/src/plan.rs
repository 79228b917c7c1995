//! One analysis about to run: its spec, its tables, and the program around it.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use conjugate_distributions::Tail;
use conjugate_spec::prior::Statement;
use conjugate_spec::values::{Best, Settings};
use conjugate_spec::{Field, Reading, Spec, Spelling, public_path};
use conjugate_table::{Column, Consumer, Format, Frame, Receipt, Survey};
use conjugate_world::{Error, Result, World, is_standard_input, located};
use unicode_width::UnicodeWidthStr;

use crate::moments::Moments;
use crate::rows::Role;

/// The name of the prior that stands for none, and so replaces the one that a saved fit remembers.
pub const DEFAULT_PRIOR: &str = "default";

/// The condition that keeps every row, and so replaces the one that a saved fit remembers.
const NO_FILTER: &str = "none";

/// What an analysis needs of the program that runs it.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub world: &'a dyn World,
    /// The folder that relative paths start from.
    pub home: &'a Path,
    pub spelling: &'a dyn Spelling,
}

impl Context<'_> {
    /// An error about one field, placed where its author wrote it.
    pub fn blame(&self, field: Field, cause: impl Display) -> Error {
        self.spelling.blame(field.name(), &cause)
    }

    pub fn path(&self, relative: &Path) -> PathBuf {
        located(self.home, relative)
    }
}

/// Where rows come from.
#[derive(Debug, Clone)]
pub enum Table {
    File(PathBuf),
    Memory(Arc<Frame>),
    /// A file of questions, such as the rows to predict at, of which no filter drops any.
    Asked(PathBuf),
}

impl Table {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::Asked(path) => path.display().to_string(),
            Self::Memory(frame) => frame.name().to_owned(),
        }
    }

    /// Its name as a page may show it.
    pub fn public_name(&self) -> String {
        match self {
            Self::File(path) | Self::Asked(path) => public_path(path).display().to_string(),
            Self::Memory(_) => self.name(),
        }
    }

    pub fn is_standard_input(&self) -> bool {
        matches!(self, Self::File(path) | Self::Asked(path) if is_standard_input(path))
    }

    /// The reading options that apply to this table.
    fn format(&self, given: &Format) -> Format {
        let mut format = given.clone();
        format.filter.take_if(|_| matches!(self, Self::Asked(_)));
        format
    }
}

pub struct Plan<'a> {
    /// The spec as its author stated it, with what its saved fits remember.
    pub stated: &'a Spec,
    /// The same once typed rows have become a table or `moments`, and their columns have their roles.
    pub spec: Spec,
    pub tables: Vec<Table>,
    /// Typed summaries.
    pub moments: Vec<Moments>,
    pub format: Format,
    pub context: Context<'a>,
}

impl<'a> Plan<'a> {
    pub fn new(stated: &'a Spec, tables: &[Table], context: Context<'a>) -> Self {
        let mut format = format(&stated.reading);
        // A condition that a saved fit remembers is about tables, and not about typed rows.
        format.filter.take_if(|_| tables.is_empty());
        Self {
            stated,
            spec: stated.clone(),
            tables: tables.to_vec(),
            moments: Vec::new(),
            format,
            context,
        }
    }

    /// The columns that the spec gives this role.
    pub fn columns(&self, role: Role) -> &[String] {
        role.columns(&self.spec.columns)
    }

    /// Whether any prior is given but the default one.
    pub fn has_prior(&self) -> bool {
        !self.prior().is_empty() || !self.statements().is_empty()
    }

    /// The priors that are given as `NAME ~ DISTRIBUTION`.
    pub fn statements(&self) -> &[Statement] {
        &self.spec.assumptions.prior.statements
    }

    /// Of the priors that are given by their keys: none, one, or the components of a mixture.
    pub fn prior(&self) -> &[Settings] {
        match &self.spec.assumptions.prior.keyed[..] {
            [only] if only.to_string() == DEFAULT_PRIOR => &[],
            components => components,
        }
    }

    /// The end at which a group wins.
    pub fn best(&self) -> Tail {
        match self.spec.questions.best {
            None | Some(Best::Highest) => Tail::Upper,
            Some(Best::Lowest) => Tail::Lower,
        }
    }

    pub fn is_resumed(&self) -> bool {
        !self.spec.storage.resume.is_empty()
    }

    /// Whether the prior is all that there is to show.
    pub fn has_no_data(&self) -> bool {
        self.tables.is_empty() && !self.is_resumed() && self.moments.is_empty()
    }

    /// Whether a forecast was asked for, and is not only given by default.
    pub fn asks_for_forecast(&self) -> bool {
        self.spec
            .questions
            .next
            .or(self.spec.questions.exceeds)
            .is_some()
    }

    /// The stated spec without the `dropped` fields, and with a `change`. It is what a warning advises.
    pub fn remedy(&self, dropped: &[Field], change: impl FnOnce(&mut Spec)) -> Spec {
        let mut spec = self.stated.clone().without(dropped);
        change(&mut spec);
        spec
    }

    /// The stated spec with this `formula` in place of its columns and terms.
    pub fn with_formula(&self, formula: String) -> Spec {
        use Field::{Basis, Center, Degree, NoIntercept, Scale, X, Y};
        self.remedy(&[X, Y, Degree, Basis, Center, Scale, NoIntercept], |spec| {
            spec.columns.formula = Some(formula)
        })
    }

    /// A field as the spec's author would write it, for a message that advises its use.
    pub fn name(&self, field: Field) -> String {
        self.context.spelling.name(field)
    }

    pub fn blame(&self, field: Field, cause: impl Display) -> Error {
        self.context.blame(field, cause)
    }

    /// An error about a `span` of a field's `text`, which it quotes with that place marked.
    pub fn blame_text(
        &self,
        field: Field,
        text: &str,
        span: Option<Range<usize>>,
        cause: impl Display,
    ) -> Error {
        let Some(span) = span else {
            return self.blame(field, cause);
        };
        let place = match span.start < text.len() {
            true => format!("at character {}", text[..span.start].chars().count() + 1),
            false => "at the end".to_owned(),
        };
        self.blame(field, format!("{place}: {cause}"))
            .with_excerpt(marked(text, span))
    }

    /// What a table's columns hold, `names` first.
    pub fn survey(&self, table: &Table, names: &[String]) -> Result<Survey> {
        let format = &table.format(&self.format);
        match table {
            Table::File(path) | Table::Asked(path) => {
                conjugate_table::survey(self.context.world, &self.context.path(path), format, names)
            }
            Table::Memory(frame) => frame.survey(format, names),
        }
    }

    /// Whether a table has a column of this name with something in it. Whatever else is wrong with
    /// the table is reported when it is read.
    pub fn has_column(&self, table: &Table, name: &str) -> bool {
        let survey = self.survey(table, &[name.to_owned()]).unwrap_or_default();
        survey
            .asked
            .iter()
            .flatten()
            .any(|column| column.distinct > 0)
    }

    /// The order of a column's categories, which only a table in memory can declare.
    pub fn declared_order(&self, column: &str) -> &[String] {
        match self.tables.first() {
            Some(Table::Memory(frame)) => frame.declared_order(column),
            _ => &[],
        }
    }

    /// Hands `consume` a table's rows.
    pub fn read(
        &self,
        table: &Table,
        format: &Format,
        columns: &[Column],
        consume: &mut Consumer<'_>,
    ) -> Result<Receipt> {
        let format = &table.format(format);
        match table {
            Table::File(path) | Table::Asked(path) => conjugate_table::read(
                self.context.world,
                &self.context.path(path),
                format,
                columns,
                consume,
            ),
            Table::Memory(frame) => frame.read(format, columns, consume),
        }
    }
}

/// A spec's reading options, as the reader takes them.
pub fn format(reading: &Reading) -> Format {
    let reading = reading.clone();
    Format {
        encoding: reading.encoding,
        sheet: reading.sheet,
        delimiter: reading.delimiter,
        decimal: reading.decimal,
        success: reading.success,
        missing: reading.missing,
        date_format: reading.date_format,
        utc_offset: 0,
        watches: false,
        no_header: reading.no_header,
        first_line: reading.first_line,
        last_line: reading.last_line,
        filter: reading.filter.filter(|condition| condition != NO_FILTER),
    }
}

/// The text about `span`, over a line that marks it.
fn marked(text: &str, span: Range<usize>) -> Vec<String> {
    const REACH: usize = 60;
    let start = text.floor_char_boundary(span.start.saturating_sub(REACH));
    let end = text.floor_char_boundary(span.end.min(span.start + REACH));
    let line = |part: &str| part.replace(char::is_control, " ");
    let (indent, marked) = (
        line(&text[start..span.start]).width(),
        line(&text[span.start..end]).width(),
    );
    vec![
        line(&text[start..text.floor_char_boundary(end + REACH)]),
        " ".repeat(indent) + &"^".repeat(marked.max(1)),
    ]
}
