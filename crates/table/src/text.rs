//! Bytes to text, and places in that text.

use conjugate_world::{Error, Result};
use encoding_rs::{Decoder, DecoderResult, Encoding};

use crate::cell::quoted;
use crate::input::Input;
use crate::limits::LINE_BYTES;

pub fn encoding(label: Option<&str>) -> Result<&'static Encoding> {
    let label = label.unwrap_or("utf-8");
    // Windows' own name for its Korean code page is not among the standard labels.
    let standard = if label.eq_ignore_ascii_case("cp949") {
        "euc-kr"
    } else {
        label
    };
    Encoding::for_label_no_replacement(standard.as_bytes()).ok_or_else(|| {
        Error::usage(format!(
            "--encoding {} is unknown; examples are utf-8, utf-16le, cp949, shift_jis and windows-1252",
            quoted(label)
        ))
    })
}

/// Whole rows of text.
pub struct Chunk {
    pub text: String,
    pub first_line: u64,
}

impl Chunk {
    pub fn line_at(&self, offset: usize) -> u64 {
        self.first_line + count_line_ends(&self.text.as_bytes()[..offset])
    }

    /// The same for the rising `offsets` of rows, which are usually one to a line.
    pub fn lines_at(&self, offsets: &[usize]) -> Vec<u64> {
        let (Some(&first), Some(&last)) = (offsets.first(), offsets.last()) else {
            return Vec::new();
        };
        let between = |from: usize, to: usize| count_line_ends(&self.text.as_bytes()[from..to]);
        let mut line = self.line_at(first);
        if between(first, last) + 1 == offsets.len() as u64 {
            return (line..).take(offsets.len()).collect();
        }
        let mut lines = vec![line];
        for pair in offsets.windows(2) {
            line += between(pair[0], pair[1]);
            lines.push(line);
        }
        lines
    }
}

/// The text that has been decoded but not yet handed on.
pub struct Text<'a, 'world> {
    input: &'a mut Input<'world>,
    decoder: Decoder,
    bytes: Vec<u8>,
    last_line: Option<u64>,
    pub pending: Chunk,
    pub ended: bool,
}

impl<'a, 'world> Text<'a, 'world> {
    pub fn new(
        input: &'a mut Input<'world>,
        encoding: &'static Encoding,
        last_line: Option<u64>,
    ) -> Self {
        let pending = Chunk {
            text: String::new(),
            first_line: 1,
        };
        Self {
            input,
            decoder: encoding.new_decoder(),
            bytes: Vec::new(),
            last_line,
            pending,
            ended: false,
        }
    }

    /// Decodes one more stretch of the input.
    pub fn extend(&mut self) -> Result<()> {
        self.input.take(LINE_BYTES, &mut self.bytes)?;
        self.ended = self.bytes.len() < LINE_BYTES;

        let (text, mut bytes) = (&mut self.pending.text, self.bytes.as_slice());
        let outcome = loop {
            text.reserve(bytes.len() + 16);
            match self
                .decoder
                .decode_to_string_without_replacement(bytes, text, self.ended)
            {
                (DecoderResult::OutputFull, read) => bytes = &bytes[read..],
                (outcome, _) => break outcome,
            }
        };

        let wanted = self
            .last_line
            .map(|last| last.saturating_sub(self.pending.first_line));
        if let Some(end) = wanted.and_then(|lines| line_ends(text.as_bytes()).nth(lines as usize)) {
            text.truncate(end);
            self.ended = true;
        } else if outcome != DecoderResult::InputEmpty {
            return Err(Error::data(format!(
                "line {}: this is not {} text; name the file's encoding, as in --encoding cp949 \
                 (Korean Windows) or --encoding windows-1252 (Western Windows)",
                self.pending.line_at(self.pending.text.len()),
                self.decoder.encoding().name(),
            )));
        }
        Ok(())
    }

    /// Drops the text above `line`, and returns the first stretch of it, where a header would be.
    pub fn skip_to(&mut self, line: u64) -> Result<Chunk> {
        let mut above = None;
        loop {
            let text = &self.pending.text;
            let lines = line.saturating_sub(self.pending.first_line) as usize;
            // The cut comes before the line's end, so that a CRLF stays whole.
            let found = lines
                .checked_sub(1)
                .map_or(Some(0), |last| line_ends(text.as_bytes()).nth(last));
            let skipped =
                self.split_off(found.unwrap_or(text.strip_suffix('\r').unwrap_or(text).len()));
            let first = above.take().unwrap_or(skipped);
            let is_there = found.is_some() || self.ended;
            if !self.ended {
                self.extend()?;
            }
            if is_there {
                return Ok(first);
            }
            above = Some(first);
        }
    }

    /// Hands on the first `length` bytes.
    pub fn split_off(&mut self, length: usize) -> Chunk {
        let rest = Chunk {
            first_line: self.pending.line_at(length),
            text: self.pending.text.split_off(length),
        };
        std::mem::replace(&mut self.pending, rest)
    }
}

/// Where each line ends, whether by LF, CRLF or CR.
fn line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&at| bytes[at] == b'\r' || !bytes[..at].ends_with(b"\r"))
}

fn count_line_ends(bytes: &[u8]) -> u64 {
    // Counting one byte is vectorised, and several times faster than visiting each.
    match memchr::memchr(b'\r', bytes) {
        None => memchr::memchr_iter(b'\n', bytes).count() as u64,
        Some(_) => line_ends(bytes).count() as u64,
    }
}
