//! CSV and its kin. This thread reads, hashes, decodes and delivers, while others parse chunks.

use conjugate_world::{Error, Result};

use crate::batch::{Batch, Fault};
use crate::delivery::Delivery;
use crate::dialect::{Dialect, Top};
use crate::input::Input;
use crate::layout::{Layout, SAMPLE_ROWS};
use crate::limits::LINE_BYTES;
use crate::record::{Records, UNCLOSED, too_long};
use crate::request::{Consumer, Receipt, Request};
use crate::sample::Shape;
use crate::survey::{KeptRows, Survey};
use crate::text::{Chunk, Text};

/// More parsers than this outrun the reading, and only take memory.
const MOST_PARSERS: usize = 6;

pub fn read(
    input: &mut Input<'_>,
    request: &Request<'_>,
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    let mut text = Text::new(input, request.encoding, request.last_line);
    text.extend()?;
    let (layout, delimiter, _) = read_head(&mut text, request)?;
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
                    let lines = chunk.lines_at(&batch.spots);
                    delivery.deliver(batch, &lines, |offset| chunk.line_at(offset))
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

pub fn survey(input: &mut Input<'_>, request: &Request<'_>) -> Result<Survey> {
    let mut text = Text::new(input, request.encoding, request.last_line);
    text.extend()?;
    let (layout, delimiter, survey) = read_head(&mut text, request)?;
    let Some(mut kept) = KeptRows::new(&layout) else {
        return Ok(survey);
    };
    while !(kept.is_full() || text.ended && text.pending.text.is_empty()) {
        let chunk = next_chunk(&mut text, delimiter)?;
        let mut records = Records::new(&chunk.text, delimiter);
        while let (false, Some(record)) = (kept.is_full(), records.next()) {
            kept.offer(record, || chunk.line_at(record.span.start));
        }
    }
    kept.survey()
}

/// Settles the layout and the delimiter, and leaves `text` at the first row of data. If the request
/// is for a survey, that of the first rows comes too.
fn read_head<'a>(
    text: &mut Text<'_, '_>,
    request: &'a Request<'a>,
) -> Result<(Layout<'a>, u8, Survey)> {
    if text.pending.text.bytes().take(8).any(|byte| byte == 0) {
        return Err(Error::data(
            "this is not a text file, unless it is UTF-16: then pass --encoding utf-16le",
        ));
    }
    let declared = take_declared_delimiter(text);
    let above = request
        .first_line
        .map(|line| text.skip_to(line))
        .transpose()?;
    let top = Top {
        request,
        above: above.as_ref(),
        chunk: &text.pending,
        has_ended: text.ended,
    };
    let Dialect {
        header,
        delimiter,
        width,
        start,
        line,
    } = top.dialect(request.delimiter.or(declared))?;
    let sample = top.sample(start, delimiter, SAMPLE_ROWS);
    let layout = Layout::new(
        request,
        &header,
        &sample,
        Shape::Delimited { delimiter, width },
    )
    .map_err(|error| error.at(format_args!("line {line}")))?;
    let survey = match request.is_survey {
        true => Survey::new(&layout, &sample),
        false => Survey::default(),
    };
    text.split_off(start);
    Ok((layout, delimiter, survey))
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
    let (mut batch, mut records) = (
        Batch::new(layout, chunk.first_line),
        Records::new(&chunk.text, delimiter),
    );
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
