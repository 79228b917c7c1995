//! The shift and scale of one input.

use serde::{Deserialize, Serialize};

/// The map x ↦ (x − center)/scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Axis {
    pub center: f64,
    pub scale: f64,
}

impl Axis {
    pub const IDENTITY: Self = Self {
        center: 0.0,
        scale: 1.0,
    };
}
