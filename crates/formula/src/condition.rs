//! Conditions on rows, written as in R's `subset`.

use std::cmp::Ordering;
use std::ops::Range;

use crate::error::{Error, ErrorKind, Result};
use crate::expression::{Expression, Variables};
use crate::quantity::Quantity;
use crate::syntax::{self, DEEPEST, Form, Node};
use crate::terms::MOST_BYTES;

/// A condition that each row meets or does not, such as `task == "STANDARD" & ct < 40`.
///
/// It is logic over [tests](Self::tests). The caller knows what the columns hold, so it answers each
/// test, and [`evaluate`](Self::evaluate) combines the answers.
///
/// ```
/// use conjugate_formula::Condition;
///
/// let condition = Condition::parse("task == 'STANDARD' & !(ct >= 40)")?;
/// assert_eq!(condition.columns(), ["task", "ct"]);
/// // A row of another task is left out, even though its `ct` is missing.
/// let answers = [Some(false), None];
/// assert_eq!(condition.evaluate(|test| Ok::<_, ()>(answers[test])), Ok(Some(false)));
/// # Ok::<(), conjugate_formula::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Condition {
    columns: Vec<String>,
    tests: Vec<Test>,
    logic: Logic,
}

/// One question about a row.
#[derive(Debug, Clone, PartialEq)]
pub enum Test {
    /// The left side always uses a column, so `3 < x` is turned into `x > 3`.
    Compare(Quantity, Comparison, Operand),
    /// `is.na(x)`.
    IsMissing(Quantity),
}

/// What a quantity is compared with.
#[derive(Debug, Clone, PartialEq)]
pub enum Operand {
    /// A number, or arithmetic on numbers.
    Number(f64),
    /// A label or a date, in quotes.
    Text(String),
    /// `TRUE` or `FALSE`. A column that stands alone is compared with `TRUE`.
    Truth(bool),
    /// A column, or arithmetic on columns.
    Quantity(Quantity),
}

/// How the two sides of a test must stand to each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

/// A sign comes before any that it starts with.
const SIGNS: [(&str, Comparison); 11] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<>", Comparison::Unequal),
    ("≠", Comparison::Unequal),
    ("<=", Comparison::AtMost),
    ("≤", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("≥", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
    ("=", Comparison::Equal),
];

impl Comparison {
    /// Whether it holds when the left side stands in this `order` to the right.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// Whether it needs values that have an order, as labels do not.
    pub fn needs_order(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }

    fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            _ => self,
        }
    }
}

#[derive(Debug, Clone)]
enum Logic {
    Test(usize),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Condition {
    /// Reads comparisons, `%in% c(…)` and `is.na()`, joined by `&`, `|`, `!` and parentheses.
    /// `30 < ct < 40` means `30 < ct & ct < 40`.
    ///
    /// # Errors
    /// If the text is no condition, or is past a formula's limits.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MOST_BYTES {
            let cause = format!("a condition has at most {MOST_BYTES} bytes");
            return Err(Error::new(ErrorKind::TooLarge, cause).at(0..0));
        }
        let mut parser = Parser {
            text,
            at: 0,
            columns: Variables::default(),
            tests: Vec::new(),
        };
        let logic = parser.any(0)?;
        if !parser.rest().is_empty() {
            return Err(parser.unexpected());
        }
        Ok(Self {
            columns: parser.columns.0,
            tests: parser.tests,
            logic,
        })
    }

    /// The columns that it uses. The variables of its quantities are positions among these.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The questions that it asks of a row.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// Whether a row meets it, given the `answer` to each test by its position. `None` is unknown, as
    /// R's `NA` is: `FALSE & NA` is false, `TRUE | NA` is true, and `!NA` is unknown.
    ///
    /// # Errors
    /// The first error of a test, unless the other tests settle the result without it.
    pub fn evaluate<E>(
        &self,
        answer: impl Fn(usize) -> std::result::Result<Option<bool>, E>,
    ) -> std::result::Result<Option<bool>, E> {
        self.logic.evaluate(&answer)
    }
}

impl Logic {
    fn evaluate<E>(
        &self,
        answer: &impl Fn(usize) -> std::result::Result<Option<bool>, E>,
    ) -> std::result::Result<Option<bool>, E> {
        let (parts, decisive) = match self {
            Self::Test(test) => return answer(*test),
            Self::Not(inner) => return Ok(inner.evaluate(answer)?.map(|holds| !holds)),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut result = Ok(Some(!decisive));
        for part in parts {
            match part.evaluate(answer) {
                Ok(Some(holds)) if holds == decisive => return Ok(Some(decisive)),
                Ok(Some(_)) => {}
                unsettled => result = result.and(unsettled),
            }
        }
        result
    }
}

/// The logic is read here, and the arithmetic between its signs by the formula's grammar.
struct Parser<'a> {
    text: &'a str,
    at: usize,
    columns: Variables,
    tests: Vec<Test>,
}

impl<'a> Parser<'a> {
    /// The text that is left, after skipping any spaces.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    /// Takes the first of `signs` that comes next. One that is a word must end there.
    fn take(&mut self, signs: &[&str]) -> bool {
        let rest = self.rest();
        let found = signs.iter().find(|sign| {
            rest.strip_prefix(**sign).is_some_and(|after| {
                !sign.ends_with(char::is_alphabetic) || after.starts_with([' ', '('])
            })
        });
        self.at += found.map_or(0, |sign| sign.len());
        found.is_some()
    }

    fn sign(&mut self) -> Option<Comparison> {
        let found = SIGNS.iter().find(|(sign, _)| self.take(&[sign]));
        found.map(|(_, comparison)| *comparison)
    }

    fn here(&mut self) -> Range<usize> {
        let width = self.rest().chars().next().map_or(0, char::len_utf8);
        self.at..self.at + width
    }

    fn unexpected(&mut self) -> Error {
        let cause = match self.rest().chars().next() {
            None => "expected `)`",
            Some(',') => "write a decimal with a point, and join tests with `&` or `|`",
            _ => {
                "expected a comparison such as `==`, or `&` or `|`; put quotes round a label or a date, and backticks round a column's name with spaces or symbols"
            }
        };
        Error::notation(self.here(), cause)
    }

    fn any(&mut self, depth: usize) -> Result<Logic> {
        let mut parts = vec![self.all(depth)?];
        while self.take(&["||", "|", "or", "OR"]) {
            parts.push(self.all(depth)?);
        }
        Ok(Logic::Any(parts))
    }

    fn all(&mut self, depth: usize) -> Result<Logic> {
        let mut parts = vec![self.one(depth)?];
        while self.take(&["&&", "&", "and", "AND"]) {
            parts.push(self.one(depth)?);
        }
        Ok(Logic::All(parts))
    }

    fn one(&mut self, depth: usize) -> Result<Logic> {
        if depth > DEEPEST {
            return Err(Error::notation(self.here(), "this is nested too deeply"));
        }
        if self.take(&["!"]) {
            return Ok(Logic::Not(Box::new(self.one(depth + 1)?)));
        }
        let (start, is_bracketed) = (self.at, self.rest().starts_with('('));
        let left = self.arithmetic();
        if let Ok(left) = &left {
            if self.take(&["%in%"]) {
                return self.membership(left);
            }
            if let Some(comparison) = self.sign() {
                return self.comparisons(left.clone(), comparison);
            }
        }
        if !is_bracketed {
            return self.alone(&left?);
        }
        // No comparison follows, so the parentheses hold logic and not arithmetic.
        self.at = start;
        self.take(&["("]);
        let inner = self.any(depth + 1)?;
        match self.take(&[")"]) {
            true => Ok(inner),
            false => Err(self.unexpected()),
        }
    }

    fn arithmetic(&mut self) -> Result<Node> {
        let (node, end) = syntax::parse_from(self.text, self.at)?;
        self.at = end;
        Ok(node)
    }

    /// One comparison, or a range such as `30 < ct < 40`.
    fn comparisons(&mut self, left: Node, first: Comparison) -> Result<Logic> {
        let middle = self.arithmetic()?;
        let lower = self.compare(&left, first, &middle)?;
        let place = self.here();
        let Some(second) = self.sign() else {
            return Ok(lower);
        };
        let rises = |comparison: Comparison| comparison.holds(Ordering::Less);
        if !first.needs_order() || !second.needs_order() || rises(first) != rises(second) {
            return Err(Error::notation(place, "join two tests with `&` or `|`"));
        }
        let right = self.arithmetic()?;
        Ok(Logic::All(vec![
            lower,
            self.compare(&middle, second, &right)?,
        ]))
    }

    fn compare(&mut self, left: &Node, comparison: Comparison, right: &Node) -> Result<Logic> {
        let test = match (self.operand(left)?, self.operand(right)?) {
            (Operand::Quantity(own), other) => Test::Compare(own, comparison, other),
            (other, Operand::Quantity(own)) => Test::Compare(own, comparison.mirrored(), other),
            _ => {
                return Err(Error::notation(
                    left.span.start..right.span.end,
                    "this names no column; put backticks round a column's name, not quotes",
                ));
            }
        };
        Ok(self.add(test))
    }

    /// As in R, this is never unknown: a missing value is in the list only if the list has `NA`.
    fn membership(&mut self, left: &Node) -> Result<Logic> {
        let list = self.arithmetic()?;
        let members = match &list.form {
            Form::Call(name, members) if name == "c" => members,
            _ => return Err(list.fault("write the list as c(1, 2) or c(\"a\", \"b\")")),
        };
        let quantity = Quantity::new(left, &mut self.columns)?;
        let is_missing = self.add(Test::IsMissing(quantity));
        let mut matches = Vec::new();
        for (_, member) in members {
            matches.push(match &member.form {
                Form::Name(name) if name == "NA" => is_missing.clone(),
                _ => self.compare(left, Comparison::Equal, member)?,
            });
        }
        let has_na =
            |(_, member): &(_, Node)| matches!(&member.form, Form::Name(name) if name == "NA");
        let mut parts = vec![Logic::Any(matches)];
        if !members.iter().any(has_na) {
            parts.push(Logic::Not(Box::new(is_missing)));
        }
        Ok(Logic::All(parts))
    }

    /// `is.na(x)`, or a column of yes and no.
    fn alone(&mut self, node: &Node) -> Result<Logic> {
        let test = match &node.form {
            Form::Call(name, arguments) if name == "is.na" && arguments.len() == 1 => {
                Test::IsMissing(Quantity::new(&arguments[0].1, &mut self.columns)?)
            }
            Form::Name(_) => Test::Compare(
                Quantity::new(node, &mut self.columns)?,
                Comparison::Equal,
                Operand::Truth(true),
            ),
            _ => {
                return Err(node.fault(
                    "this is not a test; write a comparison such as x > 0, or for several values x %in% c(\"a\", \"b\")",
                ));
            }
        };
        Ok(self.add(test))
    }

    fn operand(&mut self, node: &Node) -> Result<Operand> {
        let is_bare = !self.text[node.span.clone()].starts_with('`');
        match &node.form {
            Form::Text(text) => return Ok(Operand::Text(text.clone())),
            Form::Name(name) if is_bare => match name.as_str() {
                "TRUE" | "True" | "true" => return Ok(Operand::Truth(true)),
                "FALSE" | "False" | "false" => return Ok(Operand::Truth(false)),
                "NA" => return Err(node.fault("nothing equals NA; write is.na(x) or !is.na(x)")),
                _ => {}
            },
            _ => {}
        }
        match Expression::new(node, &mut Variables::default())?.constant() {
            Some(number) if number.is_finite() => Ok(Operand::Number(number)),
            Some(_) => Err(node.fault("this is not a finite number")),
            None => Quantity::new(node, &mut self.columns).map(Operand::Quantity),
        }
    }

    fn add(&mut self, test: Test) -> Logic {
        self.tests.push(test);
        Logic::Test(self.tests.len() - 1)
    }
}
