//! Reads a whole text file of bounded size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};

/// The text at `path`, in UTF-8 or as its BOM says, unless it has more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    let decode = |file| {
        DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .utf8_passthru(true)
            .build(file)
    };
    let text = File::open(path).and_then(|file| io::read_to_string(decode(file).take(limit + 1)));
    match text {
        Ok(text) if text.len() as u64 <= limit => Ok(text),
        Ok(_) => Err(Error::data(format!(
            "the file is over the limit of {} MiB",
            limit >> 20
        ))),
        Err(error) => Err(Error::data(error)),
    }
    .map_err(|error| error.at(path.display()))
}
