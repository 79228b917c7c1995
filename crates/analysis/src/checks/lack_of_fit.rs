//! Whether the residuals bend where the curve does not.

use super::autocorrelation;
use super::checkable::{Checkable, Statistics, judged};
use super::finding::Verdict;
use super::rows::CheckedRows;
use crate::results::Fault;
use crate::results::{Quantity, Warning};

pub fn judge(
    model: &dyn Checkable,
    statistics: &Statistics,
    rows: &CheckedRows,
) -> Option<Verdict> {
    let bend = judged(&statistics.bend, |bend| {
        let warning = Warning::new("lack-of-fit", "bend", Quantity::Probability(bend.p_value));
        (bend.p_value < rows.alarm).then_some((Fault::WrongCurve, warning))
    });
    let pattern = judged(&statistics.fit, |check| {
        if check.p_value >= rows.alarm || check.explained < 0.01 {
            return None;
        }
        // Where the noise is largest, a flexible curve gains much by chasing it.
        let is_fan = statistics.spread_stronger_than(check.p_value).is_some();
        // A wandering series looks like a curve too, but more terms do not tame it.
        let order = autocorrelation::judge(model, statistics, rows);
        let is_plain = match order {
            Some(Ok(Some((Fault::Serial | Fault::Persistence, _)))) => {
                model.is_tamed_by_more_terms(rows, check.explained)
            }
            _ => check.explained > 0.25 && !is_fan,
        };
        let fault = if is_plain {
            Fault::WrongCurve
        } else {
            Fault::Pattern
        };
        let warning = Warning::new(
            "lack-of-fit",
            "lack-of-fit",
            Quantity::Share(check.explained),
        );
        Some((
            fault,
            warning.with("p", Quantity::Probability(check.p_value)),
        ))
    });
    bend.or(pattern)
}
