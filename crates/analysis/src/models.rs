//! Every model by name, and the way from a spec to its outcome.

use conjugate_spec::{Field, Spec};
use conjugate_world::Result;

use crate::family::catalogue;
use crate::job::Job;
use crate::listing::Listing;
use crate::outcome::Outcome;
use crate::plan::{Context, Plan, Table};
use crate::{advice, bayes_table, familiar, given, regression, repair, resume, rules};

pub fn models() -> Vec<Listing> {
    catalogue::listings()
        .into_iter()
        .chain(regression::model::listings())
        .chain([bayes_table::listing()])
        .collect()
}

pub fn listing(name: &str) -> std::result::Result<Listing, String> {
    models()
        .into_iter()
        .find(|listing| listing.name == name)
        .ok_or_else(|| {
            let known = Vec::from_iter(models().iter().map(|listing| listing.name));
            let hint = familiar::hint(name)
                .map_or(String::new(), |hint| format!(" For that, use {hint}."));
            format!(
                "there is no model `{name}`.{hint} The models are {}",
                known.join(", ")
            )
        })
}

/// Fits the model that `spec` states to the rows of `tables`, and answers its questions. If that model
/// fails a check, one without the fault may answer them instead.
pub fn analyse(spec: &Spec, tables: &[Table], context: Context<'_>) -> Result<Outcome> {
    let refit = |spec: &Spec| as_stated(spec, tables, context);
    let mut outcome = repair::repaired(refit(spec)?, &refit);
    if !context.world.is_draft() {
        repair::add_alternative(&mut outcome, &refit);
    }
    Ok(outcome)
}

fn as_stated(spec: &Spec, tables: &[Table], context: Context<'_>) -> Result<Outcome> {
    let listing = listing(&spec.model).map_err(|cause| context.spelling.blame("model", &cause))?;
    if let Some((field, cause)) = spec.first_invalid() {
        return Err(context.blame(field, cause));
    }
    if spec.has(Field::Where) && tables.is_empty() {
        return Err(context.blame(
            Field::Where,
            "this chooses among the rows of a table, and there is none",
        ));
    }
    let resumed = resume::load(spec, context)?;
    let stated = resume::with_remembered(spec, &resumed, !tables.is_empty(), context)?;

    let mut plan = Plan::new(&stated, tables, context);
    let typed_rows = given::settle(&mut plan, &listing)?;
    rules::spec::check(&plan, &listing)?;
    let outcome = match stated.is_regression_on_nothing() {
        true => regression::model::solve(Job::new(&plan, &regression::model::ON_NOTHING, resumed)?),
        false => (listing.run)(Job::new(&plan, &listing.signature, resumed)?),
    };
    let mut outcome = outcome.map_err(|error| given::explain(&plan, error, &typed_rows))?;

    for warning in outcome.results.warnings_mut() {
        let remedy = warning.remedy.take();
        let remedy = remedy.and_then(|remedy| resume::safe_to_try(&stated, *remedy));
        if let Some(remedy) = remedy
            && let Ok(listing) = self::listing(&remedy.model)
        {
            advice::settle(&plan, warning, remedy, &listing);
        }
    }
    Ok(outcome)
}
