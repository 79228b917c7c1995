//! Matches the user's questions to the model that has to answer them.

use std::f64::consts::FRAC_1_SQRT_2;

use conjugate_distributions::{Interval, Tail, ln_jzs_bayes_factor};
use conjugate_study::values::Mark;
use conjugate_world::Result;

use crate::plan::Plan;
use crate::results::{Belief, Estimate, Limits, PointHypothesis, Quantity, Student, Warning};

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

/// What `--above` and `--below` ask of each parameter.
pub fn limits(plan: &Plan<'_>, names: &[String]) -> Result<Vec<Option<Limits>>> {
    limits_with(plan, names, &[])
}

/// The same for `derived` quantities too, which follow the parameters and are asked about by name.
pub fn limits_with(
    plan: &Plan<'_>,
    parameters: &[String],
    derived: &[&str],
) -> Result<Vec<Option<Limits>>> {
    let names = Vec::from_iter(
        parameters
            .iter()
            .cloned()
            .chain(derived.iter().map(|&name| name.to_owned())),
    );
    let mut limits = vec![None::<Limits>; names.len()];
    for (key, marks) in [("above", &plan.above), ("below", &plan.below)] {
        for mark in marks {
            let among = if mark.parameter.is_some() {
                &names
            } else {
                parameters
            };
            let index = parameter(plan, key, mark, among)?;
            let Limits { above, below } = limits[index].get_or_insert_default();
            let side = if key == "above" { above } else { below };
            if side.replace(mark.value).is_some() {
                return Err(plan.blame(
                    key,
                    format!("`{}` has two limits; it can have one", names[index]),
                ));
            }
        }
    }
    Ok(limits)
}

/// The default t-test of `value`, for a mean or a weight whose posterior under the reference prior is
/// Student's t. The effect is in units of σ, so its prior is the same whatever the data's unit.
pub fn default_t_test(
    estimate: &Estimate,
    student: Student,
    rows: f64,
    value: f64,
) -> Result<PointHypothesis> {
    let t = (estimate.median - value) / student.scale;
    Ok(PointHypothesis {
        parameter: estimate.name.clone(),
        value,
        ln_bayes_factor: ln_jzs_bayes_factor(t, student.dof, rows, FRAC_1_SQRT_2)?,
        cauchy_scale: Some(FRAC_1_SQRT_2),
    })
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

/// Whether two probabilities of one claim would lead a reader to different conclusions.
pub fn tell_different_stories(own: f64, other: f64) -> bool {
    let verdict = |probability: f64| (probability > 0.95, probability < 0.05);
    let shift = (own - other).abs();
    shift > 0.2 || shift > 0.05 && verdict(own) != verdict(other)
}

/// Warns if the chance of passing a limit is another story under the prior `other`.
pub fn exceedance_shift(
    estimates: &[Estimate],
    other: &Belief,
    survival: impl Fn(usize, f64) -> Option<f64>,
) -> Option<Warning> {
    let asked = estimates.iter().enumerate();
    let mut asked = asked.flat_map(|(index, one)| one.limits().map(move |limit| (index, limit)));
    asked.find_map(|(index, (side, limit, own))| {
        let (topic, shifted) = match side {
            Tail::Upper => ("sensitive-limit", survival(index, limit)?),
            Tail::Lower => ("sensitive-below", 1.0 - survival(index, limit)?),
        };
        tell_different_stories(own, shifted).then(|| {
            Warning::new("prior-sensitive", topic, Quantity::Share(shifted))
                .with("own", Quantity::Share(own))
                .with("name", Quantity::Parameter(estimates[index].name.clone()))
                .with("limit", Quantity::Given(limit))
                .with("other", Quantity::Belief(other.clone()))
        })
    })
}
