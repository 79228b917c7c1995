//! Matches the user's questions to the model that has to answer them.

use conjugate_study::values::Mark;
use conjugate_world::Result;

use crate::plan::Plan;
use crate::results::{Belief, Estimate, Quantity, Warning};

/// The prior dominates below this weight on the data. An even split does not, however it rounds.
pub const HALF: f64 = 0.5 - 1e-9;

/// The position among `names` of the parameter that `mark` is about.
pub fn parameter(plan: &Plan<'_>, key: &str, mark: &Mark, names: &[String]) -> Result<usize> {
    let list = names.join(", ");
    match &mark.parameter {
        None if names.len() == 1 => Ok(0),
        None => Err(plan.blame(
            key,
            format!(
                "there are several parameters, so write NAME={} with one of {list}",
                mark.value
            ),
        )),
        Some(name) => (names.iter().position(|known| known == name))
            .or_else(|| {
                names
                    .iter()
                    .position(|known| known.to_lowercase() == name.to_lowercase())
            })
            .ok_or_else(|| {
                plan.blame(
                    key,
                    format!("there is no parameter `{name}`; the parameters are {list}"),
                )
            }),
    }
}

/// Each parameter's `--above` limit.
pub fn limits(plan: &Plan<'_>, names: &[String]) -> Result<Vec<Option<f64>>> {
    let mut limits = vec![None; names.len()];
    for mark in &plan.above {
        let index = parameter(plan, "above", mark, names)?;
        if limits[index].replace(mark.value).is_some() {
            return Err(plan.blame(
                "above",
                format!("`{}` has two limits; it can have one", names[index]),
            ));
        }
    }
    Ok(limits)
}

/// Whether two probabilities of one claim would lead a reader to different conclusions.
pub fn tell_different_stories(own: f64, other: f64) -> bool {
    let verdict = |probability: f64| (probability > 0.95, probability < 0.05);
    let shift = (own - other).abs();
    shift > 0.2 || shift > 0.05 && verdict(own) != verdict(other)
}

/// Warns if the chance of exceeding a limit is another story under the prior `other`.
pub fn exceedance_shift(
    estimates: &[Estimate],
    other: &Belief,
    survival: impl Fn(usize, f64) -> Option<f64>,
) -> Option<Warning> {
    estimates.iter().enumerate().find_map(|(index, estimate)| {
        let above = estimate.exceedance?;
        let shifted = survival(index, above.limit)
            .filter(|&shifted| tell_different_stories(above.probability_above, shifted))?;
        let warning = Warning::new(
            "prior-sensitive",
            "sensitive-limit",
            Quantity::Share(shifted),
        )
        .with("own", Quantity::Share(above.probability_above));
        Some(
            warning
                .with("name", Quantity::Parameter(estimate.name.clone()))
                .with("limit", Quantity::Given(above.limit))
                .with("other", Quantity::Belief(other.clone())),
        )
    })
}
