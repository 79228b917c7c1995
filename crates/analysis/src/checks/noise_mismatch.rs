//! Whether the rows scatter as much as a known σ says that they should.

use super::checkable::{Checkable, Statistics, judged};
use super::finding::Verdict;
use super::rows::CheckedRows;
use crate::results::Fault;
use crate::results::{Quantity, Warning};

pub fn judge(_: &dyn Checkable, statistics: &Statistics, rows: &CheckedRows) -> Option<Verdict> {
    judged(&statistics.noise, |noise| {
        // Millions of rows would expose a σ that is off by too little to matter.
        (noise.p_value < rows.whole_alarm && (noise.ratio - 1.0).abs() > 0.02).then(|| {
            let warning = Warning::new(
                "noise-mismatch",
                "noise-mismatch",
                Quantity::Number(noise.ratio),
            );
            (
                Fault::Scatter,
                warning.with("p", Quantity::Probability(noise.p_value)),
            )
        })
    })
}
