//! Compares groups: all at once, and pair by pair.

use std::sync::Arc;

use conjugate_distributions::{
    Difference, Ratio, Tail, Univariate, probability_greater, standings,
};
use conjugate_pooling::Pooled;
use conjugate_spec::Field;
use conjugate_world::Result;
use rayon::prelude::*;

use super::sensitivity::tell_different_stories;
use crate::family::two_sample::{self, Asked};
use crate::fit::Fit;
use crate::memo::Memo;
use crate::plan::Plan;
use crate::pool::Pool;
use crate::results::{Comparison, Estimate, Quantity, Ranking, Results, Warning};

/// Past this many comparisons in all, each group is compared with the best alone.
const MOST_COMPARISONS: usize = 1000;

/// Pooled groups depend on each other, which makes each comparison slow.
const MOST_POOLED_PAIRED: usize = 10;

const MEDIAN_LIFE: &str = "median_life";

/// The comparison of the best group with the control, or else with the next best. Categories have
/// no best group, so theirs is the largest difference.
pub struct Leading {
    /// Its position in the results.
    pub comparison: usize,
    /// The name of that best group, which is compared with every other unless there is a control.
    pub foremost: String,
    /// The higher and then the lower.
    operands: Operands,
    difference: Memo<Box<dyn Univariate>>,
}

impl Leading {
    /// The higher minus the lower. Only a figure needs it, and for pooled groups it is slow.
    pub fn difference(&self) -> Result<&dyn Univariate> {
        let difference = (self.difference).get(|| Ok(self.operands.compared()?.difference))?;
        Ok(&**difference)
    }
}

/// The position of the control among these `names`, if the spec has one.
pub fn control_among(plan: &Plan<'_>, names: &[&str]) -> Result<Option<usize>> {
    const MOST_NAMED: usize = 20;
    let Some(name) = &plan.spec.questions.control else {
        return Ok(None);
    };
    let position = names.iter().position(|own| own == name);
    position.map(Some).ok_or_else(|| {
        let more = if names.len() > MOST_NAMED {
            ", …"
        } else {
            ""
        };
        let list = names[..names.len().min(MOST_NAMED)].join(", ");
        plan.blame(
            Field::Control,
            format!("there is no group `{name}`; the groups are {list}{more}"),
        )
    })
}

/// The position of the group that is the control. Where a factor is compared, that is one of its labels.
fn control(plan: &Plan<'_>, results: &Results) -> Result<Option<usize>> {
    let names = Vec::from_iter(results.groups.iter().filter_map(|one| one.name.as_deref()));
    match plan.spec.has(Field::Compare) {
        true => Ok(None),
        false => control_among(plan, &names),
    }
}

/// The pairs to compare among `groups`, each in so many `parameters`. If there would be too many, those
/// that are kept involve the `foremost` group.
pub fn pairs(
    groups: usize,
    parameters: usize,
    control: Option<usize>,
    foremost: usize,
) -> Vec<(usize, usize)> {
    let mut pairs: Vec<_> = match control {
        Some(control) => (0..groups)
            .filter(|&one| one != control)
            .map(|one| (one, control))
            .collect(),
        None => (0..groups)
            .flat_map(|first| (first + 1..groups).map(move |second| (first, second)))
            .collect(),
    };
    if control.is_none() && pairs.len() * parameters > MOST_COMPARISONS {
        pairs.retain(|&(first, second)| first == foremost || second == foremost);
    }
    pairs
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
        best: plan.best(),
        control: plan
            .spec
            .questions
            .control
            .clone()
            .filter(|_| !plan.spec.has(Field::Compare)),
    });
    let contenders: Vec<_> = match derived {
        Some(each) => each.into_iter().map(|(_, quantity)| quantity).collect(),
        None => fits
            .iter()
            .map(|fit| fit.marginal(fit.main_parameter()))
            .collect(),
    };
    // Where floats cannot tell the groups apart there is no standing, and the rest still holds.
    let found = match pool {
        Some(pool) => pool.standings(plan.best()),
        None => standings(&contenders, plan.best()).unwrap_or_default(),
    };
    for (group, standing) in results.groups.iter_mut().zip(found) {
        group.probability_best = Some(standing.probability_best);
        group.expected_loss = Some(standing.expected_loss);
    }
    let sign = if plan.best() == Tail::Upper {
        -1.0
    } else {
        1.0
    };
    let keys = Vec::from_iter(contenders.iter().map(|one| sign * one.median()));
    let mut ranked = Vec::from_iter(0..fits.len());
    ranked.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    ranked
}

/// What two groups are compared by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Measure {
    Parameter(usize),
    MedianLife,
}

/// One comparison, by the groups' positions.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Contrast {
    first: usize,
    second: usize,
    measure: Measure,
}

/// The category whose share differs most between two groups, or between one and the `control`.
/// With it come the group in which it is the higher or that is not the control, and the other.
fn largest_difference(shares: &[&[Estimate]], control: Option<usize>) -> (usize, [usize; 2]) {
    let (mut largest, mut found) = (f64::NEG_INFINITY, (0, [0, 1]));
    for category in 0..shares[0].len() {
        let share = |group: usize| shares[group][category].median;
        let mut order = Vec::from_iter((0..shares.len()).filter(|&one| Some(one) != control));
        order.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
        let (highest, lowest) = (order[0], order[order.len() - 1]);
        let pairs = match control {
            Some(control) => vec![[highest, control], [lowest, control]],
            None => vec![[highest, lowest]],
        };
        for pair in pairs {
            let gap = (share(pair[0]) - share(pair[1])).abs();
            // Of two categories each differs as much as the other, and rounding must not choose.
            if gap > largest + 1e-9 {
                (largest, found) = (gap, (category, pair));
            }
        }
    }
    found
}

/// The comparisons to make among `groups`. If even their [`pairs`] make too many, they are
/// only in the `main` parameter.
fn contrasts(
    groups: usize,
    parameters: usize,
    control: Option<usize>,
    (foremost, main): (usize, usize),
    by_median_life: bool,
) -> Vec<Contrast> {
    let pairs = pairs(groups, parameters, control, foremost);
    let indices = if pairs.len() * parameters > MOST_COMPARISONS {
        main..main + 1
    } else {
        0..parameters
    };
    let of_parameters = pairs
        .iter()
        .flat_map(|&pair| (indices.clone()).map(move |index| (pair, Measure::Parameter(index))));
    let of_lives =
        (pairs.iter().filter(|_| by_median_life)).map(|&pair| (pair, Measure::MedianLife));
    let contrast = |((first, second), measure)| Contrast {
        first,
        second,
        measure,
    };
    of_parameters.chain(of_lives).map(contrast).collect()
}

/// Fills in the groups' standings and `results.comparisons`.
pub fn groups(
    plan: &Plan<'_>,
    results: &mut Results,
    fits: &[Fit],
    pool: Option<&Pool>,
) -> Result<Option<Leading>> {
    let control = control(plan, results)?;
    let test = match two_sample::asked(plan, fits)? {
        Asked::Nothing => None,
        Asked::EachAlone(warning) => {
            results.warnings.push(warning);
            None
        }
        Asked::Difference(test) => Some(test),
    };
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

    let (main, [foremost, other]) = match control {
        _ if fits[0].family().is_some_and(|fit| fit.has_categories) => {
            let shares = Vec::from_iter(groups.iter().map(|(_, shares)| shares.as_slice()));
            largest_difference(&shares, control)
        }
        Some(control) => (main, [ranked[usize::from(ranked[0] == control)], control]),
        None => (main, [ranked[0], ranked[1]]),
    };
    // Pooled groups depend on each other, and the pool compares only their rates.
    let median_life = |fit: &Fit| {
        let (name, life) = fit.main_quantity().filter(|_| pool.is_none())?;
        (name == MEDIAN_LIFE).then_some(life)
    };
    let lives = fits.iter().map(median_life).collect::<Option<Vec<_>>>();
    let lives = lives.unwrap_or_default();
    let contrasts = contrasts(
        groups.len(),
        fits[0].compared(parameters.len()),
        control,
        (foremost, main),
        !lives.is_empty(),
    );

    let operands = |first: usize, second: usize, measure: Measure| match (pool, measure) {
        (Some(pool), _) => Operands::Pooled(Arc::clone(&pool.pooled), first, second),
        (None, Measure::Parameter(index)) => {
            Operands::Independent(fits[first].marginal(index), fits[second].marginal(index))
        }
        (None, Measure::MedianLife) => {
            Operands::Independent(Arc::clone(&lives[first]), Arc::clone(&lives[second]))
        }
    };
    let compare = |&Contrast {
                       first,
                       second,
                       measure,
                   }: &Contrast| {
        conjugate_world::stop::check()?;
        let pair = operands(first, second, measure).compared()?;
        let estimate = |name, of: &dyn Univariate| Estimate::new(name, of, results.level, None);
        let test = test
            .as_ref()
            .filter(|_| measure == Measure::Parameter(main));
        Ok(Comparison {
            first: groups[first].0.clone(),
            second: groups[second].0.clone(),
            parameter: match measure {
                Measure::Parameter(index) => parameters[index].name.clone(),
                Measure::MedianLife => MEDIAN_LIFE.to_owned(),
            },
            probability_greater: pair.probability_greater,
            probability_difference: None,
            difference: Estimate {
                point_hypothesis: test.map(|test| test.between(first, second)).transpose()?,
                ..estimate("difference", &*pair.difference)?
            },
            ratio: pair
                .ratio
                .map(|ratio| estimate("ratio", &*ratio))
                .transpose()?,
        })
    };
    let comparisons = contrasts
        .par_iter()
        .map(compare)
        .collect::<Vec<Result<_>>>()
        .into_iter()
        .collect::<Result<Vec<_>>>()?;

    let (first, second) = match control {
        Some(_) => (foremost, other),
        None => (foremost.min(other), foremost.max(other)),
    };
    let position = |measure| {
        let wanted = Contrast {
            first,
            second,
            measure,
        };
        contrasts.iter().position(|one| *one == wanted)
    };
    let of_parameter = position(Measure::Parameter(main)).unwrap_or_default();
    results.warnings.extend(shift(
        &comparisons[of_parameter],
        [&fits[first], &fits[second]],
        main,
    ));
    let comparison = position(Measure::MedianLife).unwrap_or(of_parameter);
    let (higher, lower) = if comparisons[comparison].is_first_higher() {
        (first, second)
    } else {
        (second, first)
    };
    results.comparisons = comparisons;
    Ok(Some(Leading {
        comparison,
        foremost: groups[foremost].0.clone(),
        operands: operands(higher, lower, contrasts[comparison].measure),
        difference: Memo::default(),
    }))
}

/// Two groups' values of one parameter.
struct Pair {
    probability_greater: f64,
    difference: Box<dyn Univariate>,
    ratio: Option<Box<dyn Univariate>>,
}

/// The two quantities of a comparison.
enum Operands {
    Independent(Arc<dyn Univariate>, Arc<dyn Univariate>),
    /// Two groups by their positions.
    Pooled(Arc<Pooled>, usize, usize),
}

impl Operands {
    fn compared(&self) -> Result<Pair> {
        Ok(match self {
            Self::Independent(a, b) => Pair {
                probability_greater: probability_greater(a, b)?,
                ratio: match a.support().lower >= 0.0 {
                    true => Some(Box::new(Ratio::new(Arc::clone(a), Arc::clone(b))?)),
                    false => None,
                },
                difference: Box::new(Difference::new(Arc::clone(a), Arc::clone(b))?),
            },
            Self::Pooled(pooled, first, second) => {
                let comparison = pooled.compare(*first, *second)?;
                Pair {
                    probability_greater: comparison.probability_greater,
                    difference: comparison.difference,
                    ratio: comparison.ratio,
                }
            }
        })
    }
}

/// Warns if the comparison is another story under a reasonable other prior.
fn shift(comparison: &Comparison, fits: [&Fit; 2], index: usize) -> Option<Warning> {
    let [first, second] = fits.map(|fit| fit.family()?.rival_posterior(index));
    let ((other, a), (_, b)) = (first?, second?);
    let shifted = probability_greater(&*a, &*b)
        .ok()
        .filter(|&shifted| tell_different_stories(comparison.probability_greater, shifted))?;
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
