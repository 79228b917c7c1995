//! Compares groups: all at once, and pair by pair.

use std::sync::Arc;

use conjugate_distributions::{
    Difference, Ratio, Tail, Univariate, probability_greater, standings,
};
use conjugate_world::Result;
use rayon::prelude::*;

use crate::fit::Fit;
use crate::plan::Plan;
use crate::pool::Pool;
use crate::questions;
use crate::results::{Comparison, Estimate, Quantity, Ranking, Results, Warning};

/// Past this many comparisons in all, each group is compared with the best alone.
const MOST_COMPARISONS: usize = 1000;

/// Pooled groups depend on each other, which makes each comparison slow.
const MOST_POOLED_PAIRED: usize = 10;

/// The comparison of the best group with the control, or else with the next best.
pub struct Leading {
    /// Its position in the results.
    pub comparison: usize,
    /// The higher minus the lower.
    pub difference: Box<dyn Univariate>,
}

/// The position of the group that `--control` names.
pub fn control(plan: &Plan<'_>, results: &Results) -> Result<Option<usize>> {
    const MOST_NAMED: usize = 20;
    let Some(name) = &plan.control else {
        return Ok(None);
    };
    let names = Vec::from_iter(results.groups.iter().filter_map(|one| one.name.as_deref()));
    let position = names.iter().position(|own| own == name);
    position.map(Some).ok_or_else(|| {
        let more = if names.len() > MOST_NAMED {
            ", …"
        } else {
            ""
        };
        let list = names[..names.len().min(MOST_NAMED)].join(", ");
        plan.blame(
            "control",
            format!("there is no group `{name}`; the groups are {list}{more}"),
        )
    })
}

/// Fills in each group's standing, and returns their positions from the best down.
fn rank(
    plan: &Plan<'_>,
    results: &mut Results,
    fits: &[Fit],
    parameter: String,
    pool: Option<&Pool>,
) -> Vec<usize> {
    let derived: Option<Vec<_>> = fits.iter().map(Fit::main_quantity).collect();
    results.ranking = Some(Ranking {
        quantity: derived
            .as_ref()
            .map_or(parameter, |each| each[0].0.to_owned()),
        is_derived: derived.is_some(),
        best: plan.best,
        control: plan.control.clone(),
    });
    let contenders: Vec<_> = match derived {
        Some(each) => each.into_iter().map(|(_, quantity)| quantity).collect(),
        None => fits
            .iter()
            .map(|fit| fit.posterior(fit.main_parameter()))
            .collect(),
    };
    // Where floats cannot tell the groups apart there is no standing, and the rest still holds.
    let found = match pool {
        Some(pool) => pool.standings(plan.best),
        None => standings(&contenders, plan.best).unwrap_or_default(),
    };
    for (group, standing) in results.groups.iter_mut().zip(found) {
        group.probability_best = Some(standing.probability_best);
        group.expected_loss = Some(standing.expected_loss);
    }
    let sign = if plan.best == Tail::Upper { -1.0 } else { 1.0 };
    let keys = Vec::from_iter(contenders.iter().map(|one| sign * one.median()));
    let mut ranked = Vec::from_iter(0..fits.len());
    ranked.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    ranked
}

/// Fills in the groups' standings and `results.comparisons`.
pub fn groups(
    plan: &Plan<'_>,
    results: &mut Results,
    fits: &[Fit],
    pool: Option<&Pool>,
) -> Result<Option<Leading>> {
    let control = control(plan, results)?;
    let groups: Vec<_> = results
        .inferences()
        .filter_map(|(name, inference)| Some((name?.to_owned(), inference.parameters.clone())))
        .collect();
    let [(_, parameters), _, ..] = groups.as_slice() else {
        return Ok(None);
    };
    // Regressions of different degrees have different weights, which mean different things.
    let has_same_names = |others: &[Estimate]| {
        others
            .iter()
            .map(|one| &one.name)
            .eq(parameters.iter().map(|one| &one.name))
    };
    if !groups.iter().all(|(_, others)| has_same_names(others)) {
        return Ok(None);
    }
    let main = fits[0].main_parameter();
    let ranked = rank(plan, results, fits, parameters[main].name.clone(), pool);
    if pool.is_some() && control.is_none() && groups.len() > MOST_POOLED_PAIRED {
        return Ok(None);
    }

    let all = 0..groups.len();
    let mut pairs: Vec<_> = match control {
        Some(control) => all
            .filter(|&one| one != control)
            .map(|one| (one, control))
            .collect(),
        None => all
            .flat_map(|first| (first + 1..groups.len()).map(move |second| (first, second)))
            .collect(),
    };
    if control.is_none() && pairs.len() * parameters.len() > MOST_COMPARISONS {
        pairs.retain(|&(first, second)| first == ranked[0] || second == ranked[0]);
    }
    let indices = if pairs.len() * parameters.len() > MOST_COMPARISONS {
        main..main + 1
    } else {
        0..parameters.len()
    };
    let jobs: Vec<_> = pairs
        .iter()
        .flat_map(|&pair| indices.clone().map(move |index| (pair, index)))
        .collect();

    let pair = |first: usize, second: usize, index: usize| match pool {
        Some(pool) => Ok(pool.pooled.compare(first, second)?).map(|own| Pair {
            probability_greater: own.probability_greater,
            difference: own.difference,
            ratio: own.ratio,
        }),
        None => Pair::independent(fits[first].posterior(index), fits[second].posterior(index)),
    };
    let compare = |&((first, second), index): &((usize, usize), usize)| {
        let pair = pair(first, second, index)?;
        let estimate = |name, of: &dyn Univariate| Estimate::new(name, of, results.level, None);
        Ok(Comparison {
            first: groups[first].0.clone(),
            second: groups[second].0.clone(),
            parameter: parameters[index].name.clone(),
            probability_greater: pair.probability_greater,
            difference: estimate("difference", &*pair.difference)?,
            ratio: pair
                .ratio
                .map(|ratio| estimate("ratio", &*ratio))
                .transpose()?,
        })
    };
    let comparisons = jobs
        .par_iter()
        .map(compare)
        .collect::<Vec<Result<_>>>()
        .into_iter()
        .collect::<Result<Vec<_>>>()?;

    let (first, second) = match control {
        Some(control) => (ranked[usize::from(ranked[0] == control)], control),
        None => (ranked[0].min(ranked[1]), ranked[0].max(ranked[1])),
    };
    let comparison = jobs
        .iter()
        .position(|job| *job == ((first, second), main))
        .unwrap_or_default();
    results.warnings.extend(shift(
        &comparisons[comparison],
        [&fits[first], &fits[second]],
        main,
    ));
    let order = if comparisons[comparison].is_first_higher() {
        [first, second]
    } else {
        [second, first]
    };
    results.comparisons = comparisons;
    let difference = pair(order[0], order[1], main)?.difference;
    Ok(Some(Leading {
        comparison,
        difference,
    }))
}

/// Two groups' values of one parameter.
struct Pair {
    probability_greater: f64,
    difference: Box<dyn Univariate>,
    ratio: Option<Box<dyn Univariate>>,
}

impl Pair {
    fn independent(a: Arc<dyn Univariate>, b: Arc<dyn Univariate>) -> Result<Self> {
        Ok(Self {
            probability_greater: probability_greater(&*a, &*b)?,
            ratio: match a.support().lower >= 0.0 {
                true => Some(Box::new(Ratio::new(Arc::clone(&a), Arc::clone(&b))?)),
                false => None,
            },
            difference: Box::new(Difference::new(a, b)?),
        })
    }
}

/// Warns if the comparison is another story under a reasonable other prior.
fn shift(comparison: &Comparison, fits: [&Fit; 2], index: usize) -> Option<Warning> {
    let [first, second] = fits.map(|fit| fit.family()?.rival_posterior(index));
    let ((other, a), (_, b)) = (first?, second?);
    let shifted = probability_greater(&*a, &*b).ok().filter(|&shifted| {
        questions::tell_different_stories(comparison.probability_greater, shifted)
    })?;
    let warning = Warning::new(
        "prior-sensitive",
        "sensitive-comparison",
        Quantity::Share(shifted),
    )
    .with("own", Quantity::Share(comparison.probability_greater));
    Some(
        warning
            .with("first", Quantity::Group(comparison.first.clone()))
            .with("second", Quantity::Group(comparison.second.clone()))
            .with("other", Quantity::Belief(other.clone())),
    )
}
