//! CSV and its kin. This thread reads, hashes, decodes and delivers, while others parse chunks.

use std::collections::VecDeque;
use std::thread;

use csv::StringRecord;

use super::batch::{Batch, Fault};
use super::cell::{Cell, Row, quoted};
use super::delivery::Delivery;
use super::header::{self, Header};
use super::input::Input;
use super::layout::{Layout, SAMPLE_ROWS, Shape};
use super::limits::{COLUMNS, HEADER_ROWS, LINE_BYTES, MIB};
use super::text::{Chunk, Text};
use super::{Consumer, Receipt, Request};
use crate::error::{Error, Result};

const DELIMITERS: [(&str, u8); 4] = [
    ("comma", b','),
    ("semicolon", b';'),
    ("tab", b'\t'),
    ("pipe", b'|'),
];
/// Stands for no delimiter in a table of one column, whose commas are decimal marks.
const UNDIVIDED: u8 = 0x1F;
/// More parsers than this outrun the reading, and only take memory.
const MOST_PARSERS: usize = 6;

pub fn delimiter(name: &str) -> Result<u8> {
    let known = DELIMITERS
        .iter()
        .find(|(word, byte)| name.eq_ignore_ascii_case(word) || name.as_bytes() == [*byte]);
    known.map(|(_, byte)| *byte).ok_or_else(|| {
        Error::usage(format!(
            "--delimiter must be comma, semicolon, tab or pipe, not {}",
            quoted(name)
        ))
    })
}

impl Row for StringRecord {
    fn cells(&self) -> impl Iterator<Item = (usize, Cell<'_>)> {
        self.iter().map(Cell::Text).enumerate()
    }

    fn cell(&self, position: usize) -> Cell<'_> {
        Cell::Text(self.get(position).unwrap_or(""))
    }

    fn width(&self) -> usize {
        self.len()
    }
}

pub fn read(
    input: &mut Input,
    request: &Request<'_>,
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    let mut text = Text::new(input, request.encoding, request.last_line);
    text.extend()?;
    let (layout, delimiter) = read_head(&mut text, request)?;
    let mut delivery = Delivery::new(&layout, consume);

    let parsers = rayon::current_num_threads().min(MOST_PARSERS) + 1;
    thread::scope(|scope| {
        let mut parsing = VecDeque::new();
        // A fault in reading waits its turn, so that the earliest fault is the one reported.
        let mut more = Ok(true);
        loop {
            while more == Ok(true) && parsing.len() < parsers {
                more = next_chunk(&mut text, delimiter).and_then(|chunk| {
                    let layout = &layout;
                    let work = move || (parse(&chunk, delimiter, layout), chunk);
                    parsing.push_back(
                        thread::Builder::new()
                            .spawn_scoped(scope, work)
                            .map_err(Error::data)?,
                    );
                    Ok(!(text.ended && text.pending.text.is_empty()))
                });
            }
            let Some(parser) = parsing.pop_front() else {
                return more;
            };
            let (batch, chunk) = parser
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            delivery.deliver(batch, |offset| {
                chunk.line_at(row_start(&chunk.text, offset))
            })?;
        }
    })?;
    delivery.finish()
}

/// Finds the delimiter and the header together, as those under which the columns asked for exist.
/// Leaves `text` at the first row of data.
fn read_head<'a>(text: &mut Text<'_>, request: &'a Request<'a>) -> Result<(Layout<'a>, u8)> {
    if text.pending.text.bytes().take(8).any(|byte| byte == 0) {
        return Err(Error::data(
            "this is not a text file, unless it is UTF-16: then pass --encoding utf-16le",
        ));
    }
    let declared = take_declared_delimiter(text);
    let candidates = match request.delimiter.or(declared) {
        Some(delimiter) => vec![delimiter],
        None => [UNDIVIDED]
            .into_iter()
            .chain(DELIMITERS.map(|(_, byte)| byte))
            .collect(),
    };

    let head = |delimiter, count| -> Vec<StringRecord> {
        let records = reader(text.pending.text.as_bytes(), delimiter).into_records();
        records
            .map_while(|record| record.ok())
            .filter(|record| !record.is_blank())
            .take(count)
            .collect()
    };
    let headers = candidates.into_iter().filter_map(|delimiter| {
        Some((
            Header::find(&head(delimiter, HEADER_ROWS), request.columns)?,
            delimiter,
        ))
    });
    let (header, delimiter) =
        header::likeliest(headers, |(header, _)| header).ok_or_else(header::empty)?;

    let rows = head(delimiter, header.row + 1 + SAMPLE_ROWS);
    let start = |row: &StringRecord| row_start(&text.pending.text, offset(row));
    let (line, width) = (
        text.pending.line_at(start(&rows[header.row])),
        rows[header.row].len(),
    );
    if width > COLUMNS {
        return Err(Error::data(format!(
            "line {line}: there are more columns than the limit of {COLUMNS}"
        )));
    }
    let (data, sample) = match &rows[header.row + 1..] {
        [] if text.ended && finished_length(text, delimiter) < text.pending.text.len() => {
            return Err(unclosed(line));
        }
        [] if text.ended => (text.pending.text.len(), &[][..]),
        [] => return Err(too_long(line)),
        sample if text.ended => (start(&sample[0]), sample),
        // The text so far may stop in the middle of a number.
        sample => (start(&sample[0]), &sample[..sample.len() - 1]),
    };
    let layout = Layout::new(
        request,
        &header,
        sample,
        Shape::Delimited { delimiter, width },
    )
    .map_err(|error| error.at(format_args!("line {line}")))?;
    text.split_off(data);
    Ok((layout, delimiter))
}

/// Excel reads a first line such as `sep=;` as naming the delimiter.
fn take_declared_delimiter(text: &mut Text<'_>) -> Option<u8> {
    let first = text.pending.text.split(['\n', '\r']).next()?;
    let (key, value) = first.trim_matches('"').split_once('=')?;
    let delimiter = *value
        .as_bytes()
        .first()
        .filter(|byte| byte.is_ascii() && key.eq_ignore_ascii_case("sep"))?;
    text.split_off(first.len());
    Some(delimiter)
}

/// The next rows, up to the start of one that may be unfinished.
fn next_chunk(text: &mut Text<'_>, delimiter: u8) -> Result<Chunk> {
    if !text.ended {
        text.extend()?;
    }
    let (finished, pending) = (finished_length(text, delimiter), &text.pending);
    match finished {
        0 if pending.text.len() > LINE_BYTES => Err(too_long(pending.first_line)),
        0 if text.ended && !pending.text.is_empty() => Err(unclosed(pending.first_line)),
        _ => Ok(text.split_off(finished)),
    }
}

/// How much of the pending text is sure to be whole rows.
fn finished_length(text: &Text<'_>, delimiter: u8) -> usize {
    let pending = &text.pending.text;
    if text.ended {
        // One more row is swallowed if, and only if, a quote was never closed.
        last_row_start(&format!("{pending}\n."), delimiter).min(pending.len())
    } else {
        last_row_start(pending, delimiter)
    }
}

fn last_row_start(text: &str, delimiter: u8) -> usize {
    // A final CR may be half of a CRLF, which must not count as two line ends.
    let text = text.strip_suffix('\r').unwrap_or(text);
    // Only a quote can put a line end inside a row, so text without one needs no parsing.
    if !text.contains('"') {
        return text.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    }
    let (mut reader, mut record) = (reader(text.as_bytes(), delimiter), StringRecord::new());
    let mut start = 0;
    while reader.read_record(&mut record).unwrap_or(false) {
        start = offset(&record);
    }
    row_start(text, start)
}

fn parse(chunk: &Chunk, delimiter: u8, layout: &Layout<'_>) -> Batch {
    let mut batch = Batch::new(layout);
    let (mut reader, mut record) = (
        reader(chunk.text.as_bytes(), delimiter),
        StringRecord::new(),
    );
    // Rows may differ in length and the text is valid UTF-8, which leaves the reader no error.
    while batch.fault.is_none() && reader.read_record(&mut record).unwrap_or(false) {
        if record.as_slice().len() + record.len() > LINE_BYTES {
            batch.fault = Some((offset(&record), Fault::Row(too_long_cause())));
        } else {
            batch.push(layout, &record, offset(&record));
        }
    }
    batch
}

fn reader(bytes: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(bytes)
}

fn offset(record: &StringRecord) -> usize {
    record
        .position()
        .map_or(0, |position| position.byte() as usize)
}

/// `csv` places a row where the last one stopped: before empty lines, and in the middle of a CRLF.
fn row_start(text: &str, offset: usize) -> usize {
    text.len() - text[offset..].trim_start_matches(['\n', '\r']).len()
}

fn unclosed(line: u64) -> Error {
    Error::data(format!(
        "line {line}: a quote (\") opens a cell and is never closed"
    ))
}

fn too_long(line: u64) -> Error {
    Error::data(format!("line {line}: {}", too_long_cause()))
}

fn too_long_cause() -> String {
    format!(
        "the line is longer than the limit of {} MiB, or has a quote (\") that is never closed",
        LINE_BYTES / MIB
    )
}
