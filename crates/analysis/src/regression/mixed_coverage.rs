//! Measures by simulation what it costs to take grouped rows for independent ones.

use conjugate_blr::MixedSummary;
use conjugate_blr::ndarray::Array2;
use conjugate_distributions::{Normal, Univariate};
use conjugate_spec::Field;
use conjugate_world::{Error, Result};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rayon::prelude::*;

use super::fit::RegressionFit;
use super::multilevel::Multilevel;
use super::problem::Regression;
use super::rows::inputs;
use crate::results::{GroupCoverage, WeightCoverage};
use crate::rows::Role;

/// Over all the sets.
const MOST_ROWS: usize = 10_000_000;

/// Makes new groups and new noise for the same inputs, with the posterior medians for the truth, and
/// fits each set with and without its random term.
pub fn simulate(
    model: &Regression<'_>,
    fit: &RegressionFit,
    multilevel: &Multilevel,
) -> Result<Option<GroupCoverage>> {
    let (plan, rows) = (model.plan, &fit.sample);
    let Some(sets) = plan.spec.teaching.simulate else {
        return Ok(None);
    };
    let obstacles = [
        (multilevel.spreads.len() > 1 || multilevel.grouping.has_row_term, "a mixed model is simulated only if it has a single random intercept or slope".to_owned()),
        (!fit.is_whole || rows.column(Role::Weight).is_some(), "this needs every row at hand, once: no weights, no resumed fit, and a table small enough not to be sampled".to_owned()),
        (sets as usize * rows.len() > MOST_ROWS, format!("the limit is {MOST_ROWS} rows over all sets")),
    ];
    if let Some((_, cause)) = obstacles.iter().find(|(holds, _)| *holds) {
        return Err(plan.blame(Field::Simulate, cause));
    }

    let (summary, assumptions) = (multilevel.posterior.summary(), &model.assumptions);
    let (basis, medians) = (
        summary.ungrouped().basis(),
        Vec::from_iter(fit.marginals.iter().map(|one| one.median())),
    );
    let (weights, others) = medians.split_at(basis.features());
    let (sigma, sd) = (
        assumptions.sigma.unwrap_or(others[0]),
        others[others.len() - 1],
    );
    let features = fit
        .candidates
        .design()
        .inputs(inputs(rows).view())?
        .into_owned();
    let means = basis
        .evaluate(&features)?
        .dot(&conjugate_blr::ndarray::aview1(weights));
    let (standard, groups) = (Normal::new(0.0, 1.0)?, summary.labels(0)?.len());
    let (plain_prior, prior) = (assumptions.prior()?, assumptions.mixed(summary.terms())?);
    let holds = |weight: &dyn Univariate, truth: f64| {
        (weight.cdf(truth) - 0.5).abs() <= plan.spec.level() / 2.0
    };

    let one_set = |set: u32| -> Result<Vec<[bool; 2]>> {
        conjugate_world::stop::check()?;
        // Each set has a stream of its own, so that the threads' order does not matter.
        let rng = &mut StdRng::seed_from_u64(fit.seed.rotate_left(32) ^ u64::from(set));
        let effects = Array2::from_shape_simple_fn((groups, 1), || sd * standard.sample(rng));
        let (offsets, mut made) = (multilevel.offsets(rows, &[effects])?, rows.clone());
        for (row, y) in made.columns[0].iter_mut().enumerate() {
            *y = means[row] + offsets[row] + sigma * standard.sample(rng);
        }
        let mut own = MixedSummary::new(basis.clone(), summary.terms().to_vec())?;
        multilevel
            .grouping
            .add(&mut own, &features, &made)
            .map_err(|refusal| Error::data(refusal.cause))?;
        let (mixed, plain) = (
            own.posterior(&prior)?,
            own.ungrouped().posterior(&plain_prior)?,
        );
        let hits = |(index, &truth): (usize, &f64)| {
            Ok([
                holds(&mixed.fixed().weight(index)?, truth),
                holds(&plain.weight(index)?, truth),
            ])
        };
        weights.iter().enumerate().map(hits).collect()
    };
    let hits = Vec::from_par_iter((0..sets).into_par_iter().map(one_set));
    let hits = hits.into_iter().collect::<Result<Vec<_>>>()?;
    let coverage = |(index, name): (usize, String)| {
        let share = |method: usize| {
            hits.iter().filter(|set| set[index][method]).count() as f64 / f64::from(sets)
        };
        WeightCoverage {
            name,
            mixed: share(0),
            independent: share(1),
        }
    };
    Ok(Some(GroupCoverage {
        sets,
        seed: fit.seed,
        weights: basis
            .feature_names()
            .into_iter()
            .enumerate()
            .map(coverage)
            .collect(),
    }))
}
