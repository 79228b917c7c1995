//! Where the rows are.

use std::any::Any;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use conjugate_analysis::Table;
use conjugate_table::{Cells, Frame};
use conjugate_world::date::{Moment, SECONDS_PER_DAY};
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
    /// The columns that options name as they would a file.
    frames: BTreeMap<PathBuf, Arc<Frame>>,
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
        Ok(Self {
            tables: vec![Table::Memory(frame("DATA", columns)?)],
            ..Self::default()
        })
    }

    /// Adds columns that are not fitted, but that an option such as `predict` reads in place of the file `name`.
    ///
    /// # Example
    /// ```
    /// use conjugate::{Column, Data, Spec};
    ///
    /// let data = Data::bytes("line.csv", "x,y\n0,1.1\n1,1.9\n2,3.2\n3,3.9\n4,5.1\n");
    /// let data = data.with_table("new", [("x", Column::from([5.0]))])?;
    /// let fit = conjugate::fit(&Spec::regression("y ~ x").option("predict", "new")?, data)?;
    /// assert!((fit.results()["predictions"][0]["mean"].as_f64().unwrap() - 6.04).abs() < 1e-9);
    /// # Ok::<(), conjugate::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`columns`](Self::columns).
    pub fn with_table(
        mut self,
        name: &str,
        columns: impl IntoIterator<Item = (impl Into<String>, Column)>,
    ) -> Result<Self> {
        self.frames.insert(name.into(), frame(name, columns)?);
        Ok(self)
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
        self.frames.extend(more.frames);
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

fn frame(
    name: &str,
    columns: impl IntoIterator<Item = (impl Into<String>, Column)>,
) -> Result<Arc<Frame>> {
    let columns = columns
        .into_iter()
        .map(|(name, column)| (name.into(), column.0));
    let frame = Frame::new(name.to_owned(), columns.collect());
    frame.map(Arc::new).map_err(Error::new)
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

    fn frame(&self, path: &Path) -> Option<&dyn Any> {
        Some(&**self.0.frames.get(path)?)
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
/// `2024-03-25`, as it would be in a file. The other constructors say outright what a column holds.
///
/// # Example
/// ```
/// use conjugate::{Column, Data, Spec};
///
/// let dose = Column::categories(["none", "low"], ["low", "none", "low", "none"].map(Some));
/// let data = Data::columns([("dose", dose), ("y", Column::from([3.0, 1.0, 3.5, 1.2]))])?;
/// let fit = conjugate::fit(&Spec::regression("y ~ dose"), data)?;
/// assert!((fit.parameter("dose[low]")?.median() - 2.15).abs() < 1e-9);
/// # Ok::<(), conjugate::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Column(Cells);

impl Column {
    /// Labels, even if they are spelled like numbers, dates or `NA`. `None` and an empty label are missing.
    ///
    /// A factor's levels follow `order`, so the first of them that occurs is its baseline. Labels that
    /// `order` lacks come after, as in a dictionary.
    pub fn categories(
        order: impl IntoIterator<Item: Into<String>>,
        cells: impl IntoIterator<Item = Option<impl AsRef<str>>>,
    ) -> Self {
        let order = Vec::from_iter(order.into_iter().map(Into::into));
        Self(Cells::categories(&order, cells.into_iter()))
    }

    /// The same with no order, except that a column in which every string spells a date holds dates.
    pub fn strings(cells: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Self {
        Self(Cells::strings(cells.into_iter()))
    }

    /// Dates and times. Each is the microseconds since 1970 by its own clock, with that clock's seconds
    /// east of UTC if it has a zone.
    pub fn moments(cells: impl IntoIterator<Item = Option<(i64, Option<i32>)>>) -> Self {
        const PER_DAY: i64 = 86_400_000_000;
        // The day and its share are kept apart, which rounds as the reading of a file's dates does.
        let moment = |(microseconds, offset): (i64, Option<i32>)| Moment {
            days: microseconds.div_euclid(PER_DAY) as f64
                + microseconds.rem_euclid(PER_DAY) as f64 / 1e6 / SECONDS_PER_DAY,
            offset,
        };
        let cells = cells.into_iter().map(|cell| cell.map(moment));
        Self(Cells::Moments(cells.collect()))
    }
}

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
