//! Options as they were given. Flags, study files and JSON all fill this one type.

use std::collections::BTreeMap;
use std::ffi::OsString;

use serde::{Deserialize, Deserializer, de};
use toml::Value;

use crate::key::{Count, Gather, Key, Spec};
use crate::{keys, values};

/// For each key given, its values in the notation of the command line, all of them valid.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    given: BTreeMap<&'static str, Vec<OsString>>,
    /// The keys that were looked for, if anyone wants to know.
    sought: Option<Vec<&'static str>>,
}

impl Options {
    /// Gives a key what its flag would get, once for each time that the flag would be repeated.
    pub fn set(&mut self, spec: &Spec, occurrences: Vec<OsString>) -> Result<(), String> {
        let split = |text: OsString| match spec.count {
            Count::List => text
                .to_string_lossy()
                .split(',')
                .map(OsString::from)
                .collect(),
            Count::Switch | Count::One | Count::Many => vec![text],
        };
        let values: Vec<_> = occurrences.into_iter().flat_map(split).collect();
        for value in &values {
            (spec.check)(value)
                .map_err(|cause| format!("cannot use `{}`: {cause}", value.display()))?;
        }
        if spec.count == Count::One && values.len() > 1 {
            return Err("expected one value, not a list".to_owned());
        }
        self.given.insert(spec.name, values);
        Ok(())
    }

    /// Gives a key a value from TOML or JSON.
    pub fn set_value(&mut self, spec: &Spec, value: &Value) -> Result<(), String> {
        let occurrences = match (spec.count, value) {
            (Count::Switch, Value::Boolean(on)) => Vec::from_iter(on.then(String::new)),
            (Count::Switch, _) => return Err("expected true or false".to_owned()),
            _ => occurrences(spec.name, value),
        };
        self.set(spec, occurrences.into_iter().map(OsString::from).collect())
    }

    /// Removes a key, so that what nobody has taken can be refused.
    pub fn take<T: Gather>(&mut self, key: Key<T>) -> T {
        self.sought
            .iter_mut()
            .for_each(|sought| sought.push(key.spec.name));
        let values = self.given.remove(key.spec.name).unwrap_or_default();
        T::gather(values.iter().filter_map(|value| (key.parse)(value).ok()))
    }

    /// The keys that `reader` takes.
    pub fn taken_by<T>(reader: impl FnOnce(&mut Self) -> T) -> Vec<&'static str> {
        let mut options = Self {
            sought: Some(Vec::new()),
            ..Self::default()
        };
        reader(&mut options);
        options.sought.unwrap_or_default()
    }

    /// A key's values as the command line would give them.
    pub fn written(&self, spec: &Spec) -> &[OsString] {
        self.given.get(spec.name).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, name: &str) -> bool {
        debug_assert!(keys::find(name).is_some(), "`{name}` is no key");
        self.given.contains_key(name)
    }

    /// The keys given and not yet taken, in the order of the help.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        keys::all()
            .map(|spec| spec.name)
            .filter(|name| self.has(name))
    }
}

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut options = Self::default();
        for (name, value) in BTreeMap::<String, Value>::deserialize(deserializer)? {
            keys::find(&name)
                .ok_or_else(|| "unknown key".to_owned())
                .and_then(|spec| options.set_value(spec, &value))
                .map_err(|cause| de::Error::custom(format!("{name}: {cause}")))?;
        }
        Ok(options)
    }
}

/// What a flag would be given, once for each time that it would be repeated.
fn occurrences(key: &str, value: &Value) -> Vec<String> {
    match value {
        // An item of a list of columns is one name, whatever it holds.
        Value::Array(items) if matches!(key, "x" | "y" | "categories") => items
            .iter()
            .map(|item| values::list(&[&notation(item)]))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_toml_and_flags_give_the_same_options() {
        let mut flags = Options::default();
        for (name, text) in [
            ("prior", "a=2,b=3.5"),
            ("steps", "1,5"),
            ("no-intercept", ""),
        ] {
            flags
                .set(keys::find(name).unwrap(), vec![text.into()])
                .unwrap();
        }
        let json = r#"{"prior": {"a": 2, "b": 3.5}, "steps": [1, 5], "no-intercept": true}"#;
        let toml = "prior = 'a=2,b=3.5'\nsteps = [1, 5]\nno-intercept = true";
        assert_eq!(serde_json::from_str::<Options>(json).unwrap(), flags);
        assert_eq!(toml::from_str::<Options>(toml).unwrap(), flags);

        assert_eq!(flags.take(keys::STEPS), [1, 5]);
        assert_eq!(Vec::from_iter(flags.names()), ["prior", "no-intercept"]);
    }
}
