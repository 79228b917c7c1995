//! Whether a linear regression's response is really a yes or a no, or a count.

use super::checkable::{Checkable, Counts, Statistics};
use super::finding::Verdict;
use super::rows::CheckedRows;
use crate::results::{Fault, Quantity, Warning};

/// Many measurements are whole numbers, so counts are a fault only where the model expects this share of
/// them to be negative.
const NOTICEABLE: f64 = 0.025;

pub fn yes_or_no(_: &dyn Checkable, statistics: &Statistics, _: &CheckedRows) -> Option<Verdict> {
    let Counts::YesOrNo(low, high) = *statistics.counts.as_ref()? else {
        return None;
    };
    let warning = Warning::new("yes-no-response", "yes-no-response", Quantity::Number(low));
    Some(Ok(Some((
        Fault::YesOrNo,
        warning.with("high", Quantity::Number(high)),
    ))))
}

pub fn counts(_: &dyn Checkable, statistics: &Statistics, _: &CheckedRows) -> Option<Verdict> {
    let Counts::Negative(share) = *statistics.counts.as_ref()? else {
        return None;
    };
    let warning = Warning::new("count-response", "count-response", Quantity::Share(share));
    Some(Ok((share > NOTICEABLE).then_some((Fault::Counts, warning))))
}
