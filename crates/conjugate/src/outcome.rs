//! The one way in, which the library, the command and the lab all take.

use conjugate_analysis::{Context, Outcome, Table, analyse};
use conjugate_spec::Spelling;
use conjugate_study::Analysis;
use conjugate_world::{Error, Result, World};

/// Fits an analysis to `tables`, and writes each remedy out as the arguments of a command.
pub fn of(
    analysis: &Analysis,
    tables: &[Table],
    world: &dyn World,
    spelling: &dyn Spelling,
) -> Result<Outcome> {
    let context = Context {
        world,
        home: &analysis.home,
        spelling,
    };
    let mut outcome = analyse(&analysis.spec, tables, context)?;
    for warning in outcome.results.warnings_mut() {
        warning.arguments = warning
            .remedy
            .as_ref()
            .and_then(|remedy| analysis.arguments(remedy));
    }
    for other in outcome.results.other_models_mut() {
        // The command's first words are `fit`, the model and the tables.
        let arguments = analysis.arguments(&other.spec).unwrap_or_default();
        other.options = arguments
            .into_iter()
            .skip(2 + analysis.data.len())
            .collect();
    }
    Ok(outcome)
}

/// An error if the two ways to the result give different ones.
pub fn confirm(outcome: &Outcome) -> Result<()> {
    match outcome.results.fails_grid_check() {
        true => Err(Error::data(
            "the grid check disagrees with the closed form, so do not rely on this result",
        )),
        false => Ok(()),
    }
}
