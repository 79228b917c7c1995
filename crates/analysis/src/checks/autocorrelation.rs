//! Whether neighbouring rows resemble each other more, or less, than independent ones would.

use conjugate_blr::OrderCheck;

use super::checkable::{Checkable, Statistics};
use super::finding::{Fault, Finding, Verdict};
use super::rows::CheckedRows;
use crate::results::{Quantity, Warning};

pub fn judge(_: &dyn Checkable, statistics: &Statistics, rows: &CheckedRows) -> Option<Verdict> {
    let verdicts = statistics
        .orders
        .iter()
        .map(|order| order.map(|check| finding(check, rows)));
    verdicts.reduce(|first, next| {
        if matches!(first, Ok(None)) {
            next
        } else {
            first
        }
    })
}

/// Huge tables expose a correlation that changes no interval, so a small one passes.
pub fn finding(check: OrderCheck, rows: &CheckedRows) -> Option<Finding> {
    let (fault, topic) = match check.correlation {
        _ if check.p_value >= rows.alarm => return None,
        0.1.. => (Fault::Persistence, "autocorrelation"),
        ..-0.1 => (Fault::Alternation, "alternation"),
        _ => return None,
    };
    let warning = Warning::new(
        "autocorrelation",
        topic,
        Quantity::Number(check.correlation),
    );
    Some((
        fault,
        warning.with("p", Quantity::Probability(check.p_value)),
    ))
}
