//! The link that restores an analysis. It holds data only if the user asks for that.

use conjugate_study::Exercise;
use conjugate_world::Result;
use serde_json::{Value, json};

use crate::answer::as_draft;
use crate::session::LabSession;

pub fn without_data(exercise: Exercise, language: &str) -> Value {
    json!({ "fragment": settings(exercise).fragment(language), "data": "withheld" })
}

/// Holds the columns and rows in use, as a page's link does, unless they do not fit in a link.
pub fn with_data(
    exercise: Exercise,
    table: Option<&str>,
    language: &str,
    session: &mut LabSession,
) -> Result<Value> {
    // A draft is enough to learn which columns and rows are in use.
    session.is_draft = true;
    let draft = as_draft(exercise.clone()).study(table)?;
    let outcome = conjugate::host::analyse(&draft.analyses[0], session)?;
    let study = exercise.study(table)?;
    let Some(mut shared) =
        conjugate::host::exercise(&study.analyses[0], &outcome, session, language)
    else {
        return Ok(
            json!({ "fragment": settings(exercise).fragment(language), "data": "too-large" }),
        );
    };
    // The title belongs to the study, so the analysis does not know it.
    shared.options.extend(
        exercise
            .options
            .into_iter()
            .filter(|(name, _)| name == "title"),
    );
    Ok(json!({ "fragment": shared.fragment(language), "data": "held" }))
}

/// Rows that were typed as an option are data too.
fn settings(mut exercise: Exercise) -> Exercise {
    exercise.options.remove("given");
    Exercise {
        data: None,
        ..exercise
    }
}
