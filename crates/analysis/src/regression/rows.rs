//! Rows as the library takes them.

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{Basis, Summary};
use conjugate_world::Result;

use crate::rows::{Role, Rows};

/// Calls `work` with the rows as the library takes them.
pub fn with_rows<T>(rows: &Rows, work: impl FnOnce(conjugate_blr::Rows<'_>) -> T) -> T {
    let inputs = inputs(rows);
    let mut block = conjugate_blr::Rows::new(&inputs, rows.column(Role::Y).unwrap_or_default());
    if let Some(weights) = rows.column(Role::Weight) {
        block = block.with_weights(weights);
    }
    if let Some(sigmas) = rows.column(Role::Sigma) {
        block = block.with_sigmas(sigmas);
    }
    work(block)
}

pub fn inputs(rows: &Rows) -> Array2<f64> {
    let columns: Vec<_> = rows.all(Role::X).collect();
    Array2::from_shape_fn((columns.len(), rows.len()), |(input, row)| {
        columns[input][row]
    })
    .reversed_axes()
}

pub fn summarize(basis: &Basis, rows: &Rows) -> Result<Summary> {
    Ok(with_rows(rows, |rows| {
        Summary::from_rows(basis.clone(), rows)
    })?)
}
