//! Checks a regression against its rows, and names the model that would fit them.

use conjugate_blr::{Average, Basis, FitCheck, Posterior, Residuals};
use conjugate_distributions::{Outlier, Univariate};
use conjugate_formula::quoted;
use conjugate_study::values::NoiseKind;

use super::fit::RegressionFit;
use super::prior::{self, Weights};
use super::problem::Regression;
use super::rows::{summarize, with_rows};
use crate::alarm::{ALARM, noise_mismatch};
use crate::diagnosis::{self, Checkable, CheckedRows, Diagnosis, Fault, Finding, Verdict};
use crate::results::{Check, Estimate, Quantity, Remedy, SkipReason, Warning};
use crate::rows::{Place, Role, Rows, Sample};
use crate::setup::TIME_BY_ROW;
use crate::time::column::TimeColumn;
use crate::time::step::TimeStep;

/// With more features, testing the residuals would take longer than the fit.
const MOST_FEATURES: usize = 200;

/// The prior, and what belongs to it.
pub const PRIOR: [&str; 9] = [
    "prior",
    "flat-intercept",
    "standardized",
    "alphas",
    "alpha-grid",
    "sigma-grid",
    "simulate",
    "sets",
    "equals",
];

pub fn check(
    model: &Regression<'_>,
    fit: &RegressionFit,
    sample: &Sample,
    estimates: &[Estimate],
) -> Diagnosis {
    let checked = Checked {
        model,
        fit,
        groups: sample.groups,
    };
    diagnosis::diagnose(&checked, sample, estimates)
}

struct Checked<'a> {
    model: &'a Regression<'a>,
    fit: &'a RegressionFit,
    groups: usize,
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
        if self.model.request.noise.is_none() {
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
    fn scatter(&self, sigma: f64) -> Verdict {
        let check = self.fit.candidates.summary().check_noise(sigma)?;
        let check = check.ok_or(SkipReason::TooFewRows)?;
        let alarm = ALARM / self.groups as f64;
        let mismatch = noise_mismatch(check.residual_sd / sigma, check.p_value, alarm);
        Ok(mismatch.map(|warning| {
            let remedy = Remedy::new().without(&PRIOR).without(&["known"]);
            let warning = match self.model.plan.columns[&Role::Sigma].is_empty() {
                true => warning.remedied("normal", Some(remedy)),
                false => warning.remedied("none", None),
            };
            (Fault::Scatter, warning)
        }))
    }

    fn has(&self, option: &str) -> bool {
        self.model.plan.analysis.options.has(option)
    }

    /// Whether the model is a polynomial in one column, whose degree is the user's to change.
    fn is_polynomial(&self) -> bool {
        self.model.formula.is_none()
            && self.fit.inputs.len() == 1
            && self.model.features.is_polynomial()
    }

    fn learning(&self, noise: NoiseKind) -> Option<Remedy> {
        let is_free = !self.model.has_noise_column && self.model.request.noise.is_none();
        let remedy = Remedy::new()
            .without(&PRIOR)
            .without(&["select", "known"])
            .with("noise", noise.name());
        let remedy = match self.has("degree") {
            true => remedy.with("degree", self.fit.candidates.degree()),
            false => remedy,
        };
        (is_free && self.fit.candidates.whole.basis().features() <= Average::MAX_FEATURES)
            .then_some(remedy)
    }

    /// The same terms for the logarithm of y, if it has one.
    fn logarithm(&self, rows: &Rows) -> Option<Remedy> {
        let (plan, features) = (self.model.plan, &self.model.features);
        let is_positive = rows.column(Role::Y)?.iter().all(|&y| y > 0.0);
        if !is_positive
            || self.fit.response().is_some()
            || self.model.has_noise_column
            || self.has("resume")
        {
            return None;
        }
        let formula = match plan
            .analysis
            .options
            .clone()
            .take(conjugate_study::keys::FORMULA)
        {
            Some(formula) => {
                let (y, terms) = formula.split_once('~')?;
                format!("log({}) ~{terms}", y.trim())
            }
            None if features.is_polynomial()
                && features.degrees == (1, 1)
                && features.intercept =>
            {
                let terms =
                    Vec::from_iter(self.model.inputs.iter().map(|input| quoted(&input.name)));
                format!(
                    "log({}) ~ {}",
                    quoted(plan.columns[&Role::Y].first()?),
                    terms.join(" + ")
                )
            }
            None => return None,
        };
        let about_y = [
            "x",
            "y",
            "degree",
            "basis",
            "center",
            "scale",
            "known",
            "noise",
            "above",
            "below",
            "truth",
            "invert",
            "unknowns",
            "replicates",
        ];
        Some(
            Remedy::new()
                .without(&PRIOR)
                .without(&about_y)
                .with("formula", formula),
        )
    }

    /// Looks along the time that `--noise ar1` would follow, and then down the table if that differs.
    fn order(&self, checked: &CheckedRows, basis: &Basis) -> Verdict {
        let find = |rows: &Rows, remedy: Option<Remedy>| -> Verdict {
            let check = self.residuals(basis, rows)?.check_order();
            let finding = diagnosis::autocorrelation(check.ok_or(SkipReason::TooFewRows)?, checked);
            Ok(finding.map(|(fault, warning)| (fault, warning.advising(remedy))))
        };
        let (rows, remedy) = (checked.in_order()?, self.learning(NoiseKind::Ar1));
        let reorders = |time: &&TimeColumn| {
            let values = time.values(rows);
            !values.is_sorted() && !values.iter().rev().is_sorted()
        };
        let Some(time) = self.model.time.as_ref().filter(reorders) else {
            return find(rows, remedy);
        };
        let by_time = time.sorted(rows);
        let has_step = TimeStep::find(&[time.values(&by_time).to_vec()], time).is_some();
        match has_step || time.utc_offset.is_some() {
            true => match find(&by_time, remedy.clone())? {
                None => find(rows, remedy.map(|own| own.with("time", TIME_BY_ROW))),
                finding => Ok(finding),
            },
            false => find(rows, remedy),
        }
    }

    fn pattern(&self, checked: &CheckedRows, persists: bool) -> Verdict {
        let rows = self.modelled(checked.weighted()?)?;
        let check = with_rows(&rows, |rows| self.basis().check_fit(rows))?;
        let FitCheck {
            p_value, explained, ..
        } = check.ok_or(SkipReason::TooFewRows)?;
        if p_value >= checked.alarm || explained < 0.01 {
            return Ok(None);
        }
        // A wandering series looks like a curve too, but two more powers do not tame it.
        let degree = self.fit.candidates.degree();
        let is_tamed = || {
            Basis::polynomial(degree + 2)
                .is_ok_and(|basis| !matches!(self.order(checked, &basis), Ok(Some(_))))
        };
        let is_plain = explained > 0.7
            || if persists {
                self.is_polynomial() && is_tamed()
            } else {
                explained > 0.25
            };
        let can_compare = self.is_polynomial() && degree < 9 && !self.has("select");
        let remedy = Remedy::new()
            .without(&PRIOR)
            .without(&["noise", "above", "below"])
            .with("degree", format!("0..{}", (degree + 3).max(6)));
        let warning = Warning::new("lack-of-fit", "lack-of-fit", Quantity::Share(explained))
            .with("p", Quantity::Probability(p_value));
        let name = if can_compare { "degree" } else { "none" };
        let fault = match is_plain {
            true => Fault::WrongCurve,
            false => Fault::Pattern,
        };
        Ok(Some((
            fault,
            warning.remedied(name, can_compare.then_some(remedy)),
        )))
    }

    fn spread(&self, checked: &CheckedRows, residuals: &Residuals) -> Verdict {
        let rows = checked.one_by_one()?;
        let single = rows
            .column(Role::X)
            .filter(|_| matches!(&self.fit.inputs[..], [only] if !only.is_factor()));
        let fitted = residuals.fitted().to_vec();
        let check = residuals.check_spread(single.unwrap_or(&fitted))?;
        let check = check.ok_or(SkipReason::TooFewRows)?;
        let along = if single.is_some() { "input" } else { "fitted" };
        let Some(warning) = diagnosis::unequal_noise(&check, checked, along) else {
            return Ok(None);
        };
        let rises = check.ratio > 1.0;
        // Growing noise follows the distance from zero, so it suits an input that starts near there.
        let grows = single.is_some_and(|_| {
            let (low, high) = self.fit.spans[0];
            if rises {
                low >= 0.0 && high > 2.0 * low
            } else {
                high <= 0.0 && low < 2.0 * high
            }
        });
        let growing = self
            .learning(NoiseKind::Growing)
            .filter(|_| grows && self.model.formula.is_none() && checked.total <= 1e6);
        let follows_y = || {
            residuals
                .check_spread(&fitted)
                .ok()
                .flatten()
                .is_some_and(|check| check.ratio > 1.0)
        };
        let (name, remedy) = match (growing, self.logarithm(rows).filter(|_| follows_y())) {
            (Some(remedy), _) => ("growing", Some(remedy)),
            (_, Some(remedy)) => ("log", Some(remedy)),
            _ => ("none", None),
        };
        Ok(Some((Fault::UnequalNoise, warning.remedied(name, remedy))))
    }

    fn shape(&self, checked: &CheckedRows, residuals: &Residuals) -> Verdict {
        let rows = checked.one_by_one()?;
        let check = residuals.check_shape().ok_or(SkipReason::TooFewRows)?;
        if !diagnosis::is_misfit(&check, checked) {
            return Ok(None);
        }
        let mends = |_: &Remedy| {
            let mut logarithms = rows.clone();
            logarithms.columns[0].iter_mut().for_each(|y| *y = y.ln());
            let residuals = self.residuals(self.basis(), &logarithms).ok();
            let check = residuals.and_then(|residuals| residuals.check_shape());
            check.is_some_and(|check| !diagnosis::is_misfit(&check, checked))
        };
        let remedy = self.logarithm(rows).filter(mends);
        let name = if remedy.is_some() { "log" } else { "none" };
        let warning = diagnosis::shape_misfit(&check, checked, "noise-shape", true);
        Ok(Some((Fault::Shape, warning.remedied(name, remedy))))
    }

    /// A row that sets a line's slope by itself passes every other check.
    fn lone_row(&self, checked: &CheckedRows, residuals: &Residuals) -> Verdict {
        let rows = checked.one_by_one()?;
        // Leaving a row out must leave one to spare, or the others say nothing of the noise.
        if rows.len() < self.basis().features() + 2 {
            return Err(SkipReason::TooFewRows);
        }
        let is_all = self.fit.is_whole && self.fit.slope.is_some() && rows.len() > 4;
        let finding = |row: usize| -> Finding {
            let line = rows.places[row].line();
            let warning = Warning {
                lines: vec![line],
                ..Warning::new("outlier", "lone-row", Quantity::Count(line))
            };
            (Fault::StrayRows, warning)
        };
        Ok(match residuals.lone_rows()[..] {
            [row] if is_all => Some(finding(row)),
            _ => None,
        })
    }
}

impl Checkable for Checked<'_> {
    const LEVEL: f64 = 0.75;

    fn checks(&self, checked: &CheckedRows) -> Vec<(Check, Verdict)> {
        let residuals = (checked.one_by_one()).and_then(|rows| self.residuals(self.basis(), rows));
        let of_residuals = |check: fn(&Self, &CheckedRows, &Residuals) -> Verdict| {
            check(self, checked, residuals.as_ref().map_err(|reason| *reason)?)
        };
        let order = self.order(checked, self.basis());
        let persists = matches!(order, Ok(Some((Fault::Persistence, _))));
        let mut verdicts = vec![
            (Check::Outlier, of_residuals(Self::lone_row)),
            (Check::Autocorrelation, order),
            (Check::ShapeMisfit, of_residuals(Self::shape)),
        ];
        let (has_inputs, learns_noise) = (
            !self.fit.inputs.is_empty(),
            self.model.request.noise.is_some(),
        );
        if has_inputs {
            verdicts.push((Check::LackOfFit, self.pattern(checked, persists)));
        }
        if has_inputs && !learns_noise {
            verdicts.push((Check::UnequalNoise, of_residuals(Self::spread)));
        }
        if let Some(sigma) = self
            .fit
            .candidates
            .assumptions
            .sigma
            .filter(|_| !learns_noise)
        {
            verdicts.push((Check::NoiseMismatch, self.scatter(sigma)));
        }
        verdicts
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
