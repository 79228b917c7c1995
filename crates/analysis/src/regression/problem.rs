//! A regression, ready for its rows.

use std::sync::Arc;

use conjugate_blr::Basis;
use conjugate_formula::{Coding, Formula, quoted};
use conjugate_spec::{Field, Spec};
use conjugate_table::{Column, Refusal};
use conjugate_world::Result;

use super::grouping::Grouping;
use super::new_rows::NewRows;
use super::prior::Assumptions;
use super::select::Terms;
use super::shorthand;
use crate::plan::Plan;
use crate::regression::rows::undefined;
use crate::regression::variable_summary::VariableSummary;
use crate::rows::{Role, Rows};
use crate::setup::Features;
use crate::time::column::TimeColumn;

#[derive(Clone)]
pub struct Regression<'a> {
    pub plan: &'a Plan<'a>,
    pub features: Features,
    /// The highest degree alone if lower ones are nested in it, or else one for each size.
    pub bases: Vec<Basis>,
    pub assumptions: Assumptions,
    /// Whether a column gives each row's sigma or precision.
    pub has_noise_column: bool,
    pub asked: NewRows,
    /// Set under `--select`.
    pub terms: Option<Terms>,
    pub inputs: Vec<Column>,
    /// The zone that dates are shown in, in seconds east of UTC.
    pub utc_offset: i32,
    /// The column that may order the rows. `None` under `--time row`.
    pub time: Option<TimeColumn>,
    pub sorts_by_bytes: bool,
    pub formula: Option<Arc<Formula>>,
    /// Set for a mixed model.
    pub grouping: Option<Grouping>,
    /// Set once a formula's levels are known, which is when it gets its basis.
    pub coding: Option<Arc<Coding>>,
    /// What the rows showed of each of a formula's inputs.
    pub seen: Vec<VariableSummary>,
}

impl Regression<'_> {
    /// The same regression on the features of `coding`.
    pub fn coded(&self, coding: Coding, seen: Vec<VariableSummary>) -> Result<Self> {
        Ok(Self {
            bases: vec![coding.basis()?],
            asked: self.asked.under(&coding).map_err(|cause| {
                self.plan.blame(
                    if self.plan.spec.has(Field::Predict) {
                        Field::Predict
                    } else {
                        Field::PredictAt
                    },
                    cause,
                )
            })?,
            terms: self.terms.as_ref().map(|_| Terms::of_coding(&coding)),
            coding: Some(Arc::new(coding)),
            seen,
            ..self.clone()
        })
    }

    /// Whether it is a polynomial in one column, whose degree is the user's to change.
    pub fn has_free_degree(&self) -> bool {
        self.formula.is_none() && self.inputs.len() == 1 && self.features.is_polynomial()
    }

    /// The same curve as a formula, if one can state it.
    pub fn formula_text(&self) -> Option<String> {
        let (spec, features) = (&self.plan.spec, &self.features);
        if let Some(formula) = &self.formula {
            return Some(
                spec.columns
                    .formula
                    .as_deref()
                    .unwrap_or(formula.text())
                    .to_owned(),
            );
        }
        // A formula has no centre, which moves the curve only if there is no intercept to take it up.
        let (low, high) = features.degrees;
        let is_plain = features.is_polynomial()
            && low == high
            && high > 0
            && (features.intercept || features.center == 0.0);
        let inputs = Vec::from_iter(self.inputs.iter().map(|input| input.name.clone()));
        let y = spec.columns.y.first().filter(|_| is_plain)?;
        Some(shorthand::formula(
            &quoted(y),
            &inputs,
            &[],
            high,
            features.intercept,
        ))
    }

    /// The stated spec with a `formula` whose weights are others, so that no question can name them.
    pub fn with_other_weights(&self, formula: String) -> Spec {
        let mut spec = self.plan.with_formula(formula);
        spec.questions.forget_parameters();
        spec
    }

    /// The stated spec with the square of an `input` as one more term, if a formula can say that.
    pub fn with_square(&self, input: &str) -> Option<Spec> {
        let needs_line = [
            Field::Invert,
            Field::Unknowns,
            Field::Truth,
            Field::Simulate,
            Field::Sets,
        ];
        let formula = self
            .formula_text()
            .filter(|_| !needs_line.iter().any(|&field| self.plan.spec.has(field)))?;
        Some(
            self.plan
                .with_formula(format!("{formula} + I({}^2)", quoted(input))),
        )
    }

    /// Turns rows as they were read into rows as they are modelled.
    pub fn prepare_rows(&self, rows: &mut Rows) -> std::result::Result<(), Refusal> {
        self.check_saved_ranges(rows)?;
        self.respond(rows)
    }

    /// A saved basis spans the rows that it was made for. One fit of all the rows would have spanned
    /// any beyond those too, so the two could not agree.
    fn check_saved_ranges(&self, rows: &Rows) -> std::result::Result<(), Refusal> {
        let ranges = &self.features.ranges;
        if !self.plan.is_resumed() || !self.plan.spec.terms.range.is_empty() || ranges.is_empty() {
            return Ok(());
        }
        let inputs = Vec::from_iter(rows.all(Role::X));
        let spanned: Vec<Vec<f64>> = match &self.formula {
            Some(formula) => (formula.splines())
                .map(|spline| spline.quantity().raw_values(&inputs).unwrap_or_default())
                .collect(),
            None => inputs.iter().map(|values| values.to_vec()).collect(),
        };
        let beyond = |(values, &(low, high)): (&Vec<f64>, &(f64, f64))| {
            let row = values
                .iter()
                .position(|&value| value < low || value > high)?;
            let all = Vec::from_iter(ranges.iter().map(|(low, high)| format!("{low}..{high}")));
            let range = self.plan.name(Field::Range);
            Some(Refusal {
                row: Some(row),
                columns: Vec::new(),
                cause: format!(
                    "{} lies beyond the saved fit's basis, which spans {low} to {high}, so the result would not be the fit of all the rows; fit every part with one {range} that covers them all, or pass {range}={} to keep this basis",
                    values[row],
                    all.join(",")
                ),
            })
        };
        spanned
            .iter()
            .zip(ranges)
            .find_map(beyond)
            .map_or(Ok(()), Err)
    }

    /// Puts the formula's response in the first `y` column.
    fn respond(&self, rows: &mut Rows) -> std::result::Result<(), Refusal> {
        let Some(formula) = self
            .formula
            .as_ref()
            .filter(|own| own.response().variable().is_none())
        else {
            return Ok(());
        };
        let (response, outputs) = (formula.response(), Vec::from_iter(rows.all(Role::Y)));
        let values = response
            .values(&outputs)
            .map_err(|fault| undefined(fault, rows, Role::Y))?;
        let is_lost = |&y: &f64| formula.transform().is_some_and(|own| !own.keeps(y));
        if let Some(row) = outputs[0].iter().position(is_lost) {
            return Err(Refusal {
                row: Some(row),
                columns: rows.positions(&[Role::Y]),
                cause: format!(
                    "{} has no value at {}: a power of a negative number cannot be turned back",
                    response.name(),
                    outputs[0][row]
                ),
            });
        }
        rows.columns[0] = values;
        Ok(())
    }
}
