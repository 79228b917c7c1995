//! A fitted curve, ready to predict at the study's level.

use std::sync::Arc;

use conjugate_blr::ndarray::{ArrayView2, Axis, aview1};
use conjugate_blr::{Calibration, NoiseProfile, Predictions, Univariate};
use conjugate_formula::Transform;
use conjugate_world::{Error, Result};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rayon::prelude::*;

use super::design::Design;
use super::posterior::{CurvePosterior, NEEDS_ONE_MODEL};
use crate::posterior::{Distribution, NewRow, center};
use crate::results::{Forecast, NamedValues, NoiseSource, Prediction, Predictive};
use crate::rows::{Role, Sample};

/// What is known of a new row's own noise.
#[derive(Debug, Clone)]
pub enum RowNoise {
    /// The model says. It is this many σ where the rows share one noise.
    Modelled(f64),
    Interpolated(NoiseProfile),
    Unknown,
    /// It is a study's own error, which is no part of the range of a new study's true value.
    Excluded,
}

impl RowNoise {
    /// `typical` is that of all the rows, which the sample may not hold.
    pub fn new(sample: &Sample, has_column: bool, typical: f64) -> Result<Self> {
        let rows = &sample.rows;
        let used = || (0..rows.len()).filter(|&row| rows.weight(row) > 0.0);
        let sigmas: Vec<f64> = used().filter_map(|row| rows.sigma(row)).collect();
        let is_constant = !sigmas.is_empty()
            && sigmas
                .iter()
                .all(|sigma| (sigma / typical - 1.0).abs() < 1e-9);
        Ok(match Vec::from_iter(rows.all(Role::X))[..] {
            _ if !has_column || is_constant => Self::Modelled(typical),
            [x] if sample.is_representative && !sigmas.is_empty() => Self::Interpolated(
                NoiseProfile::new(&Vec::from_iter(used().map(|row| x[row])), &sigmas)?,
            ),
            _ => Self::Unknown,
        })
    }
}

#[derive(Clone)]
pub struct Curve {
    pub(super) posterior: Arc<dyn CurvePosterior>,
    pub(super) design: Design,
    noise: RowNoise,
    /// The response's, unless it is modelled as it is.
    transform: Option<Transform>,
    level: f64,
}

pub fn as_column(values: &[f64]) -> ArrayView2<'_, f64> {
    aview1(values).insert_axis(Axis(1))
}

impl Curve {
    pub(super) fn new(posterior: Arc<dyn CurvePosterior>, level: f64) -> Self {
        Self {
            posterior,
            design: Design::Whole,
            noise: RowNoise::Modelled(1.0),
            transform: None,
            level,
        }
    }

    pub(super) fn with(self, design: Design, noise: RowNoise) -> Self {
        Self {
            design,
            noise,
            ..self
        }
    }

    pub(super) fn transformed(self, transform: Option<Transform>) -> Self {
        Self { transform, ..self }
    }

    pub(super) fn transform(&self) -> Option<&Transform> {
        self.transform.as_ref()
    }

    pub(super) fn level(&self) -> f64 {
        self.level
    }

    /// A value on the model's scale, in the response's own units.
    pub fn undo(&self, value: f64) -> f64 {
        self.transform().map_or(value, |own| own.undo(value))
    }

    /// Whether the formula has a value at this x.
    pub fn reaches(&self, x: f64) -> bool {
        self.design.inputs(as_column(&[x])).is_ok()
    }

    /// Another model of the same rows.
    pub(super) fn other(&self, posterior: Arc<dyn CurvePosterior>, design: &Design) -> Self {
        Self::new(posterior, self.level)
            .with(design.clone(), self.noise.clone())
            .transformed(self.transform.clone())
    }

    /// Whether a prediction has an interval for a new observation, and not only for the curve.
    pub fn knows_noise(&self) -> bool {
        !matches!(self.noise, RowNoise::Unknown)
    }

    pub fn noise_source(&self, given: Option<f64>) -> Option<NoiseSource> {
        given.map(|_| NoiseSource::Given).or(match self.noise {
            RowNoise::Modelled(_) => None,
            RowNoise::Interpolated(_) => Some(NoiseSource::Interpolated),
            RowNoise::Unknown => Some(NoiseSource::Unknown),
            RowNoise::Excluded => Some(NoiseSource::Excluded),
        })
    }

    /// A prediction for each row of `inputs`.
    pub(super) fn at(&self, inputs: ArrayView2<'_, f64>) -> Result<Vec<Prediction>> {
        self.at_with(inputs, &[], &[], &[])
    }

    /// The same, for rows that may have `sigmas` or `sizes` of their own, and labels in the `clusters`.
    pub(super) fn at_with(
        &self,
        inputs: ArrayView2<'_, f64>,
        sigmas: &[Option<f64>],
        sizes: &[Option<f64>],
        clusters: &[Vec<Option<String>>],
    ) -> Result<Vec<Prediction>> {
        let own = self.design.inputs(inputs.view())?;
        if matches!(self.noise, RowNoise::Modelled(_))
            && sigmas.iter().all(Option::is_none)
            && let Some(predictions) = self.posterior.in_bulk(own.view())?
        {
            return self.in_bulk(inputs, &predictions);
        }
        let one = |row: usize| {
            conjugate_world::stop::check()?;
            let given = sigmas.get(row).copied().flatten();
            let (x, point) = (inputs.row(row).to_vec(), own.row(row).to_vec());
            let clusters = clusters.get(row).map_or(&[][..], Vec::as_slice);
            let new = NewRow {
                sigma: given,
                variables: &x,
                clusters,
                ..NewRow::at(&point)
            };
            if self.posterior.link().is_some() {
                return self.through_link(new, sizes.get(row).copied().flatten());
            }
            let (curve, next) = (self.posterior.curve_for(new)?, self.observation(new)?);
            Ok(Prediction {
                noise: self.noise_source(given),

                ..describe(x, &*curve, next.as_deref(), self.level)?
            })
        };
        let each: Vec<_> = (0..inputs.nrows()).into_par_iter().map(one).collect();
        each.into_iter().collect()
    }

    /// The probability or the rate of a new row, and its count if it has a `size`.
    fn through_link(&self, row: NewRow<'_>, size: Option<f64>) -> Result<Prediction> {
        let curve = self.posterior.curve_for(row)?;
        let count = size.map(|size| {
            let count = self
                .posterior
                .predictives(NewRow { size, ..row })?
                .remove(0);
            Result::Ok(Predictive {
                next: size,
                total: Some(Forecast::new(&*count, self.level, None)?),
                categories: Vec::new(),
            })
        });
        let own = describe(row.variables.to_vec(), &*curve, None, self.level)?;
        Ok(Prediction {
            // A rate far from the data has so long a tail that its mean says little.
            mean: if own.interval.contains(own.mean) {
                own.mean
            } else {
                curve.median()
            },
            observation: Some(own.interval),
            count: count.transpose()?,
            ..own
        })
    }

    /// A `prediction` with the response's own units beside it, unless it is in those already.
    pub(super) fn with_own_units(&self, prediction: Prediction) -> Prediction {
        prediction.through(self.transform().filter(|_| self.posterior.link().is_none()))
    }

    /// A new observation, or `None` if its noise is neither given nor known.
    pub(super) fn observation(&self, row: NewRow<'_>) -> Result<Option<Distribution>> {
        let sigma = match (&self.noise, row.sigma) {
            (RowNoise::Unknown, None) => return Ok(None),
            (RowNoise::Interpolated(profile), None) => Some(profile.at(row.variables[0])),
            (_, given) => given,
        };
        Ok(self.posterior.predictives(NewRow { sigma, ..row })?.pop())
    }

    /// The same for the mean of so many `replicates`, unless the row has its own noise.
    pub(super) fn mean_of(&self, row: NewRow<'_>, replicates: u64) -> Result<Option<Distribution>> {
        let single = match (&self.noise, row.sigma) {
            (RowNoise::Interpolated(profile), None) => profile.at(row.variables[0]),
            (RowNoise::Modelled(typical), None) => *typical,
            _ => return self.observation(row),
        };
        self.observation(NewRow {
            sigma: Some(single / (replicates as f64).sqrt()),
            ..row
        })
    }

    fn in_bulk(
        &self,
        inputs: ArrayView2<'_, f64>,
        predictions: &Predictions,
    ) -> Result<Vec<Prediction>> {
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
                observation: Some(interval),
                epistemic_interval,
                truth: None,
                noise: None,
                step: None,
                time: None,
                at: NamedValues::default(),
                groups: Vec::new(),
                count: None,
                own_units: None,
            });
        Ok(rows.collect())
    }

    /// The mean alone at each row of `inputs`, which is far quicker than a mixture's intervals.
    pub(super) fn means(&self, inputs: ArrayView2<'_, f64>) -> Result<Vec<f64>> {
        let own = self.design.inputs(inputs)?;
        if let Some(predictions) = self.posterior.in_bulk(own.view())? {
            return Ok(predictions.mean().to_vec());
        }
        let posterior = self.posterior.sketch().unwrap_or(&*self.posterior);
        own.rows()
            .into_iter()
            .map(|point| Ok(posterior.height(&point.to_vec())?))
            .collect()
    }

    /// For a reading with the noise `sigma`, or else one that is the mean of `replicates`.
    pub(super) fn calibration(&self, sigma: Option<f64>, replicates: u64) -> Result<Calibration> {
        let parts = self
            .posterior
            .parts()
            .ok_or_else(|| Error::data(NEEDS_ONE_MODEL))?;
        let (average, replicates) = (parts.clone(), replicates as f64);
        let average = match (sigma, &self.noise) {
            (Some(sigma), _) => average.with_row_sigma(sigma),
            (None, RowNoise::Modelled(_)) => average.with_replicates(replicates),
            (None, RowNoise::Interpolated(profile)) => average
                .with_noise_profile(profile.clone())?
                .with_replicates(replicates),
            (None, RowNoise::Unknown | RowNoise::Excluded) => {
                average.with_row_sigma(f64::MIN_POSITIVE)
            }
        };
        Ok(average?.calibration(self.level)?)
    }

    /// A prediction for each value of a single input, in the response's own units.
    pub fn along(&self, xs: impl IntoIterator<Item = f64>) -> Result<Vec<Prediction>> {
        let each = self.at(as_column(&Vec::from_iter(xs)))?.into_iter();
        Ok(each
            .map(|one| self.with_own_units(one).in_own_units())
            .collect())
    }

    /// `count` whole curves from the posterior, each with a value for every x.
    pub fn draws(&self, xs: &[f64], count: usize, seed: u64) -> Result<Vec<Vec<f64>>> {
        let (own, rng) = (
            self.design.inputs(as_column(xs))?,
            &mut StdRng::seed_from_u64(seed),
        );
        let curves = self.posterior.sample_curves(own.view(), count, rng)?;
        Ok(curves
            .rows()
            .into_iter()
            .map(|curve| curve.iter().map(|&y| self.undo(y)).collect())
            .collect())
    }
}

/// A prediction from the distributions of the curve and, if its noise is known, of a new observation.
pub fn describe(
    x: Vec<f64>,
    curve: &dyn Univariate,
    next: Option<&dyn Univariate>,
    level: f64,
) -> Result<Prediction> {
    let epistemic_interval = curve.interval(level)?;
    let observation = next.map(|next| next.interval(level)).transpose()?;
    Ok(Prediction {
        x,
        mean: center(next.unwrap_or(curve)),
        epistemic_sd: curve.sd(),
        sd: next.and_then(Univariate::sd),
        interval: observation.unwrap_or(epistemic_interval),
        observation,
        epistemic_interval,
        truth: None,
        noise: None,
        step: None,
        time: None,
        at: NamedValues::default(),
        groups: Vec::new(),
        count: None,
        own_units: None,
    })
}
