//! How a part of a spec is read from text and written back. Text comes as one value for each time
//! that a flag would be given.

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::prior::Prior;
use crate::values::{
    self, BasisKind, Best, Derivation, InputValue, Mark, NoiseKind, Parsed, Row, Ruler, Settings,
    Truth, shortest,
};

/// What a parser takes: text, or for a path whatever the system allows.
pub trait FromWritten {
    fn from_written(value: &OsStr) -> Parsed<&Self>;
}

impl FromWritten for str {
    fn from_written(value: &OsStr) -> Parsed<&Self> {
        value.to_str().ok_or_else(|| "this is not UTF-8".to_owned())
    }
}

impl FromWritten for OsStr {
    fn from_written(value: &OsStr) -> Parsed<&Self> {
        Ok(value)
    }
}

/// A value that can be written as the text that its parser reads back.
pub trait Written {
    fn written(&self) -> OsString;
}

macro_rules! written {
    ($($($type:ty),+ => |$value:ident| $text:expr;)+) => {$($(
        impl Written for $type {
            fn written(&self) -> OsString {
                let $value = self;
                $text.into()
            }
        }
    )+)+};
}

written! {
    String, u32, u64, usize, Derivation, Mark, Row, Ruler, Settings, Truth => |value| value.to_string();
    BasisKind, Best, NoiseKind => |kind| kind.name();
    PathBuf => |path| path;
    f64 => |number| shortest(*number);
    (f64, f64) => |span| format!("{}..{}", shortest(span.0), shortest(span.1));
    InputValue => |value| &value.0;
    [InputValue; 2] => |span| format!("{}..{}", span[0].0, span[1].0);
    RangeInclusive<usize> => |range| match range.start() == range.end() {
        true => range.start().to_string(),
        false => format!("{}..{}", range.start(), range.end()),
    };
}

/// The notation of a part whose type is `Part`.
pub trait Notation<Part> {
    fn read(&self, values: &[OsString]) -> Parsed<Part>;
    fn write(&self, part: &Part) -> Vec<OsString>;
}

/// On or off. It is on if it is given at all.
pub struct Switch;

impl Notation<bool> for Switch {
    fn read(&self, values: &[OsString]) -> Parsed<bool> {
        Ok(!values.is_empty())
    }

    fn write(&self, is_on: &bool) -> Vec<OsString> {
        Vec::from_iter(is_on.then(OsString::new))
    }
}

/// Each value is one item, which this function parses.
pub struct Each<Text: ?Sized, T>(pub fn(&Text) -> Parsed<T>);

impl<Text: FromWritten + ?Sized, T: Written> Notation<Vec<T>> for Each<Text, T> {
    fn read(&self, values: &[OsString]) -> Parsed<Vec<T>> {
        values
            .iter()
            .map(|value| self.0(Text::from_written(value)?))
            .collect()
    }

    fn write(&self, items: &Vec<T>) -> Vec<OsString> {
        items.iter().map(T::written).collect()
    }
}

impl<Text: FromWritten + ?Sized, T: Written> Notation<Option<T>> for Each<Text, T> {
    fn read(&self, values: &[OsString]) -> Parsed<Option<T>> {
        match values {
            [] => Ok(None),
            [only] => self.0(Text::from_written(only)?).map(Some),
            _ => Err("expected one value, not a list".to_owned()),
        }
    }

    fn write(&self, item: &Option<T>) -> Vec<OsString> {
        item.iter().map(T::written).collect()
    }
}

/// Each value is a list of names, with commas between them.
pub struct Names;

impl Notation<Vec<String>> for Names {
    fn read(&self, lists: &[OsString]) -> Parsed<Vec<String>> {
        let names = lists
            .iter()
            .map(|list| str::from_written(list).map(values::names));
        Ok(names.collect::<Parsed<Vec<_>>>()?.concat())
    }

    fn write(&self, names: &Vec<String>) -> Vec<OsString> {
        Vec::from_iter((!names.is_empty()).then(|| values::list(names).into()))
    }
}

/// Most models have one response, so its name needs no quotes, whatever it holds. A model that needs
/// several takes a lone name for their list.
pub struct Responses;

impl Notation<Vec<String>> for Responses {
    fn read(&self, lists: &[OsString]) -> Parsed<Vec<String>> {
        match lists {
            [only] if !only.as_encoded_bytes().starts_with(b"\"") => {
                Ok(vec![str::from_written(only)?.to_owned()])
            }
            _ => Names.read(lists),
        }
    }

    fn write(&self, names: &Vec<String>) -> Vec<OsString> {
        match &names[..] {
            [only] if !only.starts_with('"') => vec![only.into()],
            _ => names
                .iter()
                .map(|name| values::list(&[name]).into())
                .collect(),
        }
    }
}

/// Each value is a prior's keys, or a statement about one parameter.
pub struct Priors;

impl Notation<Prior> for Priors {
    fn read(&self, values: &[OsString]) -> Parsed<Prior> {
        let mut prior = Prior::default();
        for value in values {
            match str::from_written(value)? {
                // Keys end in a number, so a closing bracket is a distribution that lacks its tilde.
                text if text.contains('~') || text.trim_end().ends_with(')') => {
                    prior.statements.push(text.parse()?)
                }
                text => prior.keyed.push(text.parse()?),
            }
        }
        Ok(prior)
    }

    fn write(&self, prior: &Prior) -> Vec<OsString> {
        let statements = prior.statements.iter().map(|one| one.to_string().into());
        prior
            .keyed
            .iter()
            .map(Settings::written)
            .chain(statements)
            .collect()
    }
}
