use serde::{Deserialize, Serialize};

use crate::check::observed;
use crate::continuous::Gamma;
use crate::data::Lifetime;
use crate::error::Error;
use crate::predictive::{BetaPrime, Predictives, how_many, one};
use crate::template::{ExponentialFamily, GammaForm};

/// Lifetimes with survival exp(−λt) and an unknown rate λ, right-censored or not.
///
/// Gamma(shape, rate) becomes Gamma(shape + failures, rate + Σt). The next lifetime is Lomax, and
/// the total of several is beta prime.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, GammaExponential, Model};
///
/// let mut lamps = Model::new(GammaExponential, Gamma::new(1.0, 100.0)?);
/// lamps.observe(340.0)?;
/// lamps.observe((500.0, true))?; // still burning at 500 hours
/// assert_eq!(lamps.posterior()?, Gamma::new(2.0, 940.0)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GammaExponential;

impl ExponentialFamily for GammaExponential {
    type Datum = Lifetime;
    type Form = GammaForm;
    const NAME: &'static str = "gamma-exponential";
    const PARAMETER: &'static str = "rate";

    fn check(&self, datum: &Lifetime) -> Result<(), Error> {
        observed("a time", datum.time).non_negative().map(drop)
    }

    fn statistic(&self, datum: &Lifetime) -> f64 {
        datum.time
    }

    fn size(&self, datum: &Lifetime) -> f64 {
        f64::from(!datum.censored)
    }

    fn ln_base(&self, _: &Lifetime) -> f64 {
        0.0
    }

    fn next_totals(&self, belief: &Gamma, next: f64) -> Result<Predictives, Error> {
        one(BetaPrime::compound(how_many(next)?, belief))
    }
}
