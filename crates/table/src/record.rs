//! Splits text into rows and cells by RFC 4180, leniently, as spreadsheets do.
//!
//! The `csv` crate copies and revalidates each row, which took a third of a large file's time.
//! These cells borrow from text that is already valid; the tests hold them to that crate's.

use std::borrow::Cow;

use crate::cell::{Cell, Row};
use crate::limits::{LINE_BYTES, MIB};

pub const UNCLOSED: &str = "a quote (\") opens a cell and is never closed";

pub fn too_long() -> String {
    format!(
        "the line is longer than the limit of {} MiB, or {UNCLOSED}",
        LINE_BYTES / MIB
    )
}

#[derive(Clone, Default)]
pub struct Record<'a> {
    cells: Vec<Cow<'a, str>>,
    /// Where it lies in the text, without its line end.
    pub span: std::ops::Range<usize>,
    /// Whether the text ended inside a quoted cell.
    pub is_unclosed: bool,
}

impl Row for Record<'_> {
    fn cells(&self) -> impl Iterator<Item = (usize, Cell<'_>)> {
        self.cells.iter().map(|text| Cell::Text(text)).enumerate()
    }

    fn cell(&self, position: usize) -> Cell<'_> {
        Cell::Text(self.cells.get(position).map_or("", |text| text))
    }

    fn width(&self) -> usize {
        self.cells.len()
    }
}

pub struct Records<'a> {
    text: &'a str,
    delimiter: u8,
    at: usize,
    record: Record<'a>,
}

impl<'a> Records<'a> {
    /// The delimiter is ASCII, so every cut falls between characters.
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        Self {
            text,
            delimiter,
            at: 0,
            record: Record::default(),
        }
    }

    /// The next row that is not an empty line. It is lent, so that its storage is reused.
    #[inline]
    pub fn next(&mut self) -> Option<&Record<'a>> {
        let bytes = self.text.as_bytes();
        self.at += bytes[self.at..]
            .iter()
            .position(|byte| !matches!(byte, b'\n' | b'\r'))?;
        self.record.cells.clear();
        self.record.span.start = self.at;
        if self.delimiter == b' ' {
            self.split_at_blanks();
            return Some(&self.record);
        }
        loop {
            if let Some(quote) = self.opening_quote() {
                let cell = self.quoted(quote);
                self.record.cells.push(cell);
            } else {
                let cell = self.bare();
                self.record.cells.push(cell.into());
            }
            if bytes.get(self.at) != Some(&self.delimiter) {
                self.record.span.end = self.at;
                return Some(&self.record);
            }
            self.at += 1;
        }
    }

    /// Any run of spaces and tabs parts two cells, and those at either end of the line part none.
    fn split_at_blanks(&mut self) {
        loop {
            let rest = self.text[self.at..].trim_start_matches([' ', '\t']);
            self.at = self.text.len() - rest.len();
            let cell = match rest.as_bytes().first() {
                None | Some(b'\n' | b'\r') => break,
                Some(b'"') => self.quoted(self.at),
                Some(_) => self.bare().into(),
            };
            self.record.cells.push(cell);
        }
        self.record.span.end = self.at;
    }

    /// People type a space after the delimiter, even before a quote.
    #[inline]
    fn opening_quote(&self) -> Option<usize> {
        let rest = &self.text.as_bytes()[self.at..];
        let spaces = rest
            .iter()
            .position(|&byte| byte != b' ' || byte == self.delimiter)?;
        (rest[spaces] == b'"').then_some(self.at + spaces)
    }

    #[inline]
    fn bare(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let end = match self.delimiter {
            b' ' => rest
                .bytes()
                .position(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')),
            delimiter => memchr::memchr3(delimiter, b'\n', b'\r', rest.as_bytes()),
        };
        let length = end.unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    #[inline(never)]
    fn quoted(&mut self, quote: usize) -> Cow<'a, str> {
        let mut cell = Cow::Borrowed("");
        self.at = quote + 1;
        while let Some(length) = memchr::memchr(b'"', &self.text.as_bytes()[self.at..]) {
            let is_doubled = self.text.as_bytes().get(self.at + length + 1) == Some(&b'"');
            let kept = length + usize::from(is_doubled);
            cell += &self.text[self.at..self.at + kept];
            self.at += kept + 1;
            if !is_doubled {
                return cell + self.bare();
            }
        }
        self.record.is_unclosed = true;
        cell + &self.text[std::mem::replace(&mut self.at, self.text.len())..]
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn any_text_splits_as_the_csv_crate_splits_it() {
        let mut rng = StdRng::seed_from_u64(4180);
        for _ in 0..5000 {
            let length = rng.random_range(0..24);
            let pieces = ["a", "가", " b", ",", "\"", "\"", "\n", "\r"];
            let text = String::from_iter((0..length).map(|_| *pieces.choose(&mut rng).unwrap()));
            let mut ours = Records::new(&text, b',');
            let mut theirs = csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .from_reader(text.as_bytes());
            for expected in theirs.records() {
                assert_eq!(
                    ours.next().unwrap().cells,
                    Vec::from_iter(&expected.unwrap()),
                    "{text:?}"
                );
            }
            assert!(ours.next().is_none(), "{text:?}");
        }
    }

    #[test]
    fn cells_written_between_any_blanks_come_back() {
        let mut rng = StdRng::seed_from_u64(32);
        for _ in 0..2000 {
            let cells = [
                "a",
                "1,5",
                "가",
                "two words",
                "",
                "say \"so\"",
                "#",
                "line\nbreak",
            ];
            let rows = Vec::from_iter((0..3).map(|_| {
                Vec::from_iter(
                    (0..rng.random_range(1..5)).map(|_| *cells.choose(&mut rng).unwrap()),
                )
            }));
            let mut text = String::new();
            for row in &rows {
                text += ["", "  "].choose(&mut rng).unwrap();
                for cell in row {
                    let needs_quotes =
                        cell.is_empty() || cell.contains([' ', '\n']) || rng.random_bool(0.2);
                    text += &if needs_quotes {
                        format!("\"{}\"", cell.replace('"', "\"\""))
                    } else {
                        cell.to_string()
                    };
                    text += [" ", "    ", "\t", " \t "].choose(&mut rng).unwrap();
                }
                text += ["\n", "\r\n", "\r"].choose(&mut rng).unwrap();
            }
            let mut records = Records::new(&text, b' ');
            rows.iter()
                .for_each(|row| assert_eq!(records.next().unwrap().cells, *row, "{text:?}"));
            assert!(records.next().is_none(), "{text:?}");
        }
    }
}
