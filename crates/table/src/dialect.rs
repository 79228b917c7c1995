//! Finds a text's delimiter and header together, as those under which the columns asked for exist.

use std::collections::HashSet;

use conjugate_world::{Error, Result};

use crate::cell::{Row, quoted};
use crate::decimal::is_number;
use crate::header::{self, Header};
use crate::limits::{COLUMNS, HEADER_ROWS};
use crate::record::{Record, Records, UNCLOSED, too_long};
use crate::request::Request;
use crate::text::Chunk;

const DELIMITERS: [(&str, u8); 5] = [
    ("comma", b','),
    ("semicolon", b';'),
    ("tab", b'\t'),
    ("pipe", b'|'),
    ("space", b' '),
];
/// Stands for no delimiter in a table of one column, whose commas are decimal marks.
const UNDIVIDED: u8 = 0x1F;
/// The rows whose widths are compared.
const FEW_ROWS: usize = 50;

pub fn delimiter(name: &str) -> Result<u8> {
    let known = DELIMITERS
        .iter()
        .find(|(word, byte)| name.eq_ignore_ascii_case(word) || name.as_bytes() == [*byte]);
    known.map(|(_, byte)| *byte).ok_or_else(|| {
        Error::usage(format!(
            "--delimiter must be comma, semicolon, tab, pipe or space, not {}",
            quoted(name)
        ))
    })
}

pub struct Dialect {
    pub header: Header,
    pub delimiter: u8,
    /// The cells in a row of data.
    pub width: usize,
    /// Where the data start in [`Top::chunk`].
    pub start: usize,
    /// The header's line, or else the first of the data.
    pub line: u64,
}

/// The top of a text.
pub struct Top<'a> {
    pub request: &'a Request<'a>,
    /// Under `--first-line`, what stands above that, where `chunk` then starts.
    pub above: Option<&'a Chunk>,
    pub chunk: &'a Chunk,
    pub has_ended: bool,
}

impl<'a> Top<'a> {
    pub fn dialect(&self, given: Option<u8>) -> Result<Dialect> {
        if self.request.no_header {
            return self.headless(given);
        }
        if let Some(delimiter) = given {
            return self.headed(self.best_header([delimiter])?, false);
        }
        let usual = self.best_header([UNDIVIDED, b',', b';', b'\t', b'|'])?;
        let is_lost = usual.0.matched == 0 && usual.1 == UNDIVIDED;
        // Titles and names hold spaces too, so those part the cells only if the rows bear it out.
        let spaced = self
            .best_header([b' '])
            .ok()
            .filter(|(header, _)| header.matched > usual.0.matched || is_lost);
        match spaced.and_then(|spaced| self.headed(spaced, true).ok()) {
            Some(spaced)
                if spaced.width > 1
                    && self.usual_width(spaced.start, spaced.delimiter) == Some(spaced.width) =>
            {
                Ok(spaced)
            }
            _ => self.headed(usual, true),
        }
    }

    /// The first whole rows from `start` on that are not empty.
    pub fn sample(&self, start: usize, delimiter: u8, count: usize) -> Vec<Record<'a>> {
        let text = &self.chunk.text[start..];
        let mut rows = head(text, delimiter, count);
        rows.retain(|row| self.has_ended || row.span.end < text.len());
        rows
    }

    fn heading(&self) -> &'a Chunk {
        self.above.unwrap_or(self.chunk)
    }

    fn best_header(&self, delimiters: impl IntoIterator<Item = u8>) -> Result<(Header, u8)> {
        let find = |delimiter| {
            Some((
                Header::find(
                    &head(&self.heading().text, delimiter, HEADER_ROWS),
                    &self.request.sought,
                )?,
                delimiter,
            ))
        };
        header::likeliest(delimiters.into_iter().filter_map(find), |(header, _)| {
            header
        })
        .ok_or_else(|| header::absent(self.request))
    }

    /// `may_differ` lets the rows under a commented header have another delimiter than it has.
    fn headed(
        &self,
        (mut header, mut delimiter): (Header, u8),
        may_differ: bool,
    ) -> Result<Dialect> {
        let rows = head(&self.heading().text, delimiter, header.row + 1 + FEW_ROWS);
        let names = &rows[header.row];
        let line = self.heading().line_at(names.span.start);
        let refuse = |cause: String| Err(Error::data(cause).at(format_args!("line {line}")));
        if names.width() > COLUMNS {
            return refuse(too_wide());
        } else if self.above.is_none() && !self.has_ended && names.span.end == self.chunk.text.len()
        {
            return refuse(too_long());
        } else if names.is_unclosed {
            return refuse(UNCLOSED.to_owned());
        }
        header.check(&rows, self.request, "line", |row| {
            self.heading().line_at(rows[row].span.start)
        })?;

        let start = if self.above.is_some() {
            0
        } else {
            names.span.end
        };
        let (mut width, first) = (names.width(), names.cell(0).text());
        if delimiter == b' '
            && matches!(&*first, "#" | "%")
            && self.usual_width(start, delimiter) != Some(width)
        {
            header.shift(-1);
            width -= 1;
        }
        let fits = |delimiter: &u8| self.usual_width(start, *delimiter) == Some(width);
        if may_differ && width > 1 && first.starts_with(['#', '%']) && !fits(&delimiter) {
            delimiter = DELIMITERS
                .map(|(_, byte)| byte)
                .into_iter()
                .find(fits)
                .unwrap_or(delimiter);
        } else if self.has_row_names(start, delimiter, width) {
            header.shift(1);
            width += 1;
        }
        Ok(Dialect {
            header,
            delimiter,
            width,
            start,
            line,
        })
    }

    /// Whether every row starts with a name that the header has no cell for, as R's `write.table` has it.
    fn has_row_names(&self, start: usize, delimiter: u8, width: usize) -> bool {
        let rows = self.sample(start, delimiter, FEW_ROWS);
        let names = Vec::from_iter(rows.iter().map(|row| row.cell(0).text()));
        let are_quoted = rows
            .iter()
            .all(|row| self.chunk.text[start + row.span.start..].starts_with('"'));
        let are_words = rows.iter().all(|row| !is_number(row.cell(0)));
        let numbers: Option<Vec<u64>> = names.iter().map(|name| name.parse().ok()).collect();
        let count_up = numbers.is_some_and(|numbers| numbers.is_sorted());
        // Between commas, a cell too many is more likely half of a number with a decimal comma.
        rows.iter().all(|row| row.width() == width + 1)
            && rows.iter().any(|row| !row.cell(width).is_blank())
            && HashSet::<_>::from_iter(&names).len() == names.len()
            && (are_quoted || delimiter != b',' && (are_words || count_up))
    }

    /// The width of most of the first rows.
    fn usual_width(&self, start: usize, delimiter: u8) -> Option<usize> {
        let mut widths = Vec::from_iter(
            self.sample(start, delimiter, FEW_ROWS)
                .iter()
                .map(Row::width),
        );
        widths.sort_unstable();
        let middle = *widths.get(widths.len() / 2)?;
        Some(middle).filter(|middle| {
            2 * widths.iter().filter(|width| *width == middle).count() >= widths.len()
        })
    }

    /// With no names to go by, the delimiter is the one that makes the most of the cells numbers.
    fn headless(&self, given: Option<u8>) -> Result<Dialect> {
        let first = self
            .sample(0, UNDIVIDED, 1)
            .pop()
            .ok_or_else(|| header::absent(self.request))?;
        let line = self.chunk.line_at(first.span.start);
        let share = |delimiter| {
            let rows = self.sample(0, delimiter, FEW_ROWS);
            let numbers = rows
                .iter()
                .flat_map(Row::filled)
                .filter(|(_, cell)| is_number(*cell));
            numbers.count() as f64 / rows.iter().flat_map(Row::filled).count().max(1) as f64
        };
        let divides = |&delimiter: &u8| {
            self.usual_width(0, delimiter) > Some(1) && (delimiter != b' ' || share(b' ') > 0.0)
        };
        let dividers = [b'\t', b';', b'|', b',', b' '].into_iter().filter(divides);
        let best = dividers.min_by(|&a, &b| share(b).total_cmp(&share(a)));
        let wants_first_only = self
            .request
            .sought
            .iter()
            .all(|column| column.name.trim() == "1");
        let delimiter = match (given, best) {
            (Some(delimiter), _) => delimiter,
            (None, Some(b',')) if wants_first_only && share(UNDIVIDED) == 1.0 => {
                match self.request.decimal {
                    Some(_) => UNDIVIDED,
                    None => {
                        let cause = format!(
                            "{} could be one cell or two; pass --decimal for one, or --delimiter comma for two",
                            quoted(&first.cell(0).text())
                        );
                        return Err(Error::data(cause).at(format_args!("line {line}")));
                    }
                }
            }
            (None, best) => best.unwrap_or(UNDIVIDED),
        };
        let widest = || {
            self.sample(0, delimiter, FEW_ROWS)
                .iter()
                .map(Row::width)
                .max()
        };
        let width = self
            .usual_width(0, delimiter)
            .filter(|_| delimiter == b' ')
            .or_else(widest)
            .unwrap_or(1);
        if width > COLUMNS {
            return Err(Error::data(too_wide()).at(format_args!("line {line}")));
        }
        Ok(Dialect {
            header: Header::numbered(width, &self.request.sought),
            delimiter,
            width,
            start: 0,
            line,
        })
    }
}

fn head(text: &str, delimiter: u8, count: usize) -> Vec<Record<'_>> {
    let mut records = Records::new(text, delimiter);
    let owned = std::iter::from_fn(|| records.next().cloned());
    owned
        .filter(|record| !record.is_blank())
        .take(count)
        .collect()
}

fn too_wide() -> String {
    format!("there are more columns than the limit of {COLUMNS}")
}
