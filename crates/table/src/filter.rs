//! `--where`: a condition, bound to a table's columns by what their first rows hold.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use conjugate_formula::{Comparison, Condition, Operand, Quantity, Test};
use conjugate_world::{Error, Result, date};

use crate::cell::{Cell, Row, is_formula_error, listed, quoted, tidy};
use crate::dates::Spelling;
use crate::decimal::is_number;
use crate::field::{Field, Reader, explain, value};
use crate::header::Header;
use crate::number::{self, Mark};
use crate::profile::Profile;
use crate::request::{Kind, Request};
use crate::sample::Sample;

/// Reads the text of `--where`.
pub fn parse(text: &str) -> Result<Condition> {
    Condition::parse(text).map_err(|error| {
        let rest = &text[error.span().map_or(0, |span| span.start)..];
        Error::usage(match rest {
            "" => format!("--where cannot be read at its end: {error}"),
            _ => format!("--where cannot be read at {}: {error}", quoted(rest)),
        })
    })
}

/// A cell that the condition needs and cannot read.
pub struct Unreadable {
    pub column: String,
    pub cause: String,
}

type Answer<T> = std::result::Result<Option<T>, Unreadable>;

/// One of the condition's columns.
struct Subject<'a> {
    /// How its cells become numbers, where a test needs that.
    field: Field<'a>,
    holds_labels: bool,
    is_yes_or_no: bool,
    /// Of its first cells.
    labels: BTreeSet<String>,
    doubt: Option<String>,
}

/// A test, now that it is known what its columns hold. Columns are positions among the subjects.
enum Check<'a> {
    Missing(&'a Quantity),
    Number(&'a Quantity, Comparison, f64),
    Quantities(&'a Quantity, Comparison, &'a Quantity),
    /// A cell's calendar day, whatever its time.
    Day(usize, Spelling<'a>, Comparison, f64),
    /// A date such as 20240131, as the number that it is written as.
    Digits(usize, Comparison, f64),
    Truth(usize, Comparison, bool),
    /// A quoted "yes" or "no", in any spelling. A cell that is neither is another label, and no fault.
    Word(usize, Comparison, bool),
    Label(usize, Comparison, String),
    Labels(usize, Comparison, usize),
}

pub struct Filter<'a> {
    request: &'a Request<'a>,
    condition: &'a Condition,
    subjects: Vec<Subject<'a>>,
    checks: Vec<Check<'a>>,
    /// Each label that the condition names and the first rows lack, with its column and whether a
    /// later row has had it. One that no row has is most likely mistyped.
    awaited: Vec<(usize, String, AtomicBool)>,
}

impl<'a> Filter<'a> {
    pub fn new(
        condition: &'a Condition,
        header: &Header,
        sample: &Sample<'a, '_, impl Row>,
    ) -> Result<Self> {
        let request = sample.request;
        let mut subjects = Vec::new();
        for (index, name) in condition.columns().iter().enumerate() {
            let (position, name) = header.locate(name).map_err(|error| {
                let is_compared = |test: &Test| {
                    matches!(test, Test::Compare(_, _, Operand::Quantity(own)) if own.variables().contains(&index))
                };
                Error::data(match condition.tests().iter().any(is_compared) {
                    true => format!(
                        "--where: {}; if it is a label, put quotes round it, as in {}",
                        error.cause(),
                        quoted(name)
                    ),
                    false => format!("--where: {}", error.cause()),
                })
            })?;
            subjects.push(Subject::new(position, name, sample));
        }
        let mut filter = Self {
            request,
            condition,
            subjects,
            checks: Vec::new(),
            awaited: Vec::new(),
        };
        for test in condition.tests() {
            let check = filter.bind(test);
            let check = check.map_err(|cause| Error::data(format!("--where: {cause}")))?;
            if let Check::Label(column, _, label) = &check {
                let subject = &filter.subjects[*column];
                // A word among numbers, as in `ct != "Undetermined"`, need not be in every table.
                let is_guard = subject.labels.iter().any(|own| is_number(Cell::Text(own)))
                    && !subject.holds_labels
                    && !is_number(Cell::Text(label));
                if !is_guard && !subject.labels.contains(label) {
                    (filter.awaited).push((*column, label.clone(), AtomicBool::new(false)));
                }
            }
            filter.checks.push(check);
        }
        Ok(filter)
    }

    /// The columns that it reads.
    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.subjects.iter().map(|subject| &subject.field)
    }

    /// Whether the row meets the condition, or `None` if a missing cell leaves that unknown.
    pub fn keeps(&self, row: &impl Row) -> Answer<bool> {
        for (column, label, has_occurred) in &self.awaited {
            if !has_occurred.load(Relaxed) && tidy(&self.cell(*column, row).text()) == **label {
                has_occurred.store(true, Relaxed);
            }
        }
        (self.condition).evaluate(|test| self.answer(&self.checks[test], row))
    }

    /// After the last row: refuses a label that no row had, and a condition that left no row.
    pub fn finish(&self, kept: u64, left_out: u64, skipped: u64) -> Result<()> {
        let mut awaited = self.awaited.iter();
        if let Some((column, label, _)) = awaited.find(|(.., own)| !own.load(Relaxed)) {
            let subject = &self.subjects[*column];
            return Err(Error::data(format!(
                "--where: {} never occurs in column {}, whose first rows have {}",
                quoted(label),
                quoted(&subject.field.name),
                subject.listed()
            )));
        }
        let cause = format!("--where keeps none of the {} rows", left_out + skipped);
        match (kept, left_out, skipped) {
            (1.., ..) | (0, 0, 0) => Ok(()),
            (0, _, 0) => Err(Error::data(cause)),
            (0, ..) => Err(Error::data(format!(
                "{cause}: it is false in {left_out}, and {skipped} have an empty or NA cell in a column in use"
            ))),
        }
    }

    fn bind(&self, test: &'a Test) -> std::result::Result<Check<'a>, String> {
        let (left, comparison, right) = match test {
            Test::IsMissing(quantity) if quantity.variable().is_some() => {
                return Ok(Check::Missing(quantity));
            }
            Test::IsMissing(quantity) => {
                return self.is_dated(quantity).map(|_| Check::Missing(quantity));
            }
            Test::Compare(left, comparison, right) => (left, *comparison, right),
        };
        let column = left.variable().map(|own| (own, &self.subjects[own]));
        match (column, right) {
            (_, Operand::Text(text)) => self.bind_text(left, comparison, &tidy(text)),
            (Some((column, subject)), Operand::Truth(truth)) if subject.is_yes_or_no => {
                Ok(Check::Truth(column, comparison, *truth))
            }
            (_, Operand::Truth(_)) => Err(format!(
                "{} does not hold only yes and no; compare it with a number, or with a label in quotes",
                quoted(left.name())
            )),
            (_, Operand::Number(number)) if !self.is_dated(left)? => {
                Ok(Check::Number(left, comparison, *number))
            }
            (Some((column, subject)), Operand::Number(number))
                if subject.labels.iter().all(|own| is_number(Cell::Text(own)))
                    && subject.has_as_many_digits(*number) =>
            {
                Ok(Check::Digits(column, comparison, *number))
            }
            (_, Operand::Number(_)) => Err(needs_date(left)),
            (_, Operand::Quantity(right)) => {
                if let (Some((first, subject)), Some(second)) = (column, right.variable())
                    && subject.holds_labels
                    && self.subjects[second].holds_labels
                    && !(subject.is_yes_or_no && self.subjects[second].is_yes_or_no)
                    && !comparison.needs_order()
                {
                    return Ok(Check::Labels(first, comparison, second));
                }
                match (self.is_dated(left)?, self.is_dated(right)?) {
                    (true, false) => Err(needs_date(left)),
                    (false, true) => Err(needs_date(right)),
                    _ => Ok(Check::Quantities(left, comparison, right)),
                }
            }
        }
    }

    fn bind_text(
        &self,
        left: &'a Quantity,
        comparison: Comparison,
        text: &str,
    ) -> std::result::Result<Check<'a>, String> {
        let (name, shown) = (quoted(left.name()), quoted(text));
        if self.request.missing.is_label(Cell::Text(text)) {
            return Err(format!(
                "{shown} marks a missing value; write is.na(x) or !is.na(x) to test for one"
            ));
        }
        let subject = left.variable().map(|own| (own, &self.subjects[own]));
        let is_label =
            subject.is_some_and(|(_, own)| own.field.kind != Kind::Date || own.doubt.is_some());
        if let Some((column, subject)) = subject.filter(|_| is_label && !comparison.needs_order()) {
            let truth = Cell::Text(text).yes_or_no();
            return Ok(match truth.filter(|_| subject.is_yes_or_no) {
                Some(truth) if subject.holds_labels => Check::Word(column, comparison, truth),
                _ => Check::Label(column, comparison, text.to_owned()),
            });
        }
        match subject {
            Some((
                _,
                Subject {
                    doubt: Some(doubt), ..
                },
            )) => return Err(doubt.clone()),
            Some((_, subject)) if subject.holds_labels => {
                return Err(format!(
                    "{name} holds labels, which have no order; choose among {} with == or %in% c(…)",
                    subject.listed()
                ));
            }
            _ => {}
        }
        if !self.is_dated(left)? {
            let number = number::parse(text, Mark::Point).filter(|_| !text.contains(','));
            let check = number.map(|number| Check::Number(left, comparison, number));
            return check.ok_or_else(|| {
                format!("{name} holds numbers, so compare it with a number such as 1.5, not with {shown}")
            });
        }
        let spelling = match subject.map(|(_, own)| own.field.reader) {
            Some(Reader::Date(spelling)) => spelling,
            _ => Spelling::Evident,
        };
        let moment = spelling.read(text).or_else(|| date::read(text));
        // Among days, a month would be read as its first day, and so leave out the others.
        let has_days = subject.is_none_or(|(_, own)| own.labels.iter().any(|cell| names_day(cell)));
        let is_coarse = has_days && !names_day(text) && !text.contains(':');
        let Some(moment) = moment.filter(|_| !is_coarse) else {
            // A cell such as Jan-20 looks like a date without being one, and is matched as it is spelled.
            if let Some((column, subject)) = subject
                && subject.labels.contains(text)
                && !comparison.needs_order()
            {
                return Ok(Check::Label(column, comparison, text.to_owned()));
            }
            return Err(format!(
                "{name} holds dates, and {shown} is not a whole date such as \"2024-01-31\""
            ));
        };
        Ok(match subject {
            Some((column, _)) if !text.contains(':') && moment.days.fract() == 0.0 => {
                Check::Day(column, spelling, comparison, moment.days)
            }
            _ => Check::Number(left, comparison, moment.in_utc(self.request.utc_offset)),
        })
    }

    /// Whether a quantity is a date rather than a number. It is an error if it is neither.
    fn is_dated(&self, quantity: &Quantity) -> std::result::Result<bool, String> {
        let variables = quantity.variables();
        let used = || variables.iter().map(|&own| &self.subjects[own]);
        if let Some(subject) = used().find(|own| own.field.reader == Reader::Label) {
            return Err(format!(
                "column {} holds labels, not numbers; compare it with one of {} in quotes",
                quoted(&subject.field.name),
                subject.listed()
            ));
        }
        let are_dates = Vec::from_iter(self.fields().map(|field| field.kind == Kind::Date));
        Ok(
            used().any(|own| own.field.kind == Kind::Date)
                && !quantity.is_difference_of(&are_dates),
        )
    }

    fn answer(&self, check: &Check<'_>, row: &impl Row) -> Answer<bool> {
        let compare = |left: Option<f64>, comparison: &Comparison, right: Option<f64>| {
            Some(comparison.holds(left?.partial_cmp(&right?)?))
        };
        Ok(match check {
            Check::Missing(quantity) => Some(match quantity.variable() {
                Some(column) => self.is_missing(column, row),
                None => self.quantity(quantity, row)?.is_none(),
            }),
            Check::Number(left, comparison, right) => {
                compare(self.quantity(left, row)?, comparison, Some(*right))
            }
            Check::Quantities(left, comparison, right) => compare(
                self.quantity(left, row)?,
                comparison,
                self.quantity(right, row)?,
            ),
            Check::Day(column, spelling, comparison, day) => {
                let read = |cell: Cell<'_>| Some(spelling.read_cell(cell)?.days.floor());
                compare(self.read(*column, row, read)?, comparison, Some(*day))
            }
            Check::Digits(column, comparison, number) => {
                let read = |cell: Cell<'_>| number::parse(&cell.text(), Mark::Point);
                compare(self.read(*column, row, read)?, comparison, Some(*number))
            }
            Check::Truth(column, comparison, truth) => {
                let own = self.read(*column, row, |cell| cell.yes_or_no().map(f64::from))?;
                compare(own, comparison, Some(f64::from(*truth)))
            }
            Check::Word(column, comparison, truth) => (self.label(*column, row)?)
                .map(|cell| comparison.holds(cell.yes_or_no().cmp(&Some(*truth)))),
            Check::Label(column, comparison, label) => (self.label(*column, row)?)
                .map(|cell| comparison.holds((*tidy(&cell.text())).cmp(label))),
            Check::Labels(first, comparison, second) => (self.label(*first, row)?)
                .zip(self.label(*second, row)?)
                .map(|(first, second)| {
                    comparison.holds(tidy(&first.text()).cmp(&tidy(&second.text())))
                }),
        })
    }

    fn cell<'r>(&self, column: usize, row: &'r impl Row) -> Cell<'r> {
        row.cell(self.subjects[column].field.position)
    }

    fn is_missing(&self, column: usize, row: &impl Row) -> bool {
        let (subject, cell) = (&self.subjects[column], self.cell(column, row));
        let missing = &self.request.missing;
        let is_marked = || value(&subject.field, cell, 0).is_some_and(|own| missing.is_number(own));
        match subject.holds_labels {
            true => missing.is_label(cell),
            false => missing.is_value(cell) || subject.field.kind == Kind::Number && is_marked(),
        }
    }

    fn label<'r>(&self, column: usize, row: &'r impl Row) -> Answer<Cell<'r>> {
        let cell = self.cell(column, row);
        match is_formula_error(&cell.text()) && !self.request.missing.is_own(cell) {
            true => Err(self.unreadable(column, cell)),
            false => Ok(Some(cell).filter(|_| !self.is_missing(column, row))),
        }
    }

    fn read(
        &self,
        column: usize,
        row: &impl Row,
        read: impl Fn(Cell<'_>) -> Option<f64>,
    ) -> Answer<f64> {
        let (cell, missing) = (self.cell(column, row), &self.request.missing);
        let is_number = self.subjects[column].field.kind == Kind::Number;
        match read(cell) {
            Some(value) if missing.is_own(cell) || is_number && missing.is_number(value) => {
                Ok(None)
            }
            Some(value) => Ok(Some(value)),
            None if missing.is_value(cell) => Ok(None),
            None => Err(self.unreadable(column, cell)),
        }
    }

    /// As in R, arithmetic that has no value, such as the logarithm of −1, is missing.
    fn quantity(&self, quantity: &Quantity, row: &impl Row) -> Answer<f64> {
        let (mut is_complete, mut fault) = (true, None);
        let result = quantity.value_at(|column| {
            let field = &self.subjects[column].field;
            let own = self.read(column, row, |cell| {
                value(field, cell, self.request.utc_offset)
            });
            is_complete &= !matches!(own, Ok(None));
            let own = own.map_err(|error| fault = Some(error));
            own.ok().flatten().unwrap_or(f64::NAN)
        });
        fault.map_or(
            Ok(Some(result).filter(|own| is_complete && !own.is_nan())),
            Err,
        )
    }

    fn unreadable(&self, column: usize, cell: Cell<'_>) -> Unreadable {
        let subject = &self.subjects[column];
        let cause = match subject.is_yes_or_no && !is_formula_error(&cell.text()) {
            true => format!("{} is not yes/no, true/false or 1/0", quoted(&cell.text())),
            false => explain(&subject.field, cell),
        };
        Unreadable {
            column: subject.field.name.clone(),
            cause: format!("--where needs this cell, but {cause}"),
        }
    }
}

impl<'a> Subject<'a> {
    fn new(position: usize, name: String, sample: &Sample<'a, '_, impl Row>) -> Self {
        let given = sample.given(position);
        let Profile { kind, doubt, .. } = Profile::new(name.clone(), &given, sample.request);
        let is_yes_or_no = given.iter().all(|cell| cell.yes_or_no().is_some());
        // Rows that the condition leaves out may have words where the others have numbers.
        let read_as = match kind {
            Kind::Label if given.iter().any(|&cell| is_number(cell)) && !is_yes_or_no => {
                Kind::Number
            }
            _ => kind,
        };
        let mut field = sample.field(position, name, read_as);
        if kind == Kind::Label && is_yes_or_no {
            field.reader = Reader::YesOrNo;
        }
        Self {
            field,
            holds_labels: kind == Kind::Label,
            is_yes_or_no,
            labels: (given.iter().map(|cell| tidy(&cell.text()).into_owned())).collect(),
            doubt,
        }
    }

    fn listed(&self) -> String {
        match self.labels.is_empty() {
            true => "only missing values".to_owned(),
            false => listed(&self.labels),
        }
    }

    /// Whether `number` is written as its dates are, unlike the 1992 that an unquoted 2024-01-31 comes to.
    fn has_as_many_digits(&self, number: f64) -> bool {
        let whole = |text: &String| text.split('.').next().map_or(0, str::len);
        self.labels.first().map(whole) == Some(whole(&number.to_string()))
    }
}

fn needs_date(quantity: &Quantity) -> String {
    format!(
        "{} holds dates; compare it with a date in quotes, as in \"2024-01-31\"",
        quoted(quantity.name())
    )
}

/// Whether a date has a day as well as a year and a month, as 2024-01-31 and 20240131 have.
fn names_day(date: &str) -> bool {
    let parts = date.split(|own: char| !own.is_alphanumeric());
    let parts = Vec::from_iter(parts.filter(|part| !part.is_empty()));
    parts.len() >= 3 || parts.len() == 1 && date.len() >= "20240131".len()
}
