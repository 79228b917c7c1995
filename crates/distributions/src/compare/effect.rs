//! Whether a normal mean differs from a given value.

use std::f64::consts::PI;

use crate::check::parameter;
use crate::error::Result;
use crate::tabulated::Tabulated;
use crate::univariate::Interval;

/// ln of the JZS Bayes factor for "the effect is exactly zero": the default Bayesian t-test.
///
/// `t` is the t statistic, on `dof` degrees of freedom, of a mean of `size` observations. Under
/// the alternative, the effect in units of σ is Cauchy with this `scale`, by convention √2/2.
/// For the difference of two means, `size` is n₁n₂/(n₁ + n₂). Positive values favour zero.
///
/// # Errors
/// Unless `t` is finite and the others are positive.
///
/// # Example
/// ```
/// use conjugate_distributions::ln_jzs_bayes_factor;
///
/// // Student's ten patients slept longer under the second drug.
/// let for_zero = ln_jzs_bayes_factor(4.062_127_683, 9.0, 10.0, 0.5f64.sqrt())?;
/// assert_eq!(format!("{:.2}", (-for_zero).exp()), "17.26");
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
pub fn ln_jzs_bayes_factor(t: f64, dof: f64, size: f64, scale: f64) -> Result<f64> {
    let squared = parameter("the square of t", t * t).finite()?;
    let dof = parameter("dof", dof).positive()?;
    let size = parameter("size", size).positive()?;
    let half = 0.5 * parameter("scale", scale).positive()?.powi(2);
    // The Cauchy is a normal whose variance g is InverseGamma(½, scale²/2).
    let ln_integrand = |g: f64| {
        let ln_prior = 0.5 * (half / PI).ln() - 1.5 * g.ln() - half / g;
        let ln_misfit = (squared / dof / (1.0 + size * g)).ln_1p();
        Ok(ln_prior - 0.5 * (size * g).ln_1p() - 0.5 * (dof + 1.0) * ln_misfit)
    };
    let hints = [half, half + squared / size];
    let alternative = Tabulated::new(Interval::POSITIVE, &hints, ln_integrand)?.ln_integral();
    Ok(-0.5 * (dof + 1.0) * (squared / dof).ln_1p() - alternative)
}
