//! What the regressions that learn a hyperparameter share.

use conjugate_blr::{Average, Basis, MixedPrior, MixedSummary, Series};
use conjugate_spec::Field;
use conjugate_world::Result;

use super::answers::answer;
use super::candidates::Candidates;
use super::independent::Independent;
use super::multilevel::Multilevel;
use super::posterior::boxed;
use super::prior::{self, Weights};
use super::problem::Regression;
use super::series::End;
use crate::fit::Fitted;

use crate::rows::Sample;
use crate::saved::damaged;
use crate::time::timeline::Clock;

/// Refuses a model that is too wide to be fitted at each value of its hyperparameter.
pub fn check_learned(model: &Regression<'_>) -> Result<()> {
    let plan = model.plan;
    let (features, most) = (
        model.bases.first().map_or(0, Basis::features),
        Average::MAX_FEATURES,
    );
    if features > most {
        return Err(plan.blame(Field::X, format!("there are {features} features, and the limit under `noise` or a hierarchical prior is {most}")));
    }
    Ok(())
}

pub fn fit_series(
    model: &Regression<'_>,
    series: &Series,
    sample: Sample,
    clock: Clock,
) -> Result<Fitted> {
    let average = Average::ar1(series, &model.assumptions.prior()?)?;
    let plain = series.summary(0.0)?;
    let end = End::new(model, series, clock, plain.weight());
    let candidates = Candidates::learned(model, plain, average, "rho");
    answer(model, candidates, sample, Some(&end))
}

pub fn fit_mixed(model: &Regression<'_>, summary: &MixedSummary, sample: Sample) -> Result<Fitted> {
    let grouping = model
        .grouping
        .as_ref()
        .ok_or_else(|| damaged("it does not match its formula"))?;
    let (plain, spreads) = (summary.ungrouped(), grouping.spreads());
    let mut independent = Independent::of_linear(model, plain.basis(), &spreads)?;
    let prior = match independent.is_stated() {
        true => independent.mixed(model.plan, model.assumptions.sigma, &spreads)?,
        false => model.assumptions.mixed(summary.terms())?,
    };
    let posterior = Multilevel::new(model, grouping, summary, &prior)?;
    let usual = || {
        let prior = MixedPrior::default()
            .with_fixed(prior::prior(Weights::Flat, model.assumptions.sigma).ok()?);
        let usual = summary.posterior_within(&prior.ok()?, 0.2).ok()?;
        (0..plain.basis().features())
            .map(|index| boxed(usual.fixed().weight(index)).ok())
            .collect()
    };
    let test = |index, value| {
        summary
            .ln_bayes_factor(&prior, index, value)
            .map_err(|error| error.to_string())
    };
    independent.complete(model.plan, &test, &usual)?;
    let candidates = Candidates {
        independent,
        ..Candidates::mixed(model, plain.clone(), posterior)
    };
    answer(model, candidates, sample, None)
}
