//! Checks the reading options, for files and for tables in memory alike.

use conjugate_world::{Error, Result};

use crate::dates::DateFormat;
use crate::format::Format;
use crate::missing::Missing;
use crate::request::{Column, Request};
use crate::{dialect, filter, number, text};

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
        is_typed: false,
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
