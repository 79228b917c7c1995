//! Excel workbooks. A sheet is streamed, so a stray cell far from the table costs nothing.

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxCellReader};
use conjugate_world::{Error, Progress, Result};

use crate::archive::{self, check_unpacked_size, damaged, too_large};
use crate::batch::Batch;
use crate::cell::{Row, fold, listed, quoted};
use crate::decimal::is_number;
use crate::delivery::Delivery;
use crate::field::{self, Field};
use crate::header::{self, Header};
use crate::input::Input;
use crate::layout::{Layout, SAMPLE_ROWS};
use crate::limits::{COLUMNS, HEADER_ROWS, SHEETS, WORKBOOK_BYTES};
use crate::merged::Merged;
use crate::request::{Consumer, Receipt, Request};
use crate::sample::Shape;
use crate::sheet_row::{SheetRow, Value};
use crate::survey::{KeptRows, Survey};
use crate::uncalculated::Formulas;

const BATCH_ROWS: usize = 16_384;
/// The rows held to find the header and the decimal mark stop at this many cells.
const HEAD_CELLS: usize = 200_000;

type Bytes = Cursor<Vec<u8>>;

pub fn read(
    input: &mut Input<'_>,
    request: &Request<'_>,
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    with_sheet(input, request, |rows, merged, progress| {
        read_sheet(rows, Merged::new(merged), request, progress, consume)
    })
}

pub fn survey(input: &mut Input<'_>, request: &Request<'_>) -> Result<Survey> {
    with_sheet(input, request, |mut rows, merged, _| {
        let (layout, head) = read_head(&mut rows, request)?;
        let Some(mut kept) = KeptRows::new(&layout) else {
            return Ok(Survey::new(&layout, &head));
        };
        let mut merged = Merged::new(merged);
        let rest = std::iter::from_fn(|| rows.next().transpose());
        for row in head.into_iter().map(Ok).chain(rest) {
            let mut row = row?;
            merged.fill(&mut row, &[]);
            kept.offer(&row, || row.number as u64);
            if kept.is_full() {
                break;
            }
        }
        kept.survey()
    })
}

fn with_sheet<T>(
    input: &mut Input<'_>,
    request: &Request<'_>,
    work: impl FnOnce(Rows<'_>, Vec<Dimensions>, &dyn Progress) -> Result<T>,
) -> Result<T> {
    let mut bytes = Vec::new();
    input.take(WORKBOOK_BYTES + 1, &mut bytes)?;
    if bytes.len() > WORKBOOK_BYTES {
        return Err(too_large("is", WORKBOOK_BYTES));
    }
    check_unpacked_size(&bytes)?;
    let is_stale = archive::asks_for_calculation(&bytes);
    let mut workbook =
        Xlsx::new(Cursor::new(archive::with_general_in_english(bytes)?)).map_err(damaged)?;
    let sheet = choose_sheet(&mut workbook, request)?;
    // They are listed after the sheet's last row, which a survey need not wait for, unless they
    // decide which rows it keeps.
    let merged = match request.is_survey && request.condition.is_none() {
        true => Vec::new(),
        false => workbook
            .merge_cells_by_sheet_name(&sheet)
            .map_err(damaged)?,
    };
    input.progress.count_rows();
    Rows::of(&mut workbook, &sheet, request, is_stale)
        .and_then(|rows| work(rows, merged, &*input.progress))
        .map_err(|error| error.at(format_args!("sheet {}", quoted(&sheet))))
}

/// The layout, and the rows under the header that were read to settle it.
fn read_head<'r, 'a>(
    rows: &mut Rows<'r>,
    request: &'a Request<'a>,
) -> Result<(Layout<'a>, Vec<SheetRow<'r>>)> {
    let first = request.first_line.unwrap_or(0) as usize;
    let mut head = rows.head(
        HEADER_ROWS + SAMPLE_ROWS,
        if request.no_header { first } else { 0 },
    )?;
    let header = find_header(&head, request).ok_or_else(|| header::absent(request))?;
    let number = head[header.row].number;
    let at_header = |error: Error| error.at(format_args!("row {number}"));
    if !request.no_header {
        header.check(&head, request, "row", |row| head[row].number as u64)?;
        head.retain(|row| row.number > number && row.number >= first);
    }
    if head.is_empty() {
        head = rows.head(SAMPLE_ROWS, first)?;
    }
    let layout = Layout::new(request, &header, &head, Shape::Sheet).map_err(at_header)?;

    Ok((layout, head))
}

fn read_sheet<'a>(
    mut rows: Rows<'a>,
    merged: Merged<'a>,
    request: &Request<'_>,
    progress: &dyn Progress,
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    let (layout, head) = read_head(&mut rows, request)?;
    let receipt = deliver(head, &mut rows, merged, &layout, progress, consume);
    // It would be the true cause of any other fault too.
    let read = (layout.fields.iter()).filter(|field| field.reader != field::Reader::Computed);
    for field in read.chain(layout.filter.iter().flat_map(|filter| filter.fields())) {
        if let Some(row) = rows.formulas.first_uncalculated(field.position) {
            let cause = "this formula was never calculated; open the workbook in a spreadsheet, recalculate it and save it";
            return Err(
                Error::data(cause).at(layout.place_of(Some(row as u64), [field.name.as_str()]))
            );
        }
    }
    let mut receipt = receipt?;
    let is_duration = |field: &&Field<'_>| {
        matches!(field.reader, field::Reader::Number(_)) && rows.durations.contains(&field.position)
    };
    let durations = layout.fields.iter().filter(is_duration);
    receipt
        .durations
        .extend(durations.map(|field| field.name.clone()));
    Ok(receipt)
}

fn find_header(head: &[SheetRow<'_>], request: &Request<'_>) -> Option<Header> {
    if request.no_header {
        return Some(Header::numbered(
            head.iter().map(Row::width).max()?,
            &request.sought,
        ));
    }
    let above = head.partition_point(|row| {
        request
            .first_line
            .is_none_or(|first| (row.number as u64) < first)
    });
    Header::find(&head[..above], &request.sought)
}

fn deliver<'a>(
    sample: Vec<SheetRow<'a>>,
    rows: &mut Rows<'a>,
    mut merged: Merged<'a>,
    layout: &Layout<'_>,
    progress: &dyn Progress,
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    let mut delivery = Delivery::new(layout, consume);
    let mut rows = sample
        .into_iter()
        .map(Ok)
        .chain(std::iter::from_fn(|| rows.next().transpose()))
        .peekable();
    while let Some(first) = rows.peek() {
        let mut batch = Batch::new(layout, first.as_ref().map_or(0, |row| row.number as u64));
        for row in rows.by_ref().take(BATCH_ROWS) {
            let mut row = row?;
            merged.fill(&mut row, &layout.fields);
            batch.push(layout, &row, row.number);
            if batch.fault.is_some() {
                break;
            }
        }
        progress.advance(batch.spots.len());
        let lines = Vec::from_iter(batch.spots.iter().map(|&number| number as u64));
        delivery.deliver(batch, &lines, |number| number as u64)?;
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
        let head = Rows::of(workbook, &sheet.name, request, false)?.head(HEADER_ROWS, 0)?;
        let Some(header) = find_header(&head, request) else {
            continue;
        };
        let below = &head[header.row + usize::from(!request.no_header)..];
        let has_numbers = below
            .iter()
            .flat_map(Row::filled)
            .any(|(_, cell)| is_number(cell));
        // Where no column is named, every sheet has them all, and only its numbers tell a table from notes.
        let likeness = (
            header.names_all(&request.sought),
            !below.is_empty(),
            has_numbers && request.columns.is_empty(),
        );
        headers.push((likeness, header, sheet.name));
    }
    let best = headers.iter().map(|(likeness, ..)| *likeness).max();
    headers.retain(|(likeness, ..)| Some(*likeness) == best);
    let fitting = Vec::from_iter(
        headers
            .iter()
            .filter(|((has_columns, ..), ..)| *has_columns),
    );
    if fitting.len() > 1 {
        let names = listed(fitting.iter().map(|(.., name)| name));
        return Err(Error::data(format!(
            "the sheets {names} all have {}; choose one with --sheet",
            if request.columns.is_empty() {
                "a table"
            } else {
                "these columns"
            }
        )));
    }
    let (.., name) = header::likeliest(headers.into_iter(), |(_, header, _)| header)
        .ok_or_else(|| header::absent(request))?;
    Ok(name)
}

/// Gathers a sheet's cells into rows.
struct Rows<'a> {
    cells: XlsxCellReader<'a, Bytes>,
    last_row: u64,
    formulas: Formulas,
    /// The positions of the columns that have held a length of time.
    durations: BTreeSet<usize>,
    current: Option<SheetRow<'a>>,
    ended: bool,
}

impl<'a> Rows<'a> {
    fn of(
        workbook: &'a mut Xlsx<Bytes>,
        sheet: &str,
        request: &Request<'_>,
        is_stale: bool,
    ) -> Result<Self> {
        let cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        Ok(Self {
            cells,
            last_row: request.last_line.unwrap_or(u64::MAX),
            formulas: Formulas::new(is_stale),
            durations: BTreeSet::new(),
            current: None,
            ended: false,
        })
    }

    fn next(&mut self) -> Result<Option<SheetRow<'a>>> {
        while !self.ended {
            let cell = self
                .cells
                .next_cell_with_formula_metadata()
                .map_err(damaged)?;
            let Some(cell) = cell.filter(|cell| u64::from(cell.pos.0) < self.last_row) else {
                break;
            };

            let (number, position) = (cell.pos.0 as usize + 1, cell.pos.1 as usize);
            if position >= COLUMNS {
                return Err(Error::data(format!(
                    "row {number}: there are more columns than the limit of {COLUMNS}"
                )));
            }
            if cell.formula.is_some() {
                self.formulas.observe(number, position, &cell.value);
            }
            let Some(value) = Value::of(&cell.value) else {
                continue;
            };
            if matches!(
                (&cell.value, &value),
                (DataRef::DateTime(_), Value::Number(_))
            ) {
                self.durations.insert(position);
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

    /// The next `count` rows from the row `first` on that are not empty.
    fn head(&mut self, count: usize, first: usize) -> Result<Vec<SheetRow<'a>>> {
        let (mut head, mut cells) = (Vec::new(), 0);
        while head.len() < count && cells < HEAD_CELLS {
            let Some(row) = self.next()? else { break };
            if row.number >= first && !row.is_blank() {
                cells += row.values.len();
                head.push(row);
            }
        }
        Ok(head)
    }
}
