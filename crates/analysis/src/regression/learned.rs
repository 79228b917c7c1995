//! What the regressions that learn a hyperparameter share.

use conjugate_blr::{Average, Basis, Series};
use conjugate_world::Result;

use super::answers::answer;
use super::candidates::Candidates;
use super::problem::Regression;
use crate::fit::Fitted;
use crate::rows::Sample;

/// Refuses what only a conjugate model can do.
pub fn check_learned(model: &Regression<'_>) -> Result<()> {
    let (plan, (low, high)) = (model.plan, model.features.degrees);
    if low < high {
        return Err(plan.blame(
            "degree",
            "give one degree: they are not compared under `noise` or a hierarchical prior",
        ));
    }
    let (features, most) = (
        model.bases.first().map_or(0, Basis::features),
        Average::MAX_FEATURES,
    );
    if features > most {
        return Err(plan.blame("x", format!("there are {features} features, and the limit under `noise` or a hierarchical prior is {most}")));
    }
    plan.refuse(
        &["simulate", "sets", "alpha-grid", "sigma-grid"],
        "this cannot be combined with `noise` or a hierarchical prior",
    )
}

pub fn fit_series(model: &Regression<'_>, series: &Series, sample: Sample) -> Result<Fitted> {
    let average = Average::ar1(series, &model.assumptions.prior()?)?;
    let candidates = Candidates::learned(model, series.summary(0.0)?, average, "rho");
    let last = match model.coding {
        Some(_) => Some(model.seen.iter().map(|seen| seen.last).collect()),
        None => series.last().map(|(x, _)| x.to_vec()),
    };
    answer(model, candidates, sample, last.as_deref())
}
