//! Whether counts vary more from row to row than one rate or proportion allows.

use super::checkable::{Checkable, Statistics, judged};
use super::finding::Verdict;
use super::rows::CheckedRows;
use crate::results::Fault;
use crate::results::{Quantity, Warning};

pub fn judge(_: &dyn Checkable, statistics: &Statistics, rows: &CheckedRows) -> Option<Verdict> {
    judged(&statistics.dispersion, |found| {
        (found.p_value < rows.alarm && found.ratio > 1.1).then(|| {
            let warning = Warning::new(
                "overdispersion",
                "overdispersion",
                Quantity::Number(found.ratio),
            );
            (
                Fault::Scatter,
                warning.with("p", Quantity::Probability(found.p_value)),
            )
        })
    })
}
