//! Notices an input such as `block`, whose numbers are more likely names than amounts.

use std::collections::BTreeMap;

use conjugate_formula::{Formula, quoted};
use conjugate_table::Naming;

use super::fit::RegressionFit;
use super::inputs::{Entry, Input};
use super::problem::Regression;
use crate::results::{Quantity, Rank, Warning};
use crate::rows::Role;
use crate::rules::regression::OF_SINGLE_INPUT;

pub fn find(model: &Regression<'_>, fit: &RegressionFit) -> Option<Warning> {
    let mut inputs = fit.inputs.iter().zip(fit.sample.all(Role::X));
    let (input, count) =
        inputs.find_map(|(input, values)| Some((input, labels(input, values)?)))?;
    let warning = Warning::new(
        "numbered-labels",
        "numbered-labels",
        Quantity::Text(input.name.clone()),
    );
    let remedy = as_factor(model, input).map(|formula| model.with_other_weights(formula));
    Some(Warning {
        rank: Rank::Cause,
        ..warning
            .with("count", Quantity::Count(count as u64))
            .advising(remedy)
    })
}

/// How many labels the input would have, if it is named like a factor and holds a few whole numbers
/// that recur. With two, a slope and a factor are the same model.
fn labels(input: &Input, values: &[f64]) -> Option<usize> {
    let is_named = Naming::of(&input.name) <= Naming::Code;
    if !is_named || input.entry != Some(Entry::Line) || values.iter().any(|x| x.fract() != 0.0) {
        return None;
    }
    let mut rows = BTreeMap::<i64, usize>::new();
    for &value in values {
        *rows.entry(value as i64).or_default() += 1;
    }
    (rows.len() > 2 && 2 * rows.len() <= values.len()).then_some(rows.len())
}

/// The same model with `input` as a factor, where a formula can say that.
fn as_factor(model: &Regression<'_>, input: &Input) -> Option<String> {
    if OF_SINGLE_INPUT
        .iter()
        .any(|&field| model.plan.spec.has(field))
    {
        return None;
    }
    let formula = match &model.formula {
        Some(formula) => formula.as_ref().clone(),
        None => Formula::parse(&model.formula_text()?).ok()?,
    };
    Some(formula.restated(|name| (name == input.name).then(|| format!("factor({})", quoted(name)))))
}
