//! A table's bytes, hashed and counted as they pass.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use sha2::{Digest, Sha256};

use super::Source;
use super::limits::MIB;
use crate::error::{Error, Result};

/// Shorter work shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub enum Container {
    Text,
    Zip,
}

pub struct Input {
    reader: Box<dyn Read>,
    hash: Sha256,
    pub progress: Progress,
}

impl Input {
    pub fn open(source: Source<'_>, name: &str) -> Result<Self> {
        let (reader, length): (Box<dyn Read>, _) = match source {
            Source::File(path) => {
                let file = File::open(path).map_err(Error::data)?;
                let metadata = file.metadata().map_err(Error::data)?;
                (Box::new(file), metadata.is_file().then_some(metadata.len()))
            }
            Source::StandardInput => (Box::new(io::stdin().lock()), None),
            Source::Embedded { bytes, .. } => (Box::new(bytes), None),
        };
        Ok(Self {
            reader,
            hash: Sha256::new(),
            progress: Progress::new(name, length),
        })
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

/// A bar that appears on a terminal once the work has taken a while, and leaves nothing behind.
pub struct Progress(ProgressBar);

impl Progress {
    fn new(name: &str, bytes: Option<u64>) -> Self {
        let bar = ProgressBar::with_draw_target(bytes, ProgressDrawTarget::hidden());
        let progress = Self(
            bar.with_message(name.to_owned())
                .with_finish(ProgressFinish::AndClear),
        );
        progress.show(bytes.map_or(
            "{spinner} {msg} {bytes}",
            |_| "{msg} {wide_bar} {bytes}/{total_bytes}",
        ));
        progress
    }

    /// Counts rows from here on, for a workbook, whose bytes are all read first.
    pub fn count_rows(&self) {
        self.0.set_position(0);
        self.show("{spinner} {msg} {human_pos} rows");
    }

    pub fn advance(&self, amount: usize) {
        if self.0.is_hidden() && self.0.elapsed() > PATIENCE {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(amount as u64);
    }

    fn show(&self, template: &str) {
        self.0
            .set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    }
}
