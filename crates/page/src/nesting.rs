//! Limits how deep prose and templates nest, since MiniJinja recurses on expressions and on values.

use conjugate_world::{Error, Result};
use minijinja::value::ValueKind;
use minijinja::{Environment, ErrorKind, Value};

use crate::tags::{self, Kind, Tag, insertion};

/// Each open block, `elif`, bracket and operator is one level.
const MOST_LEVELS: usize = 100;
/// Of the lists and maps in a value that is given a name.
const MOST_VALUE_LEVELS: usize = 32;
const MOST_VALUE_ITEMS: usize = 10_000_000;
/// In MiniJinja's units, of which a macro's call takes about five and an `include` ten.
const MOST_RECURSION: usize = 120;

const BLOCKS: [&str; 10] = [
    "if",
    "claim",
    "solution",
    "for",
    "with",
    "macro",
    "call",
    "filter",
    "block",
    "autoescape",
];
/// What [`limited`] puts after the value of a `set`, for a variable and for a namespace's attribute.
pub const MARKS: [&str; 2] = [")|_stored(false)", ")|_stored(true)"];

/// The same template, in which every `set` checks its value. `place` names it in an error.
pub fn limited(source: &str, place: &str) -> Result<String> {
    // The levels that each open block adds.
    let mut blocks = Vec::<usize>::new();
    let mut edits = Vec::new();
    for tag in tags::find(source) {
        let (keyword, own) = (tag.keyword(), levels(&tag));
        if blocks.iter().sum::<usize>() + own > MOST_LEVELS {
            let cause = format!(
                "this nests deeper than the limit of {MOST_LEVELS} levels, where each block, bracket and operator is one; give its parts names with `set`"
            );
            return Err(Error::data(cause).at(format!("{place}:{}", tag.line)));
        }
        let target = tag.tokens.iter().take_while(|token| token.text != "|");
        match (
            keyword,
            target.into_iter().position(|token| token.text == "="),
        ) {
            ("set", Some(equals)) => {
                let is_attribute = tag.tokens[..equals].iter().any(|token| token.text == ".");
                edits.push(insertion(tag.tokens[equals].range().end, "("));
                edits.push(insertion(tag.end, MARKS[usize::from(is_attribute)]));
            }
            ("set", None) => blocks.push(1),
            // These name values too, so what is inside them can nest those further.
            ("for" | "with" | "call", _) => blocks.push(own.max(1)),
            ("elif", _) => blocks
                .last_mut()
                .into_iter()
                .for_each(|levels| *levels += 1),
            _ if BLOCKS.contains(&keyword) => blocks.push(1),
            _ if keyword.starts_with("end") => drop(blocks.pop()),
            _ => {}
        }
    }
    Ok(tags::edited(source, edits))
}

/// A bound on the depth of the tag's syntax tree. The items of a list lie side by side, so only
/// the deepest of them counts.
fn levels(tag: &Tag<'_>) -> usize {
    #[derive(Default)]
    struct Bracket {
        /// The deepest of the items that have ended.
        earlier: usize,
        operators: usize,
        /// The deepest bracket in the current item.
        inner: usize,
    }
    impl Bracket {
        fn levels(&self) -> usize {
            self.earlier.max(self.operators + self.inner)
        }
    }

    let (mut current, mut outer) = (Bracket::default(), Vec::new());
    for token in &tag.tokens {
        match token.kind {
            Kind::Operand => {}
            Kind::Operator if token.text == "," && !outer.is_empty() => {
                current = Bracket {
                    earlier: current.levels(),
                    ..Bracket::default()
                };
            }
            Kind::Operator => current.operators += 1,
            Kind::Open => {
                current.operators += 1;
                outer.push(std::mem::take(&mut current));
            }
            Kind::Close => {
                let closed = current.levels();
                current = outer.pop().unwrap_or_default();
                current.inner = current.inner.max(closed);
            }
        }
    }
    outer.iter().map(Bracket::levels).sum::<usize>() + current.levels()
}

/// An environment for templates that have been [`limited`].
pub fn environment<'a>() -> Environment<'a> {
    let mut environment = Environment::new();
    environment.set_recursion_limit(MOST_RECURSION);
    environment.add_filter("_stored", |value: &Value, copies_maps: bool| {
        stored(value, copies_maps, 0, &mut 0)
    });
    environment
}

/// A value that is safe to keep. Lists are copied, since a slice or a reversal would hide another
/// list inside it. What goes into a namespace is copied whole, or the namespace could hold itself.
fn stored(
    value: &Value,
    copies_maps: bool,
    level: usize,
    items: &mut usize,
) -> std::result::Result<Value, minijinja::Error> {
    *items += 1;
    if level > MOST_VALUE_LEVELS || *items > MOST_VALUE_ITEMS {
        let cause = format!(
            "the limits for a value are {MOST_VALUE_LEVELS} levels and {MOST_VALUE_ITEMS} items"
        );
        return Err(minijinja::Error::new(ErrorKind::InvalidOperation, cause));
    }
    let mut inner = |value: &Value| stored(value, copies_maps, level + 1, items);
    match value.kind() {
        ValueKind::Seq | ValueKind::Iterable => {
            value.try_iter()?.map(|item| inner(&item)).collect()
        }
        ValueKind::Map => {
            let mut entries = Vec::new();
            for key in value.try_iter()? {
                entries.push((inner(&key)?, inner(&value.get_item(&key)?)?));
            }
            Ok(if copies_maps {
                Value::from_pairs(entries)
            } else {
                value.clone()
            })
        }
        _ => Ok(value.clone()),
    }
}
