//! Checks a family against its rows, and names the model that would fit them.

use conjugate_blr::Basis;
use conjugate_distributions::{
    AnyPair, Conjugate, LogNormal, NormalMeanVariance, ObservationKind, Outlier, ShapeCheck,
};
use conjugate_study::Analysis;

use super::datum::observations;
use super::fit::{FamilyFit, Form};
use crate::alarm::noise_mismatch;
use crate::diagnosis::{self, Checkable, CheckedRows, Fault, Verdict};
use crate::results::{Check, Quantity, Remedy, SkipReason, Warning};
use crate::rows::{Role, Rows};

/// What only a closed form for one set of independent rows can answer.
const CONJUGATE_ONLY: [&str; 4] = ["prior", "equals", "steps", "grid"];

pub struct Checked<'a> {
    pub fit: &'a FamilyFit,
    pub analysis: &'a Analysis,
}

impl Checked<'_> {
    fn scatter(&self, checked: &CheckedRows) -> Verdict {
        let (fit, rows) = (self.fit, checked.weighted()?);
        let found = fit.pair.overdispersion(&observations(&fit.pair, rows))?;
        let found = found.ok_or(SkipReason::TooFewRows)?;
        let has_own_size = matches!(
            fit.pair,
            AnyPair::BetaBinomial(_) | AnyPair::GammaPoisson(_)
        ) || rows.column(Role::Sigma).is_some();
        let is_plain =
            rows.positions(&[Role::Group, Role::Weight]).is_empty() && checked.total <= 10_000.0;
        let can_pool = has_own_size && is_plain && rows.len() >= 3 && found.ratio > 1.0;
        let warning = if fit.entry.has_known_noise {
            // The test is of too much scatter, and a known σ can be too large as well.
            let p_value = 2.0 * found.p_value.min(1.0 - found.p_value);
            noise_mismatch(found.ratio.sqrt(), p_value, checked.alarm)
        } else {
            (found.p_value < checked.alarm && found.ratio > 1.1).then(|| {
                Warning::new(
                    "overdispersion",
                    "overdispersion",
                    Quantity::Number(found.ratio),
                )
                .with("p", Quantity::Probability(found.p_value))
            })
        };
        let can_learn_sigma = fit.entry.has_known_noise && !has_own_size && checked.total >= 2.0;
        let (name, remedy) = match (can_pool, can_learn_sigma) {
            (true, _) => (
                "pool",
                Some(Remedy::new().with("pool", "").without(&CONJUGATE_ONLY)),
            ),
            (_, true) => ("normal", Some(Remedy::model("normal").without(&["known"]))),
            _ => ("none", None),
        };
        Ok(warning.map(|warning| (Fault::Scatter, warning.remedied(name, remedy))))
    }

    /// For normal and log-normal data.
    fn order(&self, checked: &CheckedRows) -> Verdict {
        let y = checked.in_order()?.column(Role::Y).unwrap_or_default();
        let (y, remedy) = match self.fit.pair {
            AnyPair::LogNormal(_) => {
                let remedy = self.y().map(|y| {
                    let formula = format!("log({}) ~ 1", conjugate_formula::quoted(&y));
                    let regression = Remedy::model("regression").without(&["y"]);
                    regression.with("formula", formula)
                });
                (y.iter().map(|y| y.ln()).collect(), remedy)
            }
            _ => {
                let remedy = Remedy::new().without(&CONJUGATE_ONLY);
                (
                    y.to_vec(),
                    Some(remedy.without(&["exceeds", "next", "pool"])),
                )
            }
        };
        let x = vec![0.0; y.len()];
        let residuals = Basis::polynomial(0)?.residuals(conjugate_blr::Rows::new(&x, &y))?;
        let check = residuals.and_then(|residuals| residuals.check_order());
        let finding = diagnosis::autocorrelation(check.ok_or(SkipReason::TooFewRows)?, checked);
        let remedy = remedy.map(|remedy| remedy.with("noise", "ar1"));
        Ok(finding.map(|(fault, warning)| (fault, warning.advising(remedy))))
    }

    fn y(&self) -> Option<String> {
        Role::Y.take(&mut self.analysis.options.clone()).pop()
    }

    fn shape(&self, checked: &CheckedRows) -> Verdict {
        let (fit, rows) = (self.fit, checked.one_by_one()?);
        let check = |pair: &AnyPair| -> Result<ShapeCheck, SkipReason> {
            let values = observations(pair, rows).into_iter().map(|(value, _)| value);
            let check = pair.check_shape(&Vec::from_iter(values))?;
            check.ok_or(SkipReason::TooFewRows)
        };
        let own = check(&fit.pair)?;
        if !diagnosis::is_misfit(&own, checked) {
            return Ok(None);
        }
        let is_censored = rows.column(Role::Censored).is_some();
        let fits = |pair: AnyPair| {
            !is_censored && check(&pair).is_ok_and(|other| !diagnosis::is_misfit(&other, checked))
        };
        let other = |name| Some(Remedy::model(name).without(&["known", "pool"]));
        let (name, remedy) = match fit.pair {
            AnyPair::GammaExponential(_) => ("shape", other("gamma-weibull")),
            AnyPair::GammaWeibull(_) | AnyPair::GammaGamma(_) if fit.form != Form::Shaped => (
                "shape",
                Some(
                    Remedy::new()
                        .without(&CONJUGATE_ONLY)
                        .without(&["known", "above", "below"]),
                ),
            ),
            _ if fits(LogNormal.into()) => ("log-normal", other("log-normal")),
            _ if fits(NormalMeanVariance.into()) => ("normal", other("normal")),
            _ => ("none", None),
        };
        let warning = diagnosis::shape_misfit(
            &own,
            checked,
            "shape-misfit",
            fit.entry.is_normal && fit.entry.has_unit_of_data,
        )
        .with("at", Quantity::Number(own.value))
        .with("observed", Quantity::Counted(own.observed))
        .with("predicted", Quantity::Share(own.predicted));
        Ok(Some((Fault::Shape, warning.remedied(name, remedy))))
    }
}

impl Checkable for Checked<'_> {
    fn checks(&self, checked: &CheckedRows) -> Vec<(Check, Verdict)> {
        use ObservationKind::{Category, Count, Counts, Outcome, Trials};
        let (fit, kind) = (self.fit, self.fit.pair.observation_kind());
        // A single outcome or category cannot miss its model, and neither can a list of choices.
        if matches!(kind, Outcome | Category) || fit.form == Form::Choices {
            return Vec::new();
        }
        let mut verdicts = Vec::new();
        if kind != Counts {
            verdicts.push((Check::Outlier, Ok(None)));
        }
        if fit.entry.has_known_noise {
            verdicts.push((Check::NoiseMismatch, self.scatter(checked)));
        } else if matches!(kind, Trials | Count | Counts) {
            verdicts.push((Check::Overdispersion, self.scatter(checked)));
        }
        if matches!(
            fit.pair,
            AnyPair::NormalMeanVariance(_) | AnyPair::LogNormal(_)
        ) {
            verdicts.push((Check::Autocorrelation, self.order(checked)));
        }
        // Rows with errors of their own have no one shape.
        let has_own_errors = fit.sample.column(Role::Sigma).is_some();
        if !fit.entry.has_counts && kind != Counts && !has_own_errors {
            verdicts.push((Check::ShapeMisfit, self.shape(checked)));
        }
        verdicts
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
