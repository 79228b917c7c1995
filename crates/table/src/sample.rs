//! The first rows of a table, from which the way to read each column is settled.

use conjugate_formula::Quantity;

use crate::cell::{Cell, Row};
use crate::dates;
use crate::decimal::{Decimal, Evidence};
use crate::field::{Field, Reader};
use crate::profile::Profile;
use crate::request::{Kind, Request};

pub enum Shape {
    /// `width` is the number of cells in the header.
    Delimited {
        delimiter: u8,
        width: usize,
    },
    Sheet,
}

/// The first rows of a table, which show how its columns are written.
pub struct Sample<'a, 'r, R> {
    pub request: &'a Request<'a>,
    rows: &'r [R],
    /// Those that `--where` keeps.
    pub kept: Vec<&'r R>,
    everywhere: Evidence,
    delimiter: Option<u8>,
}

impl<'a, 'r, R: Row> Sample<'a, 'r, R> {
    pub fn new(request: &'a Request<'a>, rows: &'r [R], shape: &Shape) -> Self {
        Self {
            request,
            rows,
            kept: rows.iter().collect(),
            everywhere: Evidence::of(rows.iter().flat_map(Row::cells).map(|(_, cell)| cell)),
            delimiter: match shape {
                Shape::Delimited { delimiter, .. } => Some(*delimiter),
                Shape::Sheet => None,
            },
        }
    }

    /// A column's cells that are not missing, in the rows that are kept.
    pub fn given(&self, position: usize) -> Vec<Cell<'r>> {
        self.given_in(self.kept.iter().copied(), position)
    }

    fn given_in(&self, rows: impl Iterator<Item = &'r R>, position: usize) -> Vec<Cell<'r>> {
        let cells = rows.map(|row| R::cell(row, position));
        cells
            .filter(|&cell| !self.request.missing.is_value(cell))
            .collect()
    }

    /// The rows that `--where` leaves out may settle how a column is written, as a 13th day does, but
    /// they never overrule the rows that it keeps.
    pub fn field(&self, position: usize, name: String, kind: Kind) -> Field<'a> {
        let (request, kept) = (self.request, self.given(position));
        let all = || self.given_in(self.rows.iter(), position);
        let inferred = || match Evidence::of(kept.iter().copied()).is_decisive() {
            true => Decimal::infer(&self.kept, position, &self.everywhere, self.delimiter),
            false => Decimal::infer(self.rows, position, &self.everywhere, self.delimiter),
        };
        // No later row can show a program's labels to be slips among numbers.
        let kind = match (kind, kept.first()) {
            (Kind::Word, Some(Cell::Label(_))) => Kind::Label,
            _ => kind,
        };
        let reader = match kind {
            Kind::Number | Kind::Code
                if dates::are_durations(&kept) || dates::are_durations(&all()) =>
            {
                Reader::Duration
            }
            Kind::Number | Kind::Count | Kind::Code => {
                Reader::Number(request.decimal.map_or_else(inferred, Decimal::Known))
            }
            Kind::Outcome if request.success.is_some() => Reader::Success,
            Kind::Outcome => Reader::YesOrNo,
            Kind::Label | Kind::Word => Reader::Label,
            Kind::Date => {
                let spelling = dates::spelling(&all(), request.date_format);
                Reader::Date(
                    match kept.iter().all(|&cell| spelling.read_cell(cell).is_some()) {
                        true => spelling,
                        false => dates::spelling(&kept, request.date_format),
                    },
                )
            }
        };
        Field {
            name,
            position,
            kind,
            reader,
        }
    }

    /// How to read the variables of `quantity`: as numbers, or as dates if it only takes their differences.
    pub fn operands(&self, quantity: &Quantity, operands: &[(usize, String)]) -> Vec<Field<'a>> {
        let are_dates = Vec::from_iter(operands.iter().map(|(position, name)| {
            let profile = Profile::new(name.clone(), &self.given(*position), self.request);
            profile.kind == Kind::Date && profile.doubt.is_none()
        }));
        let is_difference = quantity.is_difference_of(&are_dates);
        let field = |((position, name), &is_date): (&(usize, String), &bool)| {
            let kind = if is_date && is_difference {
                Kind::Date
            } else {
                Kind::Number
            };
            self.field(*position, name.clone(), kind)
        };
        operands.iter().zip(&are_dates).map(field).collect()
    }
}
