//! The steps that every model goes through, from a plan to an outcome.

use conjugate_pooling::Pooled;
use conjugate_study::public_path;
use conjugate_world::{Error, Result};

use crate::engine::{self, Engine};
use crate::fit::Fitted;
use crate::model::Model;
use crate::outcome::Outcome;
use crate::pass::{Group, Pass};
use crate::plan::Plan;
use crate::pool;
use crate::results::{FORMAT, Quantity, Remedy, Results, Source, Warning};
use crate::rows::{Role, Sample};
use crate::saved::{self, Saved, Tally};
use crate::setup::{Setup, Signature};
use crate::{column_kinds, compare, questions, resume};

const MOST_ANSWERS: usize = 2_000_000;

/// What every model starts from.
pub struct Job<'a> {
    pub plan: &'a Plan<'a>,
    pub setup: Setup,
    pub resumed: Vec<(Saved<serde_json::Value>, Source)>,
}

impl<'a> Job<'a> {
    /// Loads the fits to resume, and settles the columns and constants.
    pub fn new(plan: &'a Plan<'a>, signature: &Signature) -> Result<Self> {
        let analysis = plan.analysis;
        let resumed = plan
            .resume
            .iter()
            .map(|path| {
                saved::load(
                    plan.world,
                    &analysis.path(path),
                    public_path(path).display().to_string(),
                )
            })
            .collect::<Result<Vec<_>>>()?;
        if let Some((saved, source)) = resumed
            .iter()
            .find(|(saved, _)| saved.setup.model != analysis.model)
        {
            return Err(Error::data(format!(
                "it was saved with model {}, so it cannot be resumed with {}",
                saved.setup.model, analysis.model
            ))
            .at(&source.name));
        }
        let mut setup = Setup::new(
            plan,
            signature,
            resumed.first().map(|(saved, _)| &saved.setup),
        )?;
        // Parts merge by their labels' names, but they must agree on which label is the baseline.
        setup.sorts_by_bytes = resumed.iter().any(|(saved, _)| saved.setup.sorts_by_bytes);
        column_kinds::settle_time(plan, &mut setup)?;
        if !Pooled::PAIRS.contains(&analysis.model.as_str()) || analysis.options.has("noise") {
            let cause = format!(
                "the models that can be pooled are {}, each with independent noise",
                Pooled::PAIRS.join(", ")
            );
            plan.refuse(&["pool"], &cause)?;
        }
        if !setup.has(Role::Group) {
            plan.refuse(
                &["best", "control"],
                "this is about groups, so it needs `group`",
            )?;
        }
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
            _ => "--given".to_owned(),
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
            return Err(plan.blame("group", cause));
        }
        let has_fractions = |sample: &Sample| {
            (0..sample.rows.len()).any(|row| sample.rows.weight(row).fract() != 0.0)
        };
        let has_fractional_weights = totals.samples.iter().any(has_fractions);
        let to_save = match &plan.save {
            Some(path) => {
                let (options, holds) = (
                    resume::remembered(plan.analysis),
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
                let text = saved::to_text(&setup, options, tallies.collect::<Result<_>>()?, holds)?;
                Some((plan.analysis.path(path), text.into_bytes()))
            }
            None => None,
        };
        // More rows may mend a fit that fails for its data, so its statistics can still be saved.
        let has_rows = totals.groups.iter().any(|group| group.rows > 0);
        let unfitted = |error: Error, place: String| match error.is_about_data() {
            true => error
                .at(place)
                .with_salvage(to_save.clone().filter(|_| has_rows)),
            false => error,
        };
        let (fitted, pool) = engine
            .fit_all(totals.samples)
            .map_err(|error| unfitted(error, sources.clone()))?;
        let has_any = fitted.iter().any(Result::is_ok);

        let blank = Results {
            format: FORMAT,
            model: setup.model.clone(),
            level: plan.level,
            ..Results::default()
        };
        let mut results = Results {
            warnings: std::mem::take(&mut totals.provenance.warnings),
            ..blank.clone()
        };
        let mut fits = Vec::new();
        for (group, fitted) in totals.groups.iter().zip(fitted) {
            let Fitted {
                fit,
                mut inference,
                mut warnings,
            } = match (fitted, &group.name) {
                (Ok(fitted), _) => fitted,
                (Err(error), Some(name)) if has_any && pool.is_none() && error.is_about_data() => {
                    results.warnings.push(skipped(name, group.rows, &error));
                    continue;
                }
                (Err(error), _) if plan.has_no_data() && error.is_about_data() => {
                    let cause = format!("without data the prior must be proper ({error})");
                    return Err(plan.blame("prior", cause));
                }
                (Err(error), _)
                    if has_fractional_weights
                        && setup.features.is_some()
                        && error.is_about_data() =>
                {
                    let cause = format!(
                        "{error}. These weights count copies of a row; for weighted least squares, give the column as --precision"
                    );
                    return Err(plan.blame("weight", cause).about_data());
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
            warnings.extend(questions::impossible_limits(&inference.parameters));
            fits.push(fit);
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
        match &pool {
            Some(pool) => pool.describe(&mut results),
            None if plan.has_no_data() => {}
            None => results.warnings.extend(pool::recommendation(&results)),
        }
        results.warnings.extend(
            has_fractional_weights
                .then(|| fractional_weights(&setup))
                .flatten(),
        );
        let leading = compare::groups(plan, &mut results, &fits, pool.as_ref())?;
        results.ln_bayes_factor_same = engine.ln_bayes_factor_same();

        let commensurate =
            engine.commensurate(setup.names(Role::Y).first().map_or("", String::as_str));
        Ok(Outcome {
            results,
            fits,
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
fn fractional_weights(setup: &Setup) -> Option<Warning> {
    let column = setup
        .names(Role::Weight)
        .first()
        .filter(|_| setup.features.is_some())?;
    let has_own_noise =
        setup.has(Role::Sigma) || setup.has(Role::Precision) || setup.noise.is_some();
    let remedy = Remedy::new().without(&["weight"]).with("precision", column);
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
