//! The population that pooled groups share.

use std::sync::Arc;

use conjugate_distributions::{Standing, Tail, Univariate};
use conjugate_pooling::Pooled;
use conjugate_spec::{Field, Spec};

use crate::plan::Plan;
use crate::results::{Estimate, Mending, PoolResults, Quantity, Rank, Results, Warning};

pub struct Pool {
    pub(crate) pooled: Arc<Pooled>,
    pub(crate) results: PoolResults,
    /// The prior that a statement gives each of the population's parameters, if it is proper.
    pub priors: Vec<Option<Arc<dyn Univariate>>>,
    /// The posterior of each of the population's parameters.
    pub population: Vec<Arc<dyn Univariate>>,
    pub new_group: Arc<dyn Univariate>,
    /// Whether the groups are ranked by a life, which falls as their rate rises.
    pub(crate) ranks_lives: bool,
}

impl Pool {
    /// What pages call the population's parameters, whose own names a group's have too.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.results
            .population
            .iter()
            .map(|one| format!("population_{}", one.name))
    }

    /// The population's estimates under those names.
    pub fn estimates(&self) -> Vec<Estimate> {
        let named = |(name, one): (String, &Estimate)| Estimate {
            name,
            ..one.clone()
        };
        self.names()
            .zip(&self.results.population)
            .map(named)
            .collect()
    }

    /// For measurements with known errors: each group's estimate if the sd between them were known,
    /// from none to far more than the data allow.
    pub fn at_spreads(&self, level: f64) -> Option<Vec<(f64, Vec<Estimate>)>> {
        const FACTORS: [f64; 11] = [0.0, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0, 1.5, 2.5, 5.0, 20.0];
        let stop = |factor: &f64| {
            let spread = factor * self.pooled.spread().median();
            let groups = self.pooled.at_spread(spread).ok()?;
            let estimates = groups
                .iter()
                .map(|group| Estimate::new("", group, level, None).ok());
            Some((spread, estimates.collect::<Option<_>>()?))
        };
        FACTORS.iter().map(stop).collect()
    }

    pub(crate) fn describe(&self, results: &mut Results) {
        results.pool = Some(self.results.clone());
        for (own, group) in results.groups.iter_mut().zip(self.pooled.groups()) {
            own.shrinkage = Some(group.shrinkage());
        }
    }

    pub(crate) fn standings(&self, best: Tail) -> Vec<Standing> {
        let best = if self.ranks_lives {
            best.opposite()
        } else {
            best
        };
        let mut standings = self.pooled.standings(best).unwrap_or_default();
        if self.ranks_lives {
            standings
                .iter_mut()
                .for_each(|one| one.expected_loss = None);
        }
        standings
    }
}

/// What only a closed form for one set of independent rows can take or answer.
pub const CONJUGATE_ONLY: [Field; 4] = [Field::Prior, Field::Equals, Field::Steps, Field::Grid];

/// The same model with its groups pooled.
pub fn remedy(plan: &Plan<'_>) -> Spec {
    plan.remedy(&CONJUGATE_ONLY, |spec| {
        (spec.assumptions.pool, spec.assumptions.no_pool) = (true, false)
    })
}

/// Advises pooling where chance accounts for much of the differences among many groups.
pub fn recommendation(plan: &Plan<'_>, results: &Results) -> Option<Warning> {
    const MANY: usize = 7;
    const NOTICEABLE: f64 = 0.1;
    let estimates = Vec::from_iter(
        results
            .inferences()
            .filter_map(|(_, one)| one.parameters.first()),
    );
    let is_inside = |one: &&Estimate| {
        one.mle
            .flatten()
            .is_some_and(|mle| one.support.lower < mle && mle < one.support.upper)
    };
    if estimates.len() < MANY
        || !Pooled::PAIRS.contains(&results.model.as_str())
        || !estimates.iter().any(is_inside)
    {
        return None;
    }
    let mean = |of: &dyn Fn(&Estimate) -> f64| {
        estimates.iter().map(|one| of(one)).sum::<f64>() / estimates.len() as f64
    };
    let centre = mean(&|one| one.median);
    let chance = mean(&|one| one.sd.unwrap_or(one.interval.width() / 4.0).powi(2));
    let share = chance / mean(&|one| (one.median - centre).powi(2));
    let mut remedy = remedy(plan);
    remedy.questions.forget_parameters();
    let warning = Warning::new(
        "small-groups",
        "small-groups",
        Quantity::Count(estimates.len() as u64),
    );
    (share > NOTICEABLE).then(|| Warning {
        rank: Rank::Cause,
        mending: if plan.spec.assumptions.no_pool {
            Mending::Advice
        } else {
            Mending::Repair
        },
        ..warning.advising(remedy)
    })
}
