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
            .take(4)
            .read_to_end(&mut magic)
            .map_err(Error::data)?;
        let container = match magic.as_slice() {
            b"PK\x03\x04" => Container::Zip,
            b"\xD0\xCF\x11\xE0" => {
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
