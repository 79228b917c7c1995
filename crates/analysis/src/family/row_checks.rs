//! Checks a family against its rows, and names the model that would fit them.

use conjugate_blr::Basis;
use conjugate_distributions::{
    AnyPair, Conjugate, LogNormal, NormalMeanVariance, Outlier, ShapeCheck,
};
use conjugate_study::Analysis;

use super::datum::observations;
use super::fit::{FamilyFit, Form};
use crate::alarm::noise_mismatch;
use crate::diagnosis::{self, Checkable, CheckedRows, Fault, Finding};
use crate::results::{Quantity, Remedy, Warning};
use crate::rows::{Role, Rows};

/// What only a closed form for one set of independent rows can answer.
const CONJUGATE_ONLY: [&str; 4] = ["prior", "equals", "steps", "grid"];

pub struct Checked<'a> {
    pub fit: &'a FamilyFit,
    pub analysis: &'a Analysis,
}

impl Checked<'_> {
    fn scatter(&self, checked: &CheckedRows) -> Option<Finding> {
        let (fit, rows) = (self.fit, &checked.rows);
        let found = fit
            .pair
            .overdispersion(&observations(&fit.pair, rows))
            .ok()??;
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
            noise_mismatch(found.ratio.sqrt(), p_value, checked.alarm)?
        } else if found.p_value < checked.alarm && found.ratio > 1.1 {
            Warning::new(
                "overdispersion",
                "overdispersion",
                Quantity::Number(found.ratio),
            )
            .with("p", Quantity::Probability(found.p_value))
        } else {
            return None;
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
        Some((Fault::Scatter, warning.remedied(name, remedy)))
    }

    fn order(&self, checked: &CheckedRows) -> Option<Finding> {
        let y = checked.in_order.column(Role::Y)?;
        let (y, remedy) = match self.fit.pair {
            AnyPair::NormalMeanVariance(_) => {
                let remedy = Remedy::new().without(&CONJUGATE_ONLY);
                (y.to_vec(), remedy.without(&["exceeds", "next", "pool"]))
            }
            AnyPair::LogNormal(_) => {
                let formula = format!("log({}) ~ 1", conjugate_formula::quoted(&self.y()?));
                let remedy = Remedy::model("regression")
                    .without(&["y"])
                    .with("formula", formula);
                (y.iter().map(|y| y.ln()).collect(), remedy)
            }
            _ => return None,
        };
        let x = vec![0.0; y.len()];
        let residuals = Basis::polynomial(0)
            .ok()?
            .residuals(conjugate_blr::Rows::new(&x, &y));
        let (fault, warning) =
            diagnosis::autocorrelation(residuals.ok()??.check_order()?, checked)?;
        Some((fault, warning.advising(remedy.with("noise", "ar1"))))
    }

    fn y(&self) -> Option<String> {
        Role::Y.take(&mut self.analysis.options.clone()).pop()
    }

    fn shape(&self, checked: &CheckedRows) -> Option<Finding> {
        let (fit, rows) = (self.fit, &checked.each);
        let check = |pair: &AnyPair| -> Option<ShapeCheck> {
            let values = observations(pair, rows).into_iter().map(|(value, _)| value);
            pair.check_shape(&Vec::from_iter(values)).ok()?
        };
        let own = check(&fit.pair).filter(|own| diagnosis::is_misfit(own, checked))?;
        let is_censored = rows.column(Role::Censored).is_some();
        let fits = |pair: AnyPair| {
            !is_censored && check(&pair).is_some_and(|other| !diagnosis::is_misfit(&other, checked))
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
        Some((Fault::Shape, warning.remedied(name, remedy)))
    }
}

impl Checkable for Checked<'_> {
    fn faults(&self, checked: &CheckedRows) -> Vec<Finding> {
        [
            self.scatter(checked),
            self.order(checked),
            self.shape(checked),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn outliers(&self, rows: &Rows, threshold: f64) -> Vec<Outlier> {
        let pair = &self.fit.pair;
        pair.outliers(&observations(pair, rows), threshold)
            .unwrap_or_default()
    }

    fn medians(&self, rows: &Rows) -> Option<Vec<f64>> {
        let model = self.fit.view.model.on(rows).ok()?;
        let median = |index| Some(model.marginal(index).ok()?.median());
        (0..self.fit.view.marginals.len()).map(median).collect()
    }
}
