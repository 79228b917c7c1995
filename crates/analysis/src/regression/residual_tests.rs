//! The statistics by which a regression with independent noise is checked against its rows.

use conjugate_blr::{Basis, FitCheck, OrderCheck, Posterior, Residuals};
use conjugate_distributions::{Outlier, Univariate};

use super::fit::RegressionFit;
use super::prior::{self, Weights};
use super::problem::Regression;
use super::remedies::Remedies;
use super::rows::{summarize, with_rows};
use crate::checks::autocorrelation;
use crate::checks::checkable::{Checkable, NoiseRatio, Remedy, Shape, Spread, Statistics};
use crate::checks::diagnosis::{Diagnosis, diagnose};
use crate::checks::rows::CheckedRows;
use crate::results::{Check, Estimate, SkipReason};
use crate::rows::{Place, Role, Rows, Sample};
use crate::time::column::TimeColumn;
use crate::time::step::TimeStep;

/// With more features, testing the residuals would take longer than the fit.
const MOST_FEATURES: usize = 200;

pub fn check(
    model: &Regression<'_>,
    fit: &RegressionFit,
    sample: &Sample,
    estimates: &[Estimate],
) -> Diagnosis {
    diagnose(&Checked { model, fit }, sample, estimates)
}

struct Checked<'a> {
    model: &'a Regression<'a>,
    fit: &'a RegressionFit,
}

impl Checked<'_> {
    fn basis(&self) -> &Basis {
        self.fit.candidates.summary().basis()
    }

    /// With the model's own inputs, and the noise that it learned for each.
    fn modelled(&self, rows: &Rows) -> Result<Rows, SkipReason> {
        let posterior = self.fit.candidates.posterior();
        if posterior.is_some_and(Posterior::is_perfect_fit) {
            return Err(SkipReason::PerfectFit);
        }
        let rows = self.fit.candidates.design().rows(rows.clone());
        if self.model.plan.spec.assumptions.noise.is_none() {
            return Ok(rows);
        }
        let sigmas = (0..rows.len())
            .map(|row| self.fit.row_sigma(&rows, row).ok_or(SkipReason::Numerical))
            .collect::<Result<_, _>>()?;
        Ok(rows.with_column(Role::Sigma, sigmas))
    }

    fn residuals(&self, basis: &Basis, rows: &Rows) -> Result<Residuals, SkipReason> {
        let rows = self.modelled(rows)?;
        if basis.features() > MOST_FEATURES {
            return Err(SkipReason::TooManyFeatures);
        }
        if rows.is_empty() {
            return Err(SkipReason::TooFewRows);
        }
        let residuals = with_rows(&rows, |rows| basis.residuals(rows))?;
        residuals.ok_or(match rows.len() > basis.features() {
            true => SkipReason::PerfectFit,
            false => SkipReason::TooFewRows,
        })
    }

    /// Compares the scatter with a known σ. The summary has all that this needs, so it reads no row.
    fn noise(&self, sigma: f64) -> Result<NoiseRatio, SkipReason> {
        let check = self.fit.candidates.summary().check_noise(sigma)?;
        let check = check.ok_or(SkipReason::TooFewRows)?;
        Ok(NoiseRatio {
            ratio: check.residual_sd / sigma,
            p_value: check.p_value,
        })
    }

    /// Looks along the time that AR(1) noise would follow, and then down the table if that differs.
    fn orders(&self, checked: &CheckedRows, basis: &Basis) -> Vec<Result<OrderCheck, SkipReason>> {
        let test = |rows: &Rows| {
            self.residuals(basis, rows)?
                .check_order()
                .ok_or(SkipReason::TooFewRows)
        };
        let rows = match checked.in_order() {
            Ok(rows) => rows,
            Err(reason) => return vec![Err(reason)],
        };
        let reorders = |time: &&TimeColumn| {
            let values = time.values(rows);
            !values.is_sorted() && !values.iter().rev().is_sorted()
        };
        let by_time = self.model.time.as_ref().filter(reorders).and_then(|time| {
            let sorted = time.sorted(rows);
            let has_step = TimeStep::find(&[time.values(&sorted).to_vec()], time).is_some();
            (has_step || time.utc_offset.is_some()).then_some(sorted)
        });
        by_time.iter().chain([rows]).map(test).collect()
    }

    fn pattern(&self, checked: &CheckedRows) -> Result<FitCheck, SkipReason> {
        let rows = self.modelled(checked.weighted()?)?;
        with_rows(&rows, |rows| self.basis().check_fit(rows))?.ok_or(SkipReason::TooFewRows)
    }

    fn spread(&self, rows: &Rows, residuals: &Residuals) -> Result<Spread, SkipReason> {
        let single = rows
            .column(Role::X)
            .filter(|_| matches!(&self.fit.inputs[..], [only] if !only.is_factor()));
        let fitted = residuals.fitted().to_vec();
        let check = residuals.check_spread(single.unwrap_or(&fitted))?;
        Ok(Spread {
            check: check.ok_or(SkipReason::TooFewRows)?,
            is_along_input: single.is_some(),
        })
    }

    fn lone_row(&self, rows: &Rows, residuals: &Residuals) -> Result<Option<u64>, SkipReason> {
        // Leaving a row out must leave one to spare, or the others say nothing of the noise.
        if rows.len() < self.basis().features() + 2 {
            return Err(SkipReason::TooFewRows);
        }
        let is_all = self.fit.is_whole && self.fit.slope.is_some() && rows.len() > 4;
        Ok(match residuals.lone_rows()[..] {
            [row] if is_all => Some(rows.places[row].line()),
            _ => None,
        })
    }
}

impl Checkable for Checked<'_> {
    fn level(&self) -> f64 {
        0.75
    }

    fn statistics(&self, checked: &CheckedRows) -> Statistics {
        let fitted = checked
            .one_by_one()
            .and_then(|rows| Ok((rows, self.residuals(self.basis(), rows)?)));
        let fitted = fitted.as_ref().map_err(|reason| *reason);
        let has_inputs = !self.fit.inputs.is_empty();
        let has_plain_noise = self.model.plan.spec.assumptions.noise.is_none();
        let known_sigma = self
            .fit
            .candidates
            .assumptions
            .sigma
            .filter(|_| has_plain_noise);
        Statistics {
            lone_row: Some(fitted.and_then(|(rows, residuals)| self.lone_row(rows, residuals))),
            orders: self.orders(checked, self.basis()),
            fit: has_inputs.then(|| self.pattern(checked)),
            dispersion: None,
            noise: known_sigma.map(|sigma| self.noise(sigma)),
            spread: (has_inputs && has_plain_noise)
                .then(|| fitted.and_then(|(rows, residuals)| self.spread(rows, residuals))),
            shape: Some(fitted.and_then(|(_, residuals)| Shape::of_noise(residuals))),
        }
    }

    fn remedy(&self, check: Check, checked: &CheckedRows, statistics: &Statistics) -> Remedy {
        let residuals = |rows: &Rows| self.residuals(self.basis(), rows).ok();
        let remedies = Remedies {
            model: self.model,
            fit: self.fit,
            checked,
            residuals: &residuals,
        };
        remedies.after(check, statistics)
    }

    fn is_tamed_by_more_terms(&self, checked: &CheckedRows) -> bool {
        let wider = Basis::polynomial(self.fit.candidates.degree() + 2);
        let is_tame = |basis: Basis| {
            let mut orders = self
                .orders(checked, &basis)
                .into_iter()
                .map_while(Result::ok);
            orders.all(|order| autocorrelation::finding(order, checked).is_none())
        };
        self.model.has_free_degree() && wider.is_ok_and(is_tame)
    }

    fn outliers(&self, rows: &Rows, threshold: f64) -> Result<Vec<Outlier>, SkipReason> {
        let rows = self.modelled(rows)?;
        Ok(with_rows(&rows, |rows| {
            self.basis().outliers(rows, threshold)
        })?)
    }

    fn medians(&self, rows: &Rows) -> Option<Vec<f64>> {
        let (assumptions, summary) = (
            &self.fit.candidates.assumptions,
            summarize(self.basis(), &self.modelled(rows).ok()?).ok()?,
        );
        let own = assumptions
            .prior()
            .ok()
            .and_then(|prior| summary.posterior(&prior).ok());
        let flat = || {
            summary
                .posterior(&prior::prior(Weights::Flat, assumptions.sigma).ok()?)
                .ok()
        };
        let posterior = own.or_else(flat)?;
        Some(
            posterior
                .mean()
                .into_iter()
                .chain(posterior.sigma().map(|sigma| sigma.median()))
                .collect(),
        )
    }

    fn as_written(&self, _: Place, y: f64) -> f64 {
        self.fit
            .transform()
            .map_or(y, |transform| transform.undo(y))
    }
}
