//! Every model, by name.

use conjugate_pooling::Pooled;
use conjugate_study::{Analysis, Options};
use conjugate_table::Kind;
use conjugate_world::{Result, World};

use crate::family::catalogue;
use crate::listing::Listing;
use crate::outcome::Outcome;
use crate::rows::Role;
use crate::setup::TIMED_MODELS;
use crate::{given, regression, resume};

pub fn models() -> Vec<Listing> {
    catalogue::listings()
        .into_iter()
        .chain([regression::model::listing()])
        .collect()
}

pub fn listing(name: &str) -> std::result::Result<Listing, String> {
    models()
        .into_iter()
        .find(|listing| listing.name == name)
        .ok_or_else(|| {
            let known = Vec::from_iter(models().iter().map(|listing| listing.name));
            format!(
                "there is no model `{name}`; the models are {}",
                known.join(", ")
            )
        })
}

pub fn analyse(analysis: &Analysis, world: &dyn World) -> Result<Outcome> {
    let listing = &listing(&analysis.model).map_err(|cause| analysis.blame("model", cause))?;
    let analysis = &resume::with_saved_options(analysis, world)?;
    let mut outcome = if regression::mean::takes(analysis) {
        regression::mean::run(analysis, world)
    } else {
        given::run(listing, analysis, world)
    }?;
    for warning in outcome.results.warnings_mut() {
        let remedy = warning.remedy.as_ref();
        warning.arguments = remedy.and_then(|remedy| remedy.arguments(analysis));
    }
    Ok(outcome)
}

/// Whether a model has any use for the option with this name.
pub fn takes(listing: &Listing, option: &str) -> bool {
    let of_family = Options::taken_by(crate::family::request::Request::take);
    let of_regression = Options::taken_by(regression::request::Request::take);
    let (own, others) = if listing.entry.is_some() {
        (of_family, of_regression)
    } else {
        (of_regression, of_family)
    };
    let signature = &listing.signature;
    let has =
        |role| signature.required.contains(&role) || signature.optional().any(|own| own == role);
    match option {
        "event" => has(Role::Censored),
        "known" => !signature.constants.is_empty(),
        "categories" | "split" => listing.y_kind == Kind::Label,
        "time" => TIMED_MODELS.contains(&listing.name),
        "pool" | "no-pool" => Pooled::PAIRS.contains(&listing.name),
        "noise" | "formula" if listing.name == "normal" => true,
        _ => match Role::ALL.into_iter().find(|role| role.key() == option) {
            Some(role) => has(role),
            None => own.contains(&option) || !others.contains(&option),
        },
    }
}
