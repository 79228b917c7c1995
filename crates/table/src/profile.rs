//! What one column holds, judged by its first cells.

use std::collections::HashSet;

use conjugate_formula::Quantity;

use crate::cell::{Cell, Row};
use crate::dates::{self, DateFormat, Verdict};
use crate::decimal::is_number;
use crate::field::{Field, value};
use crate::number::are_different_codes;
use crate::request::{Kind, Request};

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

impl Profile {
    /// A row at which the arithmetic has no value shows as an empty cell.
    pub(crate) fn computed(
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
        // A program would have made dates of its numbers or labels, if they were any.
        let is_declared = request.is_typed
            && !matches!(request.date_format, DateFormat::Pattern(_))
            && matches!(given.first(), Some(Cell::Number(_) | Cell::Label(_)));
        let verdict = match is_declared {
            true => Verdict::Other,
            false => dates::judge(&given, request.date_format),
        };
        let (kind, doubt, spelling) = match verdict {
            _ if !is_declared && dates::are_durations(&given) => (Kind::Number, None, None),
            Verdict::Dates(spelling) => (Kind::Date, None, Some(spelling)),
            Verdict::Doubtful(doubt, _) if !are_words => (Kind::Number, Some(doubt), None),
            Verdict::Doubtful(doubt, _) => (Kind::Date, Some(doubt), None),
            Verdict::Other if are_words => (Kind::Label, None, None),
            Verdict::Other => (Kind::Number, None, None),
        };
        let utc_offset = spelling.and_then(|spelling| {
            given
                .iter()
                .find_map(|&cell| spelling.read_cell(cell)?.offset)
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
