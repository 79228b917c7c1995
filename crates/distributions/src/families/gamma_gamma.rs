use serde::Serialize;

use super::known::known_constant;
use crate::check::observed;
use crate::continuous::Gamma;
use crate::error::Error;
use crate::numeric::special::{ln_gamma, ln_gamma_excess};
use crate::predictive::{BetaPrime, Predictives, how_many, one};
use crate::template::{ExponentialFamily, GammaForm};

/// Gamma data with a known shape k and an unknown rate.
///
/// Gamma(shape, rate) becomes Gamma(shape + nk, rate + Σx). The total of the next data is beta
/// prime.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, GammaGamma, Model};
///
/// let mut rainfall = Model::new(GammaGamma::new(2.0)?, Gamma::new(1.0, 1.0)?);
/// rainfall.observe_all([3.5, 1.5])?;
/// assert_eq!(rainfall.posterior()?, Gamma::new(5.0, 6.0)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GammaGamma {
    shape: f64,
}

known_constant!(GammaGamma { shape: positive }, "shape");

impl ExponentialFamily for GammaGamma {
    type Datum = f64;
    type Form = GammaForm;
    const NAME: &'static str = "gamma-gamma";
    const PARAMETER: &'static str = "rate";

    fn check(&self, &x: &f64) -> Result<(), Error> {
        observed("a value", x).positive().map(drop)
    }

    fn statistic(&self, &x: &f64) -> f64 {
        x
    }

    fn size(&self, _: &f64) -> f64 {
        self.shape
    }

    fn ln_base(&self, x: &f64) -> f64 {
        (self.shape - 1.0) * x.ln() - ln_gamma(self.shape)
    }

    fn ln_peak(&self, x: &f64) -> f64 {
        -ln_gamma_excess(self.shape) - x.ln()
    }

    fn next_totals(&self, belief: &Gamma, next: f64) -> Result<Predictives, Error> {
        one(BetaPrime::compound(self.shape * how_many(next)?, belief))
    }
}
