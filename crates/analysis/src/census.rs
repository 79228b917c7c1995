//! What was counted, so that a reversed or mistaken column shows.

use crate::rows::{Role, Rows};

/// Sums over the rows of a model with one `y` and no inputs, each row by its weight.
#[derive(Debug, Clone, Copy, Default)]
pub struct Census {
    pub rows: f64,
    pub y: f64,
    pub trials: f64,
    pub exposure: f64,
    pub censored: f64,
}

impl Census {
    pub(crate) fn add(&mut self, rows: &Rows) {
        let weights = rows.column(Role::Weight);
        let total = |role| {
            let cells = rows.column(role).unwrap_or_default().iter();
            match weights {
                Some(weights) => cells
                    .zip(weights)
                    .map(|(cell, weight)| cell * weight)
                    .sum::<f64>(),
                None => cells.sum(),
            }
        };
        self.rows += weights.map_or(rows.len() as f64, |weights| weights.iter().sum());
        self.y += total(Role::Y);
        self.trials += total(Role::Trials);
        self.exposure += total(Role::Exposure);
        self.censored += total(Role::Censored);
    }
}
