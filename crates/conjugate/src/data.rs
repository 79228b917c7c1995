//! Where the rows are.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use conjugate_analysis::Table;
use conjugate_table::{Cells, Frame};
use conjugate_world::{Memory, Png, Stream, Templates, World};

use crate::error::{Error, Result};

/// The rows that a model is fitted to. Cloning it copies no rows.
///
/// Only the columns that the spec names are read. A row that lacks one of those cells is left out, and a
/// warning says so.
#[derive(Debug, Clone, Default)]
pub struct Data {
    tables: Vec<Table>,
    /// The files that are held in memory, by their names.
    held: BTreeMap<PathBuf, Arc<[u8]>>,
}

impl Data {
    /// No table: for a prior alone, for rows that the spec holds as `given`, or for a fit that it resumes.
    pub fn none() -> Self {
        Self::default()
    }

    /// A CSV, TSV or XLSX file as people save them. It is streamed, so its size does not limit memory.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self {
            tables: vec![Table::File(path.into())],
            ..Self::default()
        }
    }

    /// The bytes of such a file. Errors and pages call it `name`.
    pub fn bytes(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        let name = name.into();
        Self {
            held: [(name.clone(), bytes.into().into())].into(),
            ..Self::file(name)
        }
    }

    /// Columns in memory, each with its name. Errors and pages call them `DATA`, and count rows from 1.
    ///
    /// # Errors
    /// If there are no columns, or they differ in length.
    pub fn columns(columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> Result<Self> {
        let columns = columns
            .into_iter()
            .map(|(name, column)| (name.into(), column.0));
        let frame = Frame::new("DATA".to_owned(), columns.collect()).map_err(Error::new)?;
        Ok(Self {
            tables: vec![Table::Memory(Arc::new(frame))],
            ..Self::default()
        })
    }

    /// These rows, and then those of `more`, which has the same columns.
    ///
    /// # Errors
    /// If [bytes](Self::bytes) of one have the name of a table of the other.
    pub fn and(mut self, more: Self) -> Result<Self> {
        let is_held =
            |name: &&PathBuf| self.held.contains_key(*name) || more.held.contains_key(*name);
        let (own, others) = (self.names(), more.names());
        if let Some(name) = own
            .iter()
            .filter(is_held)
            .find(|name| others.contains(name))
        {
            return Err(Error::of_spec(format!(
                "two tables are named {}",
                name.display()
            )));
        }
        self.tables.extend(more.tables);
        self.held.extend(more.held);
        Ok(self)
    }

    pub(crate) fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// Each table as a command would name it.
    pub(crate) fn names(&self) -> Vec<PathBuf> {
        let name = |table: &Table| match table {
            Table::File(path) | Table::Asked(path) => path.clone(),
            Table::Memory(frame) => frame.name().into(),
        };
        self.tables.iter().map(name).collect()
    }

    pub(crate) fn files(&self) -> impl World {
        Files(self)
    }
}

/// The bytes that some data hold, and beyond those the disk.
struct Files<'a>(&'a Data);

impl World for Files<'_> {
    fn open(&self, path: &Path) -> io::Result<Stream<'_>> {
        if let Some(bytes) = self.0.held.get(path) {
            return Ok(Stream::unwatched(&**bytes));
        }
        // The top of a table is read twice, and a pipe would lose those rows.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other(
                "this is no regular file; read it first, and pass its bytes",
            ));
        }
        Ok(Stream::unwatched(File::open(path)?))
    }

    fn templates(&self, overrides: Option<&Path>) -> conjugate_world::Result<Templates> {
        Memory::default().templates(overrides)
    }

    fn png(&self, svg: &str, letters: &str) -> conjugate_world::Result<Png> {
        Memory::default().png(svg, letters)
    }
}

/// The cells of one column, made with `from` an array, a slice or a vector of numbers, booleans or texts.
///
/// NaN, an empty text and `NA` are missing values. A text is a label, a yes or no, or a date such as
/// `2024-03-25`, as it would be in a file.
#[derive(Debug, Clone, PartialEq)]
pub struct Column(Cells);

macro_rules! columns_of {
    ($($item:ty => $cells:ident($convert:expr);)+) => {$(
        impl From<&[$item]> for Column {
            fn from(items: &[$item]) -> Self {
                Self(Cells::$cells(items.iter().cloned().map($convert).collect()))
            }
        }

        impl From<Vec<$item>> for Column {
            fn from(items: Vec<$item>) -> Self {
                Self(Cells::$cells(items.into_iter().map($convert).collect()))
            }
        }

        impl<const N: usize> From<[$item; N]> for Column {
            fn from(items: [$item; N]) -> Self {
                Vec::from(items).into()
            }
        }
    )+};
}

columns_of! {
    f64 => Numbers(f64::from);
    i32 => Numbers(f64::from);
    u32 => Numbers(f64::from);
    bool => Numbers(f64::from);
    &str => Texts(String::from);
    String => Texts(String::from);
}
