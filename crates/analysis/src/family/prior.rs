//! What `--prior` says about a family.

use conjugate_distributions::{Belief as _, Conjugate, Mixture, Model};
use conjugate_spec::Field;
use conjugate_spec::prior::Law;
use conjugate_spec::values::Settings;
use conjugate_world::Result;

use crate::plan::Plan;
use crate::statements;

const MOST_COMPONENTS: usize = 100;

/// A model with no data yet, and its prior's name if it has one.
pub fn model<C: Conjugate>(
    plan: &Plan<'_>,
    pair: C,
    categories: &[String],
) -> Result<(Model<C>, Option<&'static str>)> {
    if let Some(keys) = conjugate_keys(plan, &pair.parameter_names(), C::Belief::FAMILY)? {
        let belief = pair
            .prior_from_keys(&keys)
            .map_err(|error| plan.blame(Field::Prior, error))?;
        return Ok((Model::new(pair, belief), None));
    }
    if let [statement, ..] = plan.statements() {
        return Err(plan.blame(
            Field::Prior,
            format!(
                "{statement}: here the prior must be conjugate, as in {}",
                forms(&pair).join(" or ")
            ),
        ));
    }
    let default = pair.default_prior().name();
    // With one regular parameter, the reference prior is Jeffreys'.
    let is_default =
        |name: &str| name == default || name == "reference" && pair.parameter_names().len() == 1;
    let blame = |cause: String| plan.blame(Field::Prior, cause);
    let components = match plan.prior() {
        [] => return Ok((Model::with_default_prior(pair), Some(default))),
        [
            Settings {
                name: Some(name),
                values,
            },
        ] if is_default(name) && values.is_empty() => {
            return Ok((Model::with_default_prior(pair), Some(default)));
        }
        components if components.len() > MOST_COMPONENTS => {
            return Err(blame(format!("the limit is {MOST_COMPONENTS} components")));
        }
        components => components,
    };
    let component = |settings: &Settings| {
        let mut rest = settings.clone();
        let weight = rest
            .take("weight")?
            .or((components.len() == 1).then_some(1.0))
            .ok_or("each part of a mixture needs a weight=")?;
        let belief = match &rest.name {
            None => pair
                .prior_from_keys(&keys(&rest, categories)?)
                .map_err(|error| error.to_string())?,
            Some(name) if is_default(name) && rest.values.is_empty() => pair
                .default_prior()
                .belief()
                .cloned()
                .ok_or(format!("{name} is improper, so it cannot be weighted"))?,
            Some(_) => {
                return Err(format!(
                    "cannot use `{settings}`; {} takes {}",
                    pair.name(),
                    forms(&pair).join(" or ")
                ));
            }
        };
        Ok((weight, belief))
    };
    let components = components
        .iter()
        .map(component)
        .collect::<std::result::Result<Vec<_>, String>>()
        .map_err(blame)?;
    let prior = Mixture::new(components).map_err(|error| blame(error.to_string()))?;
    Ok((Model::new(pair, prior), None))
}

/// The keys of the plan's one statement, if it is a belief of this `family` about the only one of the `names`.
pub fn conjugate_keys(
    plan: &Plan<'_>,
    names: &[String],
    family: &str,
) -> Result<Option<[(&'static str, f64); 2]>> {
    if names.len() > 1 {
        return Ok(None);
    }
    let law = statements::assign(plan, names, 0..0)?[0].map(|statement| &statement.law);
    Ok(law.and_then(|law| keys_of(family, law)))
}

/// The keys of a `law`, if it is a belief of this `family`.
pub fn keys_of(family: &str, law: &Law) -> Option<[(&'static str, f64); 2]> {
    match (family, law) {
        ("beta", &Law::Beta([a, b])) => Some([("a", a), ("b", b)]),
        ("beta", Law::Flat | Law::Uniform([0.0, 1.0])) => Some([("a", 1.0), ("b", 1.0)]),
        ("gamma", &Law::Gamma([shape, rate])) => Some([("shape", shape), ("rate", rate)]),
        ("gamma", &Law::Exponential([rate])) => Some([("shape", 1.0), ("rate", rate)]),
        ("normal", &Law::Normal([mean, sd])) => Some([("mean", mean), ("sd", sd)]),
        _ => None,
    }
}

/// The library numbers its keys by category. A user gives a list, or the categories' own names.
pub fn keys(
    settings: &Settings,
    categories: &[String],
) -> std::result::Result<Vec<(String, f64)>, String> {
    let position = |key: &str| {
        categories
            .iter()
            .position(|name| name.to_lowercase() == key)
    };
    let is_by_name = settings.keys().all(|key| position(key).is_some());
    let mut keys = Vec::new();
    for (key, values) in &settings.values {
        match (values.len(), position(key).filter(|_| is_by_name)) {
            (1, Some(position)) => keys.push((format!("alpha{}", position + 1), values[0])),
            (count, _) if count == 1 || categories.is_empty() => {
                keys.push((key.clone(), settings.number(key)?))
            }
            (count, _) if count == categories.len() => keys.extend(
                values
                    .iter()
                    .enumerate()
                    .map(|(index, &value)| (format!("{key}{}", index + 1), value)),
            ),
            (count, _) => {
                return Err(format!(
                    "`{key}` has {count} values, but the categories are {}",
                    categories.join(", ")
                ));
            }
        }
    }
    Ok(keys)
}

/// Each way to give a prior.
pub fn forms<C: Conjugate>(pair: &C) -> Vec<String> {
    let recipes = pair.prior_recipes().into_iter().map(|recipe| {
        let keys = recipe
            .keys()
            .iter()
            .filter(|key| !key.ends_with(|digit| ('2'..='9').contains(&digit)));
        keys.map(|key| {
            key.strip_suffix('1')
                .map_or(format!("{key}="), |list| format!("{list}=LIST"))
        })
        .collect::<Vec<_>>()
        .join(",")
    });
    [pair.default_prior().name().to_owned()]
        .into_iter()
        .chain(recipes)
        .collect()
}
