//! Runs the core, or the `report` binary, on the files of a scratch folder.

// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use conjugate::host::Report;
use conjugate_study::{Count, Options, Study, keys, shell_line};
use conjugate_world::{Memory, Png, Stream, Templates, World};
use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A scratch folder that holds `data.csv`.
    pub fn with_data(text: &str) -> Self {
        let scratch = Self::new();
        scratch.write("data.csv", text);
        scratch
    }

    /// A scratch folder with a copy of one of the project's folders.
    pub fn copy_of(folder: &str) -> Self {
        let scratch = Self::new();
        for (name, bytes) in files(&Path::new(ROOT).join(folder)) {
            scratch.write(&name, bytes);
        }
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_report"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// The standard output of a run that must succeed.
    pub fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(
            output.status.success(),
            "report {line}\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// The results of a run. A `fit` that writes nothing calls the core, and starts no process.
    pub fn json(&self, line: &str) -> Value {
        let writes = line.contains("--save") || line.contains("--out");
        let text = match line.strip_prefix("fit ").filter(|_| !writes) {
            Some(arguments) => {
                self.fit(arguments)
                    .unwrap_or_else(|error| panic!("report {line}\n{error}"))
                    .pages
                    .remove(0)
                    .results
            }
            None => self.text(&format!("{line} --json")),
        };
        serde_json::from_str(&text).unwrap()
    }

    /// What the core makes of the arguments of `report fit`.
    pub fn fit(&self, arguments: &str) -> conjugate_world::Result<Report> {
        let files = files(self.0.path())
            .into_iter()
            .map(|(name, bytes)| (name.into(), bytes))
            .collect();
        let report = conjugate::host::run(
            &study(arguments),
            &Memory {
                files,
                templates: templates(),
            },
        )?;
        report.saves.as_ref().map_err(Clone::clone)?;
        Ok(report)
    }

    /// Runs every warning's `try`, and returns what each finds.
    #[track_caller]
    pub fn follow_advice(&self, results: &Value) -> Vec<Value> {
        let warnings = results["warnings"].as_array().unwrap().iter();
        let lists = warnings.filter_map(|warning| warning["try"].as_array());
        let lines = lists.map(|words| shell_line(words.iter().map(|word| word.as_str().unwrap())));
        lines.map(|line| self.json(&line)).collect()
    }

    /// Asserts that a run fails with `status`, prints no result, and says each of `phrases`.
    #[track_caller]
    pub fn refuses(&self, line: &str, status: i32, phrases: &[&str]) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(
            output.status.code(),
            Some(status),
            "report {line}\n{message}"
        );
        assert!(output.stdout.is_empty(), "report {line} printed a result");
        for phrase in phrases {
            assert!(
                message.contains(phrase),
                "report {line}\nsaid: {message}\nwithout: {phrase}"
            );
        }
    }
}

pub fn study(arguments: &str) -> Study {
    let (mut positional, mut given) = (Vec::new(), BTreeMap::<String, Vec<_>>::new());
    let mut words = shlex::split(arguments).unwrap().into_iter();
    while let Some(word) = words.next() {
        let Some(flag) = word.strip_prefix("--") else {
            positional.push(word);
            continue;
        };
        let (name, value) = match flag.split_once('=') {
            Some((name, value)) => (name, value.to_owned()),
            None if keys::find(flag).unwrap().count == Count::Switch => (flag, String::new()),
            None => (flag, words.next().unwrap()),
        };
        given.entry(name.to_owned()).or_default().push(value.into());
    }
    let mut options = Options::default();
    for (name, values) in given {
        options.set(keys::find(&name).unwrap(), values).unwrap();
    }
    let model = positional.remove(0);
    Study::from_flags(
        model,
        positional.into_iter().map(PathBuf::from).collect(),
        options,
        format!("report fit {arguments}"),
    )
    .unwrap()
}

/// The project's own.
pub fn templates() -> Templates {
    let mut templates = Templates::default();
    for (name, bytes) in files(&Path::new(ROOT).join("templates")) {
        templates.insert(Path::new(&name), String::from_utf8(bytes).unwrap());
    }
    templates
}

/// Every file below `folder`, by its relative path.
pub fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    entries
        .map(|entry| {
            (
                entry
                    .path()
                    .strip_prefix(folder)
                    .unwrap()
                    .to_string_lossy()
                    .into_owned(),
                fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}

/// Asserts that `actual` has everything in `expected`, with numbers within a relative `tolerance`.
#[track_caller]
pub fn assert_holds(actual: &Value, expected: &Value, tolerance: f64) {
    if let Some(difference) = first_difference(actual, expected, tolerance) {
        panic!("{difference}");
    }
}

fn first_difference(actual: &Value, expected: &Value, tolerance: f64) -> Option<String> {
    let within = |place: &dyn std::fmt::Display, actual: Option<&Value>, expected| match actual {
        Some(actual) => first_difference(actual, expected, tolerance)
            .map(|difference| format!("/{place}{difference}")),
        None => Some(format!("/{place} is missing")),
    };
    match (actual, expected) {
        (Value::Object(_), Value::Object(expected)) => expected
            .iter()
            .find_map(|(key, value)| within(key, actual.get(key), value)),
        (Value::Array(items), Value::Array(expected)) if items.len() == expected.len() => expected
            .iter()
            .enumerate()
            .find_map(|(index, value)| within(&index, items.get(index), value)),
        (Value::Number(a), Value::Number(b))
            if (a.as_f64()? - b.as_f64()?).abs() <= tolerance * b.as_f64()?.abs() =>
        {
            None
        }
        _ => (actual != expected).then(|| format!(" is {actual}, not {expected}")),
    }
}

pub fn warning_codes(results: &Value) -> Vec<&str> {
    results["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| warning["code"].as_str().unwrap())
        .collect()
}

/// The item of a list that has this `name`.
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let found = list
        .as_array()
        .unwrap()
        .iter()
        .find(|one| one["name"] == name);
    found.unwrap_or_else(|| panic!("{list} has no {name}"))
}

/// The ends of an estimate's interval.
pub fn ends(estimate: &Value) -> [f64; 2] {
    [0, 1].map(|end| estimate["interval"][end].as_f64().unwrap())
}

/// A world without the grid check, which has no part in an answer and would take most of a simulation's time.
pub struct Draft(pub Memory);

impl World for Draft {
    fn open(&self, path: &Path) -> std::io::Result<Stream<'_>> {
        self.0.open(path)
    }

    fn templates(&self, overrides: Option<&Path>) -> conjugate_world::Result<Templates> {
        self.0.templates(overrides)
    }

    fn png(&self, svg: &str, letters: &str) -> conjugate_world::Result<Png> {
        self.0.png(svg, letters)
    }

    fn is_draft(&self) -> bool {
        true
    }
}
