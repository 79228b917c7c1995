//! Whether neighbouring rows resemble each other more, or less, than independent ones would.

use conjugate_blr::OrderCheck;

use super::checkable::{Checkable, Statistics};
use super::finding::{Finding, SERIAL_ALARM, Verdict};
use super::rows::CheckedRows;
use crate::results::Fault;
use crate::results::{Quantity, Warning};

pub fn judge(_: &dyn Checkable, statistics: &Statistics, rows: &CheckedRows) -> Option<Verdict> {
    let verdicts = statistics.orders.iter().enumerate().map(|(index, order)| {
        order.map(|check| {
            // In a fan the few largest residuals decide the statistic, so the stronger sign leads.
            let is_fan = statistics
                .spread_stronger_than(check.p_value)
                .is_some_and(|spread| spread.can_grow);
            let (fault, warning) = finding(check, rows, index == 0 && rows.has_time)?;
            Some((
                if is_fan {
                    fault.max(Fault::Pattern)
                } else {
                    fault
                },
                warning,
            ))
        })
    });
    verdicts.reduce(|first, next| {
        if matches!(first, Ok(None)) {
            next
        } else {
            first
        }
    })
}

/// Huge tables expose a correlation that changes no interval, so a small one passes.
pub fn finding(check: OrderCheck, rows: &CheckedRows, is_in_time: bool) -> Option<Finding> {
    let (fault, topic) = match check.correlation {
        0.1.. if is_in_time && check.p_value < rows.repair_alarm(SERIAL_ALARM) => {
            (Fault::Serial, "autocorrelation")
        }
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
