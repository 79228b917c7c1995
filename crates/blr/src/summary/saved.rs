//! A summary's serialized form.

use serde::{Deserialize, Serialize};

use super::Summary;
use crate::basis::Basis;
use crate::error::{Error, Result};
use crate::format::{Format, damaged, ranges_from_saved, ranges_to_saved};
use crate::frame::{Frame, Location};
use crate::reduce::Reduced;
use crate::rows::is_weight;
use crate::tile::Range;
use crate::triangle::Triangle;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Saved {
    format: Format,
    basis: Basis,
    rows: u64,
    weight: f64,
    ln_sigmas: f64,
    ranges: Vec<Option<Range>>,
    locations: Vec<Location>,
    frame: Frame,
    factor: Vec<Vec<f64>>,
}

impl From<Summary> for Saved {
    fn from(summary: Summary) -> Self {
        Self {
            format: Format,
            basis: summary.basis,
            rows: summary.rows,
            weight: summary.data.weight,
            ln_sigmas: summary.data.ln_sigmas,
            ranges: ranges_to_saved(&summary.data.ranges),
            locations: summary.locations,
            frame: summary.frame,
            factor: summary.data.factor.to_rows(),
        }
    }
}

impl TryFrom<Saved> for Summary {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let Saved {
            basis,
            rows,
            weight,
            ln_sigmas,
            locations,
            frame,
            ..
        } = saved;
        let outputs = frame.outputs.len();
        if !frame.suits(&basis) || !(1..=Basis::MAX_FEATURES).contains(&outputs) {
            return Err(damaged("frame"));
        }
        let is_location = |at: &Location| at.mean.is_finite() && is_weight(at.spread);
        if locations.len() != basis.inputs() + outputs || !locations.iter().all(is_location) {
            return Err(damaged("locations"));
        }
        let factor = Triangle::from_rows(&saved.factor, basis.features() + outputs);
        let factor = factor.ok_or_else(|| damaged("factor"))?;
        let has_data = ln_sigmas != 0.0 || factor.values().iter().any(|&value| value != 0.0);
        if !is_weight(weight) || !ln_sigmas.is_finite() || (weight == 0.0 && has_data) {
            return Err(damaged("weight"));
        }
        let ranges = ranges_from_saved(&saved.ranges, &basis)?;
        let data = Reduced {
            factor,
            weight,
            ln_sigmas,
            ranges,
        };
        Ok(Self {
            basis,
            frame,
            data,
            locations,
            rows,
        })
    }
}
