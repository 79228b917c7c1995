//! Joint draws of the weights, the noise and the hyperparameter.

use rand::{Rng, RngExt};

use super::Average;
use crate::posterior::Draw;

impl Average {
    /// One joint draw of the weights and σ, and of the [hyperparameter](Self::hyperparameter) if there
    /// is one.
    ///
    /// The hyperparameter comes from its own smooth distribution, and the rest from the fit at the
    /// node that has the same rank.
    pub fn sample(&self, rng: &mut dyn Rng) -> (Draw, Option<f64>) {
        let (members, weights) = (self.members.components(), self.members.weights());
        if let ([only], None) = (members, &self.hyperparameter) {
            return (only.posterior.sample(rng), None);
        }
        let rank = rng.random::<f64>().max(f64::EPSILON);
        let mut below = 0.0;
        let position = weights.iter().position(|weight| {
            below += weight;
            below >= rank
        });
        let position = position.unwrap_or(members.len() - 1);
        let mut draw = members[position].posterior.sample(rng);
        if let Some(learned) = &self.learned {
            let own_rank =
                (learned.ranks[position] + below - rank).clamp(f64::EPSILON, 1.0 - f64::EPSILON);
            let sigma = learned
                .sigma
                .as_ref()
                .and_then(|sigma| sigma.quantile(own_rank).ok());
            draw.sigma = sigma.unwrap_or(draw.sigma);
            learned.keep_within_bounds(&mut draw.weights);
        }
        (
            draw,
            self.hyperparameter
                .as_ref()
                .and_then(|own| own.quantile(rank).ok()),
        )
    }
}
