//! Compares groups: all at once, and pair by pair.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use conjugate_distributions::{
    Difference, Interpolated, Ratio, Tail, Univariate, probability_greater, standings,
};
use conjugate_pooling::Pooled;
use conjugate_spec::Field;
use conjugate_world::Result;
use rayon::prelude::*;

use super::sensitivity::tell_different_stories;
use crate::family::fit::Form;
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

/// Past this many groups, what is interpolated for each would take too much memory to keep.
const MOST_KEPT: usize = 2000;

/// Posteriors from weighted points state an error in their own sds. Their comparison may misplace this
/// share of that number in probability, which moves the end of an interval by a twentieth of the error.
const SHARE_OF_ERROR: f64 = 0.003;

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
    parameter: String,
    quantities: &Quantities<'_>,
    pool: Option<&Pool>,
) -> Vec<usize> {
    let fits = quantities.fits;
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
    let contender = |(group, fit): (usize, &Fit)| -> Arc<dyn Univariate> {
        let measure = match derived {
            Some(_) => Measure::Derived,
            None => Measure::Parameter(fit.main_parameter()),
        };
        // A closed form is quicker to ask than to interpolate, unless many comparisons share the pieces.
        let is_closed = fit.family().is_some_and(|fit| fit.form == Form::Conjugate);
        let are_all_paired = fits.len() * (fits.len() - 1) / 2 <= MOST_COMPARISONS;
        match pool.is_some() || fits.len() > MOST_KEPT || is_closed && !are_all_paired {
            true => quantities.exact(group, measure),
            false => Arc::new(quantities.interpolated(group, measure)),
        }
    };
    let contenders: Vec<_> = fits.par_iter().enumerate().map(contender).collect();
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Measure {
    Parameter(usize),
    /// The quantity by which they are ranked, where that is no parameter.
    Derived,
}

/// The groups' distributions, each made ready once for all the comparisons that it is in.
struct Quantities<'a> {
    fits: &'a [Fit],
    /// For each group, the derived quantity and then the parameters.
    kept: Vec<Vec<OnceLock<Interpolated>>>,
}

impl<'a> Quantities<'a> {
    fn new(fits: &'a [Fit], parameters: usize) -> Self {
        let kept = vec![vec![OnceLock::new(); 1 + parameters]; fits.len()];
        Self { fits, kept }
    }

    fn exact(&self, group: usize, measure: Measure) -> Arc<dyn Univariate> {
        let fit = &self.fits[group];
        match measure {
            Measure::Parameter(index) => fit.marginal(index),
            Measure::Derived => fit.main_quantity().expect("every group has it").1,
        }
    }

    fn interpolated(&self, group: usize, measure: Measure) -> Interpolated {
        let slot = match measure {
            Measure::Derived => 0,
            Measure::Parameter(index) => 1 + index,
        };
        let make = || Interpolated::new(self.exact(group, measure));
        self.kept[group][slot].get_or_init(make).clone()
    }

    /// The `recurring` group is the one that is compared with all the others, if they are many.
    fn operands(&self, groups: [usize; 2], measure: Measure, recurring: usize) -> Operands {
        let operand = |group| match self.fits.len() <= MOST_KEPT || group == recurring {
            true => self.interpolated(group, measure),
            false => Interpolated::new(self.exact(group, measure)),
        };
        let error = |group: usize| match &self.fits[group] {
            Fit::Family(fit) => fit.view.posterior().error(),
            Fit::Regression(fit) => fit.posterior().error(),
            Fit::Hypotheses => 0.0,
        };
        let tolerance = SHARE_OF_ERROR * error(groups[0]).max(error(groups[1]));
        Operands::Independent(
            groups.map(operand),
            (tolerance > 0.0).then_some(tolerance.min(0.5)),
        )
    }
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
    let of_lives = (pairs.iter().filter(|_| by_median_life)).map(|&pair| (pair, Measure::Derived));
    let contrast = |((first, second), measure)| Contrast {
        first,
        second,
        measure,
    };
    of_parameters.chain(of_lives).map(contrast).collect()
}

/// The `contrasts` that differ, and the place of each one's like among those.
///
/// Small groups of counts often have the same data. Their estimates then agree to the last bit.
fn distinct(
    contrasts: &[Contrast],
    groups: &[(String, Vec<Estimate>)],
) -> (Vec<Contrast>, Vec<usize>) {
    let numbers = |own: &Estimate| {
        let [mean, sd] = [own.mean, own.sd].map(|moment| moment.unwrap_or(f64::NAN));
        [own.median, own.interval.lower, own.interval.upper, mean, sd].map(f64::to_bits)
    };
    let mut firsts = HashMap::new();
    let first_alike = |(index, (_, estimates)): (usize, &(String, Vec<Estimate>))| {
        let key = Vec::from_iter(estimates.iter().map(numbers));
        *firsts.entry(key).or_insert(index)
    };
    let alike = Vec::from_iter(groups.iter().enumerate().map(first_alike));
    let (mut distinct, mut known) = (Vec::new(), HashMap::new());
    let place = |contrast: &Contrast| {
        let key = (
            alike[contrast.first],
            alike[contrast.second],
            contrast.measure,
        );
        *known.entry(key).or_insert_with(|| {
            distinct.push(*contrast);
            distinct.len() - 1
        })
    };
    let places = contrasts.iter().map(place).collect();
    (distinct, places)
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
    let quantities = Quantities::new(fits, parameters.len());
    let name = parameters[main].name.clone();
    let ranked = rank(plan, results, name, &quantities, pool);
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
    let has_median_life = |fit: &Fit| fit.main_quantity().is_some_and(|own| own.0 == MEDIAN_LIFE);
    let mut contrasts = contrasts(
        groups.len(),
        fits[0].compared(parameters.len()),
        control,
        (foremost, main),
        pool.is_none() && fits.iter().all(has_median_life),
    );
    // The answer speaks only of the foremost group, or of the control.
    if plan.context.world.is_glance() && control.is_none() {
        contrasts.retain(|own| [own.first, own.second].contains(&foremost));
    }

    let operands = |first: usize, second: usize, measure: Measure| match pool {
        Some(pool) => Operands::Pooled(Arc::clone(&pool.pooled), first, second),
        None => quantities.operands([first, second], measure, control.unwrap_or(foremost)),
    };
    let summarize = |contrast: &Contrast| {
        conjugate_world::stop::check()?;
        let pair = operands(contrast.first, contrast.second, contrast.measure).compared()?;
        let estimate = |name, of: &dyn Univariate| Estimate::new(name, of, results.level, None);
        let difference = estimate("difference", &*pair.difference)?;
        let ratio = pair.ratio.map(|ratio| estimate("ratio", &*ratio));
        Ok((pair.probability_greater, difference, ratio.transpose()?))
    };
    let (distinct, places) = distinct(&contrasts, &groups);
    let summaries: Vec<Result<_>> = distinct.par_iter().with_max_len(1).map(summarize).collect();
    let summaries = summaries.into_iter().collect::<Result<Vec<_>>>()?;
    let comparison = |(contrast, place): (&Contrast, usize)| {
        let Contrast {
            first,
            second,
            measure,
        } = *contrast;
        let (probability_greater, difference, ratio) = summaries[place].clone();
        let test = test
            .as_ref()
            .filter(|_| measure == Measure::Parameter(main));
        Ok(Comparison {
            first: groups[first].0.clone(),
            second: groups[second].0.clone(),
            parameter: match measure {
                Measure::Parameter(index) => parameters[index].name.clone(),
                Measure::Derived => MEDIAN_LIFE.to_owned(),
            },
            probability_greater,
            probability_difference: None,
            difference: Estimate {
                point_hypothesis: test.map(|test| test.between(first, second)).transpose()?,
                ..difference
            },
            ratio,
        })
    };
    let comparisons: Vec<Result<_>> = contrasts.par_iter().zip(places).map(comparison).collect();
    let comparisons = comparisons.into_iter().collect::<Result<Vec<_>>>()?;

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
    let comparison = position(Measure::Derived).unwrap_or(of_parameter);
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
    /// With the tolerance that suits them, if they are approximate.
    Independent([Interpolated; 2], Option<f64>),
    /// Two groups by their positions.
    Pooled(Arc<Pooled>, usize, usize),
}

impl Operands {
    fn compared(&self) -> Result<Pair> {
        Ok(match self {
            Self::Independent([a, b], tolerance) => {
                let mut difference = Difference::new(a.clone(), b.clone())?;
                let ratio = (a.support().lower >= 0.0).then(|| Ratio::new(a.clone(), b.clone()));
                let mut ratio = ratio.transpose()?;
                if let Some(tolerance) = *tolerance {
                    difference = difference.with_tolerance(tolerance)?;
                    ratio = ratio.map(|own| own.with_tolerance(tolerance)).transpose()?;
                }
                Pair {
                    probability_greater: probability_greater(a, b)?,
                    difference: Box::new(difference),
                    ratio: ratio.map(|own| Box::new(own) as _),
                }
            }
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
