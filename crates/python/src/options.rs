//! Keywords become a spec as a study file's keys do, so a new option needs nothing here.

use std::collections::BTreeMap;

use conjugate::Spec;
use conjugate_study::{Count, Flag, Options, keys};
use pyo3::prelude::*;
use toml::Value;

use crate::error;

/// A keyword's value, once `_options.py` has made it plain.
#[derive(FromPyObject)]
pub enum Plain {
    Truth(bool),
    Text(String),
    Table(BTreeMap<String, Plain>),
    List(Vec<Plain>),
}

impl Plain {
    fn into_toml(self) -> Value {
        match self {
            Self::Truth(truth) => Value::Boolean(truth),
            Self::Text(text) => Value::String(text),
            Self::List(items) => Value::Array(items.into_iter().map(Self::into_toml).collect()),
            Self::Table(entries) => {
                let entries = entries.into_iter();
                Value::Table(entries.map(|(key, own)| (key, own.into_toml())).collect())
            }
        }
    }
}

fn flags() -> impl Iterator<Item = &'static Flag> {
    keys::ANALYSIS.iter().chain(keys::WORDING).copied()
}

/// Each option's name, what stands for its value, and its help.
#[pyfunction]
pub fn options() -> Vec<(&'static str, &'static str, &'static str)> {
    let describe = |flag: &Flag| (flag.name, flag.placeholder, flag.help.trim());
    flags().map(describe).collect()
}

pub fn spec(model: &str, given: Vec<(String, Plain)>) -> PyResult<Spec> {
    let mut spec = Spec::new(model);
    for (name, value) in given {
        let flag = flags().find(|flag| flag.name == name);
        let flag = flag.ok_or_else(|| error::of_spec(format!("there is no option `{name}`")))?;
        let mut options = Options::default();
        let set = options.set_value(flag, &value.into_toml());
        set.map_err(|cause| error::of_spec(format!("{name}: {cause}")))?;
        let mut texts = Vec::from_iter(
            options
                .written(flag)
                .iter()
                .map(|own| own.to_string_lossy()),
        );
        // The spec reads all of an option's values again for each one that it gains.
        if flag.count == Count::List && !texts.is_empty() {
            texts = vec![texts.join(",").into()];
        }
        for text in texts {
            spec = spec.option(&name, &text).map_err(error::of_fit)?;
        }
    }
    Ok(spec)
}
