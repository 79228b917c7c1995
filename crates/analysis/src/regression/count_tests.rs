//! The statistics by which a logistic or a Poisson regression is checked against its rows.

use conjugate_glm::Residuals;
use conjugate_spec::values::NoiseKind;

use super::fit::RegressionFit;
use super::generalized::{features, observed};
use super::problem::Regression;
use crate::checks::checkable::{Checkable, Ratio, Remedy, Statistics};
use crate::checks::diagnosis::{Diagnosis, diagnose};
use crate::checks::rows::CheckedRows;
use crate::results::{Check, SkipReason};
use crate::rows::{Role, Rows, Sample};

pub fn check(model: &Regression<'_>, fit: &RegressionFit, sample: &Sample) -> Diagnosis {
    diagnose(&Checked { model, fit }, sample, &[])
}

struct Checked<'a> {
    model: &'a Regression<'a>,
    fit: &'a RegressionFit,
}

impl Checked<'_> {
    fn residuals(&self, rows: &Rows) -> Result<Residuals, SkipReason> {
        let candidates = &self.fit.candidates;
        let own = candidates
            .generalized
            .as_ref()
            .ok_or(SkipReason::Numerical)?;
        let features =
            features(&own.basis, candidates.design(), rows).map_err(|_| SkipReason::Numerical)?;
        Ok(own
            .posterior
            .residuals(observed(&features, own.basis.features(), rows))?)
    }

    /// The input to square: the one behind the feature in this `column`, or else the only one that could be.
    fn bent_input(&self, column: Option<usize>) -> Option<&str> {
        let lines = Vec::from_iter(self.fit.inputs.iter().filter(|input| input.can_bend()));
        let named = |column: usize| {
            self.fit
                .plain_features()
                .into_iter()
                .find(|&(own, _)| own == column)
        };
        match (column.and_then(named), &lines[..]) {
            (Some((_, input)), _) | (None, &[input]) if input.can_bend() => Some(&input.name),
            _ => None,
        }
    }
}

impl Checkable for Checked<'_> {
    fn statistics(&self, checked: &CheckedRows) -> Statistics {
        let spec = &self.model.plan.spec;
        let fitted = checked
            .weighted()
            .and_then(|rows| Ok((rows, self.residuals(rows)?)));
        let fitted = fitted.as_ref().map_err(|reason| *reason);
        let too_few = SkipReason::TooFewRows;
        let has_counts = spec.model == "poisson" || self.fit.sample.column(Role::Trials).is_some();
        let has_amounts = self
            .fit
            .inputs
            .iter()
            .any(|input| !input.is_factor() && !input.is_binary);
        let scatter = |(_, residuals): &(&Rows, Residuals)| {
            residuals
                .check_scatter()
                .map(|own| Ratio {
                    ratio: own.ratio,
                    p_value: own.p_value,
                })
                .ok_or(too_few)
        };
        let influence = |(rows, residuals): &(&Rows, Residuals)| {
            residuals
                .most_influential()
                .map(|own| (own, rows.places[own.row].line()))
                .ok_or(too_few)
        };
        Statistics {
            bend: has_amounts.then(|| fitted.and_then(|(_, own)| own.check_bend().ok_or(too_few))),
            dispersion: (has_counts && !spec.has_extra_noise()).then(|| fitted.and_then(scatter)),
            zeros: has_counts.then(|| fitted.and_then(|(_, own)| own.check_zeros().ok_or(too_few))),
            // In a sample, a row would seem to weigh more than it does.
            influence: self.fit.is_whole.then(|| fitted.and_then(influence)),
            ..Statistics::default()
        }
    }

    fn remedy(&self, check: Check, _: &CheckedRows, statistics: &Statistics) -> Remedy {
        let plan = self.model.plan;
        let extra = || {
            (!plan.spec.has_extra_noise())
                .then(|| plan.remedy(&[], |spec| spec.assumptions.noise = Some(NoiseKind::Extra)))
        };
        match (check, &statistics.bend) {
            (Check::Overdispersion, _) => Remedy::new("extra", extra()).repairing(true),
            (Check::ExcessZeros, _) => Remedy::new("extra", extra()),
            (Check::LackOfFit, Some(Ok(bend))) => {
                let squared = self
                    .bent_input(bend.column)
                    .and_then(|input| self.model.with_square(input));
                Remedy::new("square", squared).changing_the_question()
            }
            _ => Remedy::NONE,
        }
    }
}
