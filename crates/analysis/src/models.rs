//! Every model, by name.

use conjugate_study::Analysis;
use conjugate_world::{Result, World};

use crate::family::catalogue;
use crate::listing::Listing;
use crate::outcome::Outcome;
use crate::{given, regression};

pub fn models() -> Vec<Listing> {
    catalogue::listings()
        .into_iter()
        .chain([regression::model::listing()])
        .collect()
}

pub fn analyse(analysis: &Analysis, world: &dyn World) -> Result<Outcome> {
    let models = models();
    let Some(listing) = models.iter().find(|listing| listing.name == analysis.model) else {
        let known: Vec<_> = models.iter().map(|listing| listing.name).collect();
        return Err(analysis.blame(
            "model",
            format!(
                "there is no model `{}`; the models are {}",
                analysis.model,
                known.join(", ")
            ),
        ));
    };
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
