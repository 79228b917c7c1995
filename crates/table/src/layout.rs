//! Where the columns in use are and how to read them, settled once from the top of the table.

use conjugate_formula::Quantity;
use conjugate_world::Result;

use crate::cell::{Cell, Row, quoted};
use crate::computed::{Computed, Source};
use crate::dates::{self, Spelling};
use crate::decimal::{Decimal, Evidence};
use crate::filter::Filter;
use crate::header::Header;
use crate::request::{Kind, Request};
use crate::survey::Profile;

/// The rows under the header that decide the decimal mark.
pub const SAMPLE_ROWS: usize = 1000;

pub enum Shape {
    /// `width` is the number of cells in the header.
    Delimited {
        delimiter: u8,
        width: usize,
    },
    Sheet,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader<'a> {
    Number(Decimal),
    /// A length of time such as 36:00:00, in days.
    Duration,
    Date(Spelling<'a>),
    YesOrNo,
    Label,
    /// Read as labels, which become 1 for `--success` and 0 otherwise.
    Success,
    /// Not read, but worked out from other fields when its batch is delivered.
    Computed,
}

pub struct Field<'a> {
    pub name: String,
    pub position: usize,
    pub kind: Kind,
    pub reader: Reader<'a>,
}

pub struct Layout<'a> {
    pub request: &'a Request<'a>,
    pub header: Header,
    /// The columns asked for, and then any others that arithmetic needs. A survey has none.
    pub fields: Vec<Field<'a>>,
    pub computed: Vec<Computed>,
    pub filter: Option<Filter<'a>>,
    pub shape: Shape,
}

/// The first rows of a table, which show how its columns are written.
pub struct Sample<'a, 'r, R> {
    pub request: &'a Request<'a>,
    rows: &'r [R],
    /// Those that `--where` keeps.
    kept: Vec<&'r R>,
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
                    match kept
                        .iter()
                        .all(|cell| spelling.read(&cell.text()).is_some())
                    {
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

impl<'a> Layout<'a> {
    pub fn new(
        request: &'a Request<'a>,
        header: &Header,
        rows: &[impl Row],
        shape: Shape,
    ) -> Result<Self> {
        let mut layout = Self {
            request,
            header: header.clone(),
            fields: Vec::new(),
            computed: Vec::new(),
            filter: None,
            shape,
        };
        if request.is_survey && request.condition.is_none() {
            return Ok(layout);
        }
        let mut sample = Sample::new(request, rows, &layout.shape);
        if let Some(condition) = &request.condition {
            let filter = Filter::new(condition, header, &sample)?;
            sample
                .kept
                .retain(|row| matches!(filter.keeps(*row), Ok(Some(true))));
            layout.filter = Some(filter);
        }
        if !request.is_survey {
            layout.add_fields(&sample)?;
        }
        Ok(layout)
    }

    fn add_fields(&mut self, sample: &Sample<'a, '_, impl Row>) -> Result<()> {
        let mut arithmetic = Vec::new();
        for column in self.request.columns {
            let source = match column.kind {
                Kind::Number | Kind::Count => Source::find(&self.header, &column.name)?,
                _ => {
                    let (position, name) = self.header.locate(&column.name)?;
                    Source::Heading(position, name)
                }
            };
            self.fields.push(match source {
                Source::Heading(position, name) => sample.field(position, name, column.kind),
                Source::Arithmetic(quantity, operands) => {
                    let position = operands[0].0;
                    arithmetic.push((self.fields.len(), quantity, operands));
                    Field {
                        name: column.name.clone(),
                        position,
                        kind: column.kind,
                        reader: Reader::Computed,
                    }
                }
            });
        }
        for (field, quantity, operands) in arithmetic {
            let operands = sample.operands(&quantity, &operands).into_iter();
            let operands = operands.map(|operand| self.share(operand)).collect();
            self.computed.push(Computed {
                field,
                quantity,
                operands,
            });
        }
        Ok(())
    }

    /// The position of a field that reads what `field` does, which is added if there is none.
    fn share(&mut self, field: Field<'a>) -> usize {
        let is_same =
            |own: &Field<'_>| (own.position, own.reader) == (field.position, field.reader);
        self.fields.iter().position(is_same).unwrap_or_else(|| {
            self.fields.push(field);
            self.fields.len() - 1
        })
    }

    /// Names a line, if there is one, and some of the fields, as in `line 3, column "y"`.
    pub fn place(&self, line: Option<u64>, fields: &[usize]) -> String {
        let fields = fields.iter().filter_map(|&field| self.fields.get(field));
        self.place_of(line, fields.map(|field| field.name.as_str()))
    }

    /// The same for columns by their names.
    pub fn place_of<'n>(
        &self,
        line: Option<u64>,
        names: impl IntoIterator<Item = &'n str>,
    ) -> String {
        let unit = match self.shape {
            Shape::Delimited { .. } => "line",
            Shape::Sheet => "row",
        };
        let names = Vec::from_iter(names.into_iter().map(quoted));
        let columns = match names.as_slice() {
            [] => None,
            [only] => Some(format!("column {only}")),
            [most @ .., last] => Some(format!("columns {} and {last}", most.join(", "))),
        };
        Vec::from_iter(
            line.map(|line| format!("{unit} {line}"))
                .into_iter()
                .chain(columns),
        )
        .join(", ")
    }
}
