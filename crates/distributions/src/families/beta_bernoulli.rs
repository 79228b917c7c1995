use serde::{Deserialize, Serialize};

use crate::conjugate::Conjugate;
use crate::continuous::Beta;
use crate::error::Error;
use crate::predictive::{Predictives, Successes, how_many, one};
use crate::stats::TrialStats;
use crate::template::{BinomialForm, ExponentialFamily};

/// Yes-or-no outcomes with an unknown probability p of yes.
///
/// Beta(a, b) becomes Beta(a + yeses, b + noes). The yeses in the next trials are beta-binomial.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, BetaBernoulli, Model};
///
/// let mut coin = Model::new(BetaBernoulli, Beta::new(2.0, 2.0)?);
/// coin.observe_all([true, false, false, false])?;
/// assert_eq!(coin.posterior()?, Beta::new(3.0, 5.0)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BetaBernoulli;

impl ExponentialFamily for BetaBernoulli {
    type Datum = bool;
    type Form = BinomialForm;
    const NAME: &'static str = "beta-bernoulli";
    const PARAMETER: &'static str = "p";

    fn check(&self, _: &bool) -> Result<(), Error> {
        Ok(())
    }

    fn statistic(&self, &outcome: &bool) -> f64 {
        outcome.into()
    }

    fn ln_base(&self, _: &bool) -> f64 {
        0.0
    }

    fn next_totals(&self, &belief: &Beta, next: f64) -> Result<Predictives, Error> {
        one(Successes {
            belief,
            trials: how_many(next)?,
        })
    }

    fn accumulate_all(&self, outcomes: impl Iterator<Item = bool>) -> Result<TrialStats, Error> {
        let tally = |(yeses, all), outcome| (yeses + u64::from(outcome), all + 1);
        let (yeses, all): (u64, u64) = outcomes.fold((0, 0), tally);
        self.summarize_weighted([(true, yeses as f64), (false, (all - yeses) as f64)])
    }
}
