//! The sizes past which a table is refused. `docs/tables.md` lists them.

pub const MIB: usize = 1 << 20;

/// As many as a spreadsheet has.
pub const COLUMNS: usize = 16_384;
pub const LINE_BYTES: usize = MIB;
/// Of a column's name or a label.
pub const NAME_BYTES: usize = 1000;
/// Different labels in one column, such as the subjects of a mixed model.
pub const LABELS: usize = 1_000_000;
/// The header is among this many of the first rows that are not empty.
pub const HEADER_ROWS: usize = 100;

pub const WORKBOOK_BYTES: usize = 128 * MIB;
pub const UNPACKED_BYTES: usize = 512 * MIB;
/// Of the styles and other parts that are held in memory, as a sheet's rows are not.
pub const PART_BYTES: usize = 128 * MIB;
pub const SHEETS: usize = 1000;
