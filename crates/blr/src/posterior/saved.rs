//! A posterior's serialized form.

use serde::{Deserialize, Serialize};

use super::{Evidence, Posterior};
use crate::basis::Basis;
use crate::error::{Error, Result};
use crate::evidence::surface::Optimum;
use crate::format::{Format, damaged, ranges_from_saved, ranges_to_saved};
use crate::frame::Frame;
use crate::noise::Noise;
use crate::rows::is_sigma;
use crate::tile::Range;
use crate::triangle::Triangle;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Saved {
    format: Format,
    basis: Basis,
    frame: Frame,
    factor: Vec<Vec<f64>>,
    noise: Noise,
    row_sigma: f64,
    ranges: Vec<Option<Range>>,
    evidence: Option<Evidence>,
    optimum: Option<Optimum>,
    perfect_fit: bool,
}

impl From<Posterior> for Saved {
    fn from(posterior: Posterior) -> Self {
        let Posterior {
            basis,
            frame,
            noise,
            row_sigma,
            evidence,
            optimum,
            perfect_fit,
            ..
        } = posterior;
        let (factor, ranges) = (
            posterior.factor.to_rows(),
            ranges_to_saved(&posterior.ranges),
        );
        Self {
            format: Format,
            basis,
            frame,
            factor,
            noise,
            row_sigma,
            ranges,
            evidence,
            optimum,
            perfect_fit,
        }
    }
}

impl TryFrom<Saved> for Posterior {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let Saved {
            basis,
            frame,
            noise,
            row_sigma,
            evidence,
            optimum,
            perfect_fit,
            ..
        } = saved;
        if !frame.suits(&basis) || frame.outputs.len() != 1 {
            return Err(damaged("frame"));
        }
        if !is_sigma(noise.scale()) || !is_sigma(row_sigma) {
            return Err(damaged("noise"));
        }
        let features = basis.features();
        let factor = Triangle::from_rows(&saved.factor, features + 1)
            .filter(|f| f[(features, features)] == 0.0);
        let factor = factor.ok_or_else(|| damaged("factor"))?;
        let (center, ranges) = (
            factor.regress(features, features),
            ranges_from_saved(&saved.ranges, &basis)?,
        );
        let posterior = Self {
            basis,
            frame,
            factor,
            center,
            noise,
            row_sigma,
            ranges,
            evidence,
            optimum,
            perfect_fit,
        };
        posterior
            .is_finite()
            .then_some(posterior)
            .ok_or_else(|| damaged("factor"))
    }
}
