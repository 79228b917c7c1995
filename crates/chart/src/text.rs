//! Measuring and wrapping text without knowing the font.

use unicode_width::UnicodeWidthChar;

/// The distance between lines, in ems.
pub const LEADING: f64 = 1.3;

/// A fragment takes its host's font, so this is the width in a wide one, such as Verdana.
pub fn width(text: &str, font: f64) -> f64 {
    text.chars().map(ems).sum::<f64>() * font
}

fn ems(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | '\'' => 0.29,
        ' ' | '.' | ',' | ':' | ';' | 'I' | '/' | '|' | '·' => 0.34,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '!' => 0.41,
        '¹' | '²' | '³' | '⁰'..='ₜ' => 0.46,
        'c' | 's' | 'z' => 0.54,
        'm' | 'M' | 'W' | '%' | '@' | '…' | '—' => 1.0,
        'w' | '+' | '−' | '=' | '<' | '>' | '×' | '±' | '~' | '#' | '^' | '&' => 0.84,
        'A'..='Z' => 0.75,
        '!'..='~' | 'α'..='ω' | '–' => 0.64,
        _ => match letter.width() {
            Some(0) => 0.0,
            Some(1) => 0.85,
            // Emoji are wider than Hangul and Han.
            _ if letter > '\u{ffff}' => 1.3,
            _ => 1.02,
        },
    }
}

/// At most `most` lines no wider than `room`. What is left over becomes an ellipsis.
pub fn wrap(text: &str, font: f64, room: f64, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() && lines.len() < most {
        let fitting = prefix(rest, font, room);
        if fitting.len() < rest.len() && lines.len() + 1 == most {
            lines.push(format!("{}…", prefix(rest, font, room - font).trim_end()));
            break;
        }
        let ends_a_word = rest[fitting.len()..]
            .chars()
            .next()
            .is_none_or(|next| next == ' ');
        let end = fitting
            .rfind(' ')
            .filter(|_| !ends_a_word)
            .unwrap_or(fitting.len());
        lines.push(rest[..end].trim_end().to_owned());
        rest = rest[end..].trim_start();
    }
    lines
}

/// As [`wrap`], but what is left out is the middle, since names often differ only at their ends.
pub fn wrap_name(name: &str, font: f64, room: f64, most: usize) -> Vec<String> {
    let mut lines = wrap(name, font, room, most + 1);
    if lines.len() > most {
        let backwards = String::from_iter(name.trim().chars().rev());
        let end = String::from_iter(prefix(&backwards, font, room - font).chars().rev());
        lines.truncate(most - 1);
        lines.push(format!("…{}", end.trim_start()));
    }
    lines
}

/// The width of the widest line.
pub fn widest<S: AsRef<str>>(lines: impl IntoIterator<Item = S>, font: f64) -> f64 {
    lines
        .into_iter()
        .map(|line| width(line.as_ref(), font))
        .fold(0.0, f64::max)
}

/// The longest start of `text` that fits, and at least one letter.
fn prefix(text: &str, font: f64, room: f64) -> &str {
    let mut used = 0.0;
    let overflow = text.char_indices().find(|&(index, letter)| {
        used += ems(letter) * font;
        index > 0 && used > room
    });
    overflow.map_or(text, |(index, _)| &text[..index])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_end_in_an_ellipsis() {
        assert_eq!(
            wrap("사전분포 사후분포", 10.0, 60.0, 2),
            ["사전분포", "사후분포"]
        );
        assert_eq!(wrap("0000000000000000", 10.0, 40.0, 2), ["000000", "0000…"]);
        assert_eq!(
            wrap_name("0000000000000012", 10.0, 40.0, 2),
            ["000000", "…0012"]
        );
        assert!(wrap("  ", 10.0, 40.0, 2).is_empty());
    }
}
