//! The models that would fit where a regression does not.

use std::sync::Arc;

use conjugate_blr::ndarray::aview1;
use conjugate_blr::{Average, Residuals};
use conjugate_distributions::Departure;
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

/// Whether growing noise suits residuals that are `ratio` times as large in the upper half of the input.
/// It follows the distance from zero, so the input must start near there.
pub fn can_grow(model: &Regression<'_>, fit: &RegressionFit, ratio: f64) -> bool {
    let grows = match (fit.spans[0], ratio > 1.0) {
        ((low, high), true) => low >= 0.0 && high > 2.0 * low,
        ((low, high), false) => high <= 0.0 && low < 2.0 * high,
    };
    let is_plain = |formula: &Arc<conjugate_formula::Formula>| {
        formula
            .curve()
            .is_some_and(|(quantity, _)| quantity.variable().is_some())
    };
    grows && model.grouping.is_none() && model.formula.iter().all(is_plain)
}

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
            (Check::Autocorrelation, _) if self.model.grouping.is_some() => Remedy::words("mixed"),
            (Check::Autocorrelation, _) => self.for_order(statistics),
            (Check::LackOfFit, _) => self.for_pattern().changing_the_question(),
            (Check::YesNoResponse, _) => {
                Remedy::new("logistic", self.with_link("logistic")).repairing(true)
            }
            (Check::CountResponse, _) => {
                Remedy::new("poisson", self.with_link("poisson")).changing_the_question()
            }
            (Check::Outlier, _) if matches!(statistics.lone_row, Some(Ok(None))) => self.heavy(),
            (Check::UnequalNoise, Some(Ok(spread))) => self.for_spread(spread),
            // The groups' effects on the scale of a logarithm are not known, so it cannot be tried.
            (Check::ShapeMisfit, _) if self.model.grouping.is_none() => self.for_shape(statistics),
            _ => Remedy::NONE,
        }
    }

    fn for_scatter(&self, statistics: &Statistics) -> Remedy {
        let plan = self.model.plan;
        if !plan.columns(Role::Sigma).is_empty() {
            let is_too_wide = matches!(&statistics.noise, Some(Ok(noise)) if noise.ratio > 1.0);
            return Remedy::new("extra", self.with_extra_noise().filter(|_| is_too_wide))
                .repairing(true);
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
        let (checked, mut spec) = (self.checked, self.learning(NoiseKind::Ar1));
        // The streaks run down the table, and not along the input.
        let is_down_table = matches!(statistics.orders[..], [Ok(first), _] if autocorrelation::finding(first, checked, checked.has_time).is_none());
        if let Some(spec) = &mut spec {
            let by_row = is_down_table.then(|| TIME_BY_ROW.to_owned());
            let unused = checked
                .unused_time
                .clone()
                .filter(|_| is_down_table || statistics.orders.len() == 1);
            spec.columns.time = unused.or(by_row).or(spec.columns.time.take());
        }
        // Tables are often sorted by something else, so their order alone is no time.
        let is_in_time = checked.has_time && (!is_down_table || checked.unused_time.is_some());
        Remedy::new("ar1", spec).repairing(is_in_time && !self.fit.is_averaged())
    }

    /// The same curve in a `model` that has a link.
    fn with_link(&self, model: &str) -> Option<Spec> {
        let plan = self.model.plan;
        let mut spec = plan
            .remedy(&OF_PRIOR, |spec| spec.model = model.to_owned())
            .without(&[Known, Noise, Time, Next, Replicates]);
        // A weight means something else through a link, and only a probability or a rate can be inverted.
        spec.questions.forget_parameters();
        spec.questions
            .invert
            .retain(|&value| value > 0.0 && (value < 1.0 || model == "poisson"));
        let is_possible = self.model.grouping.is_none()
            && self.model.formula_text().is_some()
            && !plan.spec.has(Center)
            && !plan.spec.has(Scale);
        (is_possible && self.fit.weights() <= conjugate_glm::Rows::MAX_COLUMNS).then_some(spec)
    }

    fn heavy(&self) -> Remedy {
        let fits = self.model.formula_text().is_some() || self.fit.inputs.is_empty();
        let obstacles = [Center, Scale, Unknowns, Replicates, Truth, Select];
        let is_possible = fits
            && self.checked.total <= 1e6
            && self.fit.weights() <= conjugate_glm::Rows::MAX_COLUMNS
            && !obstacles
                .iter()
                .any(|&field| self.model.plan.spec.has(field));
        Remedy::new(
            "heavy",
            self.learning(NoiseKind::Heavy).filter(|_| is_possible),
        )
    }

    fn for_pattern(&self) -> Remedy {
        let (plan, degree) = (self.model.plan, self.fit.candidates.degree());
        let compared = || {
            plan.remedy(&OF_PRIOR, |spec| {
                // Degrees are not compared under learned noise, and dropping that would bring its fault back.
                let lowest = spec.assumptions.noise.map_or(0, |_| degree + 1);
                spec.terms.degree = Some(
                    lowest
                        ..=spec
                            .assumptions
                            .noise
                            .map_or((degree + 3).max(6), |_| lowest),
                );
                spec.questions.derive.clear();
            })
        };
        match self.model.has_free_degree() {
            true => Remedy::new(
                "degree",
                (degree < 9 && !plan.spec.terms.select).then(compared),
            ),
            false => Remedy::new(
                "square",
                self.most_bent()
                    .and_then(|input| self.model.with_square(input)),
            ),
        }
    }

    /// The input that enters as a line and whose square goes most with the residuals, if that is clear.
    fn most_bent(&self) -> Option<&str> {
        let rows = self.checked.one_by_one().ok()?;
        let (fitted, y) = (
            (self.residuals)(rows)?.fitted().to_owned(),
            rows.column(Role::Y)?,
        );
        let residuals = &aview1(y) - fitted;
        let lines = self
            .fit
            .inputs
            .iter()
            .zip(rows.all(Role::X))
            .filter(|(input, _)| input.can_bend());
        let scores = lines.filter_map(|(input, x)| {
            let check = conjugate_blr::Basis::polynomial(1)
                .ok()?
                .check_fit(conjugate_blr::Rows::new(x, &residuals))
                .ok()??;
            (check.p_value < 0.05).then_some((check.p_value, input.name.as_str()))
        });
        scores
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, name)| name)
    }

    fn for_spread(&self, spread: &Spread) -> Remedy {
        if let Some(growing) = self
            .learning(NoiseKind::Growing)
            .filter(|_| spread.can_grow && self.checked.total <= 1e6)
        {
            return Remedy::new("growing", growing).repairing(!self.fit.is_averaged());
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

    fn for_shape(&self, statistics: &Statistics) -> Remedy {
        let logarithm = self.logarithm(|rows| {
            let mut logarithms = rows.clone();
            logarithms.columns[0].iter_mut().for_each(|y| *y = y.ln());
            Some(!is_misfit(
                &(self.residuals)(&logarithms)?.check_shape()?,
                self.checked,
            ))
        });
        let has_heavy_tails = matches!(&statistics.shape, Some(Ok(shape)) if shape.check.departure == Departure::HeavyTails);
        if logarithm.spec.is_none() && has_heavy_tails {
            self.heavy()
        } else {
            logarithm
        }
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
                .with_other_weights(format!("log({}) ~{terms}", y.trim()));
            let about_y = [Known, Noise, Truth, Invert, Unknowns, Replicates];
            helps(rows)?.then(|| spec.without(&OF_PRIOR).without(&about_y))
        };
        Remedy::new("log", spec()).changing_the_question()
    }
}
