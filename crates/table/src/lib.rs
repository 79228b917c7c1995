//! Internal to `conjugate`: this crate promises nothing.
//!
//! Reads the columns in use from a table as people save them, a block of rows at a time.
//!
//! ```text
//! input ─► text ─► delimited ─┐ rows              batches
//!   └────► workbook ──────────┴─► header, layout ─► batch ─► delivery ─► the caller
//! ```

mod archive;
mod batch;
mod caption;
mod cell;
mod cells;
mod computed;
mod dates;
mod decimal;
mod delimited;
mod delivery;
mod dialect;
mod field;
mod filter;
mod format;
mod frame;
mod header;
mod input;
mod layout;
mod limits;
mod merged;
mod missing;
mod number;
mod options;
mod profile;
mod read;
mod record;
mod request;
mod sample;
mod sentinels;
mod sheet_row;
mod survey;
#[cfg(test)]
mod tests;
mod text;
mod totals;
mod uncalculated;
mod watched;
mod workbook;

pub use cells::Cells;
pub use dates::read_date;
pub use format::Format;
pub use frame::Frame;
pub use profile::Profile;
pub use read::{read, survey};
pub use request::{Block, Column, Consumer, Kind, Receipt, Refusal, Skipped, Watched};
pub use survey::Survey;
pub use watched::{Naming, WATCHED_ROWS, is_year};
