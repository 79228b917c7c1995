//! Internal to `conjugate-report`: this crate promises nothing.
//!
//! Reads the columns in use from a table as people save them, a block of rows at a time.
//!
//! ```text
//! input ─► text ─► delimited ─┐ rows              batches
//!   └────► workbook ──────────┴─► header, layout ─► batch ─► delivery ─► the caller
//! ```

mod batch;
mod caption;
mod cell;
mod decimal;
mod delimited;
mod delivery;
mod header;
mod input;
mod layout;
mod limits;
mod number;
mod read;
mod record;
mod request;
#[cfg(test)]
mod tests;
mod text;
mod totals;
mod workbook;

pub use read::read;
pub use request::{Block, Column, Consumer, Format, Kind, Receipt, Refusal};
