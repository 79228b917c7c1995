//! The rules that depend on the columns and constants, which a saved fit may supply.

use conjugate_spec::Field::*;
use conjugate_world::Result;

use super::refuse::refuse;
use crate::plan::Plan;
use crate::rows::Role;
use crate::setup::{Setup, Signature};

pub fn check(plan: &Plan<'_>, setup: &Setup, signature: &Signature) -> Result<()> {
    refuse(
        plan,
        !setup.has(Role::Group) && !plan.spec.has(Compare),
        &[Best, Control],
        "this is about groups, so it needs `group` or `compare`",
    )?;
    let cause = "`pool` without `group` makes each row a group, so a row cannot stand for several";
    refuse(plan, setup.rows_are_groups, &[Weight], cause)?;
    if setup.has(Role::Sigma) && setup.has(Role::Precision) {
        return Err(plan.blame(
            Precision,
            "give each row's sigma or its precision, not both",
        ));
    }
    if setup.has(Role::Sigma) && setup.known.contains_key("sigma") {
        return Err(plan.blame(Sigma, "give one known sigma or a column of them, not both"));
    }

    let learns_shape = signature.learns_shape && setup.known.is_empty();
    let cause = format!("this needs the shape, as {} shape=VALUE", plan.name(Known));
    refuse(plan, learns_shape, &[Equals, Steps, Grid], &cause)?;
    let cause = "a Weibull of unknown shape has no sufficient statistic to store";
    refuse(
        plan,
        learns_shape && setup.model == "gamma-weibull",
        &[Save, Resume],
        cause,
    )
}
