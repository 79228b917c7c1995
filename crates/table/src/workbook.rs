//! Excel workbooks. A sheet is streamed, so a stray cell far from the table costs nothing.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxCellReader};
use conjugate_world::{Error, Progress, Result};

use crate::batch::Batch;
use crate::cell::{Cell, Row, fold, listed, quoted};
use crate::delivery::Delivery;
use crate::header::{self, Header};
use crate::input::Input;
use crate::layout::{Layout, SAMPLE_ROWS, Shape};
use crate::limits::{
    COLUMNS, HEADER_ROWS, MIB, PART_BYTES, SHEETS, UNPACKED_BYTES, WORKBOOK_BYTES,
};
use crate::request::{Consumer, Receipt, Request};

const BATCH_ROWS: usize = 16_384;
/// The rows held to find the header and the decimal mark stop at this many cells.
const HEAD_CELLS: usize = 200_000;

type Bytes = Cursor<Vec<u8>>;

pub fn read(
    input: &mut Input<'_>,
    request: &Request<'_>,
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    let mut bytes = Vec::new();
    input.take(WORKBOOK_BYTES + 1, &mut bytes)?;
    if bytes.len() > WORKBOOK_BYTES {
        return Err(too_large("is", WORKBOOK_BYTES));
    }
    check_unpacked_size(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheet = choose_sheet(&mut workbook, request)?;
    input.progress.count_rows();
    Rows::of(&mut workbook, &sheet, request)
        .and_then(|rows| read_sheet(rows, request, &*input.progress, consume))
        .map_err(|error| error.at(format_args!("sheet {}", quoted(&sheet))))
}

fn read_sheet(
    mut rows: Rows<'_>,
    request: &Request<'_>,
    progress: &dyn Progress,
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    let mut head = rows.head(HEADER_ROWS + SAMPLE_ROWS)?;
    let header = Header::find(&head, request.columns).ok_or_else(header::empty)?;
    let sample = head.split_off(header.row + 1);
    let layout = Layout::new(request, &header, &sample, Shape::Sheet)
        .map_err(|error| error.at(format_args!("row {}", head[header.row].number)))?;

    let mut delivery = Delivery::new(&layout, consume);
    let mut rows = sample
        .into_iter()
        .map(Ok)
        .chain(std::iter::from_fn(|| rows.next().transpose()))
        .peekable();
    while rows.peek().is_some() {
        let mut batch = Batch::new(&layout);
        for row in rows.by_ref().take(BATCH_ROWS) {
            let row = row?;
            batch.push(&layout, &row, row.number);
            if batch.fault.is_some() {
                break;
            }
        }
        progress.advance(batch.spots.len());
        delivery.deliver(batch, |number| number as u64)?;
    }
    delivery.finish()
}

/// The sheet named, or else the only visible one that has the columns.
fn choose_sheet(workbook: &mut Xlsx<Bytes>, request: &Request<'_>) -> Result<String> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    if sheets.len() > SHEETS {
        return Err(Error::data(format!(
            "the workbook has more sheets than the limit of {SHEETS}"
        )));
    }
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let all = listed(sheets.iter().map(|sheet| &sheet.name));
    if let Some(name) = request.sheet {
        let named = sheets
            .into_iter()
            .find(|sheet| fold(&sheet.name) == fold(name));
        let missing = || {
            Error::data(format!(
                "there is no sheet {}; the sheets are {all}",
                quoted(name)
            ))
        };
        return named.map(|sheet| sheet.name).ok_or_else(missing);
    }

    let mut headers = Vec::new();
    for sheet in sheets
        .into_iter()
        .filter(|sheet| sheet.visible == SheetVisible::Visible)
    {
        let head = Rows::of(workbook, &sheet.name, request)?.head(HEADER_ROWS)?;
        headers.extend(Header::find(&head, request.columns).map(|header| (header, sheet.name)));
    }
    let fitting = Vec::from_iter(
        headers
            .iter()
            .filter(|(header, _)| header.names_all(request.columns)),
    );
    if fitting.len() > 1 {
        let names = listed(fitting.iter().map(|(_, name)| name));
        return Err(Error::data(format!(
            "the sheets {names} all have these columns; choose one with --sheet"
        )));
    }
    let (_, name) =
        header::likeliest(headers.into_iter(), |(header, _)| header).ok_or_else(header::empty)?;
    Ok(name)
}

/// Unpacks every part and discards it, because an archive may understate its sizes.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = UNPACKED_BYTES as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let stated = part.size();
        let is_streamed = part.name().is_ok_and(|name| name.contains("sheets/"));
        left = left
            .checked_sub(stated)
            .ok_or_else(|| too_large("unpacks to", UNPACKED_BYTES))?;
        if !is_streamed && stated > PART_BYTES as u64 {
            return Err(too_large("has text or styles that unpack to", PART_BYTES));
        }
        if io::copy(&mut part.take(stated + 1), &mut io::sink()).map_err(damaged)? > stated {
            return Err(damaged("a part is larger than it claims"));
        }
    }
    Ok(())
}

fn too_large(verb: &str, limit: usize) -> Error {
    Error::data(format!(
        "the workbook {verb} more than the limit of {} MiB; save the sheet as CSV, which may be any size",
        limit / MIB
    ))
}

fn damaged(cause: impl Display) -> Error {
    Error::data(format!(
        "this cannot be read as an .xlsx workbook ({cause}); save it as .xlsx or as CSV"
    ))
}

enum Value<'a> {
    Text(Cow<'a, str>),
    Number(f64),
}

impl<'a> Value<'a> {
    fn of(data: &DataRef<'a>) -> Option<Self> {
        Some(Self::Text(match data {
            DataRef::Empty => return None,
            DataRef::Int(number) => return Some(Self::Number(*number as f64)),
            DataRef::Float(number) if number.is_finite() => return Some(Self::Number(*number)),
            DataRef::Float(number) => number.to_string().into(),
            DataRef::SharedString(text) => (*text).into(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                text.clone().into()
            }
            DataRef::Bool(true) => "TRUE".into(),
            DataRef::Bool(false) => "FALSE".into(),
            DataRef::DateTime(moment) => spell(moment).into(),
            DataRef::Error(error) => error.to_string().into(),
        }))
    }

    fn as_cell(&self) -> Cell<'_> {
        match self {
            Self::Text(text) => Cell::Text(text),
            Self::Number(number) => Cell::Number(*number),
        }
    }
}

/// A date or a time as text, so that it can be a label but never a serial number.
fn spell(moment: &ExcelDateTime) -> String {
    /// 31 December 9999, after which a spreadsheet shows no date either.
    const LAST_DAY: f64 = 2_958_465.0;
    let days = moment.as_f64();
    if moment.is_duration() || !(1.0..=LAST_DAY).contains(&days) {
        let seconds = (days * 86_400.0).round().abs() as u64;
        return format!(
            "{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        );
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}

struct SheetRow<'a> {
    /// As the spreadsheet shows it, from 1.
    number: usize,
    values: Vec<(usize, Value<'a>)>,
}

impl Row for SheetRow<'_> {
    fn cells(&self) -> impl Iterator<Item = (usize, Cell<'_>)> {
        self.values
            .iter()
            .map(|(position, value)| (*position, value.as_cell()))
    }

    fn cell(&self, position: usize) -> Cell<'_> {
        let found = self.values.binary_search_by_key(&position, |(own, _)| *own);
        found.map_or(Cell::Text(""), |index| self.values[index].1.as_cell())
    }

    fn width(&self) -> usize {
        self.values.last().map_or(0, |(position, _)| position + 1)
    }
}

/// Gathers a sheet's cells into rows.
struct Rows<'a> {
    cells: XlsxCellReader<'a, Bytes>,
    last_row: u64,
    current: Option<SheetRow<'a>>,
    ended: bool,
}

impl<'a> Rows<'a> {
    fn of(workbook: &'a mut Xlsx<Bytes>, sheet: &str, request: &Request<'_>) -> Result<Self> {
        let cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        Ok(Self {
            cells,
            last_row: request.last_line.unwrap_or(u64::MAX),
            current: None,
            ended: false,
        })
    }

    fn next(&mut self) -> Result<Option<SheetRow<'a>>> {
        while !self.ended {
            let cell = self.cells.next_cell().map_err(damaged)?;
            let Some(cell) = cell.filter(|cell| u64::from(cell.get_position().0) < self.last_row)
            else {
                break;
            };
            let Some(value) = Value::of(cell.get_value()) else {
                continue;
            };
            let (number, position) = (
                cell.get_position().0 as usize + 1,
                cell.get_position().1 as usize,
            );
            if position >= COLUMNS {
                return Err(Error::data(format!(
                    "row {number}: there are more columns than the limit of {COLUMNS}"
                )));
            }
            match &mut self.current {
                Some(row) if row.number == number && row.width() <= position => {
                    row.values.push((position, value))
                }
                Some(row) if row.number >= number => {
                    return Err(damaged(format_args!("row {number} is out of order")));
                }
                current => {
                    let finished = current.replace(SheetRow {
                        number,
                        values: vec![(position, value)],
                    });
                    if finished.is_some() {
                        return Ok(finished);
                    }
                }
            }
        }
        self.ended = true;
        Ok(self.current.take())
    }

    /// The first `count` rows that are not empty.
    fn head(&mut self, count: usize) -> Result<Vec<SheetRow<'a>>> {
        let (mut head, mut cells) = (Vec::new(), 0);
        while head.len() < count && cells < HEAD_CELLS {
            let Some(row) = self.next()? else { break };
            if !row.is_blank() {
                cells += row.values.len();
                head.push(row);
            }
        }
        Ok(head)
    }
}
