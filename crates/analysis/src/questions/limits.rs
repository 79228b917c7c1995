//! Matches the limits and values that were asked about to the quantities that they name.

use conjugate_distributions::Interval;
use conjugate_spec::Field;
use conjugate_spec::values::Mark;
use conjugate_world::Result;

use crate::plan::Plan;
use crate::results::{Estimate, Limits, Quantity, Warning};

/// The names of a quantile of the observations, and of their share above a limit.
pub const QUANTILE: &str = "quantile";
pub const SHARE_ABOVE: &str = "share_above";

/// The position among `names` of the parameter that `mark` is about.
pub fn parameter(plan: &Plan<'_>, field: Field, mark: &Mark, names: &[String]) -> Result<usize> {
    match &mark.parameter {
        Some(name) => position(plan, field, name, names),
        None if names.len() == 1 => Ok(0),
        None => Err(plan.blame(
            field,
            format!(
                "there are several parameters, so write NAME={} with one of {}",
                mark.value,
                names.join(", ")
            ),
        )),
    }
}

/// The position of `name` among `names`, where the exact letter case wins.
pub fn position(plan: &Plan<'_>, field: Field, name: &str, names: &[String]) -> Result<usize> {
    let loosely = || {
        names
            .iter()
            .position(|known| known.to_lowercase() == name.to_lowercase())
    };
    let found = names
        .iter()
        .position(|known| known == name)
        .or_else(loosely);
    found.ok_or_else(|| {
        plan.blame(
            field,
            format!(
                "there is no parameter `{name}`; the parameters are {}",
                names.join(", ")
            ),
        )
    })
}

/// The limits on each of the `parameters`, and then on each quantity that the model has `derived`.
pub fn limits(
    plan: &Plan<'_>,
    parameters: &[String],
    derived: &[&str],
) -> Result<Vec<Option<Limits>>> {
    let questions = &plan.spec.questions;
    let of_observations = [
        questions.quantile.map(|_| QUANTILE),
        questions.exceeds.map(|_| SHARE_ABOVE),
    ];
    let requested = of_observations
        .into_iter()
        .flatten()
        .chain(questions.derive.iter().map(|one| one.name.as_str()));
    let others = derived.iter().copied().chain(requested).map(str::to_owned);
    let names = Vec::from_iter(parameters.iter().cloned().chain(others));
    let mut limits = vec![None::<Limits>; names.len()];
    for (field, marks) in [
        (Field::Above, &questions.above),
        (Field::Below, &questions.below),
    ] {
        for mark in marks {
            // A limit without a name is about the only parameter.
            let among = if mark.parameter.is_some() {
                &names
            } else {
                parameters
            };
            let index = parameter(plan, field, mark, among)?;
            let Limits { above, below } = limits[index].get_or_insert_default();
            let side = if field == Field::Above { above } else { below };
            if side.replace(mark.value).is_some() {
                return Err(plan.blame(
                    field,
                    format!("`{}` has two limits; it can have one", names[index]),
                ));
            }
        }
    }
    limits.truncate(parameters.len() + derived.len());
    Ok(limits)
}

/// The limits on a quantity that the spec derives, which [`limits`] has found to be in order.
pub fn limits_on(plan: &Plan<'_>, name: &str) -> Limits {
    let find = |marks: &[Mark]| {
        let is_about = |own: &String| own.to_lowercase() == name.to_lowercase();
        let mark = marks
            .iter()
            .find(|mark| mark.parameter.as_ref().is_some_and(is_about));
        mark.map(|mark| mark.value)
    };
    Limits {
        above: find(&plan.spec.questions.above),
        below: find(&plan.spec.questions.below),
    }
}

/// Warns of each limit that lies where its parameter cannot be, such as 5 for a proportion.
pub fn impossible_limits(estimates: &[Estimate]) -> impl Iterator<Item = Warning> {
    let proportions = estimates.iter().filter(|one| one.support == Interval::UNIT);
    proportions.flat_map(|estimate| {
        let limits = estimate.limits().map(|(_, limit, _)| limit);
        limits
            .filter(|&limit| !estimate.support.contains(limit))
            .map(|limit| {
                Warning::new(
                    "impossible-limit",
                    "impossible-limit",
                    Quantity::Given(limit),
                )
                .with("name", Quantity::Parameter(estimate.name.clone()))
                .with("low", Quantity::Given(estimate.support.lower))
                .with("high", Quantity::Given(estimate.support.upper))
            })
    })
}
