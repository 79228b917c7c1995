//! One language's messages, from `templates/messages/LANGUAGE/*.ftl`.

use std::collections::BTreeSet;
use std::sync::Mutex;

use conjugate_world::{Error, Result, Templates};
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

/// `say!(words, "key", name = value, …)`: a message with its values filled in.
macro_rules! say {
    ($words:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $words.say($key, &[$((stringify!($name), $value.to_string())),*])
    };
}
pub(crate) use say;

pub struct Words {
    language: String,
    bundle: FluentBundle<FluentResource>,
    /// Kept for [`Words::check`], so that wording a sentence needs no `?`.
    faults: Mutex<BTreeSet<String>>,
}

impl Words {
    pub fn new(language: &str, templates: &Templates) -> Result<Self> {
        let known = languages(templates);
        let identifier = language
            .parse()
            .ok()
            .filter(|_| known.contains(language))
            .ok_or_else(|| {
                let known = Vec::from_iter(known).join(", ");
                Error::usage(format!(
                    "there are no messages in `{language}`; the languages are {known}"
                ))
            })?;
        let mut bundle = FluentBundle::new_concurrent(vec![identifier]);
        // Isolation marks would end up in the terminal, the JSON and the CSV.
        bundle.set_use_isolating(false);
        for (path, text) in templates
            .iter()
            .filter(|(path, _)| language_of(path) == Some(language))
        {
            refuse_deep_nesting(path, text)?;
            let resource = FluentResource::try_new(text.to_owned()).map_err(|(_, errors)| {
                let line = text
                    .bytes()
                    .take(errors[0].pos.start)
                    .filter(|&byte| byte == b'\n')
                    .count()
                    + 1;
                Error::data(&errors[0]).at(format!("{path}:{line}"))
            })?;
            bundle
                .add_resource(resource)
                .map_err(|errors| Error::data(&errors[0]).at(path))?;
        }
        Ok(Self {
            language: language.to_owned(),
            bundle,
            faults: Mutex::default(),
        })
    }

    pub fn language(&self) -> &str {
        &self.language
    }

    /// Numbers arrive as text, because their digits follow their uncertainty.
    pub fn say(&self, key: &str, values: &[(&str, String)]) -> String {
        let Some(pattern) = self
            .bundle
            .get_message(key)
            .and_then(|message| message.value())
        else {
            self.note(format!("`{key}` is missing"));
            return key.to_owned();
        };
        let arguments: FluentArgs<'_> = values
            .iter()
            .map(|(name, value)| (*name, argument(value)))
            .collect();
        let mut errors = Vec::new();
        let text = self
            .bundle
            .format_pattern(pattern, Some(&arguments), &mut errors)
            .into_owned();
        errors
            .iter()
            .for_each(|error| self.note(format!("`{key}`: {error}")));
        text
    }

    /// Fails if any message asked for so far was missing or malformed.
    pub fn check(&self) -> Result<()> {
        match self.faults.lock().ok().filter(|faults| !faults.is_empty()) {
            Some(faults) => Err(
                Error::data(Vec::from_iter(faults.iter().cloned()).join("; "))
                    .at(format!("messages/{}", self.language)),
            ),
            None => Ok(()),
        }
    }

    fn note(&self, fault: String) {
        if let Ok(mut faults) = self.faults.lock() {
            faults.insert(fault);
        }
    }
}

/// Fluent's parser recurses at each bracket. A closing one may stand in a string, so all those that
/// a message opens are counted.
fn refuse_deep_nesting(path: &str, text: &str) -> Result<()> {
    const MOST_BRACKETS: usize = 100;
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let mut brackets = 0;
    for (line, number) in text.lines().zip(1..) {
        let after_name = line.trim_start_matches(is_in_name);
        if after_name.len() < line.len() && after_name.trim_start().starts_with('=') {
            brackets = 0;
        }
        brackets += line
            .bytes()
            .filter(|byte| matches!(byte, b'{' | b'('))
            .count();
        if brackets > MOST_BRACKETS {
            let cause = format!("a message may open at most {MOST_BRACKETS} brackets");
            return Err(Error::data(cause).at(format!("{path}:{number}")));
        }
    }
    Ok(())
}

/// A plain count goes in as a number, so that a message can choose its plural by it.
fn argument(text: &str) -> FluentValue<'_> {
    text.parse::<u32>()
        .ok()
        .filter(|count| count.to_string() == text)
        .map_or(text.into(), FluentValue::from)
}

/// The languages that have a folder of messages.
pub fn languages(templates: &Templates) -> BTreeSet<&str> {
    templates
        .iter()
        .filter_map(|(path, _)| language_of(path))
        .collect()
}

fn language_of(path: &str) -> Option<&str> {
    Some(
        path.strip_prefix("messages/")?
            .strip_suffix(".ftl")?
            .split_once('/')?
            .0,
    )
}
