//! Cells that are merged down a column of a sheet. Only the top one holds the value that they all show.

use calamine::Dimensions;

use crate::field::{Field, Reader};
use crate::sheet_row::{SheetRow, Value};

pub struct Merged<'a> {
    /// The ranges that no row has reached yet, the topmost last.
    waiting: Vec<Dimensions>,
    /// For each range that the rows are passing through: its column, its last row and its value.
    open: Vec<(usize, usize, Value<'a>)>,
}

impl<'a> Merged<'a> {
    pub fn new(mut ranges: Vec<Dimensions>) -> Self {
        ranges.retain(|range| range.start.0 < range.end.0);
        ranges.sort_by_key(|range| std::cmp::Reverse(range.start));
        Self {
            waiting: ranges,
            open: Vec::new(),
        }
    }

    /// Gives the next row of data the values that are merged down into it.
    ///
    /// A number that spans several rows is still one measurement. So numbers are handed down only
    /// to a row that has a number of its own among the `fields`, as a dose is to its responses.
    pub fn fill(&mut self, row: &mut SheetRow<'a>, fields: &[Field<'_>]) {
        self.open.retain(|(_, last, _)| *last >= row.number);
        let is_measured = |field: &&Field<'_>| !matches!(field.reader, Reader::Label);
        let has_own_measurement = fields
            .iter()
            .filter(is_measured)
            .any(|field| row.value(field.position).is_some());
        for (position, _, value) in &self.open {
            let is_withheld =
                |field: &Field<'_>| field.position == *position && is_measured(&field);
            if has_own_measurement || !fields.iter().any(is_withheld) {
                row.fill(*position, value);
            }
        }
        // calamine counts rows from 0.
        let has_begun = |range: &mut Dimensions| (range.start.0 as usize) < row.number;
        while let Some(Dimensions { start, end }) = self.waiting.pop_if(has_begun) {
            let position = start.1 as usize;
            let is_new = self.open.iter().all(|(own, ..)| *own != position);
            if let Some(value) = row.value(position)
                && is_new
                && start.0 as usize + 1 == row.number
            {
                self.open
                    .push((position, end.0 as usize + 1, value.clone()));
            }
        }
    }
}
