use serde::{Deserialize, Serialize};

use crate::check::{observed, shown};
use crate::continuous::Beta;
use crate::data::Trials;
use crate::error::Error;
use crate::numeric::special::{ln_binomial_peak, ln_gamma, ln_rising};
use crate::predictive::{Predictives, Successes, how_many, one};
use crate::template::{BinomialForm, ExponentialFamily};

/// Successes out of known numbers of trials, with an unknown probability p.
///
/// Beta(a, b) becomes Beta(a + successes, b + failures). The successes in the next trials are
/// beta-binomial.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, BetaBinomial, Model};
///
/// let mut line = Model::new(BetaBinomial, Beta::new(1.0, 1.0)?);
/// line.observe((3, 120))?;
/// assert_eq!(line.posterior()?, Beta::new(4.0, 118.0)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BetaBinomial;

impl ExponentialFamily for BetaBinomial {
    type Datum = Trials;
    type Form = BinomialForm;
    const NAME: &'static str = "beta-binomial";
    const PARAMETER: &'static str = "p";

    fn check(&self, &Trials { successes, trials }: &Trials) -> Result<(), Error> {
        observed("the number of successes", successes).count()?;
        if successes > observed("the number of trials", trials).count()? {
            let requirement = format!("at most the {} trials", shown(trials));
            return Err(observed("the number of successes", successes).refuse(&requirement));
        }
        Ok(())
    }

    fn statistic(&self, datum: &Trials) -> f64 {
        datum.successes
    }

    fn size(&self, datum: &Trials) -> f64 {
        datum.trials
    }

    fn ln_base(&self, &Trials { successes, trials }: &Trials) -> f64 {
        ln_rising(trials - successes + 1.0, successes) - ln_gamma(successes + 1.0)
    }

    fn ln_peak(&self, datum: &Trials) -> f64 {
        ln_binomial_peak(datum.successes, datum.trials - datum.successes)
    }

    fn next_totals(&self, &belief: &Beta, next: f64) -> Result<Predictives, Error> {
        one(Successes {
            belief,
            trials: how_many(next)?,
        })
    }
}
