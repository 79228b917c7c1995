//! What a regression's prior says before any row is seen.

use std::sync::Arc;

use conjugate_blr::ndarray::{Array1, Array2};
use conjugate_distributions::{Draws, Univariate};
use conjugate_world::Result;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::fit::RegressionFit;
use crate::results::Band;

/// Curves that were drawn from the prior, along one input and with the others held at their typical values.
pub struct PriorCurves {
    /// That input's position.
    pub input: usize,
    pub xs: Vec<f64>,
    /// Each has a value at each x, in the response's own units.
    pub curves: Vec<Vec<f64>>,
    /// The curve's median and interval at the first and at the last x, from many more draws.
    pub ends: [Band; 2],
}

impl RegressionFit {
    /// Each parameter whose stated prior is proper: its position, that prior, and its posterior.
    pub fn priors(
        &self,
    ) -> impl Iterator<Item = (usize, &Arc<dyn Univariate>, &Arc<dyn Univariate>)> {
        let pairs = self
            .candidates
            .independent
            .priors
            .iter()
            .zip(&self.marginals)
            .enumerate();
        pairs.filter_map(|(index, (prior, posterior))| {
            Some((index, prior.as_ref()?.distribution()?, posterior))
        })
    }

    /// `None` unless every weight has such a prior, and some input is a number.
    pub fn prior_curves(&self, count: usize) -> Result<Option<PriorCurves>> {
        const POINTS: usize = 81;
        const DRAWS: usize = 1 << 15;
        let priors = Vec::from_iter(
            self.priors()
                .take_while(|(index, ..)| *index < self.weights()),
        );
        let input = self.inputs.iter().position(|own| !own.is_factor());
        let Some(input) = input.filter(|_| priors.len() == self.weights()) else {
            return Ok(None);
        };
        let xs = self.inputs[input].spread(self.inputs[input].span, POINTS);
        let value = |(row, column): (usize, usize)| {
            if column == input {
                xs[row]
            } else {
                self.inputs[column].typical
            }
        };
        let points = Array2::from_shape_fn((POINTS, self.inputs.len()), value);
        let features = self
            .candidates
            .summary()
            .basis()
            .evaluate(self.curve.design.inputs(points.view())?.view())?;

        let rng = &mut StdRng::seed_from_u64(self.seed);
        let mut draw = |_| Array1::from_iter(priors.iter().map(|(_, prior, _)| prior.sample(rng)));
        let draws = Vec::from_iter((0..DRAWS).map(&mut draw));
        let curve = |weights: &Array1<f64>| {
            features
                .dot(weights)
                .iter()
                .map(|&y| self.curve.undo(y))
                .collect()
        };
        let end = |row: usize| -> Result<Band> {
            let heights = Draws::new(draws.iter().map(|weights| features.row(row).dot(weights)))?;
            Ok(Band::of(&heights, self.curve.level())?.map(|y| self.curve.undo(y)))
        };
        Ok(Some(PriorCurves {
            input,
            curves: draws.iter().take(count).map(curve).collect(),
            ends: [end(0)?, end(POINTS - 1)?],
            xs,
        }))
    }
}
