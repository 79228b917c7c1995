//! What a check can find.

use crate::results::{Fault, SkipReason, Warning};

/// A check of the data warns when its p-value is below this.
pub const ALARM: f64 = 0.01;

/// A fault that is too weak to trip that can still spoil an interval, while a needless repair costs little.
/// So the checks that lead to a repair have these larger levels, which are tuned to keep both coverage and
/// the share of needless repairs in bounds. The first two are for two-sided tests of which only one side
/// counts, and the check of clusters has what they leave of the third.
pub const SERIAL_ALARM: f64 = 0.024;
pub const GROWTH_ALARM: f64 = 0.028;
pub const REPAIR_BUDGET: f64 = 0.047;

pub type Finding = (Fault, Warning);

/// A check passes with `Ok(None)`, fails with what it found, or says why it did not run.
pub type Verdict = Result<Option<Finding>, SkipReason>;
