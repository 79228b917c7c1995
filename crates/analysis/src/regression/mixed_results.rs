//! What a mixed model says of its groups.

use conjugate_distributions::{Interval, Normal, Univariate};
use conjugate_world::Result;
use rayon::prelude::*;

use super::fit::RegressionFit;
use super::grouping::slope_name;
use super::mixed_coverage;
use super::multilevel::Multilevel;
use super::problem::Regression;
use crate::extremes::span;
use crate::results::{Band, GroupEffect, MixedResults, TermSummary};

/// An effect's exact interval is found over all the closed forms. Past this many for all the effects
/// together, each is taken to be normal, as it nearly is once so many groups have fixed the sds.
const MOST_EXACT: usize = 100_000;

/// `None` unless the model is a mixed one.
pub fn describe(model: &Regression<'_>, fit: &RegressionFit) -> Result<Option<MixedResults>> {
    let Some(multilevel) = fit.candidates.multilevel.as_deref() else {
        return Ok(None);
    };
    let (posterior, level) = (&multilevel.posterior, model.plan.spec.level());
    let summary = posterior.summary();
    let term = |index: usize| {
        let sizes = summary.group_sizes(index)?;
        Ok(TermSummary {
            factor: summary.terms()[index].factor().to_owned(),
            groups: sizes.len(),
            sizes: span(sizes).into(),
            share: Band::of(&posterior.share_of(index)?, level)?,
        })
    };
    let mut places = Vec::new();
    for (index, term) in summary.terms().iter().enumerate() {
        let groups = summary.labels(index)?.len();
        places.extend(
            (0..term.columns())
                .flat_map(|column| (0..groups).map(move |group| (index, group, column))),
        );
    }
    let is_exact = places.len() * posterior.fixed().parts().count() <= MOST_EXACT
        && !model.plan.context.world.is_draft();
    if !is_exact {
        // They are worked out once, before the threads that would each wait for them.
        posterior.effects(0)?;
    }
    let reach = Normal::new(0.0, 1.0)?.interval(level)?.upper;
    let effects = places
        .par_iter()
        .map(|&place| effect(multilevel, place, level, (!is_exact).then_some(reach)));
    Ok(Some(MixedResults {
        random_terms: (0..multilevel.grouping.stated().len())
            .map(term)
            .collect::<Result<_>>()?,
        share_between: Band::of(&posterior.share_between()?, level)?,
        group_effects: Vec::from_par_iter(effects)
            .into_iter()
            .collect::<Result<_>>()?,
        group_effects_approximate: !is_exact,
        group_coverage: mixed_coverage::simulate(model, fit, multilevel)?,
    }))
}

/// With a `reach`, the interval is that many standard errors each way.
fn effect(
    multilevel: &Multilevel,
    (term, group, column): (usize, usize, usize),
    level: f64,
    reach: Option<f64>,
) -> Result<GroupEffect> {
    let (posterior, summary) = (&multilevel.posterior, multilevel.posterior.summary());
    let (mean, sd, Band { median, interval }) = match reach {
        None => {
            let exact = posterior.effect(term, group, column)?;
            (exact.mean(), exact.sd(), Band::of(&exact, level)?)
        }
        Some(reach) => {
            let all = posterior.effects(term)?;
            let (median, sd) = (
                all.means[(group, column)],
                all.standard_errors[(group, column)],
            );
            let interval = Interval::new(median - reach * sd, median + reach * sd);
            (Some(median), Some(sd), Band { median, interval })
        }
    };
    let own = &summary.terms()[term];
    Ok(GroupEffect {
        name: summary.labels(term)?[group].clone(),
        factor: own.factor().to_owned(),
        term: slope_name(own, column).unwrap_or("intercept").to_owned(),
        mean,
        sd,
        median,
        interval,
    })
}
