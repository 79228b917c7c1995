//! Whether a single row decides a fit to outcomes or counts.

use super::checkable::{Checkable, Statistics, judged};
use super::finding::Verdict;
use super::rows::CheckedRows;
use crate::results::{Fault, Quantity, Warning};

pub fn judge(_: &dyn Checkable, statistics: &Statistics, rows: &CheckedRows) -> Option<Verdict> {
    judged(&statistics.influence, |&(found, line)| {
        // In a short table any row may move the fit by an sd. So the row must also be a surprise, or
        // lie so far out that the curve follows it wherever it is.
        let decides = found.shift > 1.0 && (found.p_value < rows.alarm || found.leverage > 0.9);
        let warning = Warning::new(
            "influential-row",
            "influential-row",
            Quantity::Number(found.shift),
        );
        decides.then(|| {
            (
                Fault::FarRows,
                Warning {
                    lines: vec![line],
                    ..warning.with("line", Quantity::Count(line))
                },
            )
        })
    })
}
