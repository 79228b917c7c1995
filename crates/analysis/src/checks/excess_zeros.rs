//! Whether more counts are zero than the model allows.

use super::checkable::{Checkable, Statistics, judged};
use super::finding::Verdict;
use super::rows::CheckedRows;
use crate::results::{Fault, Quantity, Warning};

pub fn judge(_: &dyn Checkable, statistics: &Statistics, rows: &CheckedRows) -> Option<Verdict> {
    judged(&statistics.zeros, |zeros| {
        let warning = Warning::new(
            "excess-zeros",
            "excess-zeros",
            Quantity::Count(zeros.observed.round() as u64),
        )
        .with("expected", Quantity::Number(zeros.expected))
        .with("p", Quantity::Probability(zeros.p_value));
        // A huge table would expose an excess that is too small to matter.
        (zeros.p_value < rows.alarm && zeros.observed > 1.05 * zeros.expected)
            .then_some((Fault::Zeros, warning))
    })
}
