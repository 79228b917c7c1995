//! What a table's columns hold, judged by its first rows.

use std::collections::HashSet;

use conjugate_formula::Quantity;
use conjugate_world::{Error, Result};

use crate::batch::value;
use crate::cell::{Cell, Row};
use crate::computed::Source;
use crate::dates::{self, Verdict};
use crate::decimal::is_number;
use crate::filter::Filter;
use crate::layout::{Field, Layout, SAMPLE_ROWS, Sample};
use crate::number::are_different_codes;
use crate::request::{Kind, Request};
use crate::sheet_row::SheetRow;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Profile {
    /// As the header spells it.
    pub name: String,
    /// A number, a date or a label.
    pub kind: Kind,
    /// Set if it could hold dates as well as something else. It names the options that settle that.
    pub doubt: Option<String>,
    /// For dates that name their zone: the first one's seconds east of UTC.
    pub utc_offset: Option<i32>,
    /// Whether it would lose a label if its cells were read as numbers.
    pub needs_spelling: bool,
    /// Whether its name is no heading, but arithmetic on headings.
    pub is_computed: bool,
    /// How many different cells the first rows have.
    pub distinct: usize,
    /// Those cells as text, a missing one being empty.
    pub cells: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Survey {
    /// Each column that was asked for, or why it cannot be found.
    pub asked: Vec<Result<Profile>>,
    /// The columns that were neither asked for nor used in arithmetic.
    pub others: Vec<Profile>,
}

impl Survey {
    pub(crate) fn new(layout: &Layout<'_>, rows: &[impl Row]) -> Self {
        let Layout {
            request, header, ..
        } = layout;
        let found = request.columns.iter();
        let found = Vec::from_iter(found.map(|column| Source::find(header, &column.name)));
        let taken = HashSet::<_>::from_iter(found.iter().flatten().flat_map(Source::positions));
        let profile = |(position, name)| {
            let cells = rows.iter().map(|row| row.cell(position));
            Profile::new(name, &Vec::from_iter(cells), request)
        };
        let others = header
            .columns()
            .filter(|(position, _)| !taken.contains(position));
        let asked = found
            .into_iter()
            .zip(request.columns)
            .map(|(source, column)| {
                Ok(match source? {
                    Source::Heading(position, name) => profile((position, name)),
                    Source::Arithmetic(quantity, operands) => {
                        let sample = Sample::new(request, rows, &layout.shape);
                        let operands = sample.operands(&quantity, &operands);
                        Profile::computed(&column.name, &quantity, &operands, rows, request)
                    }
                })
            });
        Self {
            others: others.map(profile).collect(),
            asked: asked.collect(),
        }
    }
}

/// The rows held for a survey under `--where` stop at this many cells.
const KEPT_CELLS: usize = 1_000_000;

/// Gathers the first rows that `--where` keeps, however far down the table they lie.
pub struct KeptRows<'a> {
    layout: &'a Layout<'a>,
    filter: &'a Filter<'a>,
    rows: Vec<SheetRow<'static>>,
    cells: usize,
    left_out: u64,
    unknown: u64,
    /// Reading reports it in its turn, so it matters here only if no row is kept.
    first_fault: Option<Error>,
}

impl<'a> KeptRows<'a> {
    /// `None` if there is no condition.
    pub fn new(layout: &'a Layout<'a>) -> Option<Self> {
        Some(Self {
            layout,
            filter: layout.filter.as_ref()?,
            rows: Vec::new(),
            cells: 0,
            left_out: 0,
            unknown: 0,
            first_fault: None,
        })
    }

    pub fn is_full(&self) -> bool {
        self.rows.len() >= SAMPLE_ROWS || self.cells >= KEPT_CELLS
    }

    pub fn offer(&mut self, row: &impl Row, line: impl FnOnce() -> u64) {
        if row.is_blank() {
            return;
        }
        match self.filter.keeps(row) {
            Ok(Some(true)) => {
                let copy = SheetRow::copy_of(row);
                self.cells += copy.values.len();
                self.rows.push(copy);
            }
            Ok(Some(false)) => self.left_out += 1,
            Ok(None) => self.unknown += 1,
            Err(cell) => {
                (self.first_fault).get_or_insert_with(|| cell.at(self.layout, line()));
            }
        }
    }

    pub fn survey(self) -> Result<Survey> {
        if self.rows.is_empty() {
            self.first_fault.map_or(Ok(()), Err)?;
            self.filter.finish(0, self.left_out, self.unknown)?;
        }
        Ok(Survey::new(self.layout, &self.rows))
    }
}

impl Profile {
    /// A row at which the arithmetic has no value shows as an empty cell.
    fn computed(
        name: &str,
        quantity: &Quantity,
        operands: &[Field<'_>],
        rows: &[impl Row],
        request: &Request<'_>,
    ) -> Self {
        let cells = Vec::from_iter(rows.iter().map(|row| {
            let operand = |field: &Field<'_>| {
                let cell =
                    Some(row.cell(field.position)).filter(|&own| !request.missing.is_value(own));
                value(field, cell?, request.utc_offset)
            };
            let result = quantity.value_at(|own| operand(&operands[own]).unwrap_or(f64::NAN));
            match result.is_finite() {
                true => result.to_string(),
                false => String::new(),
            }
        }));
        let given = cells.iter().filter(|cell| !cell.is_empty());
        Self {
            name: name.to_owned(),
            kind: Kind::Number,
            doubt: None,
            utc_offset: None,
            needs_spelling: false,
            is_computed: true,
            distinct: HashSet::<_>::from_iter(given).len(),
            cells,
        }
    }

    pub(crate) fn new(name: String, cells: &[Cell<'_>], request: &Request<'_>) -> Self {
        let is_given = |cell: &Cell<'_>| !request.missing.is_value(*cell);
        let given = Vec::from_iter(cells.iter().copied().filter(is_given));
        let (mut numbers, mut words) = (Vec::new(), Vec::new());
        for &cell in &given {
            match is_number(cell) {
                true => numbers.push(cell.text()),
                false => words.push(cell.text()),
            }
        }
        let [different_numbers, different_words] = [&numbers, &words]
            .map(|texts| HashSet::<&str>::from_iter(texts.iter().map(|text| &**text)));
        // Stray words must not make labels of numbers, which would hide the slip. So words have to
        // outnumber the rest, both as cells and as different values.
        let are_words =
            words.len() > numbers.len() && different_words.len() > different_numbers.len();
        let verdict = dates::judge(&given, request.date_format);
        let (kind, doubt, spelling) = match verdict {
            _ if dates::are_durations(&given) => (Kind::Number, None, None),
            Verdict::Dates(spelling) => (Kind::Date, None, Some(spelling)),
            Verdict::Doubtful(doubt, _) if !are_words => (Kind::Number, Some(doubt), None),
            Verdict::Doubtful(doubt, _) => (Kind::Date, Some(doubt), None),
            Verdict::Other if are_words => (Kind::Label, None, None),
            Verdict::Other => (Kind::Number, None, None),
        };
        let utc_offset = spelling.and_then(|spelling| {
            given
                .iter()
                .find_map(|cell| spelling.read(&cell.text())?.offset)
        });
        let text = |cell: &Cell<'_>| match is_given(cell) {
            true => cell.text().into_owned(),
            false => String::new(),
        };
        Self {
            name,
            kind,
            doubt,
            utc_offset,
            needs_spelling: kind == Kind::Number
                && (!words.is_empty()
                    || are_different_codes(numbers.iter().map(|text| &**text)).is_some()),
            is_computed: false,
            distinct: different_numbers.len() + different_words.len(),
            cells: cells.iter().map(text).collect(),
        }
    }
}
