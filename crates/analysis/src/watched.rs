//! The unused columns that look like a design, with the rows that they belong to.

use conjugate_table::{Column, Kind, WATCHED_ROWS, Watched, is_year};

use crate::rows::{Role, Rows};
use crate::time::column::{TimeColumn, rising};
use crate::time::step::TimeStep;

/// Of a long table, it holds a uniform sample of runs of rows.
pub struct WatchedRows {
    pub columns: Vec<Column>,
    /// For each column, its cell in each row. A label is its hash, and a missing cell is NaN.
    pub cells: Vec<Vec<f64>>,
    pub rows: Rows,
    depths: Vec<u32>,
    /// One row in 2 to this power is kept.
    depth: u32,
}

impl WatchedRows {
    pub fn new(roles: Vec<Role>) -> Self {
        Self {
            columns: Vec::new(),
            cells: Vec::new(),
            rows: Rows::new(roles),
            depths: Vec::new(),
            depth: 0,
        }
    }

    /// `block` has the rows as they are modelled.
    pub fn offer(&mut self, watched: &Watched, block: &Rows) {
        if self.columns.is_empty() {
            self.columns.clone_from(&watched.columns);
            self.cells = vec![Vec::new(); self.columns.len()];
        }
        let taken = Vec::from_iter(
            (0..watched.rows.len()).filter(|&own| watched.rows[own].1 >= self.depth),
        );
        self.rows
            .append(&block.select(taken.iter().map(|&own| watched.rows[own].0)));
        self.rows.categories.clone_from(&block.categories);
        self.depths
            .extend(taken.iter().map(|&own| watched.rows[own].1));
        for (cells, more) in self.cells.iter_mut().zip(&watched.cells) {
            cells.extend(taken.iter().map(|&own| more[own]));
        }
        while self.depth < watched.depth || self.depths.len() > 2 * WATCHED_ROWS {
            self.depth += 1;
            let kept = Vec::from_iter(
                (0..self.depths.len()).filter(|&row| self.depths[row] >= self.depth),
            );
            self.rows = self.rows.select(kept.iter().copied());
            self.depths = kept.iter().map(|&row| self.depths[row]).collect();
            self.cells
                .iter_mut()
                .for_each(|cells| *cells = kept.iter().map(|&row| cells[row]).collect());
        }
    }

    /// A column of dates or years that gives each row of each of so many `groups` a time of its own. With
    /// it come the rows in the order of that time, unless they are in that order already.
    pub fn time(&self, groups: usize) -> Option<(String, Option<Rows>)> {
        self.columns
            .iter()
            .zip(&self.cells)
            .find_map(|(column, cells)| {
                let is_date = column.kind == Kind::Date;
                let is_time = |&cell: &f64| {
                    if is_date {
                        cell.is_finite()
                    } else {
                        column.kind == Kind::Number && is_year(cell)
                    }
                };
                if !cells.iter().all(is_time) {
                    return None;
                }
                let members = self.rows.membership(groups).into_iter();
                let mut series = Vec::from_iter(
                    members.map(|own| Vec::from_iter(own.into_iter().map(|row| cells[row]))),
                );
                let is_in_order = series
                    .iter()
                    .all(|times| times.is_sorted() || times.iter().rev().is_sorted());
                series
                    .iter_mut()
                    .for_each(|times| times.sort_by(f64::total_cmp));
                let time = TimeColumn {
                    name: column.name.clone(),
                    input: None,
                    is_stated: false,
                    utc_offset: is_date.then_some(0),
                };
                TimeStep::find(&series, &time)?;
                let sorted = (!is_in_order).then(|| self.rows.select(rising(cells).into_iter()));
                (is_in_order || self.depth == 0).then_some((time.name, sorted))
            })
    }
}
