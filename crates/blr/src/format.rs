//! What the serialized forms have in common.

use serde::{Deserialize, Serialize};

use crate::basis::Basis;
use crate::error::{Error, ErrorKind, Result};
use crate::tile::{EMPTY, Range};

/// The version number. It is written first, so a newer file is refused for that reason.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(crate) struct Format;

const VERSION: u32 = 1;

impl From<Format> for u32 {
    fn from(_: Format) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(version: u32) -> std::result::Result<Self, String> {
        if version == VERSION {
            return Ok(Self);
        }
        Err(format!(
            "this regression was saved in format {version}, and this version reads format {VERSION}"
        ))
    }
}

pub(crate) fn damaged(field: &str) -> Error {
    Error::new(
        ErrorKind::InvalidData,
        format!("the saved regression is damaged: `{field}` is not valid"),
    )
}

/// JSON has no infinity, so an empty range is written as null.
pub(crate) fn ranges_to_saved(ranges: &[Range]) -> Vec<Option<Range>> {
    ranges
        .iter()
        .map(|&range| (range != EMPTY).then_some(range))
        .collect()
}

pub(crate) fn ranges_from_saved(saved: &[Option<Range>], basis: &Basis) -> Result<Vec<Range>> {
    let is_range = |&(low, high): &Range| low <= high && low.is_finite() && high.is_finite();
    if saved.len() != basis.inputs() || !saved.iter().flatten().all(is_range) {
        return Err(damaged("ranges"));
    }
    Ok(saved.iter().map(|range| range.unwrap_or(EMPTY)).collect())
}
