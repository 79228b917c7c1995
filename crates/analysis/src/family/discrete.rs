//! A family whose one parameter can take only the values of a discrete prior.

use std::sync::Arc;

use conjugate_distributions::{AnyPair, Atoms, BayesTable, Interval};
use conjugate_spec::Field;
use conjugate_spec::prior::Statement;
use conjugate_spec::values::shortest;
use conjugate_world::Result;
use rand::Rng;

use super::posterior::{FamilyPosterior, NOT_CONJUGATE};
use crate::plan::Plan;
use crate::posterior::{Answer, Distribution, NewRow, Posterior, independent_draws, unsupported};
use crate::results::{Belief, Hypothesis, Update};
use crate::rows::{Rows, Sample};
use crate::{statements, steps};

#[derive(Clone)]
pub struct DiscretePrior {
    pair: AnyPair,
    values: Vec<f64>,
    weights: Vec<f64>,
    belief: Belief,
}

impl DiscretePrior {
    /// The prior that a `statement` gives by these `atoms` to a parameter of this `range`.
    pub fn new(
        plan: &Plan<'_>,
        pair: AnyPair,
        statement: &Statement,
        atoms: &[(f64, f64)],
        range: Interval,
    ) -> Result<Self> {
        if let Some((value, _)) = atoms.iter().find(|(value, _)| !range.contains(*value)) {
            let cause = format!(
                "{} = {value}: {}",
                statement.name,
                statements::outside(range)
            );
            return Err(plan.blame(Field::Prior, cause));
        }
        let (values, weights) = atoms.iter().copied().unzip();
        Ok(Self {
            pair,
            values,
            weights,
            belief: statements::belief(plan, [true].into_iter()),
        })
    }

    /// The posterior after the data that the `usual` one has seen under the default prior.
    pub fn posterior(&self, usual: Arc<dyn FamilyPosterior>) -> Answer<Discrete> {
        let each = self
            .values
            .iter()
            .map(|&value| usual.ln_likelihood(&[value]));
        let ln_likelihoods: Vec<f64> = each
            .collect::<Option<_>>()
            .ok_or_else(|| unsupported(NOT_CONJUGATE))?;
        Ok(Discrete {
            table: BayesTable::new(&self.weights, &ln_likelihoods)?,
            prior: self.clone(),
            usual,
        })
    }
}

pub struct Discrete {
    prior: DiscretePrior,
    usual: Arc<dyn FamilyPosterior>,
    table: BayesTable,
}

impl Discrete {
    fn weighted(&self, weights: &[f64]) -> Vec<(f64, f64)> {
        let pairs = weights
            .iter()
            .copied()
            .zip(self.prior.values.iter().copied());
        pairs.filter(|(weight, _)| *weight > 0.0).collect()
    }
}

impl Posterior for Discrete {
    fn marginal(&self, _: usize) -> Answer<Distribution> {
        Ok(Box::new(Atoms::new(
            self.weighted(self.table.probabilities()),
        )?))
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Distribution>> {
        Ok(vec![self.prior.pair.predictive_among(
            &self.weighted(self.table.probabilities()),
            row.size,
        )?])
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        independent_draws(self, 1, count, rng)
    }

    fn ln_evidence(&self) -> Answer<Option<f64>> {
        Ok(Some(self.table.ln_evidence()))
    }
}

impl FamilyPosterior for Discrete {
    fn prior(&self) -> Belief {
        self.prior.belief.clone()
    }

    fn belief(&self) -> Answer<Belief> {
        Ok(Belief::discrete(self.table.probabilities()))
    }

    fn data_weight(&self) -> Answer<Option<f64>> {
        Ok(None)
    }

    fn prior_marginal(&self, _: usize) -> Option<Distribution> {
        Some(Box::new(
            Atoms::new(self.weighted(self.table.priors())).ok()?,
        ))
    }

    fn mle(&self) -> Option<Vec<f64>> {
        self.usual.mle()
    }

    fn hypotheses(&self) -> Option<(&[f64], &BayesTable)> {
        Some((&self.prior.values, &self.table))
    }

    fn ln_bayes_factor(&self, _: usize, value: f64) -> Answer<Option<f64>> {
        let ln_likelihood = self
            .usual
            .ln_likelihood(&[value])
            .filter(|own| own.is_finite());
        let ln_likelihood =
            ln_likelihood.ok_or_else(|| unsupported("the data are impossible at that value"))?;
        Ok(Some(ln_likelihood - self.table.ln_evidence()))
    }

    fn on(&self, rows: &Rows) -> Answer<Box<dyn FamilyPosterior>> {
        Ok(Box::new(self.prior.posterior(self.usual.on(rows)?.into())?))
    }
}

/// The table of a `model` under a discrete prior, and its updates. Any other model has neither.
pub fn results(
    plan: &Plan<'_>,
    model: &dyn FamilyPosterior,
    sample: &Sample,
) -> Result<(Vec<Hypothesis>, Vec<Update>)> {
    let Some((values, table)) = model.hypotheses() else {
        return Ok(Default::default());
    };
    let names = Vec::from_iter(values.iter().map(|&value| (shortest(value), Some(value))));
    let table_of = |rows: &Rows| {
        let own = model.on(rows)?;
        own.hypotheses()
            .map(|(_, table)| table.clone())
            .ok_or_else(|| unsupported(NOT_CONJUGATE))
    };
    Ok((
        steps::hypotheses(&names, table),
        steps::updates(plan, &names, sample, &table_of)?,
    ))
}
