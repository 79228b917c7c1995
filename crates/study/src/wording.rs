//! The words that a study supplies: titles, labels, units and captions.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::keys;
use crate::options::Options;

/// One text for all languages, or one for each.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(
    untagged,
    expecting = "expected text, or a text for each language such as { en = \"…\", ko = \"…\" }"
)]
pub enum Text {
    Any(String),
    ByLanguage(BTreeMap<String, String>),
}

impl Text {
    /// The text in `language`, or else in English, or else in whatever language there is.
    pub fn get(&self, language: &str) -> &str {
        match self {
            Self::Any(text) => text,
            Self::ByLanguage(texts) => texts
                .get(language)
                .or(texts.get("en"))
                .or(texts.values().next())
                .map_or("", String::as_str),
        }
    }

    /// The languages that have a text of their own. A text for all counts as English.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        match self {
            Self::Any(_) => vec!["en"],
            Self::ByLanguage(texts) => texts.keys().map(String::as_str).collect(),
        }
        .into_iter()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        self.languages().map(|language| self.get(language))
    }

    pub fn try_map<E>(&self, change: impl Fn(&str) -> Result<String, E>) -> Result<Self, E> {
        match self {
            Self::Any(text) => change(text).map(Self::Any),
            Self::ByLanguage(texts) => texts
                .iter()
                .map(|(language, text)| Ok((language.clone(), change(text)?)))
                .collect::<Result<_, E>>()
                .map(Self::ByLanguage),
        }
    }
}

/// Texts by the name of a parameter, column, group or figure.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(from = "Naming")]
pub struct Glossary(BTreeMap<String, Text>);

/// The name under which a bare text is kept: it is for the quantity that the model is about.
const MAIN: &str = "";

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected text, or a table of texts by name such as { rate = \"…\" }"
)]
enum Naming {
    Main(String),
    ByName(BTreeMap<String, Text>),
}

impl From<Naming> for Glossary {
    fn from(naming: Naming) -> Self {
        match naming {
            Naming::Main(text) => Self(BTreeMap::from([(MAIN.to_owned(), Text::Any(text))])),
            Naming::ByName(texts) => Self(texts),
        }
    }
}

impl Glossary {
    /// Names match in any letter case, as columns do.
    pub fn get(&self, name: &str, language: &str) -> Option<&str> {
        let loosely = || {
            self.0
                .iter()
                .find(|(known, _)| known.to_lowercase() == name.to_lowercase())
                .map(|(_, text)| text)
        };
        self.0
            .get(name)
            .or_else(loosely)
            .map(|text| text.get(language))
    }

    pub fn main(&self, language: &str) -> Option<&str> {
        self.get(MAIN, language)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0
            .keys()
            .map(String::as_str)
            .filter(|name| *name != MAIN)
    }

    fn from_flags(flags: &[String]) -> Self {
        let entries = flags
            .iter()
            .map(|flag| flag.split_once('=').unwrap_or((MAIN, flag)));
        Self(
            entries
                .map(|(name, text)| (name.to_owned(), Text::Any(text.to_owned())))
                .collect(),
        )
    }
}

#[derive(Debug, Clone, Default)]
pub struct Wording {
    pub title: Option<Text>,
    pub label: Glossary,
    pub unit: Glossary,
    pub caption: Glossary,
}

impl Wording {
    pub fn of(options: &Options) -> Self {
        Self {
            title: options.get(keys::TITLE).map(Text::Any),
            label: Glossary::from_flags(&options.get(keys::LABEL)),
            unit: Glossary::from_flags(&options.get(keys::UNIT)),
            caption: Glossary::default(),
        }
    }
}

/// What a page shows, and to how many digits.
#[derive(Debug, Clone)]
pub struct Layout {
    /// An empty list asks for none.
    pub figures: Vec<String>,
    pub decimals: Option<u8>,
}

impl Layout {
    pub fn of(options: &Options) -> Self {
        Self {
            figures: if options.has("figures") {
                options.get(keys::FIGURES)
            } else {
                vec!["default".to_owned()]
            },
            decimals: options.get(keys::DECIMALS),
        }
    }
}
