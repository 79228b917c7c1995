//! The models that would fit where a regression does not.

use conjugate_blr::{Average, Residuals};
use conjugate_spec::Field::{self, *};
use conjugate_spec::Spec;
use conjugate_spec::values::NoiseKind;

use super::fit::RegressionFit;
use super::problem::Regression;
use crate::checks::autocorrelation;
use crate::checks::checkable::{Remedy, Spread, Statistics};
use crate::checks::rows::CheckedRows;
use crate::checks::shape_misfit::is_misfit;
use crate::results::Check;
use crate::rows::{Role, Rows};
use crate::setup::TIME_BY_ROW;

/// The prior, and what depends on it.
pub const OF_PRIOR: [Field; 11] = [
    Prior,
    FlatIntercept,
    Standardized,
    Alphas,
    AlphaGrid,
    SigmaGrid,
    Simulate,
    Sets,
    Covered,
    Gap,
    Equals,
];

pub struct Remedies<'a> {
    pub model: &'a Regression<'a>,
    pub fit: &'a RegressionFit,
    pub checked: &'a CheckedRows,
    /// The residuals that the model's terms leave in other rows.
    pub residuals: &'a dyn Fn(&Rows) -> Option<Residuals>,
}

impl Remedies<'_> {
    pub fn after(&self, check: Check, statistics: &Statistics) -> Remedy {
        match (check, &statistics.spread) {
            (Check::NoiseMismatch, _) => self.for_scatter(statistics),
            (Check::Autocorrelation, _) if self.model.grouping.is_some() => Remedy {
                name: "mixed",
                spec: None,
            },
            (Check::Autocorrelation, _) => self.for_order(statistics),
            (Check::LackOfFit, _) => self.for_pattern(),
            (Check::UnequalNoise, Some(Ok(spread))) => self.for_spread(spread),
            // The groups' effects on the scale of a logarithm are not known, so it cannot be tried.
            (Check::ShapeMisfit, _) if self.model.grouping.is_none() => self.for_shape(),
            _ => Remedy::NONE,
        }
    }

    fn for_scatter(&self, statistics: &Statistics) -> Remedy {
        let plan = self.model.plan;
        if !plan.columns(Role::Sigma).is_empty() {
            let is_too_wide = matches!(&statistics.noise, Some(Ok(noise)) if noise.ratio > 1.0);
            return Remedy::new("extra", self.with_extra_noise().filter(|_| is_too_wide));
        }
        Remedy::new(
            "normal",
            plan.remedy(&OF_PRIOR, |spec| spec.assumptions.known = None),
        )
    }

    /// The same curve as a meta-regression, if that could answer the same questions.
    fn with_extra_noise(&self) -> Option<Spec> {
        let plan = self.model.plan;
        let obstacles = [Weight, Select, Invert, Unknowns, Truth, Center, Scale];
        let has_rows_to_spare = self.checked.total >= self.fit.weights() as f64 + 2.0;
        let is_possible = has_rows_to_spare
            && self.model.formula_text().is_some()
            && self.fit.weights() <= Average::MAX_FEATURES
            && !obstacles.iter().any(|&field| plan.spec.has(field));
        is_possible.then(|| {
            plan.remedy(&OF_PRIOR, |spec| {
                spec.assumptions.noise = Some(NoiseKind::Extra)
            })
        })
    }

    fn for_order(&self, statistics: &Statistics) -> Remedy {
        let mut spec = self.learning(NoiseKind::Ar1);
        // The streaks run down the table, and not along the time.
        if let (Some(spec), [Ok(by_time), _]) = (&mut spec, &statistics.orders[..])
            && autocorrelation::finding(*by_time, self.checked).is_none()
        {
            spec.columns.time = Some(TIME_BY_ROW.to_owned());
        }
        Remedy::new("ar1", spec)
    }

    fn for_pattern(&self) -> Remedy {
        let (plan, degree) = (self.model.plan, self.fit.candidates.degree());
        let compared = || {
            plan.remedy(&OF_PRIOR, |spec| {
                spec.terms.degree = Some(0..=(degree + 3).max(6));
                spec.assumptions.noise = None;
                spec.questions.forget_parameters();
            })
        };
        let can_compare = self.model.has_free_degree() && degree < 9 && !plan.spec.terms.select;
        Remedy::new("degree", can_compare.then(compared))
    }

    fn for_spread(&self, spread: &Spread) -> Remedy {
        // Growing noise follows the distance from zero, so it suits an input that starts near there.
        let grows = spread.is_along_input
            && match (self.fit.spans[0], spread.check.ratio > 1.0) {
                ((low, high), true) => low >= 0.0 && high > 2.0 * low,
                ((low, high), false) => high <= 0.0 && low < 2.0 * high,
            };
        let can_grow = grows && self.model.formula.is_none() && self.checked.total <= 1e6;
        if let Some(growing) = self.learning(NoiseKind::Growing).filter(|_| can_grow) {
            return Remedy::new("growing", growing);
        }
        let follows_y = |rows: &Rows| {
            let residuals = (self.residuals)(rows)?;
            Some(
                residuals
                    .check_spread(&residuals.fitted().to_vec())
                    .ok()??
                    .ratio
                    > 1.0,
            )
        };
        self.logarithm(follows_y)
    }

    fn for_shape(&self) -> Remedy {
        self.logarithm(|rows| {
            let mut logarithms = rows.clone();
            logarithms.columns[0].iter_mut().for_each(|y| *y = y.ln());
            Some(!is_misfit(
                &(self.residuals)(&logarithms)?.check_shape()?,
                self.checked,
            ))
        })
    }

    /// The most probable model with this `noise`, if it can learn that.
    fn learning(&self, noise: NoiseKind) -> Option<Spec> {
        let (plan, candidates) = (self.model.plan, &self.fit.candidates);
        let is_free = !self.model.has_noise_column
            && plan.spec.assumptions.noise.is_none()
            && self.model.grouping.is_none();
        let spec = plan.remedy(&OF_PRIOR, |spec| {
            (spec.assumptions.noise, spec.assumptions.known) = (Some(noise), None);
            spec.terms.select = false;
            if let Some(range) = &mut spec.terms.degree {
                *range = candidates.degree()..=candidates.degree();
            }
        });
        (is_free && candidates.whole.basis().features() <= Average::MAX_FEATURES).then_some(spec)
    }

    /// The same terms for the logarithm of y, if it has one and if that `helps` with these rows.
    fn logarithm(&self, helps: impl Fn(&Rows) -> Option<bool>) -> Remedy {
        let spec = || {
            let rows = self.checked.one_by_one().ok()?;
            let is_positive = rows.column(Role::Y)?.iter().all(|&y| y > 0.0);
            let is_fixed = self.fit.response().is_some()
                || self.model.has_noise_column
                || self.model.plan.is_resumed();
            let formula = self
                .model
                .formula_text()
                .filter(|_| is_positive && !is_fixed)?;
            let (y, terms) = formula.split_once('~')?;
            let spec = self
                .model
                .with_formula(format!("log({}) ~{terms}", y.trim()));
            let about_y = [Known, Noise, Truth, Invert, Unknowns, Replicates];
            helps(rows)?.then(|| spec.without(&OF_PRIOR).without(&about_y))
        };
        Remedy::new("log", spec())
    }
}
