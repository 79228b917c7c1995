//! A table's bytes, hashed and counted as they pass.

use std::io::{self, Cursor, Read};

use conjugate_world::{Error, Progress, Result, Stream};
use sha2::{Digest, Sha256};

use crate::limits::MIB;

pub enum Container {
    Text,
    Zip,
}

pub struct Input<'a> {
    reader: Box<dyn Read + 'a>,
    hash: Sha256,
    pub progress: Box<dyn Progress + 'a>,
}

impl<'a> Input<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        Self {
            reader: stream.bytes,
            hash: Sha256::new(),
            progress: stream.progress,
        }
    }

    /// Looks at the first bytes, since standard input has no extension and files have wrong ones.
    pub fn container(&mut self) -> Result<Container> {
        let mut magic = Vec::new();
        (&mut self.reader)
            .take(12)
            .read_to_end(&mut magic)
            .map_err(Error::data)?;
        let container = match magic.as_slice() {
            [b'P', b'K', 3, 4, ..] => Container::Zip,
            magic if is_picture(magic) => {
                return Err(Error::data(
                    "this is a picture, not a table; save the numbers as CSV or .xlsx",
                ));
            }
            [b'%', b'P', b'D', b'F', b'-', ..] => {
                return Err(Error::data(
                    "this is a PDF document, not a table; save the numbers as CSV or .xlsx",
                ));
            }
            [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                return Err(Error::data(
                    "this is an old .xls workbook, or one with a password; save it as plain .xlsx or as CSV",
                ));
            }
            _ => Container::Text,
        };
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(Cursor::new(magic).chain(rest));
        Ok(container)
    }

    /// Replaces `bytes` by the next `count`. Only the end gives fewer, however a pipe delivers them.
    pub fn take(&mut self, count: usize, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.clear();
        // Growing by doubling would overshoot; pages that stay untouched cost nothing.
        bytes.try_reserve_exact(count).map_err(Error::data)?;
        (&mut self.reader)
            .take(count as u64)
            .read_to_end(bytes)
            .map_err(Error::data)?;
        self.hash.update(&bytes);
        self.progress.advance(bytes.len());
        Ok(())
    }

    /// The hash of all the bytes, those after the table included.
    pub fn sha256(mut self) -> Result<String> {
        let mut bytes = vec![0];
        while !bytes.is_empty() {
            self.take(MIB, &mut bytes)?;
        }
        Ok(self
            .hash
            .finalize()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect())
    }
}

/// Whether a file starts as a PNG, JPEG, GIF, TIFF, WebP, HEIC or AVIF file does.
fn is_picture(magic: &[u8]) -> bool {
    let starts: [&[u8]; 6] = [
        b"\x89PNG",
        b"\xFF\xD8\xFF",
        b"GIF87a",
        b"GIF89a",
        b"II*\0",
        b"MM\0*",
    ];
    let brands: [&[u8]; 4] = [b"WEBP", b"ftypheic", b"ftypmif1", b"ftypavif"];
    let is_boxed = magic.starts_with(b"RIFF") || magic.starts_with(b"\0");
    starts.iter().any(|start| magic.starts_with(start))
        || is_boxed && brands.iter().any(|brand| magic.ends_with(brand))
}
