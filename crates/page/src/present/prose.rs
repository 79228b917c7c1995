//! Fills a study's prose with its results, so that the numbers in it cannot go stale.

use conjugate_study::Prose;
use conjugate_world::{Error, Result};
use minijinja::value::{Serde, ValueKind};
use minijinja::{Environment, ErrorKind, UndefinedBehavior, Value};

use super::{digits, filling};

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
    let filled = render(prose, language, results)?;
    let pieces = filled
        .split(FENCE)
        .enumerate()
        .filter(|(_, text)| !text.trim().is_empty());
    Ok(pieces
        .map(|(index, text)| {
            if index % 2 == 0 {
                Piece::Markdown(filling::markdown(text))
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
    Ok(filling::plain(&render(prose, language, results)?))
}

fn render(prose: &Prose, language: &str, results: &impl serde::Serialize) -> Result<String> {
    let source = prose
        .text
        .get(language)
        .replace([FENCE, filling::QUOTE], "");
    environment()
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

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_debug(true);
    environment.set_fuel(Some(1_000_000));

    environment.add_function("show", |name: &str| {
        Value::from_safe_string(format!("{FENCE}{}{FENCE}", name.replace(FENCE, "")))
    });
    environment.add_filter("decimals", |value: f64, places: u8| {
        digits::decimals(value, places.into()).to_string()
    });
    environment.add_filter("significant", |value: f64, count: u8| {
        digits::significant(value, count.max(1).into()).to_string()
    });
    environment.add_filter("probability", digits::probability);
    environment.add_filter("percent", digits::percent);
    environment.add_filter("share", digits::share);
    environment.add_filter("exp", f64::exp);

    environment.set_formatter(|out, _, value| {
        let text = match value.kind() {
            ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
            ValueKind::None => digits::NOTHING.to_owned(),
            ValueKind::Number => digits::brief(f64::try_from(value.clone())?).to_string(),
            _ if value.is_safe() => return Ok(out.write_str(&value.to_string())?),
            _ => value.to_string().replace(FENCE, ""),
        };
        Ok(out.write_str(&filling::quoted(&text))?)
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
    fn a_value_is_written_for_the_place_where_it_lands() {
        for (source, expected) in [
            ("$q = {{ 0.25 | percent }} + 1$", r"$q = 25\% + 1$"),
            ("$p = {{ 1.0 | probability }}$", "$p >0.999999$"),
            ("$$x = {{ -2.5e-7 }}$$", r"$$x = -2.5\times 10^{-7}$$"),
            ("$m_{ {{ 'a_b 5%' }} }$", r"$m_{ \text{a\_b 5\%} }$"),
            ("{{ 1.0 | probability }}", "&gt;\u{a0}0.999999"),
            ("`{{ 'a_b' }}` {{ 'a_b' }}", r"`a_b` a\_b"),
            ("${{ -5 }}-${{ 10 }}", "$−5-$10"),
        ] {
            assert_eq!(filled(source).unwrap(), [Piece::Markdown(expected.into())]);
        }
    }

    #[test]
    fn any_value_can_stand_in_a_formula() {
        for value in [
            "none",
            "0.0 | probability",
            "0.0 | percent",
            "1000 | exp",
            "1e300",
            r"'a\\b^~|{}$&#<b>한글'",
        ] {
            let [Piece::Markdown(text)] = &filled(&format!("$x = {{{{ {value} }}}}$")).unwrap()[..]
            else {
                panic!("{value}");
            };
            let html = crate::render::prose::html(text, "").unwrap();
            assert!(html.contains("<math") && !html.contains('\\'), "{html}");
        }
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
