//! Puts the core's errors, which are English, into the language of the page.
//!
//! A language's `errors.toml` pairs each English format string with its translation. A message is matched
//! against those strings, and the text that stands in their holes moves to the holes of the translation.

use std::collections::BTreeMap;

use conjugate_world::{Error, Templates};

/// How deeply one message may stand inside others.
const MOST_LEVELS: usize = 6;

/// A hole whose name ends in one of these is translated too. With `!`, the entry applies only if that
/// succeeds, which keeps a form as short as `{} in {}` from being taken for some other message.
const MARKS: [char; 2] = ['?', '!'];

/// A format string, as the texts around its holes and the names of those holes.
struct Pattern {
    texts: Vec<String>,
    holes: Vec<String>,
}

impl Pattern {
    fn new(format: &str) -> Self {
        let mut pieces = format.split('{');
        let mut pattern = Self {
            texts: Vec::from_iter(pieces.next().map(str::to_owned)),
            holes: Vec::new(),
        };
        for piece in pieces {
            let (hole, text) = piece.split_once('}').unwrap_or(("", piece));
            pattern.holes.push(hole.to_owned());
            pattern.texts.push(text.to_owned());
        }
        pattern
    }

    /// What stands in each hole, if `message` has this form. A hole ends as early as it can.
    fn fillings<'m>(&self, message: &'m str) -> Option<Vec<&'m str>> {
        let mut rest = message.strip_prefix(self.texts[0].as_str())?;
        let Some((last, between)) = self.texts[1..].split_last() else {
            return rest.is_empty().then(Vec::new);
        };
        rest = rest.strip_suffix(last.as_str())?;
        let mut fillings = Vec::new();
        for text in between {
            let (filling, after) = rest.split_once(text.as_str())?;
            fillings.push(filling);
            rest = after;
        }
        fillings.push(rest);
        Some(fillings)
    }
}

/// A message in the other language, and how many bytes of the English were recognised to get it.
struct Translated {
    text: String,
    recognised: usize,
}

/// One language's translations, each after the English that it stands for.
pub struct Translations(Vec<(Pattern, Pattern)>);

impl Translations {
    /// A language without a readable `errors.toml` keeps the English.
    pub fn new(language: &str, templates: &Templates) -> Self {
        let path = format!("messages/{language}/errors.toml");
        let file = templates.iter().find(|(own, _)| *own == path);
        let pairs: BTreeMap<String, String> = file
            .and_then(|(_, text)| toml::from_str(text).ok())
            .unwrap_or_default();
        let patterns = pairs
            .iter()
            .map(|(english, own)| (Pattern::new(english), Pattern::new(own)));
        Self(patterns.collect())
    }

    /// The places and the cause of `error`. One that has no translation stays in English, and the name of
    /// the `table` stays as it is.
    pub fn of(&self, error: &Error, table: Option<&str>) -> String {
        let parts = error.place().iter().map(String::as_str);
        let parts = parts.chain([error.cause()]).map(|part| {
            let levels = if Some(part) == table { 0 } else { MOST_LEVELS };
            self.translate(part, levels).text
        });
        Vec::from_iter(parts).join(": ")
    }

    /// Where several forms fit, as when one message ends with another, the one that explains the most wins.
    fn translate(&self, message: &str, levels: usize) -> Translated {
        let candidates = self.0.iter().filter(|_| levels > 0);
        let candidates = candidates.filter_map(|(english, own)| {
            let fillings = english.fillings(message)?;
            let mut translated = Translated {
                text: own.texts[0].clone(),
                recognised: english.texts.iter().map(String::len).sum(),
            };
            for (hole, text) in own.holes.iter().zip(&own.texts[1..]) {
                let name = hole.trim_end_matches(MARKS);
                let filling = fillings[english.holes.iter().position(|other| other == name)?];
                // Any hole without a mark may hold the user's own text.
                let inner = self.translate(filling, if hole == name { 0 } else { levels - 1 });
                if hole.ends_with('!') && inner.recognised == 0 {
                    return None;
                }
                translated.text.extend([inner.text.as_str(), text]);
                translated.recognised += inner.recognised;
            }
            Some(translated)
        });
        let best = candidates.max_by_key(|translated| translated.recognised);
        best.unwrap_or_else(|| Translated {
            text: message.to_owned(),
            recognised: 0,
        })
    }
}

#[cfg(test)]
mod tests;
