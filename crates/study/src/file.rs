//! Reads a study file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use conjugate_world::{Error, Result, World, read_text};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Value};

use crate::flag::Flag;
use crate::keys;
use crate::options::Options;
use crate::output::Output;
use crate::study::{Analysis, Lineage, Origin, Prose, Study};
use crate::wording::{Layout, Text, Wording};

pub const FILE_NAME: &str = "study.toml";
const FORMAT: i64 = 1;
const MOST_ANALYSES: usize = 100;
const MOST_LEVELS: usize = 32;
/// Of a study file or a prose file.
const LARGEST_FILE: u64 = 1 << 20;

/// Keys that are no flags of [`Options`] or [`Output`].
const STUDY_KEYS: [&str; 10] = [
    "format",
    "lesson",
    "lab-link",
    "summary",
    "part",
    "order",
    "answer",
    "prose",
    "prose-file",
    "analyses",
];
const ANALYSIS_KEYS: [&str; 6] = ["model", "data", "title", "label", "unit", "caption"];

type SpannedTable = BTreeMap<Spanned<String>, Value>;

/// The study in the file at `path`. `name` is its output folder's, and `command` builds it again.
pub fn read(world: &dyn World, path: &Path, name: String, command: String) -> Result<Study> {
    let text = &read_text(world, path, LARGEST_FILE)?;
    let (file, home) = (
        path.display().to_string(),
        path.parent().unwrap_or(Path::new("")),
    );
    #[derive(serde::Deserialize)]
    struct Named {
        #[serde(default)]
        analyses: BTreeMap<Spanned<String>, SpannedTable>,
    }
    let unreadable = |error: toml::de::Error| {
        let line = error.span().map_or(1, |span| line_at(text, span.start));
        Error::data(error.message()).at(format!("{file}:{line}"))
    };

    if let Some(offset) = too_deep(DeTable::parse(text).map_err(unreadable)?.get_ref()) {
        let cause = format!("tables and lists nest deeper than the limit of {MOST_LEVELS} levels");
        return Err(Error::data(cause).at(format!("{file}:{}", line_at(text, offset))));
    }

    let mut top = Keys::new(toml::from_str(text).map_err(unreadable)?, text, &file);
    // The version comes first: a newer file's other keys would only mislead.
    match top.take::<i64>("format")?.unwrap_or(FORMAT) {
        FORMAT => {}
        newer if newer > FORMAT => {
            return Err(top.origin.blame(
                "format",
                format!("format {newer} is newer than this program's {FORMAT}; update `report`"),
            ));
        }
        other => {
            return Err(top.origin.blame(
                "format",
                format!("there is no format {other}; write {FORMAT}"),
            ));
        }
    }
    top.refuse_unknown(
        &[&STUDY_KEYS, &ANALYSIS_KEYS],
        &[keys::ANALYSIS, keys::OUTPUT],
    )?;

    let mut named = Vec::from_iter(toml::from_str::<Named>(text).map_err(unreadable)?.analyses);
    named.sort_by_key(|(name, _)| name.span().start);
    if named.len() > MOST_ANALYSES {
        return Err(top.origin.blame(
            "analyses",
            format!("the limit is {MOST_ANALYSES} analyses in a study"),
        ));
    }
    let title = top.take("title")?;
    let mut analyses = Vec::new();
    for (name, table) in named {
        if name.get_ref().is_empty()
            || !name
                .get_ref()
                .chars()
                .all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
        {
            let place = format!("{file}:{}", line_at(text, name.span().start));
            return Err(Error::data(
                "an analysis's name goes into file names: use letters, digits, - and _",
            )
            .at(place));
        }
        let own = Keys::new(table, text, &file);
        own.refuse_unknown(&[&ANALYSIS_KEYS], &[keys::ANALYSIS])?;
        analyses.push(
            top.overlaid_with(own)
                .into_analysis(Some(name.into_inner()), home)?,
        );
    }
    if analyses.is_empty() {
        analyses.push(top.clone().into_analysis(None, home)?);
    }

    let mut output = Output::of(&top.options(keys::OUTPUT)?);
    output.out = output.out.map(|folder| home.join(folder));
    output.templates = output.templates.map(|folder| home.join(folder));
    Ok(Study {
        name,
        title,
        summary: top.take("summary")?,
        part: top.take("part")?,
        order: top.take("order")?,
        answer: top.take_answer()?,
        prose: top.take_prose(world, home)?,
        lineage: top.take_lineage()?,
        links_to_lab: top.take("lab-link")?.unwrap_or(false),
        analyses,
        output,
        command,
    })
}

/// Where a value lies below [`MOST_LEVELS`]. The parser limits brackets and dotted keys each on
/// their own, but together they reach deeper than the stack that reads them.
fn too_deep(top: &DeTable<'_>) -> Option<usize> {
    let mut values = Vec::from_iter(top.values());
    for _ in 0..MOST_LEVELS {
        let inner = values.iter().flat_map(|value| match value.get_ref() {
            DeValue::Table(table) => Vec::from_iter(table.values()),
            DeValue::Array(items) => Vec::from_iter(items.iter()),
            _ => Vec::new(),
        });
        values = inner.collect();
    }
    values.first().map(|value| value.span().start)
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
        + 1
}

/// One table of the file, with the line of each key.
#[derive(Clone)]
struct Keys {
    values: BTreeMap<String, Value>,
    origin: Origin,
}

impl Keys {
    fn new(table: SpannedTable, text: &str, file: &str) -> Self {
        let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line =
            |key: &Spanned<String>| line_ends.partition_point(|&end| end < key.span().start) + 1;
        let keys = table
            .keys()
            .map(|key| (key.get_ref().clone(), line(key)))
            .collect();
        let values = table
            .into_iter()
            .map(|(key, value)| (key.into_inner(), value))
            .collect();
        Self {
            values,
            origin: Origin {
                file: Some(file.to_owned()),
                keys,
            },
        }
    }

    fn overlaid_with(&self, own: Self) -> Self {
        let mut keys = self.clone();
        keys.values.extend(own.values);
        keys.origin.keys.extend(own.origin.keys);
        keys
    }

    fn refuse_unknown(&self, lists: &[&[&str]], flags: &[&[&Flag]]) -> Result<()> {
        let flags = flags.concat().into_iter().map(|flag| flag.name);
        let mut known: Vec<&str> = lists.concat().into_iter().chain(flags).collect();
        known.sort_unstable();
        match self
            .values
            .keys()
            .filter(|key| !known.contains(&key.as_str()))
            .min_by_key(|key| self.origin.keys.get(*key))
        {
            Some(key) => Err(self.origin.blame(
                key,
                format!("unknown key; the keys here are {}", known.join(", ")),
            )),
            None => Ok(()),
        }
    }

    fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        let value = self.values.remove(key).map(Value::try_into).transpose();
        value.map_err(|error: toml::de::Error| self.origin.blame(key, error.message()))
    }

    fn take_lineage(&mut self) -> Result<Lineage> {
        match self.values.remove("lesson") {
            None => Ok(Lineage::Unstated),
            Some(Value::Boolean(false)) => Ok(Lineage::Own),
            Some(Value::String(name)) => Ok(Lineage::ChangedLesson(name)),
            Some(_) => Err(self
                .origin
                .blame("lesson", "expected a lesson's name, or false")),
        }
    }

    /// `false` is the same as an empty text, and `true` as no key.
    fn take_answer(&mut self) -> Result<Option<Prose>> {
        match self.values.get("answer") {
            Some(Value::Boolean(true)) => return Ok(None),
            Some(Value::Boolean(false)) => drop(self.values.insert("answer".to_owned(), "".into())),
            _ => {}
        }
        self.take_template("answer")
    }

    fn take_template(&mut self, key: &str) -> Result<Option<Prose>> {
        let place = Text::Any(format!(
            "{}: {key}",
            self.origin.file.as_deref().unwrap_or_default()
        ));
        Ok(self.take(key)?.map(|text| Prose { text, place }))
    }

    fn take_prose(&mut self, world: &dyn World, home: &Path) -> Result<Option<Prose>> {
        match (
            self.take_template("prose")?,
            self.take::<Text>("prose-file")?,
        ) {
            (Some(_), Some(_)) => Err(self
                .origin
                .blame("prose-file", "give `prose` or `prose-file`, not both")),
            (None, Some(files)) => {
                let read = |file: &str| {
                    read_text(world, &home.join(file), LARGEST_FILE)
                        .map_err(|error| self.origin.blame("prose-file", error))
                };
                let place = |file: &str| Ok::<_, Error>(home.join(file).display().to_string());
                Ok(Some(Prose {
                    text: files.try_map(read)?,
                    place: files.try_map(place)?,
                }))
            }
            (inline, None) => Ok(inline),
        }
    }

    fn into_analysis(mut self, name: Option<String>, home: &Path) -> Result<Analysis> {
        let model = self.take("model")?.ok_or_else(|| {
            self.origin.blame(
                "model",
                "the key is missing; `report families` lists the models",
            )
        })?;
        let data = match self.values.get("data") {
            Some(Value::Array(_)) => self.take::<Vec<PathBuf>>("data")?.unwrap_or_default(),
            _ => Vec::from_iter(self.take("data")?),
        };
        let wording = Wording {
            title: self.take("title")?,
            label: self.take("label")?.unwrap_or_default(),
            unit: self.take("unit")?.unwrap_or_default(),
            caption: self.take("caption")?.unwrap_or_default(),
        };
        let options = self.options(keys::ANALYSIS)?;
        let spec = options
            .spec(model)
            .map_err(|(key, cause)| self.origin.blame(key, cause))?;
        Ok(Analysis {
            name,
            spec,
            data,
            layout: Layout::of(&options),
            wording,
            home: home.to_owned(),
            origin: self.origin,
        })
    }

    /// The keys that are among `flags`.
    fn options(&self, flags: &[&Flag]) -> Result<Options> {
        let mut options = Options::default();
        for (key, value) in &self.values {
            if let Some(flag) = flags.iter().find(|flag| flag.name == key) {
                options
                    .set_value(flag, value)
                    .map_err(|cause| self.origin.blame(key, cause))?;
            }
        }
        Ok(options)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn study(text: &str) -> Result<Study> {
        let world = conjugate_world::Memory::default().with_file(FILE_NAME, text);
        read(&world, Path::new(FILE_NAME), "test".into(), String::new())
    }

    #[test]
    fn a_prior_reads_the_same_as_text_and_as_a_table() {
        let prior = |line: &str| {
            study(&format!("model = 'm'\n{line}")).unwrap().analyses[0]
                .spec
                .assumptions
                .prior
                .keyed
                .clone()
        };
        assert_eq!(
            prior("prior = 'a=2,b=3.5'"),
            prior("prior = { a = 2, b = 3.5 }")
        );
        assert_eq!(prior("prior = [{ a = 1, b = 2 }, 'a=3,b=4']").len(), 2);
    }

    #[test]
    fn analyses_keep_their_order_and_inherit_the_top_keys() {
        let study =
            study("model = 'm'\nlevel = 0.9\n[analyses.z]\n[analyses.a]\nlevel = 0.5").unwrap();
        let found: Vec<_> = study
            .analyses
            .iter()
            .map(|one| (one.name.as_deref(), one.spec.level()))
            .collect();
        assert_eq!(found, [(Some("z"), 0.9), (Some("a"), 0.5)]);
    }

    #[test]
    fn errors_point_at_the_line() {
        for (text, expected) in [
            (
                "model = 'm'\r\n\r\nlevl = 0.9",
                "study.toml:3: levl: unknown key; the keys here are above,",
            ),
            (
                "model = 'm'\nlevel = 95",
                "study.toml:2: level: cannot use `95`",
            ),
            (
                "model = 'm'\n[analyses.a]\nbasis = 'wavelet'",
                "study.toml:3: basis: cannot use `wavelet`: expected one of polynomial",
            ),
            (
                "model = 'm'\ntitle = 3",
                "study.toml:2: title: expected text",
            ),
            ("model = 'm'\ny = ", "study.toml:2: "),
            (
                "format = 2\nnovelty = 1",
                "study.toml:1: format: format 2 is newer",
            ),
            (
                "model = 'm'\n[analyses.'../up']",
                "study.toml:2: an analysis's name",
            ),
        ] {
            let message = study(text).unwrap_err().to_string();
            assert!(message.starts_with(expected), "{message}");
        }
    }

    #[test]
    fn any_keys_and_values_give_a_study_or_an_error_that_names_the_file() {
        let flags = keys::all().map(|flag| flag.name);
        let keys: Vec<_> = flags.chain(STUDY_KEYS).chain(ANALYSIS_KEYS).collect();
        let values = [
            "1",
            "-1",
            "0",
            "nan",
            "inf",
            "1e308",
            "9223372036854775807",
            "true",
            "''",
            "'x'",
            "'0..9'",
            "'1..2,5'",
            "'a=1,,'",
            "'한글'",
            "[]",
            "[1, 2]",
            "['a', 2]",
            "[[1], [2]]",
            "{}",
            "{ a = 1 }",
            "{ en = 'x' }",
            "{ a = { b = [] } }",
            "2026-01-01",
            "'--help'",
            "\"\\u0000\"",
        ];
        let mut rng = StdRng::seed_from_u64(1);
        let mut accepted = 0;
        for _ in 0..1500 {
            let mut text = String::from("model = 'm'\n");
            for _ in 0..rng.random_range(1..4) {
                text += &format!(
                    "{} = {}\n",
                    keys.choose(&mut rng).unwrap(),
                    values.choose(&mut rng).unwrap()
                );
                if rng.random_bool(0.1) {
                    text += "[analyses.a]\n";
                }
            }
            if rng.random_bool(0.1) {
                text.truncate(text.floor_char_boundary(rng.random_range(0..text.len())));
            }
            match study(&text) {
                Ok(_) => accepted += 1,
                Err(error) => assert!(
                    error.to_string().starts_with("study.toml"),
                    "{text}: {error}"
                ),
            }
        }
        assert!(accepted > 100, "only {accepted} files were valid");
    }
}
