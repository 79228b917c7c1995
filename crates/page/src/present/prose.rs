//! Fills a study's prose with its results, so that the numbers in it cannot go stale.

use std::collections::BTreeSet;
use std::sync::mpsc;

use conjugate_study::{Departure, Prose};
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

/// What prose can speak of.
pub struct Context<'a> {
    results: Value,
    /// The figures and tables that there are to show.
    figures: Vec<String>,
    departure: Option<&'a Departure>,
}

impl<'a> Context<'a> {
    pub fn new(
        results: &impl serde::Serialize,
        figures: Vec<String>,
        departure: Option<&'a Departure>,
    ) -> Self {
        Self {
            results: Value::from(Serde(results)),
            figures,
            departure,
        }
    }
}

pub struct Filled {
    text: String,
    /// The lines that were left out, whole or in part.
    pub left_out: BTreeSet<usize>,
}

impl Filled {
    pub fn plain(&self) -> String {
        filling::plain(&self.text)
    }

    pub fn pieces(&self) -> Vec<Piece> {
        let pieces = self.text.split(FENCE).enumerate();
        let piece = |(index, text): (usize, &str)| match index % 2 {
            0 => Piece::Markdown(filling::markdown(text)),
            _ => Piece::Show(text.to_owned()),
        };
        pieces
            .filter(|(_, text)| !text.trim().is_empty())
            .map(piece)
            .collect()
    }
}

/// A lesson's line that cannot be filled with other results is left out. One of the user's is an error.
pub fn fill(prose: &Prose, language: &str, context: &Context<'_>) -> Result<Filled> {
    let source = prose
        .text
        .get(language)
        .replace([FENCE, filling::QUOTE], "");
    let mut lines = Vec::from_iter(source.split('\n'));
    let mut blanked = BTreeSet::new();
    for (index, line) in lines.iter_mut().enumerate() {
        if context
            .departure
            .is_some_and(|own| own.stale.contains(line.trim()))
        {
            *line = "";
            blanked.insert(index + 1);
        }
    }
    loop {
        let source = with_claims_as_conditions(&lines);
        let error = match render(&source, context) {
            Ok(mut filled) => {
                filled.left_out.extend(blanked);
                return Ok(filled);
            }
            Err(error) => error,
        };
        let number = error.line().unwrap_or(1).max(1);
        let is_unfilled = !matches!(error.kind(), ErrorKind::SyntaxError | ErrorKind::OutOfFuel);
        match (lines.get_mut(number - 1), context.departure) {
            (Some(line), Some(departure)) if departure.excuses(line) && is_unfilled => *line = "",
            _ => {
                let place = format!("{}:{number}", prose.place.get(language));
                return Err(Error::data(explain(&error, &source)).at(place));
            }
        }
        blanked.insert(number);
    }
}

/// MiniJinja has no tags of one's own, so `{% claim TEST %}` becomes an `if` that knows its line.
fn with_claims_as_conditions(lines: &[&str]) -> String {
    let convert = |(index, line): (usize, &&str)| {
        let tags = line.split_inclusive("%}").map(|part| {
            let tag = part
                .strip_suffix("%}")
                .and_then(|part| part.rsplit_once("{%"));
            match tag.map(|(before, tag)| (before, tag.trim())) {
                Some((before, "endclaim")) => format!("{before}{{% endif %}}"),
                Some((before, tag)) if let Some(test) = tag.strip_prefix("claim ") => {
                    format!(
                        "{before}{{% if claim({}, true if {test} else false) %}}",
                        index + 1
                    )
                }
                _ => part.to_owned(),
            }
        });
        String::from_iter(tags)
    };
    Vec::from_iter(lines.iter().enumerate().map(convert)).join("\n")
}

fn render(source: &str, context: &Context<'_>) -> std::result::Result<Filled, minijinja::Error> {
    let mut environment = environment();
    let departure = context.departure;
    environment.add_global("own_data", departure.is_none_or(|own| own.own_data));
    environment.add_global("as_written", departure.is_none());
    environment.add_global("figures", Value::from(Serde(&context.figures)));

    let (sender, failures) = mpsc::channel();
    environment.add_function("claim", move |line: usize, holds: bool| {
        if !holds {
            let _ = sender.send(line);
        }
        holds
    });
    let figures = context.figures.clone();
    environment.add_function("show", move |name: &str| {
        if figures.iter().any(|figure| figure == name) {
            return Ok(Value::from_safe_string(format!("{FENCE}{name}{FENCE}")));
        }
        let cause = format!(
            "cannot show `{name}`: it is not among `figures`; there are {}",
            figures.join(", ")
        );
        Err(minijinja::Error::new(ErrorKind::InvalidOperation, cause))
    });
    Ok(Filled {
        text: environment.render_str(source, context.results.clone())?,
        left_out: failures.try_iter().collect(),
    })
}

fn explain(error: &minijinja::Error, source: &str) -> String {
    let cause = error.detail().map_or_else(
        || error.kind().to_string(),
        |detail| format!("{}: {detail}", error.kind()),
    );
    match error.range().and_then(|range| source.get(range)) {
        Some(excerpt) => format!("{cause}, in `{excerpt}`"),
        None => cause,
    }
}

fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_debug(true);
    environment.set_fuel(Some(1_000_000));

    environment.add_filter("decimals", |value: f64, places: u8| {
        digits::decimals(value, places.into()).to_string()
    });
    environment.add_filter("significant", |value: f64, count: u8| {
        digits::significant(value, count.max(1).into()).to_string()
    });
    environment.add_filter("probability", digits::probability);
    environment.add_filter("percent", digits::percent);
    environment.add_filter("share", digits::share);
    environment.add_filter("factor", digits::factor);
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
    use conjugate_study::Text;
    use serde_json::json;

    use super::*;

    fn filled(text: &str) -> Result<Vec<Piece>> {
        Ok(fill_copy(text, None)?.pieces())
    }

    fn fill_copy(text: &str, departure: Option<&Departure>) -> Result<Filled> {
        let prose = Prose {
            text: Text::Any(text.to_owned()),
            place: Text::Any("en.md".to_owned()),
        };
        let results = json!({"mean": 2.109_090_9, "rows": 4});
        fill(
            &prose,
            "en",
            &Context::new(&results, vec!["grid".into()], departure),
        )
    }

    #[test]
    fn a_claim_that_fails_is_left_out_and_its_line_is_named() {
        let text = "{% claim rows < 9 %}Few.{% endclaim %}\nA{% claim mean < 2 and rows %} low{% endclaim %} mean.";
        let filled = fill_copy(text, None).unwrap();
        assert_eq!(filled.plain(), "Few.\nA mean.");
        assert_eq!(filled.left_out, BTreeSet::from([2]));
    }

    #[test]
    fn only_a_lessons_own_line_may_fail_in_silence() {
        let departure = Departure {
            lines: BTreeSet::from(["{{ gone }}".to_owned()]),
            ..Departure::default()
        };
        let filled = fill_copy("{{ rows }}\r\n{{ gone }}\r\n", Some(&departure)).unwrap();
        assert_eq!((filled.plain().trim(), filled.left_out.len()), ("4", 1));
        assert!(fill_copy("{{ gone }}\n{{ typo }}", Some(&departure)).is_err());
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
