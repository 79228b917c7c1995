//! What a check can find.

use crate::results::{SkipReason, Warning};

/// A check of the data warns when its p-value is below this.
pub const ALARM: f64 = 0.01;

/// What can be wrong. An earlier fault trips the checks of later ones, and so is the likelier cause.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// Outliers without which nothing else is wrong.
    StrayRows,
    /// A curve that is plainly of the wrong form.
    WrongCurve,
    Persistence,
    Scatter,
    UnequalNoise,
    Pattern,
    Shape,
    Alternation,
    FarRows,
}

pub type Finding = (Fault, Warning);

/// A check passes with `Ok(None)`, fails with what it found, or says why it did not run.
pub type Verdict = Result<Option<Finding>, SkipReason>;
