//! Where the columns in use are and how to read them, settled once from the top of the table.

use conjugate_world::Result;

use crate::cell::{Row, quoted};
use crate::dates::{self, Spelling};
use crate::decimal::{Decimal, Evidence};
use crate::header::Header;
use crate::request::{Kind, Request};
use crate::survey::Survey;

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
}

pub struct Field<'a> {
    pub name: String,
    pub position: usize,
    pub kind: Kind,
    pub reader: Reader<'a>,
}

pub struct Layout<'a> {
    pub request: &'a Request<'a>,
    pub fields: Vec<Field<'a>>,
    pub shape: Shape,
    /// Empty unless the request is for this.
    pub survey: Survey,
}

impl<'a> Layout<'a> {
    pub fn new(
        request: &'a Request<'a>,
        header: &Header,
        sample: &[impl Row],
        shape: Shape,
    ) -> Result<Self> {
        if request.is_survey {
            let survey = Survey::new(request, header, sample);
            return Ok(Self {
                request,
                fields: Vec::new(),
                shape,
                survey,
            });
        }
        let delimiter = match shape {
            Shape::Delimited { delimiter, .. } => Some(delimiter),
            Shape::Sheet => None,
        };
        let everywhere = Evidence::of(sample.iter().flat_map(Row::cells).map(|(_, cell)| cell));
        let mut fields = Vec::new();
        for column in request.columns {
            let (position, name) = header.locate(&column.name)?;
            let inferred = || Decimal::infer(sample, position, &everywhere, delimiter);
            let cells = sample.iter().map(|row| row.cell(position));
            let given = Vec::from_iter(cells.filter(|&cell| !request.missing.is_value(cell)));
            let reader = match column.kind {
                Kind::Number | Kind::Code if dates::are_durations(&given) => Reader::Duration,
                Kind::Number | Kind::Count | Kind::Code => {
                    Reader::Number(request.decimal.map_or_else(inferred, Decimal::Known))
                }
                Kind::Outcome if request.success.is_some() => Reader::Success,
                Kind::Outcome => Reader::YesOrNo,
                Kind::Label | Kind::Word => Reader::Label,
                Kind::Date => Reader::Date(dates::spelling(&given, request.date_format)),
            };
            fields.push(Field {
                name,
                position,
                kind: column.kind,
                reader,
            });
        }
        Ok(Self {
            request,
            fields,
            shape,
            survey: Survey::default(),
        })
    }

    /// Names a line, if there is one, and some of the fields, as in `line 3, column "y"`.
    pub fn place(&self, line: Option<u64>, fields: &[usize]) -> String {
        let unit = match self.shape {
            Shape::Delimited { .. } => "line",
            Shape::Sheet => "row",
        };
        let names = Vec::from_iter(
            fields
                .iter()
                .filter_map(|&field| Some(quoted(&self.fields.get(field)?.name))),
        );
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
