//! Keeps the rows of a model that has no sufficient statistic.

use std::sync::atomic::{AtomicUsize, Ordering};

use conjugate_table::Refusal;

use crate::rows::Rows;
use crate::setup::Setup;

const MOST_ROWS: usize = 1_000_000;

/// The raw columns of one group, kept because the model has no sufficient statistic.
pub type Columns = Vec<Vec<f64>>;

pub struct RetainedRows {
    /// No rows, with the columns that the model uses.
    blank: Rows,
    /// The number of rows kept so far, over all the groups.
    kept: AtomicUsize,
    /// The model's name in a refusal.
    model: &'static str,
    /// Advice shown when the table exceeds the row limit.
    advice: String,
}

impl RetainedRows {
    pub fn new(setup: &Setup, model: &'static str, advice: String) -> Self {
        Self {
            blank: Rows::new(setup.roles()),
            kept: AtomicUsize::new(0),
            model,
            advice,
        }
    }

    pub fn empty(&self) -> Columns {
        self.blank.columns.clone()
    }

    pub fn add(&self, columns: &mut Columns, rows: &Rows) -> Result<(), Refusal> {
        if self.kept.fetch_add(rows.len(), Ordering::Relaxed) + rows.len() > MOST_ROWS {
            let cause = format!(
                "{} keeps every row, so its limit is {MOST_ROWS}; {}",
                self.model, self.advice
            );
            return Err(Refusal {
                row: None,
                columns: Vec::new(),
                cause,
            });
        }
        Self::merge(columns, &rows.columns);
        Ok(())
    }

    pub fn merge(columns: &mut Columns, later: &Columns) {
        columns
            .iter_mut()
            .zip(later)
            .for_each(|(kept, new)| kept.extend(new));
    }

    pub fn rows(&self, columns: &Columns) -> Rows {
        Rows {
            columns: columns.clone(),
            ..self.blank.clone()
        }
    }
}
