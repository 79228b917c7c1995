//! Writes the study file that `report new` starts from. None of its words is about any one table.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use conjugate_spec::values;
use conjugate_world::{Error, Result};
use toml::{Table, Value};

use crate::flag::{Count, Flag};
use crate::keys;
use crate::options::Options;
use crate::study::Study;

/// The paragraph that a starter has in each language.
const PROSE: [(&str, &str); 2] = [
    ("en", include_str!("starter/en.md")),
    ("ko", include_str!("starter/ko.md")),
];

const OPENING: &str = "\
# A study: one page, made by `report build` from this file. Paths start from this file's folder.
# Every option of `report fit --help` is a key here, without its dashes.
format = 1
";

/// Keys that state a fact about a lesson's own table. Of any other they would be false, so a starter
/// has them only as comments.
const OF_THE_EXAMPLE: [&str; 4] = ["truth", "grid", "covered", "gap"];

/// The keys of a new study.
pub struct Starter {
    /// The lesson whose example data it has.
    lesson: Option<String>,
    top: Table,
    analyses: Vec<(String, Table)>,
    /// The keys that the user gave.
    given: Vec<&'static str>,
}

impl Starter {
    /// A model of the user's own tables, whose paths start from the study's folder.
    pub fn of_model(model: &str, tables: &[impl AsRef<Path>]) -> Result<Self> {
        let tables = tables
            .iter()
            .map(|path| text(path.as_ref().as_os_str()).map(Value::from));
        let mut top = Table::from_iter([("model".to_owned(), model.into())]);
        top.extend(
            one_or_list(tables.collect::<Result<_>>()?).map(|data| ("data".to_owned(), data)),
        );
        Ok(Self {
            lesson: None,
            top,
            analyses: Vec::new(),
            given: Vec::new(),
        })
    }

    /// The models, settings and figures of `lesson`, whose file has the text `file`.
    pub fn of_lesson(lesson: &Study, file: &str) -> Result<Self> {
        let without_words = |mut table: Table| {
            table.retain(|key, _| {
                matches!(key, "model" | "data")
                    || keys::ANALYSIS.iter().any(|flag| flag.name == key)
            });
            table
        };
        let top: Table = file.parse()?;
        let analyses = lesson.analyses.iter().filter_map(|analysis| {
            let name = analysis.name.clone()?;
            let own = top.get("analyses")?.get(&name)?.as_table()?.clone();
            Some((name, without_words(own)))
        });
        Ok(Self {
            lesson: Some(lesson.name.clone()),
            analyses: analyses.collect(),
            top: without_words(top),
            given: Vec::new(),
        })
    }

    /// Gives every analysis these options, in place of its own. `rebased` gives a path as seen from
    /// the study's folder.
    pub fn set(
        &mut self,
        options: &Options,
        rebased: impl Fn(&Path) -> Result<PathBuf>,
    ) -> Result<()> {
        for flag in keys::all().filter(|flag| options.has(flag.name)) {
            let written = options
                .written(flag)
                .iter()
                .map(|value| match flag.is_path() {
                    true => text(rebased(value.as_ref())?.as_os_str()),
                    false => text(value),
                });
            let written = written.collect::<Result<Vec<_>>>()?;
            self.top
                .extend(value(flag, written).map(|value| (flag.name.to_owned(), value)));
            self.given.push(flag.name);
            for (_, own) in &mut self.analyses {
                own.remove(flag.name);
            }
        }
        Ok(())
    }

    /// The name and text of each prose file: one for each language that the study is built in.
    pub fn prose_files(&self) -> Vec<(String, &'static str)> {
        self.prose()
            .map(|(language, text)| (format!("{language}.md"), text))
            .collect()
    }

    fn prose(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let is_asked = |language: &str| match self.top.get("lang") {
            Some(Value::Array(asked)) => asked.contains(&language.into()),
            Some(asked) => asked.as_str() == Some(language),
            None => true,
        };
        // A language without prose of its own gets the English.
        let has_any = PROSE.iter().any(|(language, _)| is_asked(language));
        PROSE
            .into_iter()
            .filter(move |(language, _)| is_asked(language) || !has_any && *language == "en")
    }

    /// The text of the study file.
    pub fn study_file(&self) -> String {
        let mut file = OPENING.to_owned();
        let files = self
            .prose()
            .map(|(language, _)| format!("{language} = \"{language}.md\""));
        file += &format!(
            "prose-file = {{ {} }}\n\n",
            Vec::from_iter(files).join(", ")
        );
        if let Some(lesson) = &self.lesson {
            file += &format!(
                "# The example data of the lesson `{lesson}`, with the settings that were chosen for them.\n\
                 # With your own table, check each key, above all any `prior` or `known`.\n"
            );
        }
        file += &self.lines(&self.top);

        let hints = [
            (
                "title",
                r#"{ en = "…", ko = "…" }"#,
                "any text is one string, or one for each language",
            ),
            (
                "label",
                r#"{ NAME = "…" }"#,
                "what to call a parameter, column or group",
            ),
            (
                "unit",
                r#"{ NAME = "…" }"#,
                "the unit of a parameter or column",
            ),
            ("figures", r#"["default"]"#, "what to show, in order"),
            (
                "lab-link",
                "true",
                "link to the lab, which publishes the rows in use",
            ),
        ];
        file += "\n# Other keys that you may want:\n";
        for (key, example, meaning) in hints {
            if !self.top.contains_key(key) {
                file += &format!("# {:<34}# {meaning}\n", format!("{key} = {example}"));
            }
        }

        for ((name, own), number) in self.analyses.iter().zip(1..) {
            file += &format!(
                "\n[analyses.{name}]\ntitle = {{ en = \"Analysis {number}\", ko = \"분석 {number}\" }}\n{}",
                self.lines(own)
            );
        }
        file
    }

    /// The keys in the order of the help.
    fn lines(&self, table: &Table) -> String {
        let names = ["model", "data"]
            .into_iter()
            .chain(keys::all().map(|flag| flag.name));
        let line = |key: &str| {
            let value = table.get(key)?;
            Some(if self.is_of_the_example(key) {
                format!("# {key} = {value}  # holds for the example data only\n")
            } else {
                format!("{key} = {value}\n")
            })
        };
        names.filter_map(line).collect()
    }

    fn is_of_the_example(&self, key: &str) -> bool {
        OF_THE_EXAMPLE.contains(&key) && !self.given.contains(&key)
    }
}

fn text(value: &OsStr) -> Result<String> {
    let text = value.to_str().map(str::to_owned);
    text.ok_or_else(|| Error::usage("a study file can hold only UTF-8").at(value.display()))
}

/// What a study file says for a flag that was given each of `written`.
fn value(flag: &Flag, written: Vec<String>) -> Option<Value> {
    match (flag.count, flag.name) {
        (Count::Switch, _) => Some(true.into()),
        (_, "label" | "unit") => {
            let entries = written
                .iter()
                .map(|text| text.split_once('=').unwrap_or(("", text)));
            let texts =
                Table::from_iter(entries.map(|(name, text)| (name.to_owned(), text.into())));
            let main = texts.get("").filter(|_| texts.len() == 1).cloned();
            Some(main.unwrap_or(texts.into()))
        }
        // In a list of these keys an item is one name, whatever commas it holds.
        (_, "x" | "y" | "categories") if written.len() > 1 => {
            Some(Vec::from_iter(written.iter().flat_map(|text| values::names(text))).into())
        }
        _ => one_or_list(written.into_iter().map(Value::from).collect()),
    }
}

fn one_or_list(mut items: Vec<Value>) -> Option<Value> {
    if items.len() > 1 {
        Some(items.into())
    } else {
        items.pop()
    }
}
