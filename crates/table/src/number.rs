//! Numbers as people write them, once the decimal mark is known.

use std::collections::HashMap;

use conjugate_world::{Error, Result};

use crate::cell::quoted;

const CURRENCIES: [char; 7] = ['$', '€', '£', '¥', '₩', '￦', '원'];
const MINUSES: [char; 4] = ['-', '−', '–', '－'];
/// These separate thousands under either decimal mark.
const SPACERS: [char; 6] = [' ', '\u{A0}', '\u{2009}', '\u{202F}', '\'', '’'];

/// A decimal mark. The other one separates thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn character(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

pub fn mark(name: &str) -> Result<Mark> {
    let is_named =
        |mark: &Mark| name.eq_ignore_ascii_case(mark.name()) || name.chars().eq([mark.character()]);
    let known = [Mark::Point, Mark::Comma].into_iter().find(is_named);
    known.ok_or_else(|| {
        Error::usage(format!(
            "--decimal must be point or comma, not {}",
            quoted(name)
        ))
    })
}

/// The finite number that trimmed text spells, correctly rounded.
#[inline]
pub fn parse(text: &str, mark: Mark) -> Option<f64> {
    let plain = match mark {
        Mark::Point => fast_float2::parse(text).ok(),
        Mark::Comma => parse_with_comma(text),
    };
    plain
        .or_else(|| parse_dressed(text, mark))
        .filter(|number: &f64| number.is_finite())
}

/// A plain number but for its decimal comma, as most are in a file that has them.
fn parse_with_comma(text: &str) -> Option<f64> {
    let mut buffer = [0; 32];
    let plain = buffer.get_mut(..text.len())?;
    for (slot, byte) in plain.iter_mut().zip(text.bytes()) {
        *slot = match byte {
            b',' => b'.',
            b'.' => b',',
            _ => byte,
        };
    }
    fast_float2::parse(plain).ok()
}

/// Rewrites signs, currencies, percentages and separators as a plain number, and parses that.
fn parse_dressed(text: &str, mark: Mark) -> Option<f64> {
    let bracketed = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let text = without_currency(bracketed.unwrap_or(text));
    let minus = text
        .strip_prefix(MINUSES)
        .or_else(|| text.strip_suffix(MINUSES));
    if bracketed.is_some() && minus.is_some() {
        return None;
    }
    let text = without_currency(minus.or_else(|| text.strip_prefix('+')).unwrap_or(text));
    let percentage = text.strip_suffix(['%', '％']).map(str::trim_end);
    let text = percentage.unwrap_or(text);
    let (digits, exponent) = match text.split_once(['e', 'E']) {
        Some((digits, exponent)) => (digits, exponent.replace(MINUSES, "-").parse::<i32>().ok()?),
        None => (text, 0),
    };

    let mut plain = String::with_capacity(digits.len() + 8);
    if bracketed.or(minus).is_some() {
        plain.push('-');
    }
    push_digits(digits, mark, &mut plain)?;
    // Moving the exponent is exact, as dividing by 100 is not.
    let exponent = exponent.saturating_sub(if percentage.is_some() { 2 } else { 0 });
    if exponent != 0 {
        plain.push('e');
        plain.push_str(&exponent.to_string());
    }
    fast_float2::parse(plain).ok()
}

fn without_currency(text: &str) -> &str {
    text.strip_prefix(CURRENCIES)
        .or_else(|| text.strip_suffix(CURRENCIES))
        .map_or(text, str::trim)
}

/// Copies digits and the decimal mark, provided that any separators truly mark off thousands.
fn push_digits(digits: &str, mark: Mark, plain: &mut String) -> Option<()> {
    let (mut run, mut separator, mut in_fraction) = (0, None, false);
    for character in digits.chars().map(narrow) {
        let ends_group = separator.is_none() || run == 3;
        if character.is_ascii_digit() {
            plain.push(character);
            run += 1;
        } else if in_fraction || !ends_group {
            return None;
        } else if character == mark.character() {
            plain.push('.');
            in_fraction = true;
        } else if (character == mark.other().character() || SPACERS.contains(&character))
            && (1..=3).contains(&run)
            && !plain.trim_start_matches('-').starts_with('0')
            && separator
                .replace(character)
                .is_none_or(|earlier| earlier == character)
        {
            run = 0;
        } else {
            return None;
        }
    }
    (in_fraction || separator.is_none() || run == 3).then_some(())
}

/// The ASCII twin of a full-width character, as East Asian keyboards type.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from((character as u32 - '！' as u32) as u8 + b'!'),
        _ => character,
    }
}

/// Why text that is a number under neither decimal mark is none, to follow the text in a message.
pub fn diagnose(text: &str) -> &'static str {
    let lower = text.to_lowercase();
    if matches!(
        lower.trim_start_matches(['+', '-']),
        "nan" | "inf" | "infinity" | "∞"
    ) {
        "is not a finite number"
    } else if text.parse::<f64>().is_ok() {
        "is too large for a number"
    } else {
        "is not a number"
    }
}

/// Two of `texts` that are one number, and yet differ by more than a fraction of zeros, as 1.1 and 1.10 do.
pub fn are_different_codes<'a>(texts: impl Iterator<Item = &'a str>) -> Option<[&'a str; 2]> {
    let bare = |text: &'a str| match text.split_once('.') {
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
        _ => text,
    };
    let mut spellings = HashMap::new();
    let mut numbers = texts.filter_map(|text| Some((text, parse(text, Mark::Point)?)));
    numbers.find_map(|(text, number)| {
        let first = *spellings.entry(number.to_bits()).or_insert(text);
        (bare(first) != bare(text)).then_some([first, text])
    })
}
