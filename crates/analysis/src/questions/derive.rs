//! Quantities that the user computes from the parameters, such as `ld50 = -intercept / dose`.

use std::sync::Arc;

use conjugate_distributions::Univariate;
use conjugate_formula::{Quantity, quoted};
use conjugate_spec::Field;
use conjugate_spec::values::Derivation;
use conjugate_world::Result;

use super::function::Function;
use super::limits;
use crate::plan::Plan;
use crate::posterior::Posterior;
use crate::results::Inference;

const MOST_QUANTITIES: usize = 100;

/// Refuses an expression that cannot be read, before any row is.
pub fn check(plan: &Plan<'_>) -> Result<()> {
    let all = &plan.spec.questions.derive;
    if all.len() > MOST_QUANTITIES {
        return Err(plan.blame(
            Field::Derive,
            format!("the limit is {MOST_QUANTITIES} quantities"),
        ));
    }
    all.iter()
        .try_for_each(|derivation| parse(plan, derivation).map(drop))
}

/// Adds each quantity's estimate to the `inference` of one of so many `groups`, and returns their
/// distributions.
pub fn answer(
    plan: &Plan<'_>,
    posterior: &dyn Posterior,
    inference: &mut Inference,
    groups: usize,
) -> Result<Vec<Arc<dyn Univariate>>> {
    let names = Vec::from_iter(inference.parameters.iter().map(|one| one.name.clone()));
    let mut distributions = Vec::new();
    for derivation in &plan.spec.questions.derive {
        let name = &derivation.name;
        let mut taken = inference.parameters.iter().chain(&inference.derived);
        if let Some(other) = taken.find(|one| one.name.to_lowercase() == name.to_lowercase()) {
            let cause = format!(
                "there is a quantity `{}` already; choose another name",
                other.name
            );
            return Err(plan.blame(Field::Derive, cause));
        }
        let found =
            function(plan, derivation, &names)?.estimate(plan, derivation, posterior, groups);
        let (distribution, estimate) =
            found.map_err(|error| plan.blame(Field::Derive, format!("{name}: {error}")))?;
        inference.derived.push(estimate);
        distributions.push(distribution);
    }
    Ok(distributions)
}

fn parse(plan: &Plan<'_>, derivation: &Derivation) -> Result<(Quantity, Vec<String>)> {
    let text = &derivation.expression;
    Quantity::parse(text).map_err(|error| {
        let cause = error.to_string().replace("column", "parameter");
        plan.blame_text(Field::Derive, text, error.span(), cause)
    })
}

/// The expression as a function of the parameters that have these `names`.
fn function(plan: &Plan<'_>, derivation: &Derivation, names: &[String]) -> Result<Function> {
    // Read as arithmetic, the name of the weight `x^2` would be the square of another weight.
    let compact = |text: &str| text.replace(char::is_whitespace, "");
    let unquoted = Vec::from_iter(derivation.expression.split('`').step_by(2).map(compact));
    let is_bare = |name: &&String| {
        let could_be_read = Quantity::parse(name).is_ok() && quoted(name) != **name;
        could_be_read && unquoted.iter().any(|part| part.contains(&compact(name)))
    };
    if let Some(name) = names.iter().find(is_bare) {
        let cause = format!(
            "{name} is both a parameter and arithmetic; put backticks round all of it for the first, or round each name in it for the second"
        );
        return Err(plan.blame(Field::Derive, cause));
    }
    let (quantity, variables) = parse(plan, derivation)?;
    let position = |name: &String| limits::position(plan, Field::Derive, name, names);
    let positions = variables.iter().map(position).collect::<Result<_>>()?;
    Ok(Function {
        positions,
        parameters: names.len(),
        linear: quantity.linear(),
        values: Arc::new(move |columns| Ok(quantity.values(columns)?)),
    })
}
