//! What `--prior` says about the population that groups or rows come from.

use std::sync::Arc;

use conjugate_distributions::{AnyPair, Conjugate, Hyperprior, Integrated, Interval, Univariate};
use conjugate_pooling::PopulationPrior;
use conjugate_spec::Field;
use conjugate_spec::prior::Law;
use conjugate_world::Result;

use super::prior;
use crate::plan::Plan;
use crate::results::Belief;
use crate::statements;

#[derive(Clone)]
pub struct Assumed {
    pub prior: PopulationPrior,
    pub belief: Belief,
    /// The prior that a statement gives each of the population's parameters, if it is proper.
    pub marginals: Vec<Option<Arc<dyn Univariate>>>,
}

/// `mean` is what the results call the population's mean.
pub fn of(plan: &Plan<'_>, pair: &AnyPair, mean: &str) -> Result<Assumed> {
    if !plan.statements().is_empty() {
        return of_statements(plan, pair, mean);
    }
    let (prior, belief) = of_keys(plan, pair).map_err(|cause| plan.blame(Field::Prior, cause))?;
    Ok(Assumed {
        prior,
        belief,
        marginals: Vec::new(),
    })
}

fn of_statements(plan: &Plan<'_>, pair: &AnyPair, mean: &str) -> Result<Assumed> {
    let family = pair.belief_family();
    let names: &[&str] = match family {
        "beta" => &["mean", "strength"],
        "gamma" => &["mean", "shape"],
        "normal" => &["mean", "sd"],
        _ => &["mean", "sd", "sigma"],
    };
    let shown = Vec::from_iter(
        [&mean]
            .into_iter()
            .chain(&names[1..])
            .map(|&name| name.to_owned()),
    );
    let (assigned, range) = (
        statements::assign(plan, &shown, 0..0)?,
        Integrated::ranges(pair)?[0],
    );
    let (mut prior, mut marginals) = (PopulationPrior::default(), vec![None; names.len()]);
    for (index, statement) in assigned.iter().enumerate() {
        let Some(statement) = statement else { continue };
        let own = statements::prior(
            plan,
            statement,
            if index == 0 {
                range
            } else {
                Interval::POSITIVE
            },
        )?;
        if names[index] == "strength" || names[index] == "shape" {
            require_proper(plan, names[index], &own)?;
        }
        if index == 0 && names.len() == 3 && !matches!(statement.law, Law::Flat | Law::Normal(_)) {
            let cause = "where sigma is learned too, the population's mean takes a normal or a flat prior; the regression `y ~ 1 + (1 | group)` is the same model, and takes any";
            return Err(plan.blame(Field::Prior, cause));
        }
        marginals[index] = own.distribution().cloned();
        let keys = prior::keys_of(family, &statement.law).filter(|_| index == 0);
        prior = match keys {
            Some(keys) => prior.with_mean(pair.prior_from_keys(&keys)?),
            // That is its default.
            None if own.support() == Interval::REAL && statement.law == Law::Flat => prior,
            None => prior.with_parameter(names[index], own)?,
        };
    }
    Ok(Assumed {
        prior,
        belief: statements::belief(plan, assigned.iter().map(Option::is_some)),
        marginals,
    })
}

/// No data can rule out that all groups are the same, so an improper prior would leave the posterior improper.
fn require_proper(plan: &Plan<'_>, name: &str, prior: &Hyperprior) -> Result<()> {
    match prior.is_proper() {
        true => Ok(()),
        false => Err(plan.blame(
            Field::Prior,
            format!("no data can rule out an endless {name}, so its prior cannot be flat"),
        )),
    }
}

/// The family's own keys describe the population's mean, and `spread` the scale of its spread.
fn of_keys(
    plan: &Plan<'_>,
    pair: &AnyPair,
) -> std::result::Result<(PopulationPrior, Belief), String> {
    let mut prior = PopulationPrior::default();
    let mut belief = Belief {
        family: "population".to_owned(),
        ..Belief::default()
    };
    let mut settings = match plan.prior() {
        [] => return Ok((prior, Belief { name: Some("default".to_owned()), ..belief })),
        [only] if only.name.is_none() => only.clone(),
        _ => return Err("for a population, give one prior: the family's keys for the population's mean, spread=SCALE, or both".to_owned()),
    };
    let given = settings.keys().map(|key| Ok((key, settings.number(key)?)));
    belief.values = Belief::new("", given.collect::<std::result::Result<Vec<_>, String>>()?).values;
    if let Some(scale) = settings.take("spread")? {
        let spread =
            Hyperprior::half_normal(scale).and_then(|spread| prior.clone().with_spread(spread));
        prior = spread.map_err(|error| format!("spread: {error}"))?;
    }
    if !settings.values.is_empty() {
        let keys = prior::keys(&settings, &[])?;
        prior = prior.with_mean(
            pair.prior_from_keys(&keys)
                .map_err(|error| error.to_string())?,
        );
    }
    Ok((prior, belief))
}
