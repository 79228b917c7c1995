//! minijinja, set up so that every value is escaped for the format of its template.

use std::collections::BTreeMap;

use conjugate_world::{Error, Result, Templates, escape};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value};

use crate::nesting;
use crate::words::{Words, say};

/// A template reads the message `page-NAME` as `words.NAME`.
const WORDS: [&str; 25] = [
    "name",
    "tagline",
    "site",
    "contents",
    "order",
    "previous",
    "next",
    "table",
    "scroll",
    "warning",
    "advice",
    "passed",
    "failed",
    "undecided",
    "model",
    "colophon",
    "files",
    "embed",
    "copy",
    "copied",
    "refused",
    "slide",
    "open",
    "interactive",
    "lab",
];

/// The templates, in one language.
pub struct Engine<'a> {
    environment: Environment<'a>,
    pub words: &'a Words,
}

impl<'a> Engine<'a> {
    pub fn new(templates: &'a Templates, words: &'a Words) -> Result<Self> {
        let mut environment = nesting::environment();
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build();
        environment.set_syntax(syntax.map_err(explain)?);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::Html);
        environment.set_formatter(|out, state, value| {
            let text = value.to_string();
            Ok(out.write_str(&match state.name() {
                _ if value.is_safe() => text,
                name if name.ends_with(".md") => escape::markdown(&text),
                _ => escape::html(&text),
            })?)
        });
        let mut inlined = BTreeMap::new();
        for (path, text) in templates.iter() {
            match path.rsplit('.').next() {
                Some("css" | "js") => {
                    drop(inlined.insert(path.to_owned(), Value::from_safe_string(minify(text))))
                }
                Some("html" | "md" | "svg") => {
                    let text =
                        nesting::limited(text, path).map_err(|error| error.at("templates"))?;
                    environment
                        .add_template_owned(path, text)
                        .map_err(explain)?;
                }
                _ => {}
            }
        }
        environment.add_function("inline", move |path: &str| {
            let missing = || {
                minijinja::Error::new(
                    ErrorKind::TemplateNotFound,
                    format!("there is no style sheet or script `{path}`"),
                )
            };
            inlined.get(path).cloned().ok_or_else(missing)
        });
        let messages =
            BTreeMap::from(WORDS.map(|name| (name, say!(words, &format!("page-{name}")))));
        environment.add_global("words", Value::from(Serde(&messages)));
        environment.add_global("language", words.language().to_owned());
        Ok(Self { environment, words })
    }

    pub fn render(&self, template: &str, values: Value) -> Result<String> {
        self.environment
            .get_template(template)
            .and_then(|template| template.render(values))
            .map_err(explain)
    }

    /// On one line, because a blank or indented line would end an HTML block in Markdown.
    pub fn render_line(&self, template: &str, values: Value) -> Result<String> {
        Ok(self
            .render(template, values)?
            .lines()
            .map(str::trim)
            .collect())
    }
}

/// The innermost error names the template and line at fault, not the one that included it.
fn explain(error: minijinja::Error) -> Error {
    let chain = std::iter::successors(Some(&error as &dyn std::error::Error), |error| {
        error.source()
    });
    let cause = chain
        .filter_map(|error| error.downcast_ref::<minijinja::Error>())
        .last();
    Error::data(cause.unwrap_or(&error)).at("templates")
}

/// A style sheet or script on one line, without comments or anything that opens a host's template tag.
fn minify(source: &str) -> String {
    let mut code = String::new();
    let mut rest = source;
    while let Some((before, after)) = rest
        .split_once("/*")
        .and_then(|(before, rest)| Some((before, rest.split_once("*/")?.1)))
    {
        code += before;
        rest = after;
    }
    code += rest;
    let lines = code
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    part_braces(&Vec::from_iter(lines).join(" "))
}

/// Puts a space inside each `{{`, `{%` and `{#`, which changes nothing in CSS, scripts or LaTeX.
pub fn part_braces(code: &str) -> String {
    let mut parted = String::with_capacity(code.len());
    for letter in code.chars() {
        if matches!(letter, '{' | '%' | '#') && parted.ends_with('{') {
            parted.push(' ');
        }
        parted.push(letter);
    }
    parted
}
