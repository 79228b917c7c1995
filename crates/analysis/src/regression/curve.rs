//! A fitted curve, ready to predict at the study's level.

use conjugate_blr::ndarray::{ArrayView2, Axis, aview1};
use conjugate_blr::{Posterior, Predictions, Summary};
use conjugate_world::Result;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::results::Prediction;

#[derive(Debug, Clone)]
pub enum Predictor {
    Bayes(Box<Posterior>),
    /// Least squares, taken as exact.
    PlugIn(Box<Summary>),
}

impl Predictor {
    pub fn predict(&self, inputs: ArrayView2<'_, f64>) -> Result<Predictions> {
        Ok(match self {
            Self::Bayes(posterior) => posterior.predict(inputs)?,
            Self::PlugIn(summary) => summary.predict_plug_in(inputs)?,
        })
    }
}

impl From<Posterior> for Predictor {
    fn from(posterior: Posterior) -> Self {
        Self::Bayes(Box::new(posterior))
    }
}

#[derive(Debug, Clone)]
pub struct Curve {
    predictor: Predictor,
    level: f64,
}

pub fn as_column(values: &[f64]) -> ArrayView2<'_, f64> {
    aview1(values).insert_axis(Axis(1))
}

impl Curve {
    pub(super) fn new(predictor: impl Into<Predictor>, level: f64) -> Self {
        Self {
            predictor: predictor.into(),
            level,
        }
    }

    /// A prediction for each row of `inputs`.
    pub(super) fn at(&self, inputs: ArrayView2<'_, f64>) -> Result<Vec<Prediction>> {
        let predictions = self.predictor.predict(inputs)?;
        let (epistemic_sd, sd) = (predictions.epistemic_sd(), predictions.sd());
        let intervals = predictions
            .intervals(self.level)?
            .into_iter()
            .zip(predictions.epistemic_intervals(self.level)?);
        let rows = intervals
            .enumerate()
            .map(|(row, (interval, epistemic_interval))| Prediction {
                x: inputs.row(row).to_vec(),
                mean: predictions.mean()[row],
                epistemic_sd: epistemic_sd.as_ref().map(|sds| sds[row]),
                sd: sd.as_ref().map(|sds| sds[row]),
                interval,
                epistemic_interval,
                truth: None,
            });
        Ok(rows.collect())
    }

    /// A prediction for each value of a single input.
    pub fn along(&self, xs: impl IntoIterator<Item = f64>) -> Result<Vec<Prediction>> {
        self.at(as_column(&Vec::from_iter(xs)))
    }

    /// `count` whole curves from the posterior, each with a value for every x.
    pub fn draws(&self, xs: &[f64], count: usize, seed: u64) -> Result<Vec<Vec<f64>>> {
        let Predictor::Bayes(posterior) = &self.predictor else {
            return Ok(Vec::new());
        };
        let curves = posterior.sample_curves(xs, count, &mut StdRng::seed_from_u64(seed))?;
        Ok(curves
            .rows()
            .into_iter()
            .map(|curve| curve.to_vec())
            .collect())
    }
}
