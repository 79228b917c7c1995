//! A cell, whatever file it came from, and the words that cells hold.

use std::borrow::Cow;

use conjugate_world::date::{self, Moment};
use unicode_normalization::UnicodeNormalization;

use crate::limits::NAME_BYTES;

const YES: [&str; 7] = ["1", "yes", "true", "y", "예", "네", "참"];
const NO: [&str; 7] = ["0", "no", "false", "n", "아니요", "아니오", "거짓"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    Text(&'a str),
    /// Only a workbook or a program knows that a cell is a number.
    Number(f64),
    /// A program's label, which is no number, date or missing value, however it is spelled.
    Label(&'a str),
    /// A program's date or time.
    Moment(Moment),
}

pub trait Row {
    /// The cells with their positions, in order. Empty ones may be left out.
    fn cells(&self) -> impl Iterator<Item = (usize, Cell<'_>)>;
    /// Empty beyond the row's end.
    fn cell(&self, position: usize) -> Cell<'_>;
    fn width(&self) -> usize;

    fn filled(&self) -> impl Iterator<Item = (usize, Cell<'_>)> {
        self.cells().filter(|(_, cell)| !cell.is_blank())
    }

    fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }
}

impl<R: Row> Row for &R {
    fn cells(&self) -> impl Iterator<Item = (usize, Cell<'_>)> {
        R::cells(self)
    }

    fn cell(&self, position: usize) -> Cell<'_> {
        R::cell(self, position)
    }

    fn width(&self) -> usize {
        R::width(self)
    }
}

impl<'a> Cell<'a> {
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) | Self::Label(text) => trim(text).into(),
            Self::Moment(Moment { days, offset: None }) => date::show(days).into(),
            Self::Moment(
                moment @ Moment {
                    offset: Some(offset),
                    ..
                },
            ) => date::show_with_zone(moment.in_utc(0), offset).into(),
            Self::Number(number) => number.to_string().into(),
        }
    }

    #[inline]
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Text(text) if trim(text).is_empty())
    }

    pub fn yes_or_no(self) -> Option<bool> {
        let text = self.text();
        // A spreadsheet may show 1 as 1.0 or 1,00.
        let whole = text
            .split_once(['.', ','])
            .filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
        let word = tidy(whole.map_or(&text, |(whole, _)| whole));
        let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
        [(&YES, true), (&NO, false)]
            .into_iter()
            .find(|(words, _)| is_among(*words))
            .map(|(_, value)| value)
    }
}

/// Whether this is what a spreadsheet shows for a failed formula, such as `#DIV/0!` or `#NAME?`.
pub fn is_formula_error(text: &str) -> bool {
    let name = text
        .strip_prefix('#')
        .and_then(|rest| rest.strip_suffix(['!', '?']));
    name.is_some_and(|name| {
        !name.is_empty() && !name.contains(|c: char| c.is_lowercase() || c == ' ')
    })
}

/// Removes the spaces of any kind around a cell, visible or not.
#[inline]
pub fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => text,
        _ => text.trim_matches(is_padding),
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{FEFF}' | '\u{1A}')
}

/// One spelling for names that look the same: Hangul composed, and single plain spaces.
pub fn tidy(text: &str) -> Cow<'_, str> {
    let text = trim(text);
    let is_plain = |c: char| matches!(c, ' '..='~' | '가'..='힣');
    if text.chars().all(is_plain) && !text.as_bytes().windows(2).any(|pair| pair == b"  ") {
        return text.into();
    }
    Vec::from_iter(text.split_whitespace())
        .join(" ")
        .nfc()
        .collect::<String>()
        .into()
}

/// The same, whatever the letter case. Text too long to be a name matches nothing but itself.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.len() > NAME_BYTES {
        text.into()
    } else {
        tidy(text).to_lowercase().into()
    }
}

/// A value for a message: in quotes, short, and with nothing that a terminal would obey.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let mut shown = String::new();
    for (index, character) in text.chars().take(MOST_CHARACTERS + 1).enumerate() {
        match character {
            _ if index == MOST_CHARACTERS => shown.push('…'),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    format!("\"{shown}\"")
}

/// The first several of some names, for a message.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const MOST_NAMES: usize = 40;
    let mut names = names.into_iter();
    let shown = Vec::from_iter(names.by_ref().take(MOST_NAMES).map(|name| quoted(name))).join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
