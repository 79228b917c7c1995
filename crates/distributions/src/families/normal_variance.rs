use serde::Serialize;

use super::known::known_constant;
use crate::check::observed;
use crate::continuous::InverseGamma;
use crate::error::Error;
use crate::numeric::special::LN_TAU;
use crate::predictive::{Predictives, how_many, one};
use crate::template::{ExponentialFamily, VarianceForm};

/// Normal data with a known mean μ and an unknown variance.
///
/// InverseGamma(shape, scale) becomes InverseGamma(shape + n/2, scale + Σ(x − μ)²/2). The total of
/// the next data is Student's t.
///
/// # Example
/// ```
/// use conjugate_distributions::{InverseGamma, Model, NormalVariance};
///
/// let mut gauge = Model::new(NormalVariance::new(10.0)?, InverseGamma::new(2.0, 1.0)?);
/// gauge.observe_all([9.0, 12.0])?;
/// assert_eq!(gauge.posterior()?, InverseGamma::new(3.0, 3.5)?);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct NormalVariance {
    mean: f64,
}

known_constant!(NormalVariance { mean: finite }, "mean");

impl ExponentialFamily for NormalVariance {
    type Datum = f64;
    type Form = VarianceForm;
    const NAME: &'static str = "normal-variance";
    const PARAMETER: &'static str = "variance";

    fn check(&self, &x: &f64) -> Result<(), Error> {
        observed("a value", x).finite().map(drop)
    }

    fn statistic(&self, x: &f64) -> f64 {
        0.5 * (x - self.mean).powi(2)
    }

    fn size(&self, _: &f64) -> f64 {
        0.5
    }

    fn ln_base(&self, _: &f64) -> f64 {
        -0.5 * LN_TAU
    }

    fn next_totals(&self, belief: &InverseGamma, next: f64) -> Result<Predictives, Error> {
        one(belief.student(how_many(next)? * self.mean, next)?)
    }
}
