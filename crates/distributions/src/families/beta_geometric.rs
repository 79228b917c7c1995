use serde::{Deserialize, Serialize};

use crate::check::observed;
use crate::continuous::Beta;
use crate::error::Error;
use crate::predictive::{Failures, Predictives, how_many, one};
use crate::template::{ExponentialFamily, NegativeBinomialForm};

/// Failures before the first success (0, 1, 2, …), with an unknown probability p of success.
///
/// Beta(a, b) becomes Beta(a + n, b + Σx). The failures in the next runs are
/// beta-negative-binomial.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, BetaGeometric, Model};
///
/// let mut attempts = Model::new(BetaGeometric, Beta::new(1.0, 1.0)?);
/// attempts.observe_all([4, 0, 2])?;
/// assert_eq!(attempts.posterior()?, Beta::new(4.0, 7.0)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BetaGeometric;

impl ExponentialFamily for BetaGeometric {
    type Datum = f64;
    type Form = NegativeBinomialForm;
    const NAME: &'static str = "beta-geometric";
    const PARAMETER: &'static str = "p";

    fn check(&self, &failures: &f64) -> Result<(), Error> {
        observed("the number of failures", failures)
            .count()
            .map(drop)
    }

    fn statistic(&self, &failures: &f64) -> f64 {
        failures
    }

    fn ln_base(&self, _: &f64) -> f64 {
        0.0
    }

    fn next_totals(&self, &belief: &Beta, next: f64) -> Result<Predictives, Error> {
        one(Failures {
            belief,
            successes: how_many(next)?,
        })
    }
}
