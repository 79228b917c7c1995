//! LaTeX to MathML, cut into parts between which a line may break.

use std::sync::LazyLock;

use conjugate_world::{Error, Result, escape};
use math_core::{LatexToMathML, MathDisplay};

use super::engine::part_braces;

/// The parser recurses, on nesting and on runs of commands, so size is limited.
const MOST_BYTES: usize = 4000;
const MOST_DEPTH: i32 = 30;

/// A part with more bytes than this is also cut at its signs.
const LONG: usize = 44;
const RELATIONS: [&str; 9] = [
    "=",
    r"\propto",
    r"\approx",
    r"\sim",
    r"\to",
    r"\Rightarrow",
    r"\longrightarrow",
    r"\le",
    r"\ge",
];
const SIGNS: [&str; 4] = ["+", "-", r"\times", r"\cdot"];
const SPACES: [&str; 2] = [r"\quad", r"\qquad"];

/// It takes the place of a brace's glyph. `page.css` draws the rest of the brace.
const BRACE_TIP: &str = r#"<mspace class="brace" height="0.25em"></mspace>"#;

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(LatexToMathML::default);

/// A formula set apart, which wraps or scrolls in a box of its own.
pub fn display(latex: &str) -> Result<String> {
    let parts = parts(&without_comments(latex), r"\displaystyle ")?.concat();
    Ok(format!(
        r#"<span class="formula" tabindex="0">{parts}</span>"#
    ))
}

/// A formula in a sentence, as one `<math>` or, if it is long, several.
pub fn inline(latex: &str) -> Result<Vec<String>> {
    let latex = &without_comments(latex);
    match latex.len() > LONG / 2 {
        true => parts(latex, ""),
        false => Ok(vec![convert(latex)?]),
    }
}

/// The formula for a Markdown file, where a reader without math must see no tag or link in it.
pub fn source(latex: &str) -> String {
    part_braces(&escape::plain(without_comments(latex).trim()))
        .replace('<', "< ")
        .replace("](", "] (")
        .replace('`', "‘")
}

/// The same within a sentence. GitHub reads Markdown's escapes and emphasis between bare dollar signs.
pub fn inline_source(latex: &str) -> String {
    let source = source(latex);
    let mut pairs = source.chars().zip(source.chars().skip(1));
    let is_fragile = pairs.any(|pair| match pair {
        ('\\', next) => next.is_ascii_punctuation(),
        (before, '_') => !before.is_alphanumeric(),
        _ => false,
    });
    if is_fragile || source.contains('*') {
        format!("$`{source}`$")
    } else {
        format!("${source}$")
    }
}

/// A `%` starts a comment only after a space, in a formula of several lines. Any other is a percent sign.
fn without_comments(latex: &str) -> String {
    let has_lines = latex.contains('\n');
    let lines = latex.split('\n').map(|line| {
        let mut kept = String::new();
        for (_, token, _) in tokens(line) {
            match token {
                "%" if has_lines && kept.chars().last().is_none_or(char::is_whitespace) => break,
                "%" => kept += r"\%",
                _ => kept += token,
            }
        }
        kept
    });
    Vec::from_iter(lines).join(" ")
}

/// Browsers do not break lines inside `<math>`, so each part gets its own.
fn parts(latex: &str, style: &str) -> Result<Vec<String>> {
    // Faults are reported in the formula as it was written.
    convert(latex)?;
    let latex = &without_idle_stretching(latex);
    let whole = convert(&format!("{style}{latex}"))?;
    let clauses = cut(latex, &RELATIONS)
        .into_iter()
        .flat_map(|part| match part.len() > LONG {
            true => cut(part, &SIGNS),
            false => vec![part],
        });
    // The empty group gives a leading sign the spacing that it had in the whole.
    let part = |(index, part)| {
        convert(&format!(
            "{style}{}{part}",
            if index > 0 { "{}" } else { "" }
        ))
    };
    Ok(clauses
        .enumerate()
        .map(part)
        .collect::<Result<_>>()
        .unwrap_or_else(|_| vec![whole]))
}

/// Chromium pads a bracket that may stretch, so parentheses round nothing tall are made plain.
fn without_idle_stretching(latex: &str) -> String {
    const TALL: [&str; 9] = [
        "frac", "binom", "sum", "prod", "int", "begin", "sqrt", "brace", "middle",
    ];
    let mut parts = Vec::from_iter(tokens(latex).map(|(_, token, _)| token));
    let mut open = Vec::new();
    for index in 0..parts.len() {
        if parts[index] == r"\left" {
            open.push(index);
        } else if parts[index] == r"\right"
            && let Some(start) = open.pop()
        {
            let is_tall = parts[start..index]
                .iter()
                .any(|part| TALL.iter().any(|tall| part.ends_with(tall)));
            if !is_tall && parts[start + 1] == "(" && parts.get(index + 1) == Some(&")") {
                // The braces keep the bracket one group, as it was.
                (parts[start], parts[index], parts[index + 1]) = ("{", ")", "}");
            }
        }
    }
    parts.concat()
}

fn convert(latex: &str) -> Result<String> {
    let fault = |cause: &str| {
        let shown = String::from_iter(escape::plain(latex).chars().take(200));
        Error::data(format!("cannot read the formula `{shown}`: {cause}"))
    };
    if latex.len() > MOST_BYTES || is_too_deep(latex) {
        return Err(fault(&format!(
            "the limits are {MOST_BYTES} bytes and {MOST_DEPTH} levels of brackets"
        )));
    }
    match CONVERTER.convert_with_local_state(latex, MathDisplay::Inline) {
        Ok(converted) => Ok(converted
            .mathml
            .replace(">′</mo>", r#" class="prime">′</mo>"#)
            .replace("<mo>⏟</mo></munder>", &format!("{BRACE_TIP}</munder>"))
            .replace("<mo>⏞</mo></mover>", &format!("{BRACE_TIP}</mover>"))),
        Err(error) => {
            let place = latex
                .char_indices()
                .take_while(|(index, _)| *index < error.0.start)
                .count()
                + 1;
            Err(fault(&format!("at character {place}: {error}")))
        }
    }
}

/// Parentheses need not match, so they are counted apart: `{){){)` nests, though it closes as it opens.
fn is_too_deep(latex: &str) -> bool {
    let mut groups = 0;
    tokens(latex).any(|(_, token, brackets)| {
        groups += match token {
            "{" | r"\left" | r"\begin" => 1,
            "}" | r"\right" | r"\end" => -1,
            _ => 0,
        };
        brackets.max(groups) > MOST_DEPTH
    })
}

/// Cuts before each of `operators` and after each wide space, outside all brackets.
fn cut<'a>(latex: &'a str, operators: &[&str]) -> Vec<&'a str> {
    let mut starts = vec![0];
    let (mut after_operand, mut earliest) = (false, LONG / 2);
    for (index, token, depth) in
        tokens(latex).filter(|(_, token, _)| !matches!(token.trim(), "" | r"\," | r"\;" | r"\"))
    {
        // A switch of style lasts to the end of its group, so nothing after it can be cut off.
        if depth == 0
            && (token.ends_with("style")
                || matches!(token, r"\color" | r"\over" | r"\choose" | r"\rm" | r"\bf"))
        {
            break;
        }
        if depth == 0 && after_operand && operators.contains(&token) {
            // A short left-hand side would look lost at the end of a line.
            if index >= earliest {
                starts.push(index);
            }
            earliest = 0;
        } else if depth == 0 && SPACES.contains(&token) {
            starts.push(index + token.len());
            earliest = index + token.len() + LONG / 2;
        }
        let operators = [
            &RELATIONS[..],
            &SIGNS,
            &SPACES,
            &["^", "_", ",", "<", ">", ":", r"\not"],
        ];
        after_operand = !operators.iter().any(|kind| kind.contains(&token));
    }
    let ends = starts.iter().copied().skip(1).chain([latex.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&start, end)| &latex[start..end])
        .filter(|part| !part.trim().is_empty())
        .collect()
}

/// Each command or character, with its offset and the number of brackets open after it.
fn tokens(latex: &str) -> impl Iterator<Item = (usize, &str, i32)> {
    let (mut start, mut depth) = (0, 0);
    std::iter::from_fn(move || {
        let rest = &latex[start..];
        let mut letters = rest.chars();
        let length = match letters.next()? {
            '\\' => match letters
                .clone()
                .take_while(char::is_ascii_alphabetic)
                .count()
            {
                0 => 1 + letters.next().map_or(0, char::len_utf8),
                name => 1 + name,
            },
            letter => letter.len_utf8(),
        };
        let token = &rest[..length];
        depth += match token {
            "{" | "(" | "[" | r"\{" | r"\left" | r"\begin" => 1,
            "}" | ")" | "]" | r"\}" | r"\right" | r"\end" => -1,
            _ => 0,
        };
        start += length;
        Some((start - length, token, depth))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_is_cut_only_outside_brackets() {
        let latex = r"m = p(x = 1) = \sum_{i=1}^n y_i, \quad s \approx 2";
        assert_eq!(
            cut(latex, &RELATIONS),
            [
                "m = p(x = 1) ",
                r"= \sum_{i=1}^n y_i, \quad",
                r" s \approx 2"
            ]
        );
        assert_eq!(
            cut("= a - b = -c + d^-", &SIGNS),
            ["= a - b = -c ", "+ d^-"]
        );
    }

    #[test]
    fn only_parentheses_round_something_tall_stretch() {
        assert_eq!(
            without_idle_stretching(r"\left(\frac{\left(a\right)}{2}\right)"),
            r"\left(\frac{{(a)}}{2}\right)"
        );
    }

    #[test]
    fn bad_latex_is_named_with_its_place() {
        let message = display(r"a + \frack{1}{2}").unwrap_err().to_string();
        assert!(
            message.contains(r"`a + \frack{1}{2}`: at character 5"),
            "{message}"
        );
    }

    #[test]
    fn deep_nesting_is_refused_or_set_but_never_overflows_the_stack() {
        assert!(display(&"{".repeat(3000)).is_err());
        let hidden = "{)".repeat(1300) + &"}".repeat(1300);
        assert!(
            display(&hidden)
                .unwrap_err()
                .to_string()
                .contains("30 levels")
        );
        for command in [r"\sqrt", r"\hat", r"\not", "x^", r"\bf", r"\left)"] {
            let _ = display(&(command.repeat(3900 / command.len()) + " x"));
        }
    }

    #[test]
    fn a_brace_does_not_depend_on_the_font() {
        let html = display(r"\underbrace{a + b}_c \overbrace{d + e}^f").unwrap();
        assert_eq!(html.matches(BRACE_TIP).count(), 2, "{html}");
    }

    #[test]
    fn text_in_a_formula_stays_text() {
        assert!(!display(r"\text{<b>x</b>}").unwrap().contains("<b>"));
    }
}
