//! The posterior of one linear model: a closed form, or a weighted set of them over a hyperparameter.

use std::iter;

use conjugate_blr::ndarray::{ArrayView2, Axis, aview1};
use conjugate_blr::{Average, Predictions};
use conjugate_distributions::NormalInverseGamma;
use rand::Rng;

use super::posterior::{CurvePosterior, boxed, failure};
use crate::posterior::{Answer, Distribution, NewRow, Posterior, unsupported};

/// A curve is drawn from about this many of the closed forms.
pub const PARTS_DRAWN: usize = 128;

/// Its parameters are the weights, then σ unless that is known, and then any hyperparameter.
pub struct Linear {
    /// A closed form is a set of one.
    parts: Average,
    closed_form: Option<conjugate_blr::Posterior>,
    /// Set where independent priors have made thousands of parts.
    sketch: Option<Box<Self>>,
}

impl From<conjugate_blr::Posterior> for Linear {
    fn from(posterior: conjugate_blr::Posterior) -> Self {
        Self {
            parts: posterior.clone().into(),
            closed_form: Some(posterior),
            sketch: None,
        }
    }
}

impl From<Average> for Linear {
    fn from(parts: Average) -> Self {
        let is_crowded = parts.error().is_some() && parts.parts().count() > 4 * PARTS_DRAWN;
        Self {
            sketch: is_crowded.then(|| Box::new(parts.thinned(2 * PARTS_DRAWN).into())),
            parts,
            closed_form: None,
        }
    }
}

impl Linear {
    fn weights(&self) -> usize {
        self.parts.basis().features()
    }

    fn sigma(&self) -> Option<Distribution> {
        if let Some(posterior) = &self.closed_form {
            return Some(Box::new(posterior.sigma()?));
        }
        if let Some(sigma) = self.parts.learned_sigma() {
            return Some(Box::new(sigma));
        }
        let mixture = self.parts.sigma()?;
        Some(match mixture.tabulated() {
            Ok(table) if table.error() < 1e-8 => Box::new(table),
            _ => Box::new(mixture),
        })
    }
}

impl Posterior for Linear {
    fn marginal(&self, index: usize) -> Answer<Distribution> {
        let Some(index) = index.checked_sub(self.weights()) else {
            return match &self.closed_form {
                Some(posterior) => boxed(posterior.weight(index)),
                None => weight(&self.parts, index),
            };
        };
        let hyperparameter = self
            .parts
            .hyperparameter()
            .map(|own| Box::new(own) as Distribution);
        let mut others = self.sigma().into_iter().chain(hyperparameter);
        others
            .nth(index)
            .ok_or_else(|| unsupported("there is no such parameter"))
    }

    fn combination(&self, coefficients: &[f64]) -> Answer<Distribution> {
        let (of_weights, of_others) = coefficients.split_at(self.weights());
        let is_of_weights = of_others.iter().all(|&coefficient| coefficient == 0.0);
        let variance = self
            .closed_form
            .as_ref()
            .and_then(|posterior| posterior.noise_variance());
        match (&self.closed_form, variance) {
            (Some(posterior), _) if is_of_weights => boxed(posterior.combination(of_weights)),
            (None, _) if is_of_weights => self.parts.distribution_of(of_weights).map_err(failure),
            // A combination of the weights and σ have the joint posterior of a normal mean and σ.
            (Some(posterior), Some(variance)) => {
                let sum = posterior.combination(of_weights).map_err(failure)?;
                let strength = variance.scale() / variance.shape() / sum.scale().powi(2);
                let joint = NormalInverseGamma::new(
                    sum.location(),
                    strength,
                    variance.shape(),
                    variance.scale(),
                )?;
                joint.combination(1.0, of_others[0])
            }
            _ => Err(unsupported("this combination has no closed form")),
        }
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Distribution>> {
        let predictive = match row.sigma {
            Some(sigma) => self
                .parts
                .clone()
                .with_row_sigma(sigma)
                .and_then(|own| own.predictive(row.inputs)),
            None => self.parts.predictive(row.inputs),
        };
        Ok(vec![boxed(predictive)?])
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        let learns_sigma = self.parts.learned_sigma().is_some() || self.parts.sigma().is_some();
        let draw = || {
            let (draw, hyperparameter) = self.parts.sample(rng);
            let others = learns_sigma
                .then_some(draw.sigma)
                .into_iter()
                .chain(hyperparameter);
            draw.weights.into_iter().chain(others).collect()
        };
        Ok(iter::repeat_with(draw).take(count).collect())
    }

    fn ln_evidence(&self) -> Answer<Option<f64>> {
        Ok(self.parts.ln_evidence())
    }

    fn error(&self) -> f64 {
        self.parts.error().unwrap_or(0.0)
    }
}

impl CurvePosterior for Linear {
    fn curve(&self, point: &[f64]) -> Answer<Distribution> {
        boxed(self.parts.curve(point))
    }

    fn difference(&self, to: &[f64], from: &[f64]) -> Answer<Distribution> {
        difference(&self.parts, to, from)
    }

    fn in_bulk(&self, points: ArrayView2<'_, f64>) -> Answer<Option<Predictions>> {
        let predictions = self
            .closed_form
            .as_ref()
            .map(|posterior| posterior.predict(points));
        predictions.transpose().map_err(failure)
    }

    fn closed_form(&self) -> Option<&conjugate_blr::Posterior> {
        self.closed_form.as_ref()
    }

    fn parts(&self) -> Option<&Average> {
        Some(&self.parts)
    }

    fn sketch(&self) -> Option<&dyn CurvePosterior> {
        Some(self.sketch.as_deref()?)
    }
}

pub fn weight(parts: &Average, index: usize) -> Answer<Distribution> {
    let unit = (0..parts.basis().features()).map(|other| f64::from(other == index));
    parts
        .distribution_of(&Vec::from_iter(unit))
        .map_err(failure)
}

/// The curve at `to`, less the curve at `from`.
pub fn difference(parts: &Average, to: &[f64], from: &[f64]) -> Answer<Distribution> {
    if parts.error().is_none() {
        return boxed(parts.difference(to, from));
    }
    // Under independent priors it may be a multiple of one weight, and must then keep to that one's bounds.
    let features = |point| {
        parts
            .basis()
            .evaluate(aview1(point).insert_axis(Axis(0)))
            .map_err(failure)
    };
    parts
        .distribution_of((features(to)? - features(from)?).row(0))
        .map_err(failure)
}
