use serde::Serialize;

use super::known::known_constant;
use crate::check::{observed, shown};
use crate::continuous::Gamma;
use crate::error::Error;
use crate::numeric::special::ln_growth;
use crate::predictive::{BetaPrime, Exponentiated, Predictives, one, only_one};
use crate::template::{ExponentialFamily, GammaForm};

/// Sizes with P(X > x) = (m/x)^α above a known minimum m, and an unknown shape α.
///
/// Gamma(shape, rate) becomes Gamma(shape + n, rate + Σ ln(x/m)). For the next size, ln(x/m) is
/// Lomax, so it has no mean.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, GammaPareto, Model};
///
/// let mut claims = Model::new(GammaPareto::new(1000.0)?, Gamma::new(2.0, 1.0)?);
/// claims.observe_all([1200.0, 5300.0, 1850.0])?;
/// assert_eq!(claims.posterior()?.shape(), 5.0);
/// assert_eq!(claims.predictive(1.0)?.mean(), None);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GammaPareto {
    minimum: f64,
}

known_constant!(GammaPareto { minimum: positive }, "minimum");

impl ExponentialFamily for GammaPareto {
    type Datum = f64;
    type Form = GammaForm;
    const NAME: &'static str = "gamma-pareto";
    const PARAMETER: &'static str = "shape";

    fn check(&self, &x: &f64) -> Result<(), Error> {
        if observed("a value", x).finite()? < self.minimum {
            let requirement = format!("at least the minimum {}", shown(self.minimum));
            return Err(observed("a value", x).refuse(&requirement));
        }
        Ok(())
    }

    fn statistic(&self, x: &f64) -> f64 {
        ln_growth(self.minimum, x - self.minimum)
    }

    fn ln_base(&self, x: &f64) -> f64 {
        -x.ln()
    }

    fn next_totals(&self, belief: &Gamma, next: f64) -> Result<Predictives, Error> {
        only_one(Self::NAME, next)?;
        one(Exponentiated::above(
            self.minimum,
            BetaPrime::compound(1.0, belief),
        ))
    }
}
