//! Lifetimes of which none has ended, under the default prior.
//!
//! That prior is 1/rate, so the posterior is improper. A prior that is flat in the rate leaves
//! Gamma(1, exposure), whose one-sided bound is also the classical confidence bound of a test without
//! failures. Its middle is the prior's doing, so only the bound is stated.

use std::sync::Arc;

use conjugate_distributions::{AnyPair, Univariate};
use rand::Rng;

use super::posterior::{Densities, FamilyPosterior, LnDensity, NOT_CONJUGATE};
use super::prior_checks::FLAT_IN_RATE;
use crate::posterior::{Answer, NewRow, Posterior, unsupported};
use crate::results::{Belief, Bound};
use crate::rows::Rows;

pub struct NoFailures {
    flat: Box<dyn FamilyPosterior>,
    /// A forecast has a median, so it is made only on request.
    forecasts: bool,
}

impl NoFailures {
    /// `None` unless `model` is of lifetimes that were watched for some time, and never ended.
    pub fn of(model: &dyn FamilyPosterior, pair: &AnyPair, forecasts: bool) -> Option<Self> {
        let can_be_censored = matches!(
            pair,
            AnyPair::GammaExponential(_) | AnyPair::GammaWeibull(_)
        );
        if !can_be_censored || model.belief().is_ok() {
            return None;
        }
        let keys = FLAT_IN_RATE.map(|(key, value)| (key.to_owned(), value));
        let flat = model.under(Some(&keys)).ok()?;
        let is_watched = flat.belief().ok()?.numbers()[1] > f64::MIN_POSITIVE;
        is_watched.then_some(Self { flat, forecasts })
    }

    fn flat_densities(&self) -> Answer<&dyn Densities> {
        self.flat
            .densities()
            .ok_or_else(|| unsupported(NOT_CONJUGATE))
    }
}

impl Posterior for NoFailures {
    fn marginal(&self, index: usize) -> Answer<Box<dyn Univariate>> {
        self.flat.marginal(index)
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Box<dyn Univariate>>> {
        match self.forecasts {
            true => self.flat.predictives(row),
            false => Err(unsupported(NOT_CONJUGATE)),
        }
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        self.flat.draws(count, rng)
    }

    fn bound(&self) -> Option<Bound> {
        Some(Bound::Upper)
    }
}

impl Densities for NoFailures {
    fn ln_prior(&self, _parameters: &[f64]) -> f64 {
        0.0
    }

    fn ln_posterior(&self) -> Answer<LnDensity<'_>> {
        self.flat_densities()?.ln_posterior()
    }

    fn ln_likelihood_by_rows(&self, rows: &Rows) -> Answer<LnDensity<'_>> {
        self.flat_densities()?.ln_likelihood_by_rows(rows)
    }
}

impl FamilyPosterior for NoFailures {
    fn densities(&self) -> Option<&dyn Densities> {
        Some(self)
    }

    fn prior(&self) -> Belief {
        Belief::new("gamma", [("shape", 1.0), ("rate", 0.0)])
    }

    fn belief(&self) -> Answer<Belief> {
        self.flat.belief()
    }

    fn data_weight(&self) -> Answer<Option<f64>> {
        self.flat.data_weight()
    }

    fn on(&self, rows: &Rows) -> Answer<Box<dyn FamilyPosterior>> {
        Ok(Box::new(Self {
            flat: self.flat.on(rows)?,
            forecasts: self.forecasts,
        }))
    }

    fn ln_bayes_factor(&self, _index: usize, _value: f64) -> Answer<Option<f64>> {
        Ok(None)
    }

    fn life(&self, failed: Option<f64>) -> Option<Arc<dyn Univariate>> {
        self.flat.life(failed)
    }
}
