//! Writes each value that prose is filled with for the place where it lands: text, code or formula.

use std::ops::Range;

use conjugate_world::escape;
use pulldown_cmark::{Event, Parser, Tag};

use super::digits::NOTHING;
use crate::render::prose::{DIALECT, is_price};

/// Brackets a value. No text from a user keeps a control character.
pub const QUOTE: char = '\u{1}';

/// `text` as a value that [`markdown`] or [`plain`] will find.
pub fn quoted(text: &str) -> String {
    let text = escape::plain(&text.replace(QUOTE, ""));
    let is_harmless = text
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || letter == '.');
    if is_harmless && !text.ends_with('.') {
        text
    } else {
        format!("{QUOTE}{text}{QUOTE}")
    }
}

pub fn plain(filled: &str) -> String {
    filled.replace(QUOTE, "")
}

pub fn markdown(filled: &str) -> String {
    let parts = Vec::from_iter(filled.split(QUOTE));
    // With a letter or a digit for each value, this draft shows where the author's formulas and code are.
    let (mut draft, mut starts) = (String::new(), Vec::new());
    for (index, part) in parts.iter().enumerate() {
        starts.push(draft.len());
        match index % 2 {
            0 => draft += part,
            _ => draft.push(
                part.chars()
                    .next()
                    .filter(char::is_ascii_digit)
                    .unwrap_or('x'),
            ),
        }
    }
    let (formulas, code) = formulas_and_code(&draft);
    let is_within = |ranges: &[Range<usize>], at: usize| {
        let next = ranges.partition_point(|range| range.end <= at);
        ranges.get(next).is_some_and(|range| range.start < at)
    };

    let mut text = String::new();
    for (index, (part, start)) in parts.into_iter().zip(starts).enumerate() {
        if index % 2 == 0 {
            text += part;
        } else if is_within(&formulas, start) {
            // "p = > 0.999999" has one relation too many.
            if part.starts_with(['<', '>']) && text.trim_end().ends_with('=') {
                text.truncate(text.trim_end().len() - 1);
            }
            text += &latex(part);
        } else if is_within(&code, start) {
            text += &part.replace('`', "'");
        } else {
            text += &escape::markdown(part);
        }
    }
    text
}

fn formulas_and_code(markdown: &str) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let (mut formulas, mut code) = (Vec::new(), Vec::new());
    for (event, range) in Parser::new_ext(markdown, DIALECT).into_offset_iter() {
        match event {
            Event::InlineMath(_) if is_price(&markdown[range.end..]) => {}
            Event::InlineMath(_) | Event::DisplayMath(_) => formulas.push(range),
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => code.push(range),
            _ => {}
        }
    }
    (formulas, code)
}

/// A number as [`super::digits`] shows it, or else any text.
fn latex(value: &str) -> String {
    const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
    let is_number = value.chars().all(|letter| {
        letter.is_ascii_digit() || RAISED.contains(letter) || ".-−×%<>∞ \u{a0}".contains(letter)
    });
    if !is_number || value == NOTHING {
        let letters = value.chars().map(|letter| match letter {
            '{' | '}' | '%' | '$' | '#' | '&' | '_' => format!("\\{letter}"),
            // These have no escape that both LaTeX's text and a Markdown table accept.
            '\\' => "∖".to_owned(),
            '^' => "ˆ".to_owned(),
            '~' => "∼".to_owned(),
            '|' => "∣".to_owned(),
            _ => letter.to_string(),
        });
        return format!(r"\text{{{}}}", String::from_iter(letters));
    }
    let (base, exponent) = value.split_at(
        value
            .find(|letter| RAISED.contains(letter))
            .unwrap_or(value.len()),
    );
    let base = base
        .replace([' ', '\u{a0}'], "")
        .replace('−', "-")
        .replace('×', r"\times ")
        .replace('%', r"\%")
        .replace('∞', r"{\infty}");
    let lowered = exponent.chars().filter_map(|letter| {
        let index = RAISED.chars().position(|raised| raised == letter)?;
        "0123456789-".chars().nth(index)
    });
    match String::from_iter(lowered) {
        exponent if exponent.is_empty() => base,
        exponent => format!("{base}^{{{exponent}}}"),
    }
}
