//! The statistics by which a family is checked against its rows.

use conjugate_blr::{Basis, OrderCheck};
use conjugate_distributions::{AnyPair, Conjugate, ObservationKind, Outlier};

use super::datum::{observations, shape_test};
use super::fit::{FamilyFit, Form};
use super::remedies;
use crate::checks::checkable::{Checkable, Ratio, Remedy, Shape, Statistics};
use crate::checks::rows::CheckedRows;
use crate::plan::Plan;
use crate::results::{Check, SkipReason};
use crate::rows::{Role, Rows, Sample};

pub struct Checked<'a> {
    pub fit: &'a FamilyFit,
    pub plan: &'a Plan<'a>,
}

impl Checked<'_> {
    fn dispersion(&self, rows: &CheckedRows) -> Result<Ratio, SkipReason> {
        let pair = &self.fit.pair;
        let found = pair.overdispersion(&observations(pair, rows.weighted()?))?;
        found
            .map(|own| Ratio {
                ratio: own.ratio,
                p_value: own.p_value,
            })
            .ok_or(SkipReason::TooFewRows)
    }

    fn noise(&self, rows: &CheckedRows) -> Result<Ratio, SkipReason> {
        let found = self.dispersion(rows)?;
        // The test is of too much scatter, and a known σ can be too large as well.
        Ok(Ratio {
            ratio: found.ratio.sqrt(),
            p_value: 2.0 * found.p_value.min(1.0 - found.p_value),
        })
    }

    /// For normal and log-normal data.
    fn order(&self, rows: &CheckedRows) -> Result<OrderCheck, SkipReason> {
        let mut y = rows
            .in_order()?
            .column(Role::Y)
            .unwrap_or_default()
            .to_vec();
        if matches!(self.fit.pair, AnyPair::LogNormal(_)) {
            y.iter_mut().for_each(|y| *y = y.ln());
        }
        let x = vec![0.0; y.len()];
        let residuals = Basis::polynomial(0)?.residuals(conjugate_blr::Rows::new(&x, &y))?;
        residuals
            .and_then(|residuals| residuals.check_order())
            .ok_or(SkipReason::TooFewRows)
    }

    fn shape(&self, rows: &CheckedRows) -> Result<Shape, SkipReason> {
        let entry = self.fit.entry;
        Ok(Shape {
            check: shape_test(&self.fit.pair, rows.one_by_one()?)?,
            is_of_noise: false,
            is_of_mean: entry.is_normal && entry.has_unit_of_data,
        })
    }
}

impl Checkable for Checked<'_> {
    fn has_time(&self, _: &Sample) -> bool {
        self.plan.spec.columns.time.is_some()
    }

    fn statistics(&self, rows: &CheckedRows) -> Statistics {
        use ObservationKind::{Category, Count, Counts, Outcome, Trials};
        let (fit, kind) = (self.fit, self.fit.pair.observation_kind());
        // A single outcome or category cannot miss its model, and neither can a list of choices.
        // The tests are of one parameter for all rows, which extra noise does not assume.
        if matches!(kind, Outcome | Category) || matches!(fit.form, Form::Choices | Form::Extra) {
            return Statistics::default();
        }
        let has_order = matches!(
            fit.pair,
            AnyPair::NormalMeanVariance(_) | AnyPair::LogNormal(_)
        );
        // Rows with errors of their own have no one shape.
        let has_shape =
            !fit.entry.has_counts && kind != Counts && fit.sample.column(Role::Sigma).is_none();
        Statistics {
            lone_row: (kind != Counts).then_some(Ok(None)),
            orders: Vec::from_iter(has_order.then(|| self.order(rows))),
            dispersion: matches!(kind, Trials | Count | Counts).then(|| self.dispersion(rows)),
            noise: fit.entry.has_known_noise.then(|| self.noise(rows)),
            shape: has_shape.then(|| self.shape(rows)),
            ..Statistics::default()
        }
    }

    fn remedy(&self, check: Check, rows: &CheckedRows, statistics: &Statistics) -> Remedy {
        let Self { fit, plan } = self;
        match (check, &statistics.noise) {
            (Check::Overdispersion, _) => remedies::for_scatter(plan, fit, rows, true),
            (Check::NoiseMismatch, Some(Ok(noise))) => {
                remedies::for_scatter(plan, fit, rows, noise.ratio > 1.0)
            }
            (Check::Autocorrelation, _) => remedies::for_order(plan, fit, rows),
            (Check::Outlier, _) => remedies::for_outliers(plan, fit),
            (Check::ShapeMisfit, _) => remedies::for_shape(plan, fit, rows),
            _ => Remedy::NONE,
        }
    }

    fn outliers(&self, rows: &Rows, threshold: f64) -> Result<Vec<Outlier>, SkipReason> {
        let pair = &self.fit.pair;
        Ok(pair.outliers(&observations(pair, rows), threshold)?)
    }

    fn medians(&self, rows: &Rows) -> Option<Vec<f64>> {
        let model = self.fit.view.model.on(rows).ok()?;
        let median = |index| Some(model.marginal(index).ok()?.median());
        (0..self.fit.view.marginals.len()).map(median).collect()
    }
}
