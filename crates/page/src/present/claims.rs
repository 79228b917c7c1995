//! `{% claim %}`, and what a test makes of a result that does not exist.
//!
//! MiniJinja orders `none` below every number, so `ln_evidence < 0` would hold where there is no
//! evidence. Here the operands of such a test pass through a filter first. In a claim, a `none`
//! makes the claim fail. Anywhere else neither branch would be true, so it is an error.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use minijinja::{Environment, Error, ErrorKind, Value};

use crate::tags::{self, Edit, Kind, Tag, Token, insertion};

/// What [`as_conditions`] puts after an operand.
pub const MARK: &str = "|_present ";

const ORDERINGS: [&str; 4] = ["<", "<=", ">", ">="];
const ARITHMETIC: [&str; 7] = ["+", "-", "*", "/", "//", "%", "**"];

/// MiniJinja has no tags of one's own, so each claim becomes an `if` that knows its line.
pub fn as_conditions(source: &str) -> String {
    let mut edits = Vec::new();
    for tag in tags::find(source) {
        match tag.keyword() {
            "claim" => {
                let opening = format!("if _claim({}, _begin_claim(), true if (", tag.line);
                edits.push((tag.tokens[0].range(), opening));
                edits.extend(marks(&tag));
                edits.push(insertion(tag.end, ") else false)"));
            }
            "endclaim" => edits.push((tag.tokens[0].range(), "endif".to_owned())),
            _ => edits.extend(marks(&tag)),
        }
    }
    tags::edited(source, edits)
}

/// A [`MARK`] after each operand that must exist.
fn marks(tag: &Tag<'_>) -> Vec<Edit> {
    let is_claim = tag.keyword() == "claim";
    let tokens = &tag.tokens[usize::from(!tag.keyword().is_empty())..];
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let needs_values = |index: usize| match text(index) {
        sign if ORDERINGS.contains(&sign) => true,
        _ if !is_claim => false,
        "==" | "!=" => ![index - 1, index + 1]
            .iter()
            .any(|&side| text(side).eq_ignore_ascii_case("none")),
        "|" => !matches!(text(index + 1), "default" | "d"),
        sign => ARITHMETIC.contains(&sign),
    };
    let ends_operand = |token: &Token<'_>| matches!(token.kind, Kind::Operand | Kind::Close);

    let mut marks = Vec::new();
    // For each open bracket, whether the operand being read follows an operator that needs a value.
    let (mut is_needed, mut outer) = (false, Vec::new());
    for index in 0..=tokens.len() {
        let kind = tokens.get(index).map(|token| token.kind);
        let operand = tokens[..index].last().filter(|last| ends_operand(last));
        match (kind, text(index), operand) {
            (Some(Kind::Open), ..) => outer.push(std::mem::take(&mut is_needed)),
            (Some(Kind::Operand), ..) | (_, "." | "is", _) | (_, _, None) => {}
            (_, sign, Some(last)) => {
                let needs_own = needs_values(index);
                // A filter belongs to the operand, which therefore goes on.
                let is_filter = sign == "|";
                if needs_own || is_needed && !is_filter {
                    marks.push(insertion(last.range().end, MARK));
                }
                if !is_filter {
                    is_needed = needs_own;
                }
            }
        }
        if kind == Some(Kind::Close) {
            is_needed = outer.pop().unwrap_or_default();
        }
    }
    marks
}

/// What the claims of one rendering have come to.
#[derive(Clone, Default)]
pub struct Claims(Arc<Mutex<Progress>>);

#[derive(Default)]
struct Progress {
    /// Set while a claim is tested: whether every value so far has existed.
    is_complete: Option<bool>,
    failed: BTreeSet<usize>,
}

impl Claims {
    /// Adds what the output of [`as_conditions`] calls.
    pub fn watch(environment: &mut Environment<'_>) -> Self {
        let claims = Self::default();
        let own = claims.clone();
        environment.add_function("_begin_claim", move || {
            own.update(|progress| progress.is_complete = Some(true))
        });
        let own = claims.clone();
        environment.add_function("_claim", move |line: usize, _begun: &Value, test: bool| {
            own.update(|progress| {
                let holds = progress.is_complete.take() == Some(true) && test;
                progress.failed.extend((!holds).then_some(line));
                holds
            })
        });
        let own = claims.clone();
        environment.add_filter("_present", move |value: &Value| own.present(value));

        // These are the same comparisons as tests, which `select` and `reject` take.
        let tests: [(&[&'static str], &[Ordering]); 4] = [
            (&["<", "lt", "lessthan"], &[Ordering::Less]),
            (&["<=", "le"], &[Ordering::Less, Ordering::Equal]),
            (&[">", "gt", "greaterthan"], &[Ordering::Greater]),
            (&[">=", "ge"], &[Ordering::Greater, Ordering::Equal]),
        ];
        for (names, orders) in tests {
            for name in names {
                let own = claims.clone();
                environment.add_test(*name, move |left: &Value, right: &Value| {
                    Ok::<_, Error>(orders.contains(&own.present(left)?.cmp(&own.present(right)?)))
                });
            }
        }
        claims
    }

    /// The lines of the claims that failed.
    pub fn failed(&self) -> BTreeSet<usize> {
        self.update(|progress| progress.failed.clone())
    }

    fn present(&self, value: &Value) -> Result<Value, Error> {
        if value.is_undefined() {
            return Err(ErrorKind::UndefinedError.into());
        }
        if !value.is_none() {
            return Ok(value.clone());
        }
        self.update(|progress| match &mut progress.is_complete {
            // The claim has failed. A number lets the rest of its test run without an error.
            Some(is_complete) => {
                *is_complete = false;
                Ok(Value::from(1))
            }
            None => Err(Error::new(
                ErrorKind::InvalidOperation,
                "this result does not exist (it is null), so it cannot be compared; test it with `is not none` first, or use `claim`",
            )),
        })
    }

    fn update<T>(&self, change: impl FnOnce(&mut Progress) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
