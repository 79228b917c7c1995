//! Turns the mean of a transformed column, such as `log(hr)`, back into that column's units.

use conjugate_formula::{Quantity, Transform};

use crate::fit::Fit;
use crate::regression::fit::RegressionFit;
use crate::results::{Estimate, Inference, OwnScale};
use crate::rows::Role;
use crate::setup::Setup;

/// Gives the mean of a model without inputs, and a new group's, their own units.
pub fn answer(setup: &Setup, fit: &Fit, inference: &mut Inference) {
    let means = inference.parameters.first_mut().into_iter();
    for estimate in means.chain(&mut inference.new_group) {
        estimate.own_units = match fit {
            Fit::Hypotheses => None,
            Fit::Regression(fit) => of(fit, estimate).filter(|_| fit.inputs.is_empty()),
            Fit::Family(family) => logarithm(setup)
                .filter(|_| family.entry.is_normal && estimate.name == "mean")
                .map(|(column, transform)| undone(column, &transform, estimate)),
        };
    }
}

/// For a value of a regression's curve.
pub fn of(fit: &RegressionFit, estimate: &Estimate) -> Option<OwnScale> {
    let (column, transform) = fit.transformed_column()?;
    Some(undone(column.to_owned(), transform, estimate))
}

/// The column whose logarithm a family's `y` is. A heading such as `m^2` is more likely a name than
/// arithmetic, so no other transform is looked for.
pub fn logarithm(setup: &Setup) -> Option<(String, Transform)> {
    let (quantity, mut columns) = Quantity::parse(setup.names(Role::Y).first()?).ok()?;
    let transform = quantity
        .transform()
        .filter(|own| own.log_factor().is_some())?;
    Some((columns.pop()?, transform))
}

fn undone(column: String, transform: &Transform, estimate: &Estimate) -> OwnScale {
    OwnScale {
        column,
        band: estimate.band().undone(transform),
    }
}
