//! Which unused columns could be part of a design.

use std::collections::HashMap;

use conjugate_table::{Column, Kind, Naming, is_year};

use crate::rows::{Role, Rows};

/// A column whose values recur, as the numbers of its labels.
pub struct Labels {
    pub column: Column,
    pub naming: Naming,
    /// One for each row, from 0.
    pub numbers: Vec<usize>,
    pub count: usize,
}

impl Labels {
    /// `None` unless a `column` with these `cells` looks like a design of these `rows`.
    pub fn of(
        column: &Column,
        cells: impl Iterator<Item = f64> + Clone,
        rows: &Rows,
    ) -> Option<Self> {
        let (mut known, mut sizes) = (HashMap::new(), Vec::<usize>::new());
        let mut last = (f64::INFINITY.to_bits(), 0);
        let numbers = Vec::from_iter(cells.clone().map(|cell| {
            if cell.to_bits() != last.0 {
                last = (
                    cell.to_bits(),
                    *known.entry(cell.to_bits()).or_insert(sizes.len()),
                );
                sizes.resize(sizes.len().max(last.1 + 1), 0);
            }
            sizes[last.1] += 1;
            last.1
        }));
        let (count, naming) = (sizes.len(), Naming::of(&column.name));
        let missing = known
            .get(&f64::NAN.to_bits())
            .map_or(0, |&label| sizes[label]);
        let recurs = count >= 2 && 4 * count <= 3 * numbers.len() && 10 * missing <= numbers.len();
        // Whole numbers are more often something that was counted, unless they were plainly laid out.
        let is_laid_out = || {
            sizes.iter().all(|&size| size == sizes[0])
                || numbers.is_sorted()
                || cells.clone().all(is_year)
        };
        let is_design =
            recurs && (column.kind != Kind::Number || naming != Naming::Other || is_laid_out());
        let labels = Self {
            column: column.clone(),
            naming,
            numbers,
            count,
        };
        (is_design && !labels.restate(rows)).then_some(labels)
    }

    /// Whether they only put the response or an input into classes, or are another name for it.
    fn restate(&self, rows: &Rows) -> bool {
        // Batches may differ so much that their values never overlap.
        if self.naming == Naming::Unit {
            return false;
        }
        let y = Vec::from_iter((0..rows.len()).map(|row| rows.columns[0][row] / rows.size(row)));
        let of_y = self.ranges(&y);
        let are_apart = |ranges: &[(f64, f64)]| ranges.windows(2).all(|pair| pair[0].1 < pair[1].0);
        // The few rows of a table of totals are often apart because their labels matter.
        let classes_y = are_apart(&of_y) && rows.size_role().is_none() && rows.len() > 8;
        classes_y
            || of_y.iter().all(|(low, high)| low == high)
            || rows.all(Role::X).any(|x| are_apart(&self.ranges(x)))
    }

    /// Each label's lowest and highest of the `values`, in order.
    fn ranges(&self, values: &[f64]) -> Vec<(f64, f64)> {
        let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); self.count];
        for (&label, &value) in self.numbers.iter().zip(values) {
            ranges[label] = (ranges[label].0.min(value), ranges[label].1.max(value));
        }
        ranges.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranges
    }
}
