//! Whether the noise is larger at one end of the curve than at the other.

use super::checkable::{Checkable, Spread, Statistics, judged};
use super::finding::{GROWTH_ALARM, Verdict};
use super::rows::CheckedRows;
use crate::results::Fault;
use crate::results::{Quantity, Warning};

pub fn judge(_: &dyn Checkable, statistics: &Statistics, rows: &CheckedRows) -> Option<Verdict> {
    judged(
        &statistics.spread,
        |Spread {
             check,
             is_along_input,
             can_grow,
         }| {
            let ratio = check.ratio.max(check.ratio.recip());
            let half = if check.ratio > 1.0 { "upper" } else { "lower" };
            let along = if *is_along_input { "input" } else { "fitted" };
            let alarm = if *can_grow {
                rows.repair_alarm(GROWTH_ALARM)
            } else {
                rows.alarm
            };
            (check.p_value < alarm && ratio >= 1.25).then(|| {
                let warning =
                    Warning::new("unequal-noise", "unequal-noise", Quantity::Number(ratio))
                        .with("p", Quantity::Probability(check.p_value))
                        .with("half", Quantity::Text(half.to_owned()))
                        .with("along", Quantity::Text(along.to_owned()));
                (Fault::UnequalNoise, warning)
            })
        },
    )
}
