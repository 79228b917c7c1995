//! The header is the row that names the columns asked for, whatever stands above it.

use conjugate_formula::Quantity;
use conjugate_world::{Error, Result};

use crate::cell::{Cell, Row, fold, listed, quoted, tidy};

use crate::decimal::is_number;
use crate::limits::{HEADER_ROWS, NAME_BYTES};
use crate::request::{Column, Request};

#[derive(Clone)]
pub struct Header {
    /// Its position among the rows that were searched.
    pub row: usize,
    names: Vec<String>,
    positions: Vec<usize>,
    /// How many of the columns asked for it names.
    pub matched: usize,
    /// How many of its cells are not numbers.
    words: usize,
}

/// A name that is looked for, folded. A header has it if it has that name, or all of its operands.
struct Wanted {
    name: String,
    /// Empty unless the name can be read as arithmetic.
    operands: Vec<String>,
}

impl Wanted {
    fn new(column: &Column) -> Self {
        let operands = Quantity::parse(&column.name).map_or(Vec::new(), |(_, names)| names);
        Self {
            name: fold(&column.name).into_owned(),
            operands: operands.iter().map(|own| fold(own).into_owned()).collect(),
        }
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.operands)
    }

    fn is_among(&self, has: impl Fn(&str) -> bool) -> bool {
        has(&self.name) || !self.operands.is_empty() && self.operands.iter().all(|own| has(own))
    }
}

/// The first of the candidates that look most like the header. A title may be a column's name,
/// but it is narrower than the header.
pub fn likeliest<T>(
    candidates: impl Iterator<Item = T>,
    header: impl Fn(&T) -> &Header,
) -> Option<T> {
    candidates.min_by_key(|candidate| {
        std::cmp::Reverse((header(candidate).matched, header(candidate).words))
    })
}

pub fn absent(request: &Request<'_>) -> Error {
    match request.first_line {
        Some(line) if request.no_header => {
            Error::data(format!("there is no row from --first-line {line} on"))
        }
        Some(line) => Error::data(format!(
            "there is no header above --first-line {line}; if the table has none, pass --no-header"
        )),
        None => Error::data("there is no table: it is empty"),
    }
}

impl Header {
    /// For a table without one: the columns are named 1, 2, …
    pub fn numbered(width: usize, columns: &[Column]) -> Self {
        let names = Vec::from_iter((1..=width).map(|number| number.to_string()));
        Self {
            row: 0,
            matched: (columns.iter().map(Wanted::new))
                .filter(|wanted| wanted.is_among(|name| names.iter().any(|own| own == name)))
                .count(),
            positions: (0..width).collect(),
            words: width,
            names,
        }
    }

    /// For a table whose names are known apart from its rows.
    pub fn named<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names = Vec::from_iter(names.map(|name| tidy(name).into_owned()));
        Self {
            row: 0,
            matched: 0,
            positions: (0..names.len()).collect(),
            words: names.len(),
            names,
        }
    }

    /// Moves the names over the cells that they stand for, `by` to the right.
    pub fn shift(&mut self, by: isize) {
        let moved = self
            .positions
            .iter()
            .zip(std::mem::take(&mut self.names))
            .filter_map(|(position, name)| Some((position.checked_add_signed(by)?, name)));
        (self.positions, self.names) = moved.unzip();
    }

    /// The likeliest of these rows, even if it lacks a column: it then says which ones exist.
    pub fn find(rows: &[impl Row], columns: &[Column]) -> Option<Self> {
        let wanted = Vec::from_iter(columns.iter().map(Wanted::new));
        let mut found: Option<Self> = None;
        for (index, row) in rows.iter().take(HEADER_ROWS).enumerate() {
            let candidate = Self::of(index, row, &wanted);
            // A row of data may hold a label that was asked for as if it were a column.
            let is_data_under = |header: &Self| {
                header.words == header.names.len()
                    && candidate.names.len() <= header.names.len()
                    && candidate.words < candidate.names.len()
            };
            if !candidate.names_all(columns) && found.as_ref().is_some_and(is_data_under) {
                continue;
            }
            match found.as_ref().filter(|header| header.names_all(columns)) {
                Some(_) if candidate.words < candidate.names.len() => break,
                // A label may be a column's name, but its row reaches no further than the header.
                Some(header) if candidate.positions.last() <= header.positions.last() => continue,
                _ => {}
            }
            found = likeliest(found.into_iter().chain([candidate]), |header| header);
        }
        found
    }

    fn of(index: usize, row: &impl Row, wanted: &[Wanted]) -> Self {
        let short = row
            .filled()
            .filter(|(_, cell)| cell.text().len() <= NAME_BYTES);
        let (positions, cells): (Vec<_>, Vec<_>) = short.unzip();
        let mut names = Vec::from_iter(cells.iter().map(|cell| tidy(&cell.text()).into_owned()));
        // NumPy and instruments write the header as a comment.
        if let Some(bare) = names
            .first()
            .and_then(|first| first.strip_prefix(['#', '%']))
            .map(str::trim_start)
        {
            let is_bare = |name: &str| fold(name) == fold(bare);
            if wanted
                .iter()
                .flat_map(Wanted::names)
                .any(|name| is_bare(name))
                && !names.iter().any(|name| is_bare(name))
            {
                names[0] = bare.to_owned();
            }
        }
        let folded = std::collections::HashSet::<_>::from_iter(names.iter().map(|name| fold(name)));
        let matched = wanted
            .iter()
            .filter(|wanted| wanted.is_among(|name| folded.contains(name)))
            .count();
        let words = cells.iter().filter(|cell| !is_number(**cell)).count();
        Self {
            row: index,
            names,
            positions,
            matched,
            words,
        }
    }

    /// Each column that has a name, with its position.
    pub fn columns(&self) -> impl Iterator<Item = (usize, String)> {
        self.positions
            .iter()
            .copied()
            .zip(self.names.iter().cloned())
    }

    pub fn names_all(&self, columns: &[Column]) -> bool {
        self.matched == columns.len()
    }

    /// Refuses a row of data that only happens to hold the numbers asked for, such as `--y 1`.
    /// `rows` are those that were searched, and `line` gives the line of each, which `unit` names.
    pub fn check(
        &self,
        rows: &[impl Row],
        request: &Request<'_>,
        unit: &str,
        line: impl Fn(usize) -> u64,
    ) -> Result<()> {
        let (own, sample) = (&rows[self.row], &rows[self.row + 1..]);
        let could_be_position = |column: &Column| {
            column
                .name
                .trim()
                .parse()
                .is_ok_and(|number: usize| number <= own.width())
        };
        let follows_numbers = self.words == 0
            && rows[..self.row].iter().any(|row| {
                row.width() >= own.width() && row.filled().all(|(_, cell)| is_number(cell))
            });
        let is_doubtful = request.columns.iter().all(could_be_position) && !self.is_unlike(sample);
        if request.first_line.is_some() || self.matched == 0 || !(follows_numbers || is_doubtful) {
            return Ok(());
        }
        // If this is a row of data, so are the rows like it that stand just above.
        let is_alike = |row: &&_| Row::width(*row) == own.width();
        let above = rows[..self.row].iter().rev().take_while(is_alike).count();
        let mut cause =
            "this looks like data, not a header; pass --no-header to name the columns 1, 2, …"
                .to_owned();
        if above == 0 {
            cause += &format!(", or --first-line {} if it is a header", line(self.row) + 1);
        }
        Err(Error::data(cause).at(format_args!("{unit} {}", line(self.row - above))))
    }

    /// Whether it has a word over a column of numbers, or counts 1, 2, 3 over columns of fractions or beside a word that never recurs.
    fn is_unlike(&self, sample: &[impl Row]) -> bool {
        let mostly = |position: usize, holds: &dyn Fn(Cell<'_>) -> bool| {
            2 * sample
                .iter()
                .filter(|row| holds(row.cell(position)))
                .count()
                > sample.len()
        };
        let cells = self.positions.iter().copied().zip(&self.names);
        let (numbers, words): (Vec<_>, Vec<_>) =
            cells.partition(|(_, name)| is_number(Cell::Text(name)));
        let counts_up = numbers.len() > 1
            && numbers.windows(2).all(|pair| {
                pair[0]
                    .1
                    .parse::<u16>()
                    .is_ok_and(|number| *pair[1].1 == (u32::from(number) + 1).to_string())
            });
        let is_fraction = |cell: Cell<'_>| is_number(cell) && cell.text().contains(['.', ',']);
        let never_recurs = |(position, word): &(usize, &String)| {
            sample
                .iter()
                .all(|row| row.cell(*position).text() != **word)
        };
        words
            .iter()
            .any(|(position, _)| mostly(*position, &is_number))
            || counts_up
                && (words.iter().any(never_recurs)
                    || numbers
                        .iter()
                        .all(|(position, _)| mostly(*position, &is_fraction)))
    }

    /// Whether one column or more has this name, in any letter case.
    pub fn has(&self, name: &str) -> bool {
        let folded = fold(name);
        self.names.iter().any(|own| fold(own) == folded)
    }

    /// A column's position and its name as the header spells it. The exact letter case wins.
    pub fn locate(&self, name: &str) -> Result<(usize, String)> {
        let matching = |is_same: &dyn Fn(&str) -> bool| {
            Vec::from_iter(
                self.positions
                    .iter()
                    .zip(&self.names)
                    .filter(|(_, own)| is_same(own)),
            )
        };
        let (exact, folded) = (tidy(name), fold(name));
        let mut found = matching(&|own| own == exact);
        if found.is_empty() {
            found = matching(&|own| fold(own) == folded);
        }
        let name = quoted(name);
        Err(Error::data(match found.as_slice() {
            [(position, spelled)] => return Ok((**position, (*spelled).clone())),
            [(first, _), (second, _), ..] => {
                format!(
                    "columns {} and {} are both named {name}; rename one",
                    *first + 1,
                    *second + 1
                )
            }
            [] if self.words == 0 => {
                format!(
                    "there is no column {name}, and no header; pass --no-header to name the columns 1, 2, …"
                )
            }
            [] => format!(
                "there is no column {name}; the columns are {}",
                listed(&self.names)
            ),
        }))
    }
}
