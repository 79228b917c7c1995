//! Quantities that the user computes from the parameters, such as `ld50 = -intercept / dose`.
//!
//! Each is found in the first of three ways that applies. A linear expression is a combination, which
//! the posterior may know exactly. A monotone function of one parameter maps that one's quantiles,
//! which is exact too. Anything else is evaluated on seeded draws, and states the error that they leave.

use std::sync::Arc;

use conjugate_distributions::{Affine, Draws, ErrorKind, Monotone, Univariate};
use conjugate_formula::{Quantity, quoted};
use conjugate_spec::Field;
use conjugate_spec::values::Derivation;
use conjugate_world::{Error, Result};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::limits::{self, limits_on};
use crate::plan::Plan;
use crate::posterior::Posterior;
use crate::results::{Bound, Derived, DrawError, Estimate, Inference};

const MOST_QUANTITIES: usize = 100;
/// Draws are made in batches of this many, and a quantity gets at least one batch.
const BATCH: usize = 1 << 13;
/// The batches that all the groups share.
const BATCHES: usize = 16;
/// A draw costs about the square of the parameters. With more than this many there are fewer batches.
const FEW_PARAMETERS: usize = 128;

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
        let expression = Expression::new(plan, derivation, &names)?;
        let found = expression.evaluate(plan, posterior, groups);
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

struct Expression<'a> {
    derivation: &'a Derivation,
    quantity: Quantity,
    /// The position among the parameters of each of the quantity's variables.
    positions: Vec<usize>,
    parameters: usize,
}

impl<'a> Expression<'a> {
    fn new(plan: &Plan<'_>, derivation: &'a Derivation, names: &[String]) -> Result<Self> {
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
        Ok(Self {
            derivation,
            quantity,
            positions,
            parameters: names.len(),
        })
    }

    fn evaluate(
        &self,
        plan: &Plan<'_>,
        posterior: &dyn Posterior,
        groups: usize,
    ) -> Result<(Arc<dyn Univariate>, Estimate)> {
        let (name, level) = (&self.derivation.name, plan.spec.level());
        let limits = limits_on(plan, name);
        let described = |estimate: Estimate, draws| Estimate {
            derivation: Some(Derived {
                expression: self.derivation.expression.clone(),
                draws,
            }),
            ..estimate
        };
        if let Some(exact) = self
            .as_combination(posterior)?
            .filter(|_| posterior.bound().is_none())
        {
            let estimate = Estimate::new(name, &*exact, level, Some(limits))?;
            return Ok((exact, described(estimate, None)));
        }
        if let Some(exact) = self.as_monotone(posterior)? {
            let bound = posterior.bound().map(|bound| match (bound, exact.rises()) {
                (Bound::Lower, true) | (Bound::Upper, false) => Bound::Lower,
                (Bound::Upper, true) | (Bound::Lower, false) => Bound::Upper,
            });
            let estimate = Estimate::of_quantiles(bound, name, &exact, level, limits)?;
            return Ok((Arc::new(exact), described(estimate, None)));
        }
        if posterior.bound().is_some() {
            return Err(Error::data(
                "the data give only a bound, so the quantity must only rise or only fall with the parameter",
            ));
        }
        let draws = self.on_draws(posterior, groups, plan.spec.seed())?;
        let error = DrawError {
            draws: draws.count(),
            error: draws.error(level)?,
        };
        let estimate = Estimate::of_quantiles(None, name, &draws, level, limits)?;
        Ok((Arc::new(draws), described(estimate, Some(error))))
    }

    fn as_combination(&self, posterior: &dyn Posterior) -> Result<Option<Arc<dyn Univariate>>> {
        let Some((constant, own)) = self.quantity.linear() else {
            return Ok(None);
        };
        let mut coefficients = vec![0.0; self.parameters];
        for (&position, coefficient) in self.positions.iter().zip(own) {
            coefficients[position] += coefficient;
        }
        let used = Vec::from_iter((0..self.parameters).filter(|&index| coefficients[index] != 0.0));
        let (sum, factor) = match used[..] {
            [] => {
                return Err(Error::data(
                    "this is a constant, whatever the parameters are",
                ));
            }
            [only] => (posterior.marginal(only), coefficients[only]),
            _ => (posterior.combination(&coefficients), 1.0),
        };
        match sum {
            Err(error) if error.kind() == ErrorKind::Unsupported => Ok(None),
            sum => Ok(Some(Arc::new(Affine::new(sum?, factor, constant)?))),
        }
    }

    fn as_monotone(&self, posterior: &dyn Posterior) -> Result<Option<Monotone>> {
        let [only] = self.positions[..] else {
            return Ok(None);
        };
        let quantity = self.quantity.clone();
        let function = move |x: f64| {
            quantity
                .raw_values(&[&[x]])
                .map_or(f64::NAN, |values| values[0])
        };
        Ok(Monotone::new(posterior.marginal(only)?, function))
    }

    fn on_draws(&self, posterior: &dyn Posterior, groups: usize, seed: u64) -> Result<Draws> {
        let cost = groups * self.parameters.div_ceil(FEW_PARAMETERS).pow(2);
        let (rng, mut values) = (&mut StdRng::seed_from_u64(seed), Vec::new());
        for _ in 0..BATCHES.div_ceil(cost) {
            let draws = posterior.draws(BATCH, rng)?;
            let column =
                |&position: &usize| Vec::from_iter(draws.iter().map(|draw| draw[position]));
            let columns = Vec::from_iter(self.positions.iter().map(column));
            let batch = self
                .quantity
                .values(&Vec::from_iter(columns.iter().map(Vec::as_slice)));
            values.extend(
                batch.map_err(|error| {
                    Error::data(format!("{error}, and the posterior allows that"))
                })?,
            );
        }
        Ok(Draws::new(values)?)
    }
}
