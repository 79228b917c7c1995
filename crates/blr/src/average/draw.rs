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
        let members = self.members.components();
        let Some(hyperparameter) = &self.hyperparameter else {
            return (members[0].posterior.sample(rng), None);
        };
        let rank = rng.random::<f64>().max(f64::EPSILON);
        let mut below = 0.0;
        let position = self.members.weights().iter().position(|weight| {
            below += weight;
            below >= rank
        });
        let member = &members[position.unwrap_or(members.len() - 1)];
        (
            member.posterior.sample(rng),
            hyperparameter.quantile(rank).ok(),
        )
    }
}
