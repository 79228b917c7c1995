//! Options as they were given. Flags, study files and the lab's links all fill this one type.

use std::collections::BTreeMap;
use std::ffi::OsString;

use conjugate_spec::{Spec, values};

use toml::Value;

use crate::flag::{Count, Flag, Gather, Key};
use crate::keys;

/// For each key given, its values in the notation of the command line, all of them valid.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    given: BTreeMap<&'static str, Vec<OsString>>,
}

impl Options {
    /// Gives a key what its flag would get, once for each time that the flag would be repeated.
    pub fn set(&mut self, flag: &Flag, occurrences: Vec<OsString>) -> Result<(), String> {
        let split = |text: OsString| match flag.count {
            Count::List => text
                .to_string_lossy()
                .split(',')
                .map(OsString::from)
                .collect(),
            Count::Switch | Count::One | Count::Many => vec![text],
        };
        let values: Vec<_> = occurrences.into_iter().flat_map(split).collect();
        for value in &values {
            (flag.check)(value)
                .map_err(|cause| format!("cannot use `{}`: {cause}", value.display()))?;
        }
        if flag.count == Count::One && values.len() > 1 {
            return Err("expected one value, not a list".to_owned());
        }
        self.given.insert(flag.name, values);
        Ok(())
    }

    /// Gives a key a value from TOML.
    pub fn set_value(&mut self, flag: &Flag, value: &Value) -> Result<(), String> {
        let occurrences = match (flag.count, value) {
            (Count::Switch, Value::Boolean(on)) => Vec::from_iter(on.then(String::new)),
            (Count::Switch, _) => return Err("expected true or false".to_owned()),
            _ => occurrences(flag.name, value),
        };
        self.set(flag, occurrences.into_iter().map(OsString::from).collect())
    }

    /// The spec that these options spell, or the key at fault and why.
    pub fn spec(&self, model: String) -> Result<Spec, (&'static str, String)> {
        let mut spec = Spec::new(model);
        for flag in keys::ANALYSIS {
            if let Some(field) = flag.field {
                spec.set(field, self.written(flag))
                    .map_err(|cause| (flag.name, cause))?;
            }
        }
        Ok(spec)
    }

    pub fn get<T: Gather>(&self, key: Key<T>) -> T {
        let values = self.written(key.flag).iter();
        T::gather(values.filter_map(|value| (key.parse)(value).ok()))
    }

    /// A key's values as the command line would give them.
    pub fn written(&self, flag: &Flag) -> &[OsString] {
        self.given.get(flag.name).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, name: &str) -> bool {
        debug_assert!(keys::find(name).is_some(), "`{name}` is no key");
        self.given.contains_key(name)
    }
}

/// What a flag would be given, once for each time that it would be repeated.
fn occurrences(key: &str, value: &Value) -> Vec<String> {
    match value {
        // An item of a list of columns is one name, whatever it holds.
        Value::Array(items) if matches!(key, "x" | "y" | "categories") => items
            .iter()
            .map(|item| values::quoted(&notation(item)))
            .collect(),
        Value::Array(items) if items.iter().all(|item| item.is_str() || item.is_table()) => {
            items.iter().map(notation).collect()
        }
        _ => vec![notation(value)],
    }
}

fn notation(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(notation).collect::<Vec<_>>().join(","),
        Value::Table(table) => table
            .iter()
            .map(|(key, value)| format!("{key}={}", notation(value)))
            .collect::<Vec<_>>()
            .join(","),
        Value::Float(number) => number.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Boolean(on) => on.to_string(),
        Value::Datetime(moment) => moment.to_string(),
    }
}
