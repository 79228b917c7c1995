use std::f64::consts::LN_2;

use serde::Serialize;

use super::known::known_constant;
use crate::check::observed;
use crate::continuous::Gamma;
use crate::error::Error;
use crate::predictive::{BetaPrime, DoubleLomax, Predictives, one, only_one};
use crate::template::{ExponentialFamily, GammaForm};

/// Data with density (λ/2) exp(−λ|x − c|) about a known centre c, and an unknown rate λ.
///
/// The usual Laplace scale is 1/λ. Gamma(shape, rate) becomes Gamma(shape + n, rate + Σ|x − c|).
/// The next datum is Lomax on either side of c.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, GammaLaplace, Model};
///
/// let mut errors = Model::new(GammaLaplace::new(0.0)?, Gamma::new(1.0, 1.0)?);
/// errors.observe_all([-2.0, 0.5])?;
/// assert_eq!(errors.posterior()?, Gamma::new(3.0, 3.5)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GammaLaplace {
    center: f64,
}

known_constant!(GammaLaplace { center: finite }, "centre");

impl ExponentialFamily for GammaLaplace {
    type Datum = f64;
    type Form = GammaForm;
    const NAME: &'static str = "gamma-laplace";
    const PARAMETER: &'static str = "rate";

    fn check(&self, &x: &f64) -> Result<(), Error> {
        observed("a value", x).finite().map(drop)
    }

    fn statistic(&self, x: &f64) -> f64 {
        (x - self.center).abs()
    }

    fn ln_base(&self, _: &f64) -> f64 {
        -LN_2
    }

    fn next_totals(&self, belief: &Gamma, next: f64) -> Result<Predictives, Error> {
        only_one(Self::NAME, next)?;
        one(DoubleLomax {
            center: self.center,
            distance: BetaPrime::compound(1.0, belief),
        })
    }
}
