//! When a check of the data warns.

use crate::results::{Quantity, Warning};

/// A check of the data warns when its p-value is below this.
pub const ALARM: f64 = 0.01;

/// Warns if the data's sd is `ratio` times a σ that was taken as known, and that is no accident.
pub fn noise_mismatch(ratio: f64, p_value: f64, alarm: f64) -> Option<Warning> {
    // Millions of rows would expose a σ that is off by too little to matter.
    let matters = p_value < alarm && (ratio - 1.0).abs() > 0.02;
    matters.then(|| {
        Warning::new("noise-mismatch", "noise-mismatch", Quantity::Number(ratio))
            .with("p", Quantity::Probability(p_value))
    })
}
