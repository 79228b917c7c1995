//! Posteriors that only predict. A weight means something else in each model of a set, so an average
//! over the models has no parameters.

use conjugate_blr::ndarray::{ArrayView2, Axis, aview1};
use conjugate_blr::{Comparison, Predictions, Selection, Summary};
use conjugate_distributions::{Mixture, Normal};
use rand::Rng;

use super::design::Design;
use super::linear::Linear;
use super::posterior::{CurvePosterior, NEEDS_ONE_MODEL, boxed, failure};
use crate::posterior::{Answer, Distribution, NewRow, Posterior, unsupported};

/// What each kind of average computes for itself.
pub trait Predictor: Send + Sync {
    fn curve_at(&self, point: &[f64]) -> Answer<Distribution>;
    fn observation_at(&self, row: NewRow<'_>) -> Answer<Distribution>;

    fn difference_at(&self, _to: &[f64], _from: &[f64]) -> Answer<Distribution> {
        Err(unsupported(NEEDS_ONE_MODEL))
    }

    fn at_all(&self, _points: ArrayView2<'_, f64>) -> Answer<Option<Predictions>> {
        Ok(None)
    }
}

/// A predictor as a posterior.
pub struct WithoutParameters<P>(pub P);

impl<P: Predictor> Posterior for WithoutParameters<P> {
    fn marginal(&self, _: usize) -> Answer<Distribution> {
        Err(unsupported(NEEDS_ONE_MODEL))
    }

    fn draws(&self, _: usize, _: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        Err(unsupported(NEEDS_ONE_MODEL))
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Distribution>> {
        Ok(vec![self.0.observation_at(row)?])
    }
}

impl<P: Predictor> CurvePosterior for WithoutParameters<P> {
    fn curve(&self, point: &[f64]) -> Answer<Distribution> {
        self.0.curve_at(point)
    }

    fn difference(&self, to: &[f64], from: &[f64]) -> Answer<Distribution> {
        self.0.difference_at(to, from)
    }

    fn in_bulk(&self, points: ArrayView2<'_, f64>) -> Answer<Option<Predictions>> {
        self.0.at_all(points)
    }
}

/// Every subset of the terms.
impl Predictor for std::sync::Arc<Selection> {
    fn curve_at(&self, point: &[f64]) -> Answer<Distribution> {
        boxed(self.curve(point))
    }

    fn difference_at(&self, to: &[f64], from: &[f64]) -> Answer<Distribution> {
        boxed(self.difference(to, from))
    }

    fn observation_at(&self, row: NewRow<'_>) -> Answer<Distribution> {
        boxed(self.predictive(row.inputs, row.sigma))
    }
}

/// Each degree of a range, with its probability and the way to its own inputs.
pub struct Degrees(Vec<(f64, Linear, Design)>);

impl Degrees {
    pub fn new(comparison: &Comparison, designs: &[Design]) -> Self {
        let models = comparison
            .models()
            .iter()
            .zip(designs)
            .filter(|(model, _)| model.probability > 0.0);
        Self(Vec::from_iter(models.map(|(model, design)| {
            (
                model.probability,
                model.posterior.clone().into(),
                design.clone(),
            )
        })))
    }

    /// The mixture of what each model makes `of` some points, once they are its own inputs.
    fn mix_of<const N: usize>(
        &self,
        points: [&[f64]; N],
        of: impl Fn(&Linear, &[Vec<f64>; N]) -> Answer<Distribution>,
    ) -> Answer<Distribution> {
        let part = |(probability, posterior, design): &(f64, Linear, Design)| {
            let mut own = [const { Vec::new() }; N];
            for (own, point) in own.iter_mut().zip(points) {
                *own = design
                    .point(point)
                    .map_err(|error| unsupported(error.cause()))?;
            }
            Ok((*probability, of(posterior, &own)?))
        };
        Ok(Box::new(Mixture::new(
            self.0.iter().map(part).collect::<Answer<Vec<_>>>()?,
        )?))
    }
}

impl Predictor for Degrees {
    fn curve_at(&self, point: &[f64]) -> Answer<Distribution> {
        self.mix_of([point], |posterior, [point]| posterior.curve(point))
    }

    fn difference_at(&self, to: &[f64], from: &[f64]) -> Answer<Distribution> {
        self.mix_of([to, from], |posterior, [to, from]| {
            let difference = posterior.difference(to, from)?;
            // A model without the input gives a spike at zero, which must have some width to be mixed.
            let least = 1e-13 * posterior.curve(to)?.interval(0.5)?.width();
            match difference.interval(0.5)?.width() > least {
                true => Ok(difference),
                false => Ok(Box::new(Normal::new(0.0, least.max(f64::MIN_POSITIVE))?)),
            }
        })
    }

    fn observation_at(&self, row: NewRow<'_>) -> Answer<Distribution> {
        self.mix_of([row.inputs], |posterior, [inputs]| {
            Ok(posterior.predictives(NewRow { inputs, ..row })?.remove(0))
        })
    }
}

/// Least squares taken as exact, which the coverage experiment sets beside the Bayesian methods.
pub struct PlugIn(pub Summary);

impl PlugIn {
    fn at(&self, point: &[f64]) -> Answer<Predictions> {
        self.0
            .predict_plug_in(aview1(point).insert_axis(Axis(0)))
            .map_err(failure)
    }
}

impl Predictor for PlugIn {
    fn curve_at(&self, point: &[f64]) -> Answer<Distribution> {
        boxed(self.at(point)?.curve(0))
    }

    fn observation_at(&self, row: NewRow<'_>) -> Answer<Distribution> {
        boxed(self.at(row.inputs)?.predictive(0))
    }

    fn at_all(&self, points: ArrayView2<'_, f64>) -> Answer<Option<Predictions>> {
        self.0.predict_plug_in(points).map(Some).map_err(failure)
    }
}
