//! Fills a study's prose with its results, so that the numbers in it cannot go stale.

use conjugate_study::Prose;
use conjugate_world::escape::markdown as escape_markdown;
use conjugate_world::{Error, Result};
use minijinja::value::{Serde, ValueKind};
use minijinja::{Environment, ErrorKind, UndefinedBehavior, Value};

use super::digits;

/// Brackets the name in a `show(…)`. No text from a user keeps a control character.
const FENCE: char = '\0';

#[derive(Debug, PartialEq)]
pub enum Piece {
    Markdown(String),
    /// The place of the figure, table or answer with this name.
    Show(String),
}

/// Markdown, in pieces.
pub fn fill(prose: &Prose, language: &str, results: &impl serde::Serialize) -> Result<Vec<Piece>> {
    let filled = render(prose, language, results, escape_markdown)?;
    let pieces = filled
        .split(FENCE)
        .enumerate()
        .filter(|(_, text)| !text.trim().is_empty());
    Ok(pieces
        .map(|(index, text)| {
            if index % 2 == 0 {
                Piece::Markdown(text.to_owned())
            } else {
                Piece::Show(text.to_owned())
            }
        })
        .collect())
}

/// Plain text.
pub fn fill_plain(
    prose: &Prose,
    language: &str,
    results: &impl serde::Serialize,
) -> Result<String> {
    render(prose, language, results, str::to_owned)
}

fn render(
    prose: &Prose,
    language: &str,
    results: &impl serde::Serialize,
    escape: fn(&str) -> String,
) -> Result<String> {
    let source = prose.text.get(language).replace(FENCE, "");
    environment(escape)
        .render_str(&source, Value::from(Serde(results)))
        .map_err(|error| {
            let cause = error.detail().map_or_else(
                || error.kind().to_string(),
                |detail| format!("{}: {detail}", error.kind()),
            );
            let excerpt = error
                .range()
                .and_then(|range| source.get(range))
                .map(|text| format!(", in `{text}`"));
            Error::data(cause + &excerpt.unwrap_or_default()).at(format!(
                "{}:{}",
                prose.place.get(language),
                error.line().unwrap_or(1)
            ))
        })
}

fn environment(escape: fn(&str) -> String) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_debug(true);
    environment.set_fuel(Some(1_000_000));

    // A number is left unescaped, so that it can stand inside a formula too.
    let safe = move |text: String| {
        Value::from_safe_string(if text.starts_with(['<', '>']) {
            escape(&text)
        } else {
            text
        })
    };
    environment.add_function("show", |name: &str| {
        Value::from_safe_string(format!("{FENCE}{}{FENCE}", name.replace(FENCE, "")))
    });
    environment.add_filter("decimals", move |value: f64, places: u8| {
        safe(digits::decimals(value, places.into()).to_string())
    });
    environment.add_filter("significant", move |value: f64, count: u8| {
        safe(digits::significant(value, count.max(1).into()).to_string())
    });
    environment.add_filter("probability", move |value: f64| {
        safe(digits::probability(value))
    });
    environment.add_filter("percent", move |value: f64| safe(digits::percent(value)));
    environment.add_filter("exp", f64::exp);

    environment.set_formatter(move |out, _, value| {
        let text = match value.kind() {
            ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
            ValueKind::None => digits::NOTHING.to_owned(),
            ValueKind::Number => digits::brief(f64::try_from(value.clone())?).to_string(),
            _ if value.is_safe() => value.to_string(),
            _ => escape(&value.to_string().replace(FENCE, "")),
        };
        Ok(out.write_str(&text)?)
    });
    environment
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use conjugate_study::Text;

    fn filled(text: &str) -> Result<Vec<Piece>> {
        let prose = Prose {
            text: Text::Any(text.to_owned()),
            place: Text::Any("en.md".to_owned()),
        };
        fill(&prose, "en", &json!({"mean": 2.109_090_9, "rows": 4}))
    }

    #[test]
    fn numbers_come_from_the_results_and_show_marks_a_place() {
        let pieces =
            filled("{{ rows }} rows: {{ mean }} or {{ mean | decimals(1) }}\n{{ show('grid') }}")
                .unwrap();
        assert_eq!(
            pieces,
            [
                Piece::Markdown("4 rows: 2.109 or 2.1\n".into()),
                Piece::Show("grid".into())
            ]
        );
    }

    #[test]
    fn an_unknown_name_is_an_error_at_its_line() {
        let message = filled("one\n{{ meen }}").unwrap_err().to_string();
        assert!(
            message.starts_with("en.md:2: undefined") && message.contains("meen"),
            "{message}"
        );
    }

    #[test]
    fn an_endless_loop_is_stopped() {
        assert!(
            filled("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}")
                .is_err()
        );
    }
}
