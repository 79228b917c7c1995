//! The posterior of any function of the parameters.
//!
//! It is found in the first of three ways that applies. A linear function is a combination, which the
//! posterior may know exactly. A monotone function of one parameter maps that one's quantiles, which
//! is exact too. Anything else is evaluated on seeded draws, and states the error that they leave.

use std::sync::Arc;

use conjugate_distributions::{Affine, Draws, ErrorKind, Monotone, Univariate};
use conjugate_spec::values::Derivation;
use conjugate_world::{Error, Result};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::limits::limits_on;
use crate::plan::Plan;
use crate::posterior::Posterior;
use crate::results::{Bound, Derived, DrawError, Estimate};

/// Draws are made in batches of this many, and a quantity gets at least one batch.
const BATCH: usize = 1 << 13;
/// The batches that all the groups share.
const BATCHES: usize = 16;
/// A draw costs about the square of the parameters. With more than this many there are fewer batches.
const FEW_PARAMETERS: usize = 128;

/// A value for each row, from a column for each variable.
pub type Values = Arc<dyn Fn(&[&[f64]]) -> Result<Vec<f64>> + Send + Sync>;

pub struct Function {
    /// The position among the parameters of each of its variables.
    pub positions: Vec<usize>,
    /// How many parameters the posterior has.
    pub parameters: usize,
    /// The constant and each variable's coefficient, if it is linear.
    pub linear: Option<(f64, Vec<f64>)>,
    pub values: Values,
}

impl Function {
    /// Its distribution and estimate in one of so many `groups`, under the name of `derivation`.
    pub fn estimate(
        &self,
        plan: &Plan<'_>,
        derivation: &Derivation,
        posterior: &dyn Posterior,
        groups: usize,
    ) -> Result<(Arc<dyn Univariate>, Estimate)> {
        let (name, level) = (&derivation.name, plan.spec.level());
        let limits = limits_on(plan, name);
        let described = |estimate: Estimate, draws| Estimate {
            derivation: Some(Derived {
                expression: derivation.expression.clone(),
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
            error: draws
                .error(level)?
                .hypot(posterior.error() * draws.interval(0.95)?.width() / 3.92),
        };
        let estimate = Estimate::of_quantiles(None, name, &draws, level, limits)?;
        Ok((Arc::new(draws), described(estimate, Some(error))))
    }

    fn as_combination(&self, posterior: &dyn Posterior) -> Result<Option<Arc<dyn Univariate>>> {
        let Some((constant, own)) = self.linear.clone() else {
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
            Ok(sum) if sum.is_discrete() => Ok(None),
            sum => Ok(Some(Arc::new(Affine::new(sum?, factor, constant)?))),
        }
    }

    fn as_monotone(&self, posterior: &dyn Posterior) -> Result<Option<Monotone>> {
        let [only] = self.positions[..] else {
            return Ok(None);
        };
        let values = Arc::clone(&self.values);
        let function = move |x: f64| values(&[&[x]]).map_or(f64::NAN, |values| values[0]);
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
            let batch = (self.values)(&Vec::from_iter(columns.iter().map(Vec::as_slice)));
            values.extend(
                batch.map_err(|error| {
                    Error::data(format!("{error}, and the posterior allows that"))
                })?,
            );
        }
        Ok(Draws::new(values)?)
    }
}
