//! Totals of the rows that were read. The page states them, so that a reversed or mistaken column shows.

use crate::rows::{Role, Rows};

/// Sums over the rows of a model with no inputs, each row by its weight.
#[derive(Debug, Clone, Copy, Default)]
pub struct ResponseTotals {
    pub rows: f64,
    /// Of the first `y` column.
    pub y: f64,
    /// Of all of them, where each is a category.
    pub categories: f64,
    pub trials: f64,
    pub exposure: f64,
    pub censored: f64,
}

impl ResponseTotals {
    pub(crate) fn add(&mut self, rows: &Rows) {
        let weights = rows.column(Role::Weight);
        let sum = |column: &[f64]| {
            let cells = column.iter();
            match weights {
                Some(weights) => cells
                    .zip(weights)
                    .map(|(cell, weight)| cell * weight)
                    .sum::<f64>(),
                None => cells.sum(),
            }
        };
        let total = |role| sum(rows.column(role).unwrap_or_default());
        self.categories += rows.all(Role::Y).map(sum).sum::<f64>();
        self.rows += weights.map_or(rows.len() as f64, |weights| weights.iter().sum());
        self.y += total(Role::Y);
        self.trials += total(Role::Trials);
        self.exposure += total(Role::Exposure);
        self.censored += total(Role::Censored);
    }
}
