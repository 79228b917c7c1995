//! Lifetimes of which none has ended, under the default prior.
//!
//! That prior is 1/rate, so the posterior is improper. A prior that is flat in the rate leaves
//! Gamma(1, exposure), whose one-sided bound is also the classical confidence bound of a test without
//! failures. Its middle is the prior's doing, so only the bound is stated.

use std::sync::Arc;

use conjugate_distributions::{self as distributions, AnyPair, Univariate};

use super::any_model::{AnyModel, LnDensity, not_conjugate};
use super::prior_checks::FLAT_IN_RATE;
use crate::results::Belief;
use crate::rows::Rows;

type Found<T> = Result<T, distributions::Error>;

pub struct NoFailures {
    flat: Box<dyn AnyModel>,
    /// A forecast has a median, so it is made only on request.
    forecasts: bool,
}

impl NoFailures {
    /// `None` unless `model` is of lifetimes that were watched for some time, and never ended.
    pub fn of(model: &dyn AnyModel, pair: &AnyPair, forecasts: bool) -> Option<Self> {
        let can_be_censored = matches!(
            pair,
            AnyPair::GammaExponential(_) | AnyPair::GammaWeibull(_)
        );
        if !can_be_censored || model.posterior().is_ok() {
            return None;
        }
        let keys = FLAT_IN_RATE.map(|(key, value)| (key.to_owned(), value));
        let flat = model.under(Some(&keys)).ok()?;
        let is_watched = flat.posterior().ok()?.numbers()[1] > f64::MIN_POSITIVE;
        is_watched.then_some(Self { flat, forecasts })
    }
}

impl AnyModel for NoFailures {
    fn prior(&self) -> Belief {
        Belief::new("gamma", [("shape", 1.0), ("rate", 0.0)])
    }

    fn posterior(&self) -> Found<Belief> {
        self.flat.posterior()
    }

    fn marginal(&self, index: usize) -> Found<Box<dyn Univariate>> {
        self.flat.marginal(index)
    }

    fn predictives(&self, next: f64) -> Found<Vec<Box<dyn Univariate>>> {
        match self.forecasts {
            true => self.flat.predictives(next),
            false => Err(not_conjugate()),
        }
    }

    fn data_weight(&self) -> Found<f64> {
        self.flat.data_weight()
    }

    fn on(&self, rows: &Rows) -> Found<Box<dyn AnyModel>> {
        Ok(Box::new(Self {
            flat: self.flat.on(rows)?,
            forecasts: self.forecasts,
        }))
    }

    fn ln_bayes_factor(&self, _index: usize, _value: f64) -> Found<Option<f64>> {
        Ok(None)
    }

    fn life(&self, failed: Option<f64>) -> Option<Arc<dyn Univariate>> {
        self.flat.life(failed)
    }

    fn is_one_sided(&self) -> bool {
        true
    }

    fn ln_prior(&self, _parameters: &[f64]) -> f64 {
        0.0
    }

    fn ln_posterior(&self) -> Found<LnDensity<'_>> {
        self.flat.ln_posterior()
    }

    fn ln_likelihood_by_rows(&self, rows: &Rows) -> Found<LnDensity<'_>> {
        self.flat.ln_likelihood_by_rows(rows)
    }
}
