//! Compares groups, pair by pair.

use std::sync::Arc;

use conjugate_distributions::{Difference, Ratio, Univariate, probability_greater};
use conjugate_world::Result;
use rayon::prelude::*;

use crate::fit::Fit;
use crate::questions;
use crate::results::{Comparison, Estimate, Quantity, Results, Warning};

/// Past this many comparisons in all, each group is compared with the highest alone.
const MOST_COMPARISONS: usize = 1000;

/// The comparison of the two groups that are highest in the main parameter.
pub struct Leading {
    /// Its position in the results.
    pub comparison: usize,
    /// The higher minus the lower.
    pub difference: Box<dyn Univariate>,
}

/// Fills in `results.comparisons`.
pub fn groups(results: &mut Results, fits: &[Fit]) -> Result<Option<Leading>> {
    let groups: Vec<_> = results
        .inferences()
        .filter_map(|(name, inference)| Some((name?, &inference.parameters)))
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
    let mut ranked = Vec::from_iter(0..groups.len());
    ranked.sort_by(|&a, &b| {
        groups[b].1[main]
            .median
            .total_cmp(&groups[a].1[main].median)
    });

    let mut pairs: Vec<_> = (0..groups.len())
        .flat_map(|first| (first + 1..groups.len()).map(move |second| (first, second)))
        .collect();
    if pairs.len() * parameters.len() > MOST_COMPARISONS {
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

    let compare = |&((first, second), index): &((usize, usize), usize)| {
        let (a, b) = (fits[first].posterior(index), fits[second].posterior(index));
        let is_positive = a.support().lower >= 0.0;
        Ok(Comparison {
            first: groups[first].0.to_owned(),
            second: groups[second].0.to_owned(),
            parameter: parameters[index].name.clone(),
            probability_greater: probability_greater(&*a, &*b)?,
            difference: Estimate::new(
                "difference",
                &Difference::new(&*a, &*b)?,
                results.level,
                None,
            )?,
            ratio: if is_positive {
                Some(Estimate::new(
                    "ratio",
                    &Ratio::new(&*a, &*b)?,
                    results.level,
                    None,
                )?)
            } else {
                None
            },
        })
    };
    let comparisons = jobs
        .par_iter()
        .map(compare)
        .collect::<Vec<Result<_>>>()
        .into_iter()
        .collect::<Result<Vec<_>>>()?;

    let (first, second) = (ranked[0].min(ranked[1]), ranked[0].max(ranked[1]));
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
    let [a, b]: [Arc<dyn Univariate>; 2] = order.map(|group| fits[group].posterior(main));
    Ok(Some(Leading {
        comparison,
        difference: Box::new(Difference::new(a, b)?),
    }))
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
