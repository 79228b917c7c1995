//! Where the columns in use are and how to read them, settled once from the top of the table.

use conjugate_world::{Error, Result};

use crate::cell::{Row, quoted};
use crate::computed::{Computed, Source};
use crate::field::{Field, Reader};
use crate::filter::{Filter, Unreadable};
use crate::header::Header;
use crate::request::{Kind, Request};
use crate::sample::{Sample, Shape};
use crate::watched;

/// The rows under the header that decide the decimal mark.
pub const SAMPLE_ROWS: usize = 1000;

pub struct Layout<'a> {
    pub request: &'a Request<'a>,
    pub header: Header,
    /// The columns asked for, and then any others that arithmetic needs. A survey has none.
    pub fields: Vec<Field<'a>>,
    pub computed: Vec<Computed>,
    /// The unused columns that look like a design, if those were asked for.
    pub watched: Vec<Field<'a>>,
    pub filter: Option<Filter<'a>>,
    pub shape: Shape,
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
            watched: Vec::new(),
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
            if request.watches {
                layout.watched = watched::choose(header, &sample, &layout.fields);
            }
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

    /// The error for a cell on this `line` that the condition cannot read.
    pub fn unreadable(&self, cell: Unreadable, line: u64) -> Error {
        Error::data(cell.cause).at(self.place_of(Some(line), [cell.column.as_str()]))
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
