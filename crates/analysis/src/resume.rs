//! What a saved fit remembers of its model, beyond the settings that its statistics depend on.

use std::collections::BTreeMap;

use conjugate_study::{Analysis, keys};
use conjugate_world::{Result, World};

use crate::saved::{self, Remembered};

/// What is remembered besides the prior.
const OTHERS: [&str; 5] = ["pool", "time", "categories", "range", "split"];

/// The options of `analysis` that a saved fit keeps.
pub fn remembered(analysis: &Analysis) -> Remembered {
    let specs = keys::PRIOR_KEYS
        .into_iter()
        .chain(OTHERS)
        .filter_map(keys::find);
    let written = specs.map(|spec| {
        let values = analysis.options.written(spec).iter();
        let values = values.map(|value| value.to_string_lossy().into_owned());
        (spec.name.to_owned(), Vec::from_iter(values))
    });
    written.filter(|(_, values)| !values.is_empty()).collect()
}

/// The analysis, with the options of the fits that it resumes wherever its own are silent.
pub fn with_saved_options(analysis: &Analysis, world: &dyn World) -> Result<Analysis> {
    let mut own = analysis.clone();
    let paths = own.options.clone().take(keys::RESUME);
    let is_unpooled = own.options.take(keys::NO_POOL);
    if is_unpooled {
        analysis.refuse(&["pool"], "give `pool` or `no-pool`, not both")?;
    }
    let peek = |path: &std::path::PathBuf| saved::peek(world, &analysis.path(path));
    let mut fits = paths.iter().map(peek).collect::<Result<Vec<_>>>()?;
    // A fit of another model is refused when it is loaded.
    fits.retain(|fit| fit.setup.model == analysis.model);
    let Some(first) = fits.first() else {
        return Ok(own);
    };

    let mut inherited = BTreeMap::new();
    let setup = &first.setup;
    inherited.extend(
        setup
            .noise
            .map(|noise| ("noise", vec![noise.name().to_owned()])),
    );
    inherited
        .extend((setup.rows_are_groups && !is_unpooled).then(|| ("pool", vec![String::new()])));
    if analysis.model == "normal" && !analysis.options.has("y") {
        inherited.extend(setup.formula.clone().map(|text| ("formula", vec![text])));
    }
    let records = Vec::from_iter(fits.iter().filter_map(|fit| fit.options.as_ref()));
    let was_pooled = records.iter().any(|record| record.contains_key("pool"));
    let is_pooled = !is_unpooled && (was_pooled || analysis.options.has("pool"));
    // A prior on a population is no prior on one group, nor the other way round.
    let keeps_prior = !analysis.options.has("prior") && is_pooled == was_pooled;
    let keys = keys::PRIOR_KEYS
        .into_iter()
        .filter(|_| keeps_prior)
        .chain(OTHERS);
    for key in keys.filter(|&key| !(key == "pool" && is_unpooled || analysis.options.has(key))) {
        let mut values = records.iter().filter_map(|record| record.get(key));
        let Some(first) = values.next() else {
            continue;
        };
        if let Some(other) = values.find(|other| *other != first) {
            let cause = format!(
                "the saved fits differ in this, with {} and {}; give the one to use",
                first.join(" "),
                other.join(" ")
            );
            return Err(analysis.blame(key, cause));
        }
        inherited.insert(key, first.clone());
    }

    for (key, values) in inherited {
        if let Some(spec) = keys::find(key).filter(|_| !analysis.options.has(key)) {
            let set = own
                .options
                .set(spec, values.iter().map(Into::into).collect());
            set.map_err(|cause| saved::damaged(format!("{key}: {cause}")))?;
        }
    }
    Ok(own)
}
