//! What a saved fit remembers of its model, beyond the settings that its statistics depend on.

use std::ffi::OsString;

use conjugate_spec::values::Settings;
use conjugate_spec::{Field, Spec, public_path};
use conjugate_world::{Error, Result};

use crate::plan::{Context, DEFAULT_PRIOR};
use crate::saved::{self, Remembered, Resumed};

/// What is remembered besides the prior.
const OTHERS: [Field; 6] = [
    Field::Where,
    Field::Pool,
    Field::Time,
    Field::Categories,
    Field::Range,
    Field::Split,
];

/// The fields of `spec` that a saved fit keeps.
pub fn remembered(spec: &Spec) -> Remembered {
    let fields = Field::OF_PRIOR.into_iter().chain(OTHERS);
    let entry = |field: Field| {
        let values = spec.written(field).into_iter();
        (
            field.name().to_owned(),
            values
                .map(|value| value.to_string_lossy().into_owned())
                .collect(),
        )
    };
    fields.filter(|&field| spec.has(field)).map(entry).collect()
}

/// The fits that `spec` resumes, all of them of its model.
pub fn load(spec: &Spec, context: Context<'_>) -> Result<Vec<Resumed>> {
    let load = |path: &std::path::PathBuf| {
        let name = public_path(path).display().to_string();
        let (saved, source) = saved::load(context.world, &context.path(path), name)?;
        if saved.setup.model != spec.model {
            let cause = format!(
                "it was saved with model {}, so it cannot be resumed with {}",
                saved.setup.model, spec.model
            );
            return Err(Error::data(cause).at(&source.name));
        }
        Ok((saved, source))
    };
    spec.storage.resume.iter().map(load).collect()
}

/// The spec, with what the `resumed` fits remember wherever it is silent.
pub fn with_remembered(
    stated: &Spec,
    resumed: &[Resumed],
    has_tables: bool,
    context: Context<'_>,
) -> Result<Spec> {
    let mut spec = stated.clone();
    let Some((first, _)) = resumed.first() else {
        return Ok(spec);
    };
    let (setup, is_unpooled) = (&first.setup, stated.assumptions.no_pool);
    spec.assumptions.noise = spec.assumptions.noise.or(setup.noise);
    spec.assumptions.pool |= setup.rows_are_groups && !is_unpooled;
    if spec.model == "normal" && spec.columns.y.is_empty() && spec.columns.formula.is_none() {
        spec.columns.formula.clone_from(&setup.formula);
    }

    let records = Vec::from_iter(resumed.iter().filter_map(|(fit, _)| fit.options.as_ref()));
    let was_pooled = records
        .iter()
        .any(|record| record.contains_key(Field::Pool.name()));
    let is_pooled = !is_unpooled && (was_pooled || stated.assumptions.pool);
    // A prior on a population is no prior on one group, nor the other way round.
    let keeps_prior = stated.assumptions.prior.is_empty() && is_pooled == was_pooled;
    let fields = Field::OF_PRIOR
        .into_iter()
        .filter(|_| keeps_prior)
        .chain(OTHERS);
    for field in fields.filter(|&field| !(field == Field::Pool && is_unpooled || stated.has(field)))
    {
        let mut values = records.iter().filter_map(|record| record.get(field.name()));
        let Some(first) = values.next() else {
            continue;
        };
        if let Some(other) = values.find(|other| *other != first) {
            // Parts are often chosen by different conditions, which matters only to new rows.
            if field == Field::Where && !has_tables {
                continue;
            }
            let cause = format!(
                "the saved fits differ in this, with {} and {}; give the one to use",
                first.join(" "),
                other.join(" ")
            );
            return Err(context.blame(field, cause));
        }
        let set = spec.set(field, &Vec::from_iter(first.iter().map(OsString::from)));
        set.map_err(|cause| saved::damaged(format!("{}: {cause}", field.name())))?;
    }
    Ok(spec)
}

/// A `remedy` for the `stated` spec that saves nothing, since trying it must not replace a saved fit.
/// `None` if it would have to resume statistics that were gathered for another model.
pub fn safe_to_try(stated: &Spec, mut remedy: Spec) -> Option<Spec> {
    if !stated.storage.resume.is_empty() {
        let gathering = |spec: &Spec| Spec {
            questions: Default::default(),
            ..spec.clone().without(&Field::OF_PRIOR)
        };
        if gathering(&remedy) != gathering(stated) {
            return None;
        }
        // Left unsaid, the prior would be the saved fit's again.
        if remedy.assumptions.prior.is_empty() && !stated.assumptions.prior.is_empty() {
            remedy.assumptions.prior.keyed = vec![Settings {
                name: Some(DEFAULT_PRIOR.to_owned()),
                values: Vec::new(),
            }];
        }
    }
    remedy.storage.save = None;
    Some(remedy)
}
