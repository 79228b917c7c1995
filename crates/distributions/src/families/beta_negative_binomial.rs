use serde::Serialize;

use super::known::known_constant;
use crate::check::observed;
use crate::continuous::Beta;
use crate::error::Error;
use crate::numeric::special::{ln_gamma, ln_negative_binomial_peak, ln_rising};
use crate::predictive::{Failures, Predictives, how_many, one};
use crate::template::{ExponentialFamily, NegativeBinomialForm};

/// Failures before a known number r of successes, with an unknown probability p of success.
///
/// Beta(a, b) becomes Beta(a + nr, b + Σx). The failures in the next runs are
/// beta-negative-binomial. r need not be whole.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, BetaNegativeBinomial, Model};
///
/// let mut calls = Model::new(BetaNegativeBinomial::new(3.0)?, Beta::new(1.0, 1.0)?);
/// calls.observe_all([9, 14])?;
/// assert_eq!(calls.posterior()?, Beta::new(7.0, 24.0)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BetaNegativeBinomial {
    successes: f64,
}

known_constant!(
    BetaNegativeBinomial {
        successes: positive
    },
    "number of successes"
);

impl ExponentialFamily for BetaNegativeBinomial {
    type Datum = f64;
    type Form = NegativeBinomialForm;
    const NAME: &'static str = "beta-negative-binomial";
    const PARAMETER: &'static str = "p";

    fn check(&self, &failures: &f64) -> Result<(), Error> {
        observed("the number of failures", failures)
            .count()
            .map(drop)
    }

    fn statistic(&self, &failures: &f64) -> f64 {
        failures
    }

    fn size(&self, _: &f64) -> f64 {
        self.successes
    }

    fn ln_base(&self, &failures: &f64) -> f64 {
        ln_rising(self.successes, failures) - ln_gamma(failures + 1.0)
    }

    fn ln_peak(&self, &failures: &f64) -> f64 {
        ln_negative_binomial_peak(self.successes, failures)
    }

    fn next_totals(&self, &belief: &Beta, next: f64) -> Result<Predictives, Error> {
        one(Failures {
            belief,
            successes: self.successes * how_many(next)?,
        })
    }
}
