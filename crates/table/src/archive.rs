//! A workbook as a ZIP archive: its size, and what calamine does not tell or would misread.

use std::fmt::Display;
use std::io::{self, Cursor, Read, Write};

use conjugate_world::{Error, Result};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::limits::{MIB, PART_BYTES, UNPACKED_BYTES};

const STYLES: &str = "xl/styles.xml";
/// How the number format "General" starts in other languages, such as `G/표준`.
const GENERAL: [&str; 7] = [
    "G/",
    "Standard",
    "Standaard",
    "Estándar",
    "Général",
    "Geral",
    "Yleinen",
];

/// Unpacks every part and discards it, because an archive may understate its sizes.
pub fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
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

pub fn too_large(verb: &str, limit: usize) -> Error {
    Error::data(format!(
        "the workbook {verb} more than the limit of {} MiB; save the sheet as CSV, which may be any size",
        limit / MIB
    ))
}

pub fn damaged(cause: impl Display) -> Error {
    Error::data(format!(
        "this cannot be read as an .xlsx workbook ({cause}); save it as .xlsx or as CSV"
    ))
}

fn part(bytes: &[u8], name: &str) -> Option<String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    io::read_to_string(archive.by_name(name).ok()?).ok()
}

/// Whether the program that wrote it left its formulas for a spreadsheet to calculate.
pub fn asks_for_calculation(bytes: &[u8]) -> bool {
    let flags = [r#"fullCalcOnLoad="1""#, r#"fullCalcOnLoad="true""#];
    part(bytes, "xl/workbook.xml").is_some_and(|text| flags.iter().any(|flag| text.contains(flag)))
}

/// calamine takes the letters of a translated "General" for those of a date.
pub fn with_general_in_english(bytes: Vec<u8>) -> Result<Vec<u8>> {
    const OPENING: &str = r#"formatCode=""#;
    let styles = part(&bytes, STYLES).unwrap_or_default();
    let pieces = styles.split(OPENING).map(|piece| match piece.find('"') {
        Some(end) if GENERAL.iter().any(|name| piece.starts_with(name)) => {
            format!("General{}", &piece[end..])
        }
        _ => piece.to_owned(),
    });
    let mended = Vec::from_iter(pieces).join(OPENING);
    if mended == styles {
        return Ok(bytes);
    }
    let repack = || -> zip::result::ZipResult<_> {
        let (mut old, mut new) = (
            ZipArchive::new(Cursor::new(&bytes))?,
            ZipWriter::new(Cursor::new(Vec::new())),
        );
        let styles = old.index_for_name(STYLES);
        for index in (0..old.len()).filter(|&index| Some(index) != styles) {
            new.raw_copy_file(old.by_index_raw(index)?)?;
        }
        new.start_file(STYLES, SimpleFileOptions::default())?;
        new.write_all(mended.as_bytes())?;
        Ok(new.finish()?.into_inner())
    };
    repack().map_err(damaged)
}
