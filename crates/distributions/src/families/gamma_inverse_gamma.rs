use serde::Serialize;

use super::known::known_constant;
use crate::check::observed;
use crate::continuous::Gamma;
use crate::error::Error;
use crate::numeric::special::{ln_gamma, ln_gamma_excess};
use crate::predictive::{BetaPrime, Predictives, one, only_one};
use crate::template::{ExponentialFamily, GammaForm};

/// Inverse-Gamma data with a known shape k and an unknown scale.
///
/// Gamma(shape, rate) becomes Gamma(shape + nk, rate + Σ1/x). The next datum is beta prime.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, GammaInverseGamma, Model};
///
/// let mut model = Model::new(GammaInverseGamma::new(3.0)?, Gamma::new(1.0, 1.0)?);
/// model.observe_all([0.5, 4.0])?;
/// assert_eq!(model.posterior()?, Gamma::new(7.0, 3.25)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GammaInverseGamma {
    shape: f64,
}

known_constant!(GammaInverseGamma { shape: positive }, "shape");

impl ExponentialFamily for GammaInverseGamma {
    type Datum = f64;
    type Form = GammaForm;
    const NAME: &'static str = "gamma-inverse-gamma";
    const PARAMETER: &'static str = "scale";

    fn check(&self, &x: &f64) -> Result<(), Error> {
        observed("a value", x).positive().map(drop)
    }

    fn statistic(&self, x: &f64) -> f64 {
        x.recip()
    }

    fn size(&self, _: &f64) -> f64 {
        self.shape
    }

    fn ln_base(&self, x: &f64) -> f64 {
        -(self.shape + 1.0) * x.ln() - ln_gamma(self.shape)
    }

    fn ln_peak(&self, x: &f64) -> f64 {
        -ln_gamma_excess(self.shape) - x.ln()
    }

    fn next_totals(&self, belief: &Gamma, next: f64) -> Result<Predictives, Error> {
        only_one(Self::NAME, next)?;
        one(BetaPrime::compound(self.shape, belief).reciprocal())
    }
}
