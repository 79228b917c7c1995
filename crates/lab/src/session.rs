//! The lab's world: the files that the user gave, and nothing else.

use std::cell::Cell;
use std::io;
use std::path::Path;

use conjugate_world::{Memory, Png, Progress, Result, Stream, Templates, World};

pub struct LabSession {
    memory: Memory,
    /// Hears what share of a table has been read.
    watcher: fn(f64),
    pub(crate) is_draft: bool,
    pub(crate) is_glance: bool,
}

impl LabSession {
    pub fn new(watcher: fn(f64)) -> Self {
        let memory = Memory {
            templates: conjugate::host::built_in_templates(),
            ..Memory::default()
        };
        Self {
            memory,
            watcher,
            is_draft: false,
            is_glance: false,
        }
    }

    pub fn put(&mut self, name: &str, bytes: Vec<u8>) {
        self.memory.files.insert(name.into(), bytes);
    }

    pub(crate) fn built_in_templates(&self) -> &Templates {
        &self.memory.templates
    }

    pub fn clear(&mut self) {
        self.memory.files.clear();
    }
}

struct Reading {
    done: Cell<usize>,
    size: usize,
    watcher: fn(f64),
}

impl Progress for Reading {
    fn advance(&self, amount: usize) {
        let before = self.done.replace(self.done.get() + amount);
        // Once for each megabyte.
        if before >> 20 != self.done.get() >> 20 {
            (self.watcher)((self.done.get() as f64 / self.size as f64).min(1.0));
        }
    }
}

impl World for LabSession {
    fn open(&self, path: &Path) -> io::Result<Stream<'_>> {
        let size = self.memory.files.get(path).map_or(0, Vec::len);
        let progress = Box::new(Reading {
            done: Cell::new(0),
            size,
            watcher: self.watcher,
        });
        Ok(Stream {
            progress,
            ..self.memory.open(path)?
        })
    }

    fn peek(&self, path: &Path) -> io::Result<Stream<'_>> {
        self.memory.open(path)
    }

    fn templates(&self, overrides: Option<&Path>) -> Result<Templates> {
        self.memory.templates(overrides)
    }

    fn is_draft(&self) -> bool {
        self.is_draft
    }

    fn is_glance(&self) -> bool {
        self.is_glance
    }

    /// The browser draws those, with its own fonts.
    fn png(&self, svg: &str, letters: &str) -> Result<Png> {
        self.memory.png(svg, letters)
    }
}
