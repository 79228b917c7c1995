//! Fills a study's prose with its results, so that the numbers in it cannot go stale.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use conjugate_study::Prose;
use conjugate_world::{Error, Result};
use minijinja::value::{Kwargs, Serde, ValueKind};
use minijinja::{Environment, ErrorKind, UndefinedBehavior, Value};

use super::claims::{self, Claims};
use super::{digits, filling, solutions};
use crate::nesting;

/// Brackets the name in a `show(…)`. No text from a user keeps a control character.
const FENCE: char = '\0';

/// What stands between two fences where a solution begins, and where it ends. No figure has such a name.
const SOLUTION: [&str; 2] = ["(", ")"];

#[derive(Debug, PartialEq)]
pub enum Piece {
    Markdown(String),
    /// The place of the figure, table or answer with this name.
    Show(String),
    Solution,
    EndOfSolution,
}

/// What prose can speak of.
pub struct Context {
    results: Value,
    /// The figures and tables that there are to show.
    figures: Vec<String>,
    /// Whether the data and settings are those of one of the course's lessons.
    is_lesson: bool,
    pub omits_solutions: bool,
}

impl Context {
    pub fn new(results: &impl serde::Serialize, figures: Vec<String>, is_lesson: bool) -> Self {
        Self {
            results: Value::from(Serde(results)),
            figures,
            is_lesson,
            omits_solutions: false,
        }
    }
}

pub struct Filled {
    text: String,
    /// The lines of the claims that failed.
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
            _ if text == SOLUTION[0] => Piece::Solution,
            _ if text == SOLUTION[1] => Piece::EndOfSolution,
            _ => Piece::Show(text.to_owned()),
        };
        pieces
            .filter(|(_, text)| !text.trim().is_empty())
            .map(piece)
            .collect()
    }
}

pub fn fill(prose: &Prose, language: &str, context: &Context) -> Result<Filled> {
    let place = prose.place.get(language);
    let source = prose
        .text
        .get(language)
        .replace([FENCE, filling::QUOTE], "");
    let source = solutions::as_filters(&claims::as_conditions(&nesting::limited(&source, place)?));
    render(&source, context).map_err(|error| {
        let line = error.line().unwrap_or(1).max(1);
        Error::data(explain(&error, &source)).at(format!("{place}:{line}"))
    })
}

fn render(source: &str, context: &Context) -> std::result::Result<Filled, minijinja::Error> {
    let mut environment = environment();
    // Prose that was copied from a lesson guards the lesson's verdicts with these.
    environment.add_global("own_data", context.is_lesson);
    environment.add_global("as_written", context.is_lesson);
    environment.add_global("figures", Value::from(Serde(&context.figures)));

    // An omitted solution is dropped here, so that nothing the template does with it can bring it back.
    let omits_solutions = context.omits_solutions;
    environment.add_filter(solutions::FILTER, move |text: &str| {
        let [begin, end] = SOLUTION.map(|mark| format!("{FENCE}{mark}{FENCE}"));
        match omits_solutions {
            true => Ok(Value::from_safe_string("\n\n".to_owned())),
            false if text.contains(&begin) => Err(minijinja::Error::new(
                ErrorKind::InvalidOperation,
                "a solution cannot hold another",
            )),
            false => Ok(Value::from_safe_string(format!("{begin}{text}{end}"))),
        }
    });

    let claims = Claims::watch(&mut environment);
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
        left_out: claims.failed(),
    })
}

fn explain(error: &minijinja::Error, source: &str) -> String {
    let cause = error.detail().map_or_else(
        || error.kind().to_string(),
        |detail| format!("{}: {detail}", error.kind()),
    );
    match error.range().and_then(|range| source.get(range)) {
        // The author did not write the filters that check values, and should not be shown them.
        Some(excerpt) if !excerpt.starts_with('_') => {
            let marks = nesting::MARKS.into_iter().chain([claims::MARK.trim_end()]);
            let written = marks.fold(excerpt.to_owned(), |text, mark| text.replace(mark, ""));
            format!("{cause}, in `{written}`")
        }
        _ => cause,
    }
}

fn environment() -> Environment<'static> {
    let mut environment = nesting::environment();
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

    // A rounded number is still a number, for more arithmetic. It is remembered so that it is
    // shown with the digits that were asked for, and not rounded again.
    let rounded = Arc::new(Mutex::new(BTreeSet::new()));
    let memory = Arc::clone(&rounded);
    environment.add_filter(
        "round",
        move |value: Value, places: Option<i32>, method: Option<&str>, named: Kwargs| {
            let value = minijinja::filters::round(value, places, method, named)?;
            if let (Ok(mut memory), Ok(number)) = (memory.lock(), f64::try_from(value.clone())) {
                memory.insert(number.abs().to_bits());
            }
            Ok::<_, minijinja::Error>(value)
        },
    );
    let show = move |number: f64| match rounded.lock() {
        Ok(rounded) if rounded.contains(&number.abs().to_bits()) => digits::given(number),
        _ => digits::brief(number),
    };

    environment.set_formatter(move |out, _, value| {
        let text = match value.kind() {
            ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
            ValueKind::None => digits::NOTHING.to_owned(),
            ValueKind::Number => show(f64::try_from(value.clone())?).to_string(),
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
        Ok(fill_text(text)?.pieces())
    }

    fn fill_text(text: &str) -> Result<Filled> {
        let prose = Prose {
            text: Text::Any(text.to_owned()),
            place: Text::Any("en.md".to_owned()),
        };
        let results = json!({"mean": 2.109_090_9, "rows": 4, "evidence": null, "all": [{"p": 0.2}, {"p": null}, {"p": 0.1}]});
        fill(
            &prose,
            "en",
            &Context::new(&results, vec!["grid".into()], false),
        )
    }

    #[test]
    fn a_claim_that_fails_is_left_out_and_its_line_is_named() {
        let text = "{% claim rows < 9 %}Few.{% endclaim %}\nA{% claim mean < 2 and rows %} low{% endclaim %} mean.";
        let filled = fill_text(text).unwrap();
        assert_eq!(filled.plain(), "Few.\nA mean.");
        assert_eq!(filled.left_out, BTreeSet::from([2]));
    }

    #[test]
    fn a_claim_about_a_result_that_does_not_exist_fails() {
        for test in [
            "evidence < 0",
            "0 > evidence",
            "evidence <= mean",
            "not evidence > 0",
            "not (evidence >= 0)",
            "evidence != 0",
            "-5 < evidence < 5",
            "1 + evidence < 9",
            "evidence | abs < 3",
            "evidence | exp > 0",
            "evidence is lt(0)",
            "all[1].p < all[0].p",
            "rows > 1 and (mean > all[1]['p'])",
            "[evidence, 1] | min < 2",
        ] {
            let filled =
                fill_text(&format!("{{%- claim {test} -%}} So. {{% endclaim %}}")).unwrap();
            assert_eq!(
                (filled.plain(), filled.left_out),
                (String::new(), BTreeSet::from([1])),
                "{test}"
            );
        }
        let each = "{% for one in all %}{% set p = one.p %}{% claim p < 0.5 %}{{ p }};{% endclaim %}{% endfor %}";
        assert_eq!(fill_text(each).unwrap().plain(), "0.2;0.1;");
    }

    #[test]
    fn a_claim_can_ask_whether_a_result_exists() {
        for test in [
            "evidence is none",
            "evidence == none",
            "mean != none",
            "evidence is none or evidence < 0",
            "evidence | default(1, true) > 0",
            "0 < evidence | default(1, true)",
            "-mean < -1e-5 and 2 ** 2 == rows",
            "all | length > 2 and 'grid' in figures",
            "'a' < 'b'",
            "range(3) | select('lt', 2) | list == [0, 1]",
        ] {
            let text = format!("{{% claim {test} %}}So.{{% endclaim %}}");
            assert_eq!(fill_text(&text).unwrap().plain(), "So.", "{test}");
        }
    }

    #[test]
    fn neither_branch_of_an_if_is_true_of_a_result_that_does_not_exist() {
        for text in [
            "{% if evidence < 0 %}a{% else %}b{% endif %}",
            "{{ 'a' if 0 > evidence else 'b' }}",
        ] {
            let message = filled(&format!("\n{text}")).unwrap_err().to_string();
            assert!(
                message.starts_with("en.md:2:") && message.contains("null"),
                "{message}"
            );
            assert!(!message.contains("_present"), "{message}");
        }
        assert!(filled("{% claim typo < 0 %}a{% endclaim %}").is_err());
    }

    #[test]
    fn a_rounded_number_keeps_its_digits_and_stays_a_number() {
        for (source, expected) in [
            ("{{ 3.14159265 | round(6) }}", "3.141593"),
            ("{{ 12345.678 | round(2) }}", "12345.68"),
            (
                "{% set x = -2.7182818 | round(precision=5) %}{{ x }}",
                "−2.71828",
            ),
            ("{{ mean | round }} {{ mean | round(1, 'ceil') }}", "2 2.2"),
            ("{{ (mean | round(1)) * 2 }} {{ mean }}", "4.2 2.109"),
        ] {
            assert_eq!(fill_text(source).unwrap().plain(), expected);
        }
    }

    /// Each way to nest, `count` levels deep.
    fn nested(count: usize) -> Vec<String> {
        let chain =
            |start: &str, link: &str, end: &str| format!("{start}{}{end}", link.repeat(count));
        let wrap =
            |open: &str, core: &str, close: &str| open.repeat(count) + core + &close.repeat(count);
        vec![
            chain("{{ 1", "+1", " }}"),
            chain("{{ '}}'", "~1", " }}"),
            chain("{{ ", "-", "1 }}"),
            chain("{{ ", "not ", "1 }}"),
            chain("{{ 1", "|abs", " }}"),
            chain("{{ 1", " and 1", " }}"),
            chain("{{ 'a'", "[0]", " }}"),
            chain("{% claim 1", "*1", " %}{% endclaim %}"),
            chain("{% if false %}", "{% elif false %}", "{% endif %}"),
            format!("{{{{ {} }}}}", wrap("(", "1", ")")),
            format!("{{{{ {} }}}}", wrap("[", "1", "]")),
            wrap("{% if true %}", "a", "{% endif %}"),
            wrap("{% for a in 'a' %}", "a", "{% endfor %}"),
        ]
    }

    #[test]
    fn prose_nests_to_its_limit_and_is_refused_beyond_it() {
        // MiniJinja has its own limit on brackets, and counts each twice.
        let longest = nested(98)
            .into_iter()
            .filter(|source| !source.contains("((") && !source.contains("[["));
        for source in nested(70).into_iter().chain(longest) {
            assert!(filled(&source).is_ok(), "{source}");
        }
        for source in nested(101).into_iter().chain(nested(20_000)) {
            let message = filled(&source).unwrap_err().to_string();
            assert!(
                message.starts_with("en.md:1: ") && message.contains("limit of 100 levels"),
                "{message}"
            );
        }
        let flat = format!("{{{{ [{}] | sum }}}}", "-1,".repeat(5000));
        assert_eq!(fill_text(&flat).unwrap().plain(), "−5000");
    }

    #[test]
    fn a_value_cannot_be_nested_without_end() {
        let repeated = |step: &str| {
            format!(
                "{{% set ns = namespace(a=[1]) %}}{{% for i in range(20000) %}}{{% set ns.a = {step} %}}{{% endfor %}}{{{{ ns.a | length }}}}"
            )
        };
        for source in [
            repeated("[ns.a]"),
            repeated("ns"),
            "{% set a = 1 %}".to_owned() + &"{% set a = {'a': a} %}".repeat(20_000),
            "{% macro again(a) %}{{ again([[[a]]]) }}{% endmacro %}{{ again(1) }}".to_owned(),
        ] {
            let message = filled(&source).unwrap_err().to_string();
            assert!(message.contains("limit"), "{message}");
        }
        assert_eq!(fill_text(&repeated("ns.a[:]")).unwrap().plain(), "1");
        let sum = "{% set ns = namespace(n=0) %}{% for one in all %}{% set outer = loop %}{% set ns.n = ns.n + outer.index %}{% endfor %}{{ ns.n }}";
        assert_eq!(fill_text(sum).unwrap().plain(), "6");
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
            let html = crate::render::prose::html(text, "", &Default::default()).unwrap();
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
