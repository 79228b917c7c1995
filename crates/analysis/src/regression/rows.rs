//! Rows as the library takes them.

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{Basis, Column as Fault, Summary};
use conjugate_table::Refusal;
use conjugate_world::Result;

use crate::rows::{Role, Rows};

/// Calls `work` with the rows as the library takes them.
pub fn with_rows<T>(rows: &Rows, work: impl FnOnce(conjugate_blr::Rows<'_>) -> T) -> T {
    with_inputs(rows, &inputs(rows), work)
}

/// The same, with `inputs` in place of the rows' own.
pub fn with_inputs<T>(
    rows: &Rows,
    inputs: &Array2<f64>,
    work: impl FnOnce(conjugate_blr::Rows<'_>) -> T,
) -> T {
    let mut block = conjugate_blr::Rows::new(inputs, rows.column(Role::Y).unwrap_or_default());
    if let Some(weights) = rows.column(Role::Weight) {
        block = block.with_weights(weights);
    }
    let sigmas: Vec<f64> = (0..rows.len()).map_while(|row| rows.sigma(row)).collect();
    if !sigmas.is_empty() {
        block = block.with_sigmas(&sigmas);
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

/// The library's complaint about a block, with the place in the table's terms.
pub fn refusal(error: &conjugate_blr::Error, rows: &Rows) -> Refusal {
    let columns = match error.column() {
        Some(Fault::Input(index)) => Vec::from_iter(rows.positions(&[Role::X]).get(index).copied()),
        Some(Fault::Weight) => rows.positions(&[Role::Weight]),
        Some(Fault::Sigma) => rows.positions(&[Role::Sigma, Role::Precision]),
        _ => rows.positions(&[Role::Y, Role::X]),
    };
    let precision = error.row().and_then(|row| rows.cell(Role::Precision, row));
    let cause = match (error.column(), precision) {
        (Some(Fault::Sigma), Some(precision)) => {
            format!("a precision must be positive, not {precision}")
        }
        _ => error.message().to_owned(),
    };
    Refusal {
        row: error.row(),
        columns,
        cause,
    }
}

/// A row at which a formula has no value. Its variables are the columns with this `role`.
pub fn undefined(fault: conjugate_formula::Error, rows: &Rows, role: Role) -> Refusal {
    let positions = rows.positions(&[role]);
    Refusal {
        row: fault.row(),
        columns: fault
            .variables()
            .iter()
            .map(|&variable| positions[variable])
            .collect(),
        cause: fault.to_string(),
    }
}
