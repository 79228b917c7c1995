//! Whether a mean has a given value, where the prior is improper and so has no Bayes factor of its own.

use std::f64::consts::FRAC_1_SQRT_2;

use conjugate_distributions::ln_jzs_bayes_factor;
use conjugate_world::Result;

use crate::results::{Estimate, PointHypothesis, Student};

/// The default t-test of `value`, for a mean or a weight whose posterior under the reference prior is
/// Student's t. The effect is in units of σ, so its prior is the same whatever the data's unit.
pub fn default_t_test(
    estimate: &Estimate,
    student: Student,
    rows: f64,
    value: f64,
) -> Result<PointHypothesis> {
    let t = (estimate.median - value) / student.scale;
    Ok(PointHypothesis {
        parameter: estimate.name.clone(),
        value,
        ln_bayes_factor: ln_jzs_bayes_factor(t, student.dof, rows, FRAC_1_SQRT_2)?,
        cauchy_scale: Some(FRAC_1_SQRT_2),
    })
}
