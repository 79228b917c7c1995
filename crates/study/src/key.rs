//! How an option is declared: its name and help, and the type that it is read as.

use std::ffi::OsStr;

use crate::values::Parsed;

/// An option, as a command line or a form needs to know it.
#[derive(Debug)]
pub struct Spec {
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
    pub check: fn(&OsStr) -> Parsed<()>,
}

impl Spec {
    /// The words of a command line that give it these values.
    pub fn flags(&self, values: &[String]) -> Vec<String> {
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

/// An option that is read as a `T`.
pub struct Key<T: Gather> {
    pub spec: &'static Spec,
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

/// What a parser takes: text, or for a path whatever the system allows.
pub trait Notation {
    fn of(value: &OsStr) -> Parsed<&Self>;
}

impl Notation for str {
    fn of(value: &OsStr) -> Parsed<&Self> {
        value.to_str().ok_or_else(|| "this is not UTF-8".to_owned())
    }
}

impl Notation for OsStr {
    fn of(value: &OsStr) -> Parsed<&Self> {
        Ok(value)
    }
}

/// Declares keys under their headings, and the list of them all.
macro_rules! keys {
    ($(#[$about:meta])* $list:ident: $($heading:literal {$(
        $(#[doc = $help:literal])+
        $key:ident: $type:ty = $count:ident($name:literal, $placeholder:literal, $parse:expr $(, $field:ident = $value:expr)*);
    )+})+) => {
        $($(
            $(#[doc = $help])+
            pub const $key: Key<$type> = Key {
                spec: &Spec {
                    $($field: $value,)*
                    ..Spec {
                        name: $name,
                        heading: $heading,
                        help: concat!($($help),+),
                        placeholder: $placeholder,
                        count: Count::$count,
                        choices: &[],

                        check: |value| ($key.parse)(value).map(drop),
                    }
                },
                parse: |value| $parse(Notation::of(value)?),
            };
        )+)+
        $(#[$about])*
        pub const $list: &[&Spec] = &[$($($key.spec),+),+];
    };
}
pub(crate) use keys;
