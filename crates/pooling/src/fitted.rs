//! What every model of a population provides, and the results that they share.

use std::fmt::Debug;

use conjugate_distributions::rand::Rng;
use conjugate_distributions::{AnyPair, Conjugate, Normal, Tabulated, Univariate};

use crate::{Answer, Error, ErrorKind, Result};

/// What each model provides. A group of `None` is a new one, and any other is in range.
pub(crate) trait Fitted: Debug + Send + Sync {
    fn names(&self) -> &'static [&'static str];
    fn population(&self, index: usize) -> Result<Answer>;
    fn spread(&self) -> &Tabulated;
    fn posterior(&self, group: Option<usize>) -> Result<Answer>;
    fn shrinkage(&self, group: usize) -> f64;
    fn predictive(&self, group: Option<usize>, next: f64) -> Result<Answer>;
    fn compare(&self, first: usize, second: usize) -> Result<Comparison>;
    /// Every group's posterior, up to a common shift, given the population at these quantiles of
    /// its spread, its mean and σ.
    fn given(&self, quantiles: [f64; 3]) -> Result<Vec<Answer>>;
    fn with_known_errors(&self) -> Result<&dyn KnownErrors> {
        let message = "this needs measurements with known errors";
        Err(Error::new(ErrorKind::Unsupported, message))
    }
    fn ln_evidence(&self) -> Option<f64>;
    fn error(&self) -> f64;
}

/// What can be asked only of measurements whose errors are known.
pub(crate) trait KnownErrors {
    fn at_spread(&self, spread: f64) -> Result<Vec<Normal>>;
    fn coverage(&self, level: f64, sets: u32, rng: &mut dyn Rng) -> Result<Coverage>;
}

/// Two groups' parameters, side by side.
#[derive(Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The probability that the first's is the greater.
    pub probability_greater: f64,
    /// The first's minus the second's.
    pub difference: Box<dyn Univariate>,
    /// The first's over the second's, for rates, and for proportions unless neither has a failure:
    /// much of that ratio would lie nearer to 1 than floats can tell.
    pub ratio: Option<Box<dyn Univariate>>,
}

/// The share of groups whose interval holds their true mean. Made by
/// [`Pooled::coverage`](crate::Pooled::coverage).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// With the population integrated out.
    pub full: f64,
    /// With its mean and sd fixed at their maximum likelihood.
    pub empirical: f64,
    /// The share of sets in which that sd is zero, so that every interval is a point.
    pub collapsed: f64,
    /// The sd of the population that the sets were drawn from.
    pub spread: f64,
}

#[cold]
pub(crate) fn foreign_statistics() -> Error {
    let message = "a group's statistics are those of another kind of model";
    Error::new(ErrorKind::Mismatch, message)
}

/// Checks `next` as the pair's own predictive does.
pub(crate) fn check_next(pair: &AnyPair, next: f64) -> Result<()> {
    let recipe = pair.prior_recipes().remove(0);
    let any_belief = recipe.build(&vec![1.0; recipe.keys().len()])?;
    pair.predictives(&any_belief, next).map(drop)
}
