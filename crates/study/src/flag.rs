//! How an option is declared: its name and help, and the part of a spec or the type that it is read as.

use std::ffi::{OsStr, OsString};

use conjugate_spec::values::Parsed;
use conjugate_spec::{Field, Spec};

/// An option, as a command line or a form needs to know it.
#[derive(Debug)]
pub struct Flag {
    /// Its flag, and its key in a study file.
    pub name: &'static str,
    pub heading: &'static str,
    /// Each line starts with a space.
    pub help: &'static str,
    /// What stands for its value in the help.
    pub placeholder: &'static str,
    pub count: Count,
    /// The only values, if there are few.
    pub choices: &'static [&'static str],
    /// The part of a spec that it spells, unless it is about the page.
    pub field: Option<Field>,
    pub check: fn(&OsStr) -> Parsed<()>,
}

impl Flag {
    /// What it must be given for a command to state the same as `spec`.
    pub fn written(&self, spec: &Spec) -> Vec<OsString> {
        self.field.map_or(Vec::new(), |field| spec.written(field))
    }

    /// The words of a command line that give it these values.
    pub fn words(&self, values: &[String]) -> Vec<String> {
        let (flag, list) = (format!("--{}", self.name), [values.join(",")]);
        let values = if self.count == Count::List && !values.is_empty() {
            &list
        } else {
            values
        };
        let words = values.iter().flat_map(|value| match self.count {
            Count::Switch => vec![flag.clone()],
            _ if value.starts_with('-') => vec![format!("{flag}={value}")],
            _ => vec![flag.clone(), value.clone()],
        });
        words.collect()
    }

    pub fn is_path(&self) -> bool {
        matches!(self.placeholder, "FILE" | "DIR")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Switch,
    One,
    /// It may be repeated.
    Many,
    /// It may be repeated, and commas part its values too.
    List,
}

/// An option that is no part of a spec, and is read as a `T`.
pub struct Key<T: Gather> {
    pub flag: &'static Flag,
    pub(crate) parse: fn(&OsStr) -> Parsed<T::Item>,
}

/// What an option's values add up to.
pub trait Gather {
    type Item;

    fn gather(items: impl Iterator<Item = Self::Item>) -> Self;
}

impl Gather for bool {
    type Item = String;

    fn gather(items: impl Iterator<Item = String>) -> Self {
        items.count() > 0
    }
}

impl<T> Gather for Option<T> {
    type Item = T;

    fn gather(mut items: impl Iterator<Item = T>) -> Self {
        items.next()
    }
}

impl<T> Gather for Vec<T> {
    type Item = T;

    fn gather(items: impl Iterator<Item = T>) -> Self {
        items.collect()
    }
}

/// Declares the flag of each of a spec's fields under its heading, as a list that `others` end.
macro_rules! flags {
    ($(#[$about:meta])* $list:ident: [$($heading:tt {$(
        $(#[doc = $help:literal])+
        $field:ident: $count:ident($placeholder:literal $(, $choices:expr)?);
    )+})+] and $($other:ident),+) => {
        $(#[$about])*
        pub const $list: &[&Flag] = &[
            $($(&Flag {
                $(choices: &$choices,)?
                ..Flag {
                    name: Field::$field.name(),
                    heading: $heading,
                    help: concat!($($help),+),
                    placeholder: $placeholder,
                    count: Count::$count,
                    choices: &[],
                    field: Some(Field::$field),
                    check: |value| Spec::default().set(Field::$field, &[value.into()]),
                }
            },)+)+
            $($other.flag),+
        ];
    };
}
pub(crate) use flags;

/// Declares typed keys under one heading.
macro_rules! keys {
    ($heading:literal {$(
        $(#[doc = $help:literal])+
        $key:ident: $type:ty = $count:ident($name:literal, $placeholder:literal, $parse:expr);
    )+}) => {$(
        $(#[doc = $help])+
        pub const $key: Key<$type> = Key {
            flag: &Flag {
                name: $name,
                heading: $heading,
                help: concat!($($help),+),
                placeholder: $placeholder,
                count: Count::$count,
                choices: &[],
                field: None,
                check: |value| ($key.parse)(value).map(drop),
            },
            parse: |value| $parse(FromWritten::from_written(value)?),
        };
    )+};
}
pub(crate) use keys;
