//! Compares the labels of one factor by their marginal means.
//!
//! A marginal mean is the curve at one label, averaged equally over the other factors' labels, with
//! each numeric input at its mean. The curve is linear in its features, so that is the curve at the
//! average of the features.

use conjugate_blr::ndarray::{Array2, Axis};
use conjugate_distributions::{Monotone, Tail};
use conjugate_formula::{Coding, Component, Transform};
use conjugate_spec::Field;
use conjugate_world::{Error, Result};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rayon::prelude::*;

use super::design::Design;
use super::fit::RegressionFit;
use super::posterior::NEEDS_ONE_MODEL;
use super::problem::Regression;
use crate::questions::compare::{control_among, pairs};
use crate::questions::own_scale;
use crate::results::{Comparison, Contrasts, Estimate, Limits, MarginalMean};

/// The chances of being the best are counted in this many batches of draws, or in fewer if that
/// would take more than `MOST_PRODUCTS` multiplications.
const BATCHES: usize = 40;
const BATCH: usize = 2500;
const MOST_PRODUCTS: usize = 500_000_000;

pub fn answer(model: &Regression<'_>, fit: &RegressionFit) -> Result<Option<Contrasts>> {
    let (plan, level) = (model.plan, model.plan.spec.level());
    let Some(name) = &plan.spec.questions.compare else {
        return Ok(None);
    };
    let factor = factor(model, fit, name)?;
    let Design::Coded(coding, part) = fit.candidates.design() else {
        return Err(Error::data(NEEDS_ONE_MODEL));
    };
    let averages = averaged_features(model, coding, factor).map_err(|error| {
        plan.blame(
            Field::Compare,
            format!("with each numeric input at its mean, {error}"),
        )
    })?;
    let points = part.inputs(averages.view())?.into_owned();
    let rows = Vec::from_iter(points.rows().into_iter().map(|row| row.to_vec()));
    if rows.iter().all(|row| *row == rows[0]) {
        return Err(plan.blame(
            Field::Compare,
            format!("the model that was fitted gives every label of `{name}` the same mean"),
        ));
    }
    let labels = Vec::from_iter(
        fit.inputs[factor]
            .levels
            .iter()
            .map(|level| level.name.as_str()),
    );
    let (posterior, control) = (&*fit.candidates.best, control_among(plan, &labels)?);

    let mean = |(label, row): (&&str, &Vec<f64>)| {
        let mut estimate = Estimate::new(label, &*posterior.curve(row)?, level, None)?;
        estimate.own_units = own_scale::of(fit, &estimate);
        Ok(estimate)
    };
    let means = Vec::from_par_iter(labels.par_iter().zip(&rows).map(mean));
    let means = means.into_iter().collect::<Result<Vec<_>>>()?;

    // A transform such as 1/y turns the order round, and the best is meant in the column's own units.
    let falls = fit
        .transform()
        .is_some_and(|own| own.undo(means[0].interval.upper) < own.undo(means[0].interval.lower));
    let best = if falls {
        plan.best().opposite()
    } else {
        plan.best()
    };
    let (chances, ranking_draws) = chances(fit, &points, best)?;
    let foremost = (0..chances.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b]));

    // Under a link, the ratio is of the rates or of the odds.
    let log_factor = fit
        .link()
        .map(|_| 1.0)
        .or(fit.transform().and_then(Transform::log_factor));
    let compare = |&(first, second): &(usize, usize)| {
        let difference = posterior.difference(&rows[first], &rows[second])?;
        let (probability_greater, estimate) = (
            difference.survival(0.0),
            Estimate::new("difference", &*difference, level, None)?,
        );
        let ratio = log_factor
            .and_then(|factor| Monotone::new(difference, move |value| (value / factor).exp()));
        Ok(Comparison {
            first: labels[first].to_owned(),
            second: labels[second].to_owned(),
            parameter: "mean".to_owned(),
            probability_greater,
            difference: estimate,
            probability_difference: fit.probability_difference(&rows[first], &rows[second])?,
            ratio: ratio
                .map(|ratio| {
                    Estimate::of_quantiles(None, "ratio", &ratio, level, Limits::default())
                })
                .transpose()?,
        })
    };
    let pairs = pairs(labels.len(), 1, control, foremost.unwrap_or(0));
    let comparisons = Vec::from_par_iter(pairs.par_iter().map(compare));
    let with_chance = |(estimate, probability_best)| MarginalMean {
        estimate,
        probability_best,
    };
    Ok(Some(Contrasts {
        factor: fit.inputs[factor].name.clone(),
        marginal_means: means.into_iter().zip(chances).map(with_chance).collect(),
        comparisons: comparisons.into_iter().collect::<Result<_>>()?,
        ranking_draws,
        best: plan.best(),
        control: control.map(|position| labels[position].to_owned()),
    }))
}

/// The position among the inputs of the factor that has this `name`, with or without `factor()`.
fn factor(model: &Regression<'_>, fit: &RegressionFit, name: &str) -> Result<usize> {
    let inner = name
        .strip_prefix("factor(")
        .and_then(|rest| rest.strip_suffix(')'));
    let bare = inner
        .unwrap_or(name)
        .trim()
        .trim_matches('`')
        .to_lowercase();
    let exact = fit.inputs.iter().position(|input| input.name == name);
    let position = exact.or_else(|| {
        fit.inputs
            .iter()
            .position(|input| input.name.to_lowercase() == bare)
    });
    let factors = Vec::from_iter(
        fit.inputs
            .iter()
            .filter(|input| input.is_factor())
            .map(|input| input.name.as_str()),
    );
    let cause = match position {
        Some(position) if fit.inputs[position].is_factor() => return Ok(position),
        Some(_) => format!(
            "`{name}` is a number in the model; to compare its values, write factor({name}) in the formula"
        ),
        None if factors.is_empty() => {
            format!("`{name}` is not among the model's fixed terms, which have no factor")
        }
        None => format!(
            "`{name}` is not among the model's fixed terms, whose factors are {}",
            factors.join(", ")
        ),
    };
    Err(model.plan.blame(Field::Compare, cause))
}

/// A row of averaged features for each label of `factor`.
///
/// A feature depends only on the variables of its own term, so each term is averaged over those alone.
/// The grid of all the factors together could have millions of rows.
fn averaged_features(
    model: &Regression<'_>,
    coding: &Coding,
    factor: usize,
) -> Result<Array2<f64>> {
    let (formula, levels) = (coding.formula(), coding.levels());
    let held = Vec::from_iter(
        levels
            .iter()
            .zip(&model.seen)
            .map(|(levels, seen)| levels.first().map_or(seen.mean, |level| level.value)),
    );
    let mut averages = Array2::zeros((levels[factor].len(), coding.features().len()));
    for (index, term) in formula.terms().iter().enumerate() {
        let mut others = Vec::from_iter(formula.parts(term).flat_map(Component::variables));
        others.sort_unstable();
        others.dedup();
        let has_factor = others.contains(&factor);
        others.retain(|&other| other != factor && !levels[other].is_empty());
        let mut grid = vec![held.clone()];
        for other in others {
            let at_each = |point: &Vec<f64>| {
                Vec::from_iter(levels[other].iter().map(|level| {
                    let mut point = point.clone();
                    point[other] = level.value;
                    point
                }))
            };
            grid = grid.iter().flat_map(at_each).collect();
        }
        let own = Vec::from_iter(
            (0..coding.features().len())
                .filter(|&feature| coding.features()[feature].term() == index),
        );
        let mut average = None;
        for (mut row, label) in averages.rows_mut().into_iter().zip(&levels[factor]) {
            if has_factor || average.is_none() {
                let cell = |(point, input): (usize, usize)| {
                    if input == factor {
                        label.value
                    } else {
                        grid[point][input]
                    }
                };
                let points = Array2::from_shape_fn((grid.len(), held.len()), cell);
                average = coding.evaluate(points.view())?.mean_axis(Axis(0));
            }
            if let Some(average) = &average {
                own.iter()
                    .for_each(|&feature| row[feature] = average[feature]);
            }
        }
    }
    Ok(averages)
}

/// Each point's chance of having the curve that is furthest towards `best`, and the number of draws
/// that this took. Between two it is exact.
fn chances(
    fit: &RegressionFit,
    points: &Array2<f64>,
    best: Tail,
) -> Result<(Vec<f64>, Option<usize>)> {
    let (posterior, count) = (&*fit.candidates.best, points.nrows());
    if count == 2 {
        let difference = posterior.difference(&points.row(0).to_vec(), &points.row(1).to_vec())?;
        let (above, below) = (difference.survival(0.0), difference.cdf(0.0));
        return Ok((
            if best == Tail::Upper {
                vec![above, below]
            } else {
                vec![below, above]
            },
            None,
        ));
    }
    let features = fit.weights();
    let batches = (MOST_PRODUCTS / (BATCH * features * (features + count))).clamp(4, BATCHES);
    let (sign, rng) = (
        if best == Tail::Upper { 1.0 } else { -1.0 },
        &mut StdRng::seed_from_u64(fit.seed),
    );
    let mut wins = vec![0_u32; count];
    for _ in 0..batches {
        for curve in posterior.sample_curves(points.view(), BATCH, rng)?.rows() {
            let winner =
                (0..count).max_by(|&a, &b| (sign * curve[a]).total_cmp(&(sign * curve[b])));
            wins[winner.unwrap_or(0)] += 1;
        }
    }
    let draws = batches * BATCH;
    Ok((
        wins.into_iter()
            .map(|wins| f64::from(wins) / draws as f64)
            .collect(),
        Some(draws),
    ))
}
