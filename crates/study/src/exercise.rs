//! One analysis as plain text, which a link or a form can hold.

use std::collections::BTreeMap;
use std::path::PathBuf;

use conjugate_world::{Error, Result, escape};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::flag::{Count, Flag};
use crate::keys;
use crate::options::Options;
use crate::shell::shell_line;
use crate::study::{Analysis, Study};
use crate::wording::Glossary;

/// The version of a link's fragment. Version 2 ends with a mark, so that a link cut short shows.
const FORMAT: u32 = 2;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    pub model: String,
    /// What each flag would be given, once for each time that it would be repeated.
    pub options: BTreeMap<String, Vec<String>>,
    /// The table's text, if it is small enough to travel along.
    pub data: Option<String>,
}

impl Exercise {
    /// The options that it can hold: none that writes a file, or holds a template.
    pub fn flags() -> impl Iterator<Item = &'static Flag> {
        let all = keys::ANALYSIS.iter().chain(keys::WORDING).copied();
        all.filter(|flag| flag.name != "save")
    }

    /// The model and the options alone. `None` if an option names a file.
    pub fn without_data(analysis: &Analysis, language: &str) -> Option<Self> {
        let mut options = BTreeMap::new();
        for flag in Self::flags() {
            let written = flag.written(&analysis.spec).into_iter();
            let values = written.map(|value| value.into_string().ok().filter(|_| !flag.is_path()));
            options.insert(flag.name.to_owned(), values.collect::<Option<_>>()?);
        }
        let entries = |glossary: &Glossary| {
            let named = glossary
                .names()
                .filter_map(|name| Some(format!("{name}={}", glossary.get(name, language)?)));
            Vec::from_iter(
                glossary
                    .main(language)
                    .map(str::to_owned)
                    .into_iter()
                    .chain(named),
            )
        };
        options.insert("label".to_owned(), entries(&analysis.wording.label));
        options.insert("unit".to_owned(), entries(&analysis.wording.unit));
        options.retain(|_, values| !values.is_empty());
        Some(Self {
            model: analysis.spec.model.clone(),
            options,
            data: None,
        })
    }

    /// Without the labels and units of other names, which a study shares between its analyses.
    #[must_use]
    pub fn naming_only(mut self, names: &[&str]) -> Self {
        let is_known = |name: &str| {
            names
                .iter()
                .any(|own| own.to_lowercase() == name.to_lowercase())
        };
        for key in ["label", "unit"] {
            if let Some(entries) = self.options.get_mut(key) {
                entries
                    .retain(|entry| entry.split_once('=').is_none_or(|(name, _)| is_known(name)));
            }
        }
        self
    }

    /// What follows the `#` in a link to the lab.
    pub fn fragment(&self, language: &str) -> String {
        let options = self.options.iter().flat_map(|(name, values)| {
            values
                .iter()
                .map(move |value| (name.as_str(), value.as_str()))
        });
        let pairs = [("lang", language), ("model", &self.model)]
            .into_iter()
            .chain(options);
        let pairs = pairs.chain(self.data.as_deref().map(|data| ("data", data)));
        format!(
            "v={FORMAT}{}&end=1",
            String::from_iter(pairs.map(|(name, value)| format!("&{name}={}", escape::url(value))))
        )
    }

    fn given(&self) -> Result<Vec<(&'static Flag, &[String])>> {
        if let Some(name) = self
            .options
            .keys()
            .find(|name| Self::flags().all(|flag| flag.name != *name))
        {
            return Err(Error::usage(format!("there is no option `{name}`")));
        }
        let given =
            Self::flags().filter_map(|flag| Some((flag, self.options.get(flag.name)?.as_slice())));
        Ok(given.collect())
    }

    /// The study that `report fit` would make of it, with its rows in the file `table`.
    pub fn study(&self, table: Option<&str>) -> Result<Study> {
        let mut options = Options::default();
        let mut words = vec!["report".to_owned(), "fit".to_owned(), self.model.clone()];
        words.extend(table.map(|table| {
            if table.starts_with('-') {
                format!("./{table}")
            } else {
                table.to_owned()
            }
        }));
        for (flag, values) in self.given()? {
            let set = options.set(flag, values.iter().map(Into::into).collect());
            set.map_err(|cause| Error::usage(cause).at(format!("--{}", flag.name)))?;
            words.extend(flag.words(values));
        }
        let command = shell_line(words.iter().map(String::as_str));
        Study::from_flags(
            self.model.clone(),
            Vec::from_iter(table.map(PathBuf::from)),
            options,
            command,
        )
    }

    /// The study file that gives the same results.
    pub fn study_file(&self, table: Option<&str>) -> Result<String> {
        let mut file = Table::from_iter([
            ("format".to_owned(), Value::from(1)),
            ("model".to_owned(), self.model.as_str().into()),
        ]);
        file.extend(table.map(|table| ("data".to_owned(), table.into())));
        for (flag, values) in self.given()? {
            let value = match (flag.count, flag.name, values) {
                (Count::Switch, ..) => true.into(),
                (_, "label" | "unit", _) => {
                    let entries = values
                        .iter()
                        .map(|entry| entry.split_once('=').unwrap_or(("", entry)));
                    Value::Table(
                        entries
                            .map(|(name, text)| (name.to_owned(), text.into()))
                            .collect(),
                    )
                }
                (_, _, [only]) => only.as_str().into(),
                // In a study file, an item of these lists is one name.
                (_, "x" | "y" | "categories", _) => values.join(",").into(),
                _ => values.to_vec().into(),
            };
            file.insert(flag.name.to_owned(), value);
        }
        Ok(file.to_string())
    }
}
