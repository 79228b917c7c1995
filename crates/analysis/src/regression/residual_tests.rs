//! The statistics by which a regression with independent noise is checked against its rows.

use std::collections::{HashMap, HashSet};

use conjugate_blr::{Basis, FitCheck, OrderCheck, Posterior, Residuals};
use conjugate_distributions::{Interval, Normal, Outlier, Univariate};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::fit::RegressionFit;
use super::generalized::{features, observed};
use super::prior::{self, Weights};
use super::problem::Regression;
use super::remedies::{Remedies, can_grow};
use super::replicates;
use super::rows::{summarize, with_rows};
use crate::checks::autocorrelation;
use crate::checks::checkable::{
    Checkable, Counts, PLAIN, Ratio, Remedy, Shape, Spread, Statistics,
};
use crate::checks::diagnosis::{Diagnosis, diagnose};
use crate::checks::rows::CheckedRows;
use crate::extremes::span;
use crate::results::{Check, Estimate, SkipReason};
use crate::rows::{Place, Role, Rows, Sample};
use crate::time::column::TimeColumn;
use crate::time::step::TimeStep;

/// With more features, testing the residuals would take longer than the fit.
const MOST_FEATURES: usize = 200;

/// No wandering series lies so close to a smooth curve.
const SMOOTH: f64 = 0.99;

pub fn check(
    model: &Regression<'_>,
    fit: &RegressionFit,
    sample: &Sample,
    estimates: &[Estimate],
) -> Diagnosis {
    let offsets = offsets(fit, sample);
    diagnose(
        &Checked {
            model,
            fit,
            offsets,
        },
        sample,
        estimates,
    )
}

/// What its groups add to each row of a mixed model, in one seeded draw of their effects.
///
/// The rows less these offsets are an ordinary regression, so the usual tests hold for them. The
/// effects' means would not do, since they soak up some of the noise.
fn offsets(fit: &RegressionFit, sample: &Sample) -> Option<HashMap<Place, f64>> {
    let multilevel = fit.candidates.multilevel.as_deref()?;
    let draw = multilevel
        .posterior
        .sample(&mut StdRng::seed_from_u64(fit.seed));
    let of_rows = |rows: &Rows| {
        Vec::from_iter(
            rows.places
                .iter()
                .copied()
                .zip(multilevel.offsets(rows, &draw.effects).unwrap_or_default()),
        )
    };
    Some(
        [&sample.rows, &sample.extremes, &sample.opening]
            .into_iter()
            .flat_map(of_rows)
            .collect(),
    )
}

struct Checked<'a> {
    model: &'a Regression<'a>,
    fit: &'a RegressionFit,
    /// Set for a mixed model.
    offsets: Option<HashMap<Place, f64>>,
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
        let mut rows = rows.clone();
        if let Some(offsets) = &self.offsets {
            for (y, place) in rows.columns[0].iter_mut().zip(&rows.places) {
                *y -= offsets.get(place).ok_or(SkipReason::Numerical)?;
            }
        }
        if let Some(heavy) = &self.fit.candidates.generalized {
            // Each residual counts by its row's weight, which makes these tests the score tests of heavy noise.
            let (design, columns) = (self.fit.candidates.design(), heavy.basis.features());
            let features =
                features(&heavy.basis, design, &rows).map_err(|_| SkipReason::Numerical)?;
            let weights = heavy
                .posterior
                .row_weights(observed(&features, columns, &rows))?;
            for ((y, own), weight) in rows.columns[0]
                .iter_mut()
                .zip(heavy.predictors(&features))
                .zip(weights)
            {
                *y = own + weight * (*y - own);
            }
            return Ok(design.rows(rows));
        }
        let rows = self.fit.candidates.design().rows(rows);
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
    fn noise(&self, sigma: f64) -> Result<Ratio, SkipReason> {
        let check = self.fit.candidates.summary().check_noise(sigma)?;
        let check = check.ok_or(SkipReason::TooFewRows)?;
        Ok(Ratio {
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
        let mut check = check.ok_or(SkipReason::TooFewRows)?;
        let is_plain = self.model.grouping.is_none()
            && !self.model.has_noise_column
            && self.fit.candidates.generalized.is_none();
        if let Some(other) = single
            .filter(|_| is_plain)
            .and_then(|x| replicates::check_spread(x, rows.column(Role::Y)?))
        {
            // The better of two tests must allow for there being two.
            if other.p_value < check.p_value {
                check = other;
            }
            check.p_value = (2.0 * check.p_value).min(1.0);
        }
        Ok(Spread {
            can_grow: single.is_some() && can_grow(self.model, self.fit, check.ratio),
            check,
            is_along_input: single.is_some(),
        })
    }

    /// What the response is, if it is a column of whole numbers that starts at zero.
    fn counts(&self, checked: &CheckedRows) -> Option<Counts> {
        const FEWEST: f64 = 8.0;
        let (rows, fit) = (checked.weighted().ok()?, self.fit);
        let y = || {
            [rows, &fit.extremes]
                .into_iter()
                .flat_map(|rows| rows.column(Role::Y).unwrap_or_default())
        };
        let is_plain =
            fit.response().is_none() && !self.model.has_noise_column && !fit.inputs.is_empty();
        if !is_plain
            || checked.total < FEWEST
            || y().any(|y| *y < 0.0 || y.fract() != 0.0)
            || y().all(|&y| y > 0.0)
        {
            return None;
        }
        let highest = y().copied().fold(0.0, f64::max);
        let rows = rows.thinned(2000);
        let (fitted, seen) = (fit.fitted(&rows).ok()?, rows.column(Role::Y)?);
        if highest == 1.0 {
            let (low, high) = span(&fitted);
            return Some(Counts::YesOrNo(low, high));
        }
        let total: f64 = (0..rows.len()).map(|row| rows.weight(row)).sum();
        let mean = |of: &dyn Fn(usize) -> f64| {
            (0..rows.len())
                .map(|row| rows.weight(row) * of(row))
                .sum::<f64>()
                / total
        };
        // A rating on a short scale is no count, and unlike a count has no long tail.
        let is_skewed = highest > 2.5 * mean(&|row| seen[row]);
        let noise = Normal::new(0.0, mean(&|row| (seen[row] - fitted[row]).powi(2)).sqrt())
            .ok()
            .filter(|_| is_skewed)?;
        Some(Counts::Negative(mean(&|row| noise.cdf(-0.5 - fitted[row]))))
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

    fn has_time(&self, sample: &Sample) -> bool {
        let is_time = |time: &TimeColumn| {
            let mut times = time.values(&sample.opening).to_vec();
            times.sort_by(f64::total_cmp);
            let are_distinct_dates = time.utc_offset.is_some() && times.is_sorted_by(|a, b| a < b);
            are_distinct_dates || TimeStep::find(&[times], time).is_some()
        };
        self.model.plan.spec.columns.time.is_some() || self.model.time.as_ref().is_some_and(is_time)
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
            .filter(|_| has_plain_noise && self.offsets.is_none());
        // Heavy noise expects outliers, and has another shape than the normal.
        let is_normal = self.fit.candidates.generalized.is_none();
        Statistics {
            lone_row: is_normal
                .then(|| fitted.and_then(|(rows, residuals)| self.lone_row(rows, residuals))),
            orders: self.orders(checked, self.basis()),
            fit: has_inputs.then(|| self.pattern(checked)),
            noise: known_sigma.map(|sigma| self.noise(sigma)),
            spread: (has_inputs && (has_plain_noise || !is_normal))
                .then(|| fitted.and_then(|(rows, residuals)| self.spread(rows, residuals))),
            shape: is_normal.then(|| fitted.and_then(|(_, residuals)| Shape::of_noise(residuals))),
            counts: self.counts(checked),
            ..Statistics::default()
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

    /// An outlier drags its group's effect with it.
    fn tainted_by(&self, outliers: &[Place], checked: &CheckedRows) -> Vec<Place> {
        let mut tainted = outliers.to_vec();
        if let Some(rows) = checked
            .weighted()
            .ok()
            .filter(|rows| rows.column(Role::Cluster).is_some())
        {
            let stray = (0..rows.len()).filter(|&row| outliers.contains(&rows.places[row]));
            let groups = HashSet::<_>::from_iter(stray.map(|row| rows.clusters(row)));
            let fellows = (0..rows.len()).filter(|&row| groups.contains(&rows.clusters(row)));
            tainted.extend(fellows.map(|row| rows.places[row]));
        }
        tainted
    }

    fn is_tamed_by_more_terms(&self, checked: &CheckedRows, explained: f64) -> bool {
        const SPLINES: usize = 12;
        let is_tame = |basis: Basis| {
            let mut orders = self
                .orders(checked, &basis)
                .into_iter()
                .map_while(Result::ok);
            orders.all(|order| autocorrelation::finding(order, checked, false).is_none())
        };
        let wider = Basis::polynomial(self.fit.candidates.degree() + 2);
        // A spline follows a random walk too, but what it leaves of one still runs in streaks.
        let range = self
            .fit
            .candidates
            .summary()
            .range(0)
            .filter(|_| self.basis().inputs() == 1);
        let is_smooth =
            || range.is_none_or(|range| Basis::spline(SPLINES, [range]).is_ok_and(is_tame));
        self.model.has_free_degree() && wider.is_ok_and(is_tame)
            || explained > SMOOTH
            || explained > PLAIN && is_smooth()
    }

    fn outliers(&self, rows: &Rows, threshold: f64) -> Result<Vec<Outlier>, SkipReason> {
        let rows = self.modelled(rows)?;
        let mut outliers = with_rows(&rows, |rows| self.basis().outliers(rows, threshold))?;
        // What a row should have been is told with its groups' effects put back.
        for outlier in &mut outliers {
            let offset = self
                .offsets
                .as_ref()
                .map_or(0.0, |offsets| offsets[&rows.places[outlier.row]]);
            outlier.expected = Interval::new(
                outlier.expected.lower + offset,
                outlier.expected.upper + offset,
            );
        }
        Ok(outliers)
    }

    fn medians(&self, rows: &Rows) -> Option<Vec<f64>> {
        // A mixed model's effects would have to be fitted again too, and so would an integral.
        if self.offsets.is_some() || self.fit.candidates.independent.is_stated() {
            return None;
        }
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
