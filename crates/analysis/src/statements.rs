//! Priors that are given as `NAME ~ DISTRIBUTION`: which parameter each is about, and what it says of that.

use std::ops::Range;

use conjugate_distributions::{
    Antilog, Beta, Error, ErrorKind, Gamma, Hyperprior, Interval, Normal, StudentT, Truncated,
    Univariate,
};
use conjugate_spec::Field;
use conjugate_spec::prior::{Law, Statement};
use conjugate_world::Result;

use crate::plan::Plan;
use crate::results::Belief;

/// The name of all the weights but the intercept.
const SLOPES: &str = "slopes";

/// What books and other programs call a parameter, and what a model here may call it.
const SYNONYMS: [(&str, &[&str]); 11] = [
    ("σ", &["sigma"]),
    ("μ", &["mean", "mu"]),
    ("mu", &["mean"]),
    ("θ", &["p"]),
    ("theta", &["p"]),
    ("λ", &["rate"]),
    ("lambda", &["rate"]),
    ("τ", &["sd"]),
    ("tau", &["sd"]),
    ("slope", &[SLOPES]),
    ("(intercept)", &["intercept"]),
];

/// The statement about each of the parameters with these `names`. One about a single weight overrides one about
/// all the `slopes`.
pub fn assign<'a>(
    plan: &'a Plan<'_>,
    names: &[String],
    slopes: Range<usize>,
) -> Result<Vec<Option<&'a Statement>>> {
    let mut known = Vec::from_iter(names.iter().map(String::as_str));
    known.extend((!slopes.is_empty()).then_some(SLOPES));
    let plain = |name: &str| name.to_lowercase().replace([' ', '`'], "");
    let mut assigned = vec![None; known.len()];
    for statement in plan.statements() {
        let typed = plain(&statement.name);
        let synonyms = SYNONYMS
            .iter()
            .filter(|(other, _)| *other == typed)
            .flat_map(|(_, ours)| *ours);
        let exactly = known.iter().position(|name| *name == statement.name);
        let loosely = |wanted: &str| known.iter().position(|name| plain(name) == wanted);
        let Some(position) = exactly
            .or_else(|| loosely(&typed))
            .or_else(|| synonyms.copied().find_map(loosely))
        else {
            let cause = format!(
                "there is no parameter `{}`; the parameters are {}",
                statement.name,
                known.join(", ")
            );
            return Err(plan.blame(Field::Prior, cause));
        };
        if assigned[position].replace(statement).is_some() {
            return Err(plan.blame(
                Field::Prior,
                format!("`{}` has two priors; it can have one", known[position]),
            ));
        }
    }
    if let Some(of_slopes) = assigned.split_off(names.len()).pop().flatten() {
        assigned[slopes]
            .iter_mut()
            .for_each(|own| *own = own.or(Some(of_slopes)));
    }
    Ok(assigned)
}

/// What a `statement` says of a parameter that can take the values in `range`.
pub fn prior(plan: &Plan<'_>, statement: &Statement, range: Interval) -> Result<Hyperprior> {
    fn cut(
        distribution: impl Univariate + 'static,
        range: Interval,
    ) -> std::result::Result<Hyperprior, Error> {
        match distribution.support() {
            own if range.contains(own.lower) && range.contains(own.upper) => {
                Hyperprior::new(distribution)
            }
            _ => Hyperprior::new(Truncated::new(distribution, range)?),
        }
    }
    let prior = || match statement.law {
        Law::Flat => Hyperprior::uniform(range),
        Law::Normal([mean, sd]) => cut(Normal::new(mean, sd)?, range),
        Law::Student([dof, center, scale]) => cut(StudentT::new(center, scale, dof)?, range),
        Law::Cauchy([center, scale]) => cut(StudentT::new(center, scale, 1.0)?, range),
        Law::LogNormal([mu, sd]) => cut(Antilog::of(Normal::new(mu, sd)?), range),
        Law::Exponential([rate]) => cut(Gamma::new(1.0, rate)?, range),
        Law::Gamma([shape, rate]) => cut(Gamma::new(shape, rate)?, range),
        Law::Beta([a, b]) => cut(Beta::new(a, b)?, range),
        Law::Uniform([low, high]) if low < range.upper && high > range.lower => {
            Hyperprior::uniform(Interval::new(low.max(range.lower), high.min(range.upper)))
        }
        Law::Uniform(_) => Err(Error::new(ErrorKind::InvalidParameter, outside(range))),
        Law::Discrete(_) => Err(Error::new(
            ErrorKind::Unsupported,
            "a discrete prior needs a family with one unknown, such as beta-binomial, gamma-poisson or normal-normal",
        )),
    };
    prior().map_err(|error| plan.blame(Field::Prior, format!("{statement}: {error}")))
}

/// Why a prior that reaches beyond a parameter's `range` cannot be used.
pub fn outside(range: Interval) -> String {
    format!(
        "the parameter can only take values from {} to {}",
        range.lower, range.upper
    )
}

/// The plan's statements as results hold them, given which of the parameters they `cover`.
pub fn belief(plan: &Plan<'_>, mut cover: impl Iterator<Item = bool>) -> Belief {
    Belief {
        family: "independent".to_owned(),
        statements: plan.statements().to_vec(),
        has_defaults: !cover.all(|is_covered| is_covered),
        ..Belief::default()
    }
}
