//! CSV and its kin. This thread reads, hashes, decodes and delivers, while others parse chunks.

use conjugate_world::{Error, Result};

use crate::batch::{Batch, Fault};
use crate::cell::{Row, quoted};
use crate::delivery::Delivery;
use crate::header::{self, Header};
use crate::input::Input;
use crate::layout::{Layout, SAMPLE_ROWS, Shape};
use crate::limits::{COLUMNS, HEADER_ROWS, LINE_BYTES, MIB};
use crate::record::{Record, Records};
use crate::request::{Consumer, Receipt, Request};
use crate::text::{Chunk, Text};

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

const UNCLOSED: &str = "a quote (\") opens a cell and is never closed";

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

pub fn read(
    input: &mut Input<'_>,
    request: &Request<'_>,
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    let mut text = Text::new(input, request.encoding, request.last_line);
    text.extend()?;
    let (layout, delimiter) = read_head(&mut text, request)?;
    let mut delivery = Delivery::new(&layout, consume);

    let parsers = rayon::current_num_threads().min(MOST_PARSERS);
    // A fault in reading waits its turn, so that the earliest fault is the one reported.
    let mut more = Ok(true);
    let (mut unparsed, mut parsed) = (Vec::<Chunk>::new(), Vec::<(Chunk, Option<Batch>)>::new());
    while more == Ok(true) || !unparsed.is_empty() || !parsed.is_empty() {
        let mut parsing = Vec::from_iter(unparsed.drain(..).map(|chunk| (chunk, None)));
        rayon::in_place_scope(|scope| {
            for (chunk, batch) in &mut parsing {
                scope.spawn(|_| *batch = Some(parse(chunk, delimiter, &layout)));
            }
            for (chunk, batch) in parsed.drain(..) {
                batch.into_iter().try_for_each(|batch| {
                    delivery.deliver(batch, |offset| chunk.line_at(offset))
                })?;
            }
            while more == Ok(true) && unparsed.len() < parsers {
                more = next_chunk(&mut text, delimiter).map(|chunk| {
                    unparsed.push(chunk);
                    !(text.ended && text.pending.text.is_empty())
                });
            }
            Result::Ok(())
        })?;
        parsed = parsing;
    }
    more?;
    delivery.finish()
}

/// Finds the delimiter and the header together, as those under which the columns asked for exist.
/// Leaves `text` at the first row of data.
fn read_head<'a>(text: &mut Text<'_, '_>, request: &'a Request<'a>) -> Result<(Layout<'a>, u8)> {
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

    let head = |delimiter, count| -> Vec<Record<'_>> {
        let mut records = Records::new(&text.pending.text, delimiter);
        let owned = std::iter::from_fn(|| records.next().cloned());
        owned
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
    let (names, below) = (&rows[header.row], &rows[header.row + 1..]);
    let line = format!("line {}", text.pending.line_at(names.span.start));
    let is_whole = |record: &Record<'_>| text.ended || record.span.end < text.pending.text.len();
    let width = names.width();
    let layout = if width > COLUMNS {
        Err(Error::data(format!(
            "there are more columns than the limit of {COLUMNS}"
        )))
    } else if !is_whole(names) {
        Err(Error::data(too_long()))
    } else if names.is_unclosed {
        Err(Error::data(UNCLOSED))
    } else {
        let sample = &below[..below.partition_point(is_whole)];
        Layout::new(
            request,
            &header,
            sample,
            Shape::Delimited { delimiter, width },
        )
    };
    let layout = layout.map_err(|error| error.at(line))?;
    text.split_off(names.span.end);
    Ok((layout, delimiter))
}

/// Excel reads a first line such as `sep=;` as naming the delimiter.
fn take_declared_delimiter(text: &mut Text<'_, '_>) -> Option<u8> {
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
fn next_chunk(text: &mut Text<'_, '_>, delimiter: u8) -> Result<Chunk> {
    if !text.ended {
        text.extend()?;
    }
    let pending = &text.pending;
    let finished = if text.ended {
        pending.text.len()
    } else {
        last_row_start(&pending.text, delimiter)
    };
    if finished == 0 && pending.text.len() > LINE_BYTES {
        return Err(Error::data(too_long()).at(format_args!("line {}", pending.first_line)));
    }
    Ok(text.split_off(finished))
}

fn last_row_start(text: &str, delimiter: u8) -> usize {
    // A final CR may be half of a CRLF, which must not count as two line ends.
    let text = text.strip_suffix('\r').unwrap_or(text);
    // Only a quote can put a line end inside a row, so text without one needs no splitting.
    if memchr::memchr(b'"', text.as_bytes()).is_none() {
        return text.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    }
    let mut records = Records::new(text, delimiter);
    std::iter::from_fn(|| records.next().map(|record| record.span.start))
        .last()
        .unwrap_or(0)
}

fn parse(chunk: &Chunk, delimiter: u8, layout: &Layout<'_>) -> Batch {
    let (mut batch, mut records) = (Batch::new(layout), Records::new(&chunk.text, delimiter));
    while let (None, Some(record)) = (&batch.fault, records.next()) {
        let spot = record.span.start;
        if record.span.len() > LINE_BYTES {
            batch.fault = Some((spot, Fault::Row(too_long())));
        } else if record.is_unclosed {
            batch.fault = Some((spot, Fault::Row(UNCLOSED.to_owned())));
        } else {
            batch.push(layout, record, spot);
        }
    }
    batch
}

fn too_long() -> String {
    format!(
        "the line is longer than the limit of {} MiB, or {UNCLOSED}",
        LINE_BYTES / MIB
    )
}
