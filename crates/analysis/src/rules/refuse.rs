//! The form that every rule has.

use conjugate_spec::Field;
use conjugate_world::Result;

use crate::plan::Plan;

/// Where `applies` holds, refuses the first of `fields` that the spec has.
pub fn refuse(plan: &Plan<'_>, applies: bool, fields: &[Field], cause: &str) -> Result<()> {
    match fields
        .iter()
        .find(|&&field| applies && plan.spec.has(field))
    {
        Some(&field) => Err(plan.blame(field, cause)),
        None => Ok(()),
    }
}

/// A formula names its own columns and terms.
pub fn beside_formula(plan: &Plan<'_>, has_formula: bool) -> Result<()> {
    use Field::{Basis, Center, Degree, NoIntercept, Scale, X, Y};
    refuse(plan, has_formula, &[X, Y], "`formula` names the columns")?;
    let cause = "say this in the formula, with poly(), spline(), fourier(), I() or `- 1`";
    refuse(
        plan,
        has_formula,
        &[Degree, Basis, Center, Scale, NoIntercept],
        cause,
    )
}
