//! One table, from its path to its rows.

use std::path::Path;

use conjugate_world::{Error, Result, World, is_standard_input};

use crate::dates::DateFormat;
use crate::format::Format;
use crate::input::{Container, Input};
use crate::missing::Missing;
use crate::request::{Column, Consumer, Receipt, Request};
use crate::survey::Survey;
use crate::{delimited, dialect, filter, number, text, workbook};

/// Hands every usable row to `consume`.
pub fn read(
    world: &dyn World,
    path: &Path,
    format: &Format,
    columns: &[Column],
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    let request = request(format, columns)?;
    let mut run = || {
        let mut input = Input::new(world.open(path)?);
        let receipt = match input.container()? {
            Container::Text => delimited::read(&mut input, &request, consume)?,
            Container::Zip => workbook::read(&mut input, &request, consume)?,
        };
        Ok(Receipt {
            sha256: input.sha256()?,
            ..receipt
        })
    };
    run().map_err(|error: Error| error.at(name(path)))
}

/// What the table's columns hold, `names` first. A pipe can still be read afterwards.
pub fn survey(world: &dyn World, path: &Path, format: &Format, names: &[String]) -> Result<Survey> {
    let columns = Column::labels(names);
    let request = Request {
        is_survey: true,
        ..request(format, &columns)?
    };
    let run = || {
        let mut input = Input::new(world.peek(path)?);
        match input.container()? {
            Container::Text => delimited::survey(&mut input, &request),
            Container::Zip => workbook::survey(&mut input, &request),
        }
    };
    run().map_err(|error| error.at(name(path)))
}

/// What is asked for, with the options checked.
pub fn request<'a>(format: &'a Format, columns: &'a [Column]) -> Result<Request<'a>> {
    if let Some((first, last)) = format
        .first_line
        .zip(format.last_line)
        .filter(|(first, last)| first > last)
    {
        return Err(Error::usage(format!(
            "--first-line {first} comes after --last-line {last}"
        )));
    }
    let condition = format.filter.as_deref().map(filter::parse).transpose()?;
    let tested = Column::labels(condition.as_ref().map_or(&[], |own| own.columns()));
    Ok(Request {
        columns,
        sought: [columns, &tested].concat(),
        condition,
        is_survey: false,
        watches: format.watches,
        encoding: text::encoding(format.encoding.as_deref())?,
        sheet: format.sheet.as_deref(),
        delimiter: format
            .delimiter
            .as_deref()
            .map(dialect::delimiter)
            .transpose()?,
        decimal: format.decimal.as_deref().map(number::mark).transpose()?,
        success: format.success.as_deref(),
        missing: Missing::new(&format.missing, format.success.as_deref()),
        date_format: DateFormat::new(format.date_format.as_deref()),
        utc_offset: format.utc_offset,
        no_header: format.no_header,
        first_line: format.first_line,
        last_line: format.last_line,
    })
}

fn name(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}
