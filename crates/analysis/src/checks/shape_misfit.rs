//! Whether the observations, or a regression's residuals, have the shape that the model assumes.

use conjugate_distributions::{Departure, ShapeCheck};

use super::checkable::{Checkable, Shape, Statistics, judged};
use super::finding::Verdict;
use super::rows::CheckedRows;
use crate::results::Fault;
use crate::results::{Quantity, Warning};

pub fn judge(_: &dyn Checkable, statistics: &Statistics, rows: &CheckedRows) -> Option<Verdict> {
    judged(&statistics.shape, |shape| {
        is_misfit(&shape.check, rows).then(|| (Fault::Shape, warning(shape, rows)))
    })
}

pub fn is_misfit(check: &ShapeCheck, rows: &CheckedRows) -> bool {
    check.p_value < rows.alarm && check.distance > 0.03
}

fn warning(shape: &Shape, rows: &CheckedRows) -> Warning {
    let check = &shape.check;
    // Sugden, Smith and Jones's refinement of Cochran's rule.
    let is_sound = shape.is_of_mean && rows.total >= 28.0 + 25.0 * check.skewness.powi(2);
    let departure = match check.departure {
        Departure::RightSkew => "right",
        Departure::LeftSkew => "left",
        Departure::HeavyTails => "heavy",
        Departure::Flat => "flat",
        Departure::RisingHazard => "rising",
        Departure::FallingHazard => "falling",
        _ => "other",
    };
    let topic = if shape.is_of_noise {
        "noise-shape"
    } else {
        "shape-misfit"
    };
    Warning::new("shape-misfit", topic, Quantity::Probability(check.p_value))
        .with("departure", Quantity::Text(departure.to_owned()))
        .with(
            "spoils",
            Quantity::Text(if is_sound { "forecasts" } else { "all" }.to_owned()),
        )
        .with("at", Quantity::Number(check.value))
        .with("observed", Quantity::Counted(check.observed))
        .with("predicted", Quantity::Share(check.predicted))
}
