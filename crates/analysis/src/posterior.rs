//! What every model's posterior can answer. The questions are written once, against this.

use conjugate_distributions::{Error, ErrorKind, Univariate};
use rand::Rng;

use crate::results::Bound;

/// A posterior knows nothing of specs and tables, so its errors name no place.
pub type Answer<T> = Result<T, Error>;

/// The distribution of one number.
pub type Distribution = Box<dyn Univariate>;

/// What is known of an observation that has yet to be made.
#[derive(Debug, Clone, Copy)]
pub struct NewRow<'a> {
    /// A regression's inputs.
    pub inputs: &'a [f64],
    /// For a family, how many trials, units of exposure or observations it adds up.
    pub size: f64,
    /// In a regression whose rows differ in their noise, this one's in units of σ.
    pub sigma: Option<f64>,
    /// In a mixed model, the values of the formula's own columns, from which random slopes are made.
    pub variables: &'a [f64],
    /// There, its label in each cluster column, as far as it has any.
    pub clusters: &'a [Option<String>],
}

impl<'a> NewRow<'a> {
    pub fn of_size(size: f64) -> Self {
        Self {
            inputs: &[],
            size,
            sigma: None,
            variables: &[],
            clusters: &[],
        }
    }

    pub fn at(inputs: &'a [f64]) -> Self {
        Self {
            inputs,
            ..Self::of_size(1.0)
        }
    }
}

/// A belief about some parameters, and about the observations to come. A parameter is known by its
/// position among those that the results name.
pub trait Posterior: Send + Sync {
    fn marginal(&self, index: usize) -> Answer<Distribution>;

    /// The exact distribution of Σ cᵢθᵢ, where there is one coefficient for each parameter. The error
    /// is [`ErrorKind::Unsupported`] if this posterior has no way to it.
    fn combination(&self, _coefficients: &[f64]) -> Answer<Distribution> {
        Err(unsupported("this combination has no closed form"))
    }

    /// The distribution of a new observation, or of each of its categories' counts.
    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Distribution>>;

    /// Independent joint draws, each with a value for every parameter.
    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>>;

    /// `None` under an improper prior.
    fn ln_evidence(&self) -> Answer<Option<f64>> {
        Ok(None)
    }

    /// How far its quantiles may be off, in its own sds, which its draws cannot show.
    fn error(&self) -> f64 {
        0.0
    }

    /// Set where the data give only this end of the parameter, and leave the rest to the prior.
    fn bound(&self) -> Option<Bound> {
        None
    }
}

/// The posterior of named hypotheses, to which no question about a number applies.
pub struct NoParameters;

impl Posterior for NoParameters {
    fn marginal(&self, _: usize) -> Answer<Distribution> {
        Err(unsupported("named hypotheses have no parameter"))
    }

    fn predictives(&self, _: NewRow<'_>) -> Answer<Vec<Distribution>> {
        Err(unsupported("named hypotheses predict no number"))
    }

    fn draws(&self, _: usize, _: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        Err(unsupported("named hypotheses have no parameter"))
    }
}

pub fn unsupported(message: &str) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

/// The draws of a posterior whose first `parameters` are independent of each other.
pub fn independent_draws(
    posterior: &dyn Posterior,
    parameters: usize,
    count: usize,
    rng: &mut dyn Rng,
) -> Answer<Vec<Vec<f64>>> {
    let marginals = (0..parameters).map(|index| posterior.marginal(index));
    let marginals = marginals.collect::<Answer<Vec<_>>>()?;
    let draw = |_| {
        marginals
            .iter()
            .map(|marginal| marginal.sample(rng))
            .collect()
    };
    Ok((0..count).map(draw).collect())
}

/// The mean, or the median where tails are so heavy that there is none.
pub fn center(distribution: &dyn Univariate) -> f64 {
    distribution.mean().unwrap_or_else(|| distribution.median())
}
