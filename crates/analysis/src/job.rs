//! The steps that every model goes through, from a plan to an outcome.

use std::collections::BTreeSet;

use conjugate_spec::Field;
use conjugate_world::{Error, Result};
use rayon::prelude::*;

use crate::engine::{self, Engine};
use crate::fit::Fitted;
use crate::model::Model;
use crate::outcome::Outcome;
use crate::pass::{Group, Pass};
use crate::plan::Plan;
use crate::pool;
use crate::provenance::SAVED_DOUBT;
use crate::questions::{compare, derive, limits, own_scale, shares};
use crate::results::{FORMAT, Quantity, Rank, Results, Warning};
use crate::rows::{Role, Sample};
use crate::saved::{Resumed, Saved, Tally};
use crate::setup::{Setup, Signature};
use crate::{column_kinds, gathering, resume, rules};

const MOST_ANSWERS: usize = 2_000_000;

/// What every model starts from.
pub struct Job<'a> {
    pub plan: &'a Plan<'a>,
    pub setup: Setup,
    pub resumed: Vec<Resumed>,
}

impl<'a> Job<'a> {
    /// Settles the columns and constants.
    pub fn new(plan: &'a Plan<'a>, signature: &Signature, resumed: Vec<Resumed>) -> Result<Self> {
        let mut setup = Setup::new(
            plan,
            signature,
            resumed.first().map(|(saved, _)| &saved.setup),
        )?;
        // Parts merge by their labels' names, but they must agree on which label is the baseline.
        setup.sorts_by_bytes = resumed.iter().any(|(saved, _)| saved.setup.sorts_by_bytes);
        column_kinds::settle_time(plan, &mut setup)?;
        rules::setup::check(plan, &setup, signature)?;
        Ok(Self {
            plan,
            setup,
            resumed,
        })
    }

    pub fn run(self, model: &impl Model) -> Result<Outcome> {
        self.run_engine(&mut engine::of(model))
    }

    fn run_engine(self, engine: &mut dyn Engine) -> Result<Outcome> {
        let Self {
            plan,
            setup,
            resumed,
        } = self;

        let mut totals = Pass::run(engine, plan, &setup, resumed)?;
        let names = totals.provenance.sources.iter().map(|source| &*source.name);
        let sources = match Vec::from_iter(names).join(", ") {
            names if !names.is_empty() => names,
            _ if plan.has_no_data() => String::new(),
            _ => plan.name(Field::Given),
        };
        engine
            .align()
            .map_err(|error| error.in_data(|| sources.clone()))?;

        let answers = engine.answers_per_group() * totals.groups.len();
        if answers > MOST_ANSWERS {
            let cause = format!(
                "{} groups with {} predictions each are over the limit of {MOST_ANSWERS} in all",
                totals.groups.len(),
                engine.answers_per_group()
            );
            return Err(plan.blame(Field::Group, cause));
        }
        let has_fractions = |sample: &Sample| {
            (0..sample.rows.len()).any(|row| sample.rows.weight(row).fract() != 0.0)
        };
        let has_fractional_weights = totals.samples.iter().any(has_fractions);
        let mut to_save = match &plan.spec.storage.save {
            Some(path) => {
                let (options, holds) = (
                    resume::remembered(&plan.spec),
                    totals.provenance.fingerprints(),
                );
                let tally = |(position, group): (usize, &Group)| {
                    Ok(Tally {
                        name: group.name.clone(),
                        rows: group.rows,
                        statistics: engine.to_saved(position)?,
                    })
                };
                let tallies = totals.groups.iter().enumerate().map(tally);
                Some((
                    plan.context.path(path),
                    Saved::new(&setup, options, tallies.collect::<Result<_>>()?, holds),
                ))
            }
            None => None,
        };
        // More rows may mend a fit that fails for its data, so its statistics can still be saved.
        let has_rows = totals.groups.iter().any(|group| group.rows > 0);
        let unfitted = |error: Error, place: String| match error.is_about_data() {
            true => error.at(place).with_salvage(
                to_save
                    .as_ref()
                    .filter(|_| has_rows)
                    .and_then(|(path, saved)| Some((path.clone(), saved.to_bytes().ok()?))),
            ),
            false => error,
        };
        let (fitted, pool) = engine
            .fit_all(totals.samples)
            .map_err(|error| unfitted(error, sources.clone()))?;
        let with_derived = |fitted: Result<Fitted>| {
            let mut fitted = fitted?;
            let (fit, inference) = (&fitted.fit, &mut fitted.inference);
            let mut derived = shares::answer(plan, fit, inference, totals.groups.len())?;
            derived.extend(derive::answer(
                plan,
                &*fit.posterior(),
                inference,
                totals.groups.len(),
            )?);
            own_scale::answer(&setup, fit, inference);
            Ok((fitted, derived))
        };
        let fitted: Vec<Result<_>> = fitted.into_par_iter().map(with_derived).collect();
        let has_any = fitted.iter().any(Result::is_ok);

        let blank = Results {
            format: FORMAT,
            model: setup.model.clone(),
            level: plan.spec.level(),
            ..Results::default()
        };
        let mut results = Results {
            warnings: std::mem::take(&mut totals.provenance.warnings),
            filter: totals.provenance.filter.take(),
            ..blank.clone()
        };
        let (mut fits, mut derived) = (Vec::new(), Vec::new());
        for (group, fitted) in totals.groups.iter().zip(fitted) {
            let (
                Fitted {
                    fit,
                    mut inference,
                    mut warnings,
                },
                own_derived,
            ) = match (fitted, &group.name) {
                (Ok(fitted), _) => fitted,
                (Err(error), Some(name)) if has_any && pool.is_none() && error.is_about_data() => {
                    results.warnings.push(skipped(name, group.rows, &error));
                    continue;
                }
                (Err(error), _) if plan.has_no_data() && error.is_about_data() => {
                    let cause = format!("without data the prior must be proper ({error})");
                    return Err(plan.blame(Field::Prior, cause));
                }
                (Err(error), _)
                    if has_fractional_weights
                        && setup.features.is_some()
                        && error.is_about_data() =>
                {
                    let cause = format!(
                        "{error}. These weights count copies of a row; for weighted least squares, give the column as {}",
                        plan.name(Field::Precision)
                    );
                    return Err(plan.blame(Field::Weight, cause).about_data());
                }
                (Err(error), name) => {
                    let named = name.iter().map(|name| format!("group `{name}`"));
                    let places = [sources].into_iter().chain(named);
                    return Err(unfitted(error, Vec::from_iter(places).join(", ")));
                }
            };
            if plan.has_no_data() {
                warnings.clear();
                inference.checks.clear();
            }
            warnings.extend(limits::impossible_limits(&inference.parameters));
            fits.push(fit);
            derived.push(own_derived);
            results.rows = results.rows.saturating_add(group.rows);
            results
                .warnings
                .extend(warnings.iter().map(|warning| Warning {
                    group: group.name.clone(),
                    ..warning.clone()
                }));
            match &group.name {
                Some(name) => results.groups.push(Results {
                    name: Some(name.clone()),
                    rows: group.rows,
                    inference: Some(inference),
                    warnings,
                    ..blank.clone()
                }),
                None => results.inference = Some(inference),
            }
        }
        gathering::check(
            plan,
            &setup,
            &totals.groups,
            &totals.watched,
            &fits,
            &mut results,
        );
        match &pool {
            Some(pool) => pool.describe(&mut results),
            None if plan.has_no_data() => {}
            None => results
                .warnings
                .extend(pool::recommendation(plan, &results)),
        }
        results.warnings.extend(
            has_fractional_weights
                .then(|| fractional_weights(plan, &setup))
                .flatten(),
        );
        let leading = compare::groups(plan, &mut results, &fits, pool.as_ref())?;
        results.ln_bayes_factor_same = engine.ln_bayes_factor_same();

        if let Some((_, saved)) = &mut to_save {
            let doubts = results.warnings.iter().filter(|one| {
                one.rank == Rank::Cause && (one.fault.is_some() || one.topic == SAVED_DOUBT)
            });
            saved.doubts = BTreeSet::from_iter(doubts.map(|one| one.code.to_owned()))
                .into_iter()
                .collect();
        }
        let to_save = to_save
            .map(|(path, saved)| Result::Ok((path, saved.to_bytes()?)))
            .transpose()?;

        let commensurate =
            engine.commensurate(setup.names(Role::Y).first().map_or("", String::as_str));
        Ok(Outcome {
            spec: plan.stated.clone(),
            as_stated: None,
            alternative: None,
            y_kind: engine.y_kind(),
            results,
            fits,
            derived,
            leading,
            pool,
            setup,
            sources: totals.provenance.sources,
            response_totals: totals.response_totals,
            has_no_data: plan.has_no_data(),
            commensurate,
            to_save,
        })
    }
}

/// A weight counts copies of a row. People who know `lm` expect it to be a precision.
fn fractional_weights(plan: &Plan<'_>, setup: &Setup) -> Option<Warning> {
    let column = setup
        .names(Role::Weight)
        .first()
        .filter(|_| setup.features.is_some())?;
    let has_own_noise =
        setup.has(Role::Sigma) || setup.has(Role::Precision) || setup.noise.is_some();
    let remedy = plan.remedy(&[Field::Weight], |spec| {
        spec.columns.precision = Some(column.clone())
    });
    let warning = Warning::new(
        "fractional-weights",
        "fractional-weights",
        Quantity::Text(column.clone()),
    );
    Some(warning.advising((!has_own_noise).then_some(remedy)))
}

/// One group's rows say too little, which is no reason to withhold the others' answers.
fn skipped(group: &str, rows: u64, cause: &Error) -> Warning {
    let warning = Warning::new("group-skipped", "group-skipped", Quantity::Count(rows));
    Warning {
        group: Some(group.to_owned()),
        ..warning.with("cause", Quantity::Text(cause.to_string()))
    }
}
