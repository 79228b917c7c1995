//! One diagnosis from all the checks of a model against its rows.

use std::collections::BTreeMap;

use super::checkable::{Checkable, Statistics};
use super::finding::{Finding, Verdict};
use super::outlier::Outliers;
use super::rows::CheckedRows;
use super::{
    autocorrelation, excess_zeros, influential_row, lack_of_fit, noise_mismatch, outlier,
    overdispersion, response, shape_misfit, unequal_noise,
};
use crate::results::Fault;
use crate::results::{Check, CheckOutcome, CheckReport, Estimate, Mending, Rank, Warning};
use crate::rows::Sample;

/// It gives no verdict if its check does not apply to the model.
type Judge = fn(&dyn Checkable, &Statistics, &CheckedRows) -> Option<Verdict>;

const CHECKS: [(Check, Judge); 11] = [
    (Check::YesNoResponse, response::yes_or_no),
    (Check::CountResponse, response::counts),
    (Check::ExcessZeros, excess_zeros::judge),
    (Check::InfluentialRow, influential_row::judge),
    (Check::Outlier, outlier::judge),
    (Check::LackOfFit, lack_of_fit::judge),
    (Check::Autocorrelation, autocorrelation::judge),
    (Check::Overdispersion, overdispersion::judge),
    (Check::NoiseMismatch, noise_mismatch::judge),
    (Check::UnequalNoise, unequal_noise::judge),
    (Check::ShapeMisfit, shape_misfit::judge),
];

pub struct Diagnosis {
    pub checks: Vec<CheckReport>,
    /// One for each fault that was found, the likely cause first.
    pub warnings: Vec<Warning>,
}

pub fn diagnose(model: &dyn Checkable, sample: &Sample, estimates: &[Estimate]) -> Diagnosis {
    let rows = CheckedRows::new(sample, model.level(), model.has_time(sample));
    let statistics = model.statistics(&rows);
    let mut verdicts = judge(model, &statistics, &rows);
    for (check, verdict) in &mut verdicts {
        if let Ok(Some((_, warning))) = verdict {
            let remedy = model.remedy(*check, &rows, &statistics);
            *warning = remedy.added_to(warning.clone());
        }
    }
    if matches!(statistics.lone_row, Some(Ok(_))) {
        let found = outlier::search(model, sample, &rows, estimates);
        let ranked = |outliers: Outliers| {
            let fault = blame_of(&outliers, model, &rows, &verdicts);
            if fault == Fault::StrayRows && outliers.are_alike {
                let others = verdicts
                    .iter_mut()
                    .flat_map(|(_, verdict)| verdict)
                    .flatten();
                others
                    .filter(|(fault, _)| *fault == Fault::WrongCurve)
                    .for_each(|(fault, _)| *fault = Fault::Pattern);
            }
            (
                fault,
                model
                    .remedy(Check::Outlier, &rows, &statistics)
                    .added_to(outliers.warning),
            )
        };
        let verdict = found.map(|found| found.map(ranked));
        verdicts.push((Check::Outlier, verdict));
    }

    let mut outcomes = BTreeMap::new();
    for (check, verdict) in &verdicts {
        let outcome = match verdict {
            Ok(None) => CheckOutcome::Passed,
            Ok(Some(_)) => CheckOutcome::Failed,
            Err(reason) => CheckOutcome::NotRun(*reason),
        };
        let so_far = outcomes.entry(*check).or_insert(outcome);
        *so_far = outcome.max(*so_far);
    }
    let report = |(code, outcome)| CheckReport { code, outcome };

    let mut findings = Vec::from_iter(findings(&verdicts));
    findings.sort_by_key(|(fault, _)| *fault);
    let ranked = |(index, (fault, warning)): (usize, &Finding)| Warning {
        fault: Some(*fault),
        rank: if index == 0 {
            Rank::Cause
        } else {
            Rank::Symptom
        },
        ..warning.clone()
    };
    Diagnosis {
        checks: outcomes.into_iter().map(report).collect(),
        warnings: findings.into_iter().enumerate().map(ranked).collect(),
    }
}

fn findings(verdicts: &[(Check, Verdict)]) -> impl Iterator<Item = &Finding> {
    verdicts.iter().flat_map(|(_, verdict)| verdict).flatten()
}

fn judge(
    model: &dyn Checkable,
    statistics: &Statistics,
    rows: &CheckedRows,
) -> Vec<(Check, Verdict)> {
    let verdict = |(check, judge): (Check, Judge)| Some((check, judge(model, statistics, rows)?));
    CHECKS.into_iter().filter_map(verdict).collect()
}

/// Outliers are the cause if the other checks pass without them, and otherwise a symptom.
fn blame_of(
    outliers: &Outliers,
    model: &dyn Checkable,
    rows: &CheckedRows,
    verdicts: &[(Check, Verdict)],
) -> Fault {
    let is_sound = |verdicts: &[(Check, Verdict)]| findings(verdicts).next().is_none();
    let is_sound_without = || {
        let rest = rows.without(&model.tainted_by(&outliers.places, rows));
        is_sound(&judge(model, &model.statistics(&rest), &rest))
    };
    // The far end of a skewed distribution is no mistake, and nor are the rows at the wide end of a fan.
    let explains_them = |(fault, one): &Finding| match fault {
        Fault::Shape => one.remedy.is_some(),
        Fault::UnequalNoise => one.mending == Mending::Repair && outliers.places.len() > 1,
        _ => false,
    };
    let has_better_model = !outliers.are_alike && findings(verdicts).any(explains_them);
    match is_sound(verdicts) || !has_better_model && is_sound_without() {
        true => Fault::StrayRows,
        false => Fault::FarRows,
    }
}
