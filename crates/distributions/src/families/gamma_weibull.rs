use serde::Serialize;

use super::known::known_constant;
use crate::check::observed;
use crate::continuous::Gamma;
use crate::data::Lifetime;
use crate::error::Error;
use crate::numeric::special::times;
use crate::predictive::{BetaPrime, Predictives, one, only_one};
use crate::template::{ExponentialFamily, GammaForm};

/// Lifetimes with survival exp(−λtᵏ), a known shape k and an unknown λ, right-censored or not.
///
/// The usual Weibull scale is λ^(−1/k). Gamma(shape, rate) becomes
/// Gamma(shape + failures, rate + Σtᵏ). The next lifetime is Burr.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, GammaWeibull, Model};
///
/// let mut bearings = Model::new(GammaWeibull::new(2.0)?, Gamma::new(1.0, 1.0)?);
/// bearings.observe_all([(3.0, false), (4.0, true)])?;
/// assert_eq!(bearings.posterior()?, Gamma::new(2.0, 26.0)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GammaWeibull {
    shape: f64,
}

known_constant!(GammaWeibull { shape: positive }, "shape");

impl ExponentialFamily for GammaWeibull {
    type Datum = Lifetime;
    type Form = GammaForm;
    const NAME: &'static str = "gamma-weibull";
    const PARAMETER: &'static str = "rate";

    fn check(&self, datum: &Lifetime) -> Result<(), Error> {
        let time = observed("a time", datum.time);
        // At zero, the density is zero or infinite for any other shape.
        let may_be_zero = datum.censored || self.shape == 1.0;
        if may_be_zero {
            time.non_negative()
        } else {
            time.positive()
        }?;
        time.require(
            self.statistic(datum).is_finite(),
            "small enough to raise to the power of the shape",
        )
        .map(drop)
    }

    fn statistic(&self, datum: &Lifetime) -> f64 {
        datum.time.powf(self.shape)
    }

    fn size(&self, datum: &Lifetime) -> f64 {
        f64::from(!datum.censored)
    }

    fn ln_base(&self, datum: &Lifetime) -> f64 {
        times(
            self.size(datum),
            self.shape.ln() + times(self.shape - 1.0, datum.time.ln()),
        )
    }

    fn next_totals(&self, belief: &Gamma, next: f64) -> Result<Predictives, Error> {
        only_one(Self::NAME, next)?;
        one(BetaPrime::compound(1.0, belief).root(self.shape))
    }
}
