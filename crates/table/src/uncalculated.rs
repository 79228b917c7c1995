//! Formulas that no spreadsheet has calculated. A program that writes one stores no value, or 0.

use std::collections::BTreeMap;

use calamine::DataRef;

#[derive(Default)]
struct Column {
    first_empty: Option<usize>,
    first_zero: Option<usize>,
    has_result: bool,
}

/// What the formulas of each column have held so far.
pub struct Formulas {
    /// Whether the workbook asks to be calculated when it is opened.
    is_stale: bool,
    columns: BTreeMap<usize, Column>,
}

impl Formulas {
    pub fn new(is_stale: bool) -> Self {
        Self {
            is_stale,
            columns: BTreeMap::new(),
        }
    }

    pub fn observe(&mut self, row: usize, position: usize, value: &DataRef<'_>) {
        let column = self.columns.entry(position).or_default();
        match value {
            DataRef::Empty => column.first_empty = column.first_empty.or(Some(row)),
            DataRef::Int(0) | DataRef::Float(0.0) => {
                column.first_zero = column.first_zero.or(Some(row))
            }
            _ => column.has_result = true,
        }
    }

    /// The row of a column's first such formula. One with any result was given its values by the program.
    pub fn first_uncalculated(&self, position: usize) -> Option<usize> {
        let column = self
            .columns
            .get(&position)
            .filter(|column| !column.has_result)?;
        column
            .first_empty
            .or(column.first_zero.filter(|_| self.is_stale))
    }
}
