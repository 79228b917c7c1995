//! Keeps the rows of a model that has no sufficient statistic.

use std::sync::atomic::{AtomicUsize, Ordering};

use conjugate_table::Refusal;
use conjugate_world::Result;

use crate::job::Job;
use crate::rows::Rows;

const MOST_ROWS: usize = 1_000_000;

/// What stands in for a group's statistics.
pub type Columns = Vec<Vec<f64>>;

pub struct Keeper {
    blank: Rows,
    /// Over all the groups.
    kept: AtomicUsize,
    model: &'static str,
    /// What larger tables can do.
    way_out: &'static str,
}

impl Keeper {
    pub fn new(job: &Job<'_>, model: &'static str, way_out: &'static str) -> Result<Self> {
        job.plan.refuse(
            &["save", "resume"],
            &format!("{model} has no sufficient statistic to store"),
        )?;
        Ok(Self {
            blank: Rows::new(job.setup.roles()),
            kept: AtomicUsize::new(0),
            model,
            way_out,
        })
    }

    pub fn empty(&self) -> Columns {
        self.blank.columns.clone()
    }

    pub fn add(&self, columns: &mut Columns, rows: &Rows) -> std::result::Result<(), Refusal> {
        if self.kept.fetch_add(rows.len(), Ordering::Relaxed) + rows.len() > MOST_ROWS {
            let cause = format!(
                "{} keeps every row, so its limit is {MOST_ROWS}; {}",
                self.model, self.way_out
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
