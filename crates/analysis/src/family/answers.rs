//! Answers a study's questions about one family.

use std::sync::Arc;

use conjugate_distributions::{AnyPair, ErrorKind};
use conjugate_pooling::Pooled;
use conjugate_spec::Field;
use conjugate_spec::values::Mark;
use conjugate_world::Result;

use super::datum::Next;
use super::entry::Entry;
use super::fit::{FamilyFit, Outlook};
use super::posterior::{FAILED_BY_SCALE, FamilyPosterior};
use super::two_sample::{self, NormalSample};
use super::view::View;
use super::{discrete, grid, prior_checks};
use crate::checks::diagnosis::{Diagnosis, diagnose};
use crate::family::fit::Form;
use crate::family::row_tests::Checked;
use crate::fit::{Fit, Fitted};
use crate::memo::Memo;
use crate::plan::Plan;
use crate::posterior::NewRow;
use crate::questions::estimate::Asked;
use crate::questions::limits;
use crate::questions::t_test::default_t_test;
use crate::results::{
    Belief, Bound, Estimate, FamilyResults, Forecast, Inference, PointHypothesis, Predictive,
    Quantity, Step, Student, Warning,
};
use crate::rows::{Role, Rows, Sample};

/// What the model's interface does not tell.
pub struct Facts {
    pub form: Form,
    pub names: Vec<String>,
    pub has_categories: bool,
    pub prior_name: Option<&'static str>,
    pub next: Next,
    pub entry: Entry,
    pub pair: AnyPair,
}

pub fn answer(
    plan: &Plan<'_>,
    model: Arc<dyn FamilyPosterior>,
    facts: Facts,
    sample: Sample,
) -> Result<Fitted> {
    let Facts {
        form,
        names,
        has_categories,
        prior_name,
        next,
        entry,
        pair,
    } = facts;
    let is_one_sided = model.bound().is_some();
    let closed_form = model.closed_form();
    // Reliability standards state the bound of a test without failures as one on the scale.
    let has_scale = is_one_sided && matches!(pair, AnyPair::GammaWeibull(_));
    let scale = has_scale.then(|| model.life(Some(FAILED_BY_SCALE)));
    let derived = [
        ("mean_life", model.life(None)),
        ("median_life", model.life(Some(0.5))),
        ("mean", closed_form.and_then(|own| own.mean_of_data())),
        ("scale", scale.flatten()),
    ];
    let derived = Vec::from_iter(
        derived
            .into_iter()
            .filter_map(|(name, quantity)| Some((name, quantity?))),
    );
    let limits = limits::limits(
        plan,
        &names,
        &Vec::from_iter(derived.iter().map(|one| one.0)),
    )?;
    let derived_estimates =
        derived
            .iter()
            .zip(&limits[names.len()..])
            .map(|((name, quantity), limits)| {
                // A life is long where its rate is low.
                let bound = is_one_sided.then_some(Bound::Lower);
                Estimate::bounded(bound, name, &**quantity, plan.spec.level(), *limits)
            });
    let derived_estimates = derived_estimates.collect::<Result<_>>()?;
    let asked = Asked {
        limits,
        names,
        level: plan.spec.level(),
    };
    let view = View::new(Arc::clone(&model), &asked)?;
    let left_out = crate::grid::left_out(&sample, asked.names.len() - usize::from(has_categories));
    let (grid, overlays) = match form {
        _ if plan.context.world.is_draft() => (None, Vec::new()),
        Form::Pooled | Form::Choices | Form::Extra | Form::Discrete => (None, Vec::new()),
        _ if left_out.is_some() => (left_out, Vec::new()),
        Form::Conjugate | Form::Shaped | Form::Integrated => grid::check(
            plan,
            plan.spec.teaching.grid,
            &*model,
            &asked.names,
            has_categories,
            &sample.rows,
        )?,
    };
    let typical = (!plan.asks_for_forecast()).then(|| typical_exposure(&sample.rows));
    let typical = typical.flatten();
    let asked_outlooks = outlooks(plan, plan.spec.questions.next, &view)?;
    if asked_outlooks.is_empty() && plan.spec.questions.exceeds.is_some() {
        return Err(plan.blame(
            Field::Exceeds,
            "the next row's sigma is unknown, so it cannot be predicted",
        ));
    }
    let fit = FamilyFit {
        form,
        derived,
        outlooks: match typical {
            Some(_) => outlooks(plan, typical, &view).unwrap_or_default(),
            None => asked_outlooks.clone(),
        },
        view,
        sample: sample.rows.clone(),
        extremes: sample.extremes.clone(),
        picture: Memo::default(),
        is_whole: sample.is_whole,
        has_categories,
        next,
        entry,
        pair,
        overlays,
        rival: prior_checks::rival(&*model, prior_name.is_some()),
        asked,
        sequence: Memo::default(),
        strengths: Memo::default(),
    };
    let results = FamilyResults {
        data_weight: fit.view.data_weight,
        predictive: predictive(
            plan.spec.questions.next,
            plan.spec.questions.exceeds,
            &asked_outlooks,
            &fit,
        )?,
        typical: typical
            .map(|next| predictive(Some(next), None, &fit.outlooks, &fit))
            .transpose()?
            .flatten(),
        components: closed_form.map_or(Ok(Vec::new()), |own| own.components())?,
        point_hypothesis: point_hypothesis(plan, &fit)?,
        steps: steps(plan, &fit)?,
    };
    let checked = Checked { fit: &fit, plan };
    let Diagnosis {
        checks,
        mut warnings,
    } = diagnose(&checked, &sample, &fit.view.estimates);
    let new_group = model.population().map(|rows| {
        Estimate::new(
            &fit.asked.names[0],
            &*rows.new_group().posterior()?,
            fit.asked.level,
            None,
        )
    });
    let (hypotheses, updates) = discrete::results(plan, &*model, &sample)?;
    let inference = Inference {
        hypotheses,
        updates,
        new_group: new_group.transpose()?,
        quadrature_error: model.population().map(Pooled::error),
        checks,
        prior: Belief {
            name: prior_name.map(str::to_owned),
            ..model.prior()
        },
        posterior: model.belief()?,
        parameters: fit.view.estimates.clone(),
        derived: derived_estimates,
        ln_evidence: model.ln_evidence()?,
        grid,
        family: Some(results),
        regression: None,
    };
    if is_one_sided {
        warnings.push(Warning::new("no-events", "no-events", Quantity::Count(0)));
    } else if form != Form::Pooled {
        warnings.extend(prior_checks::all(plan, &fit, prior_name.is_some()));
    }
    Ok(Fitted {
        fit: Fit::Family(Box::new(fit)),
        inference,
        warnings,
    })
}

fn outlooks(plan: &Plan<'_>, asked: Option<f64>, view: &View) -> Result<Vec<Outlook>> {
    let next = asked.unwrap_or(1.0);
    let predictives = match view.model.predictives(NewRow::of_size(next)) {
        Err(error) if asked.is_none() && error.kind() == ErrorKind::Unsupported => Vec::new(),
        Err(error) if asked.is_some() => return Err(plan.blame(Field::Next, error)),
        predictives => predictives?,
    };
    let mut plug_ins = view
        .model
        .closed_form()
        .and_then(|own| own.plug_ins(next))
        .into_iter()
        .flatten();
    Ok(predictives
        .into_iter()
        .map(|predictive| Outlook {
            predictive: predictive.into(),
            plug_in: plug_ins.next().map(Arc::from),
        })
        .collect())
}

/// The median exposure to two digits, if a forecast for one unit would say little about such rows.
fn typical_exposure(rows: &Rows) -> Option<f64> {
    let mut exposures = rows.column(Role::Exposure)?.to_vec();
    exposures.sort_by(f64::total_cmp);
    let median = *exposures.get(exposures.len() / 2)?;
    let rounded = format!("{median:.1e}").parse().ok();
    rounded.filter(|&rounded| rounded > 0.0 && !(0.2..=5.0).contains(&rounded))
}

fn predictive(
    next: Option<f64>,
    exceeds: Option<f64>,
    outlooks: &[Outlook],
    fit: &FamilyFit,
) -> Result<Option<Predictive>> {
    let forecasts = outlooks
        .iter()
        .zip(&fit.asked.names)
        .map(|(outlook, name)| {
            let plug_in = outlook
                .plug_in
                .as_deref()
                .map(|plug_in| Forecast::new(plug_in, fit.asked.level, exceeds).map(Box::new))
                .transpose()?;
            Ok(Forecast {
                name: fit.has_categories.then(|| name.clone()),
                plug_in,
                ..Forecast::new(&*outlook.predictive, fit.asked.level, exceeds)?
            })
        });
    let (mut forecasts, next) = (forecasts.collect::<Result<Vec<_>>>()?, next.unwrap_or(1.0));
    let total = if fit.has_categories {
        None
    } else {
        forecasts.pop()
    };
    Ok((!outlooks.is_empty()).then_some(Predictive {
        next,
        total,
        categories: forecasts,
    }))
}

fn point_hypothesis(plan: &Plan<'_>, fit: &FamilyFit) -> Result<Option<PointHypothesis>> {
    let (model, names) = (&fit.view.model, &fit.asked.names);
    let is_own = |mark: &&Mark| fit.has_categories || !two_sample::is_asked_by(mark);
    let Some(mark) = plan.spec.questions.equals.as_ref().filter(is_own) else {
        return Ok(None);
    };
    let index = limits::parameter(plan, Field::Equals, mark, names)?;
    let ln_bayes_factor = model
        .ln_bayes_factor(index, mark.value)
        .map_err(|error| plan.blame(Field::Equals, error))?;
    if let (
        0,
        Some(NormalSample {
            rows, dof, squares, ..
        }),
    ) = (index, NormalSample::of(fit))
    {
        let student = Student {
            scale: (squares / dof / rows).sqrt(),
            dof,
        };
        return default_t_test(&fit.view.estimates[0], student, rows, mark.value)
            .map(Some)
            .map_err(|error| plan.blame(Field::Equals, error));
    }
    let ln_bayes_factor = ln_bayes_factor.ok_or_else(|| {
        plan.blame(
            Field::Equals,
            match plan.statements() {
                [] => "a Bayes factor needs a proper prior, and the default one is improper",
                _ => "a Bayes factor needs a proper prior on the parameter that is tested",
            },
        )
    })?;
    Ok(Some(PointHypothesis {
        parameter: names[index].clone(),
        value: mark.value,
        ln_bayes_factor,
        cauchy_scale: None,
    }))
}

fn steps(plan: &Plan<'_>, fit: &FamilyFit) -> Result<Vec<Step>> {
    let counts = crate::steps::asked(plan, fit.sample.len(), fit.is_whole)?;
    if counts.is_empty() {
        return Ok(Vec::new());
    }
    // An integral under an improper prior does not exist before the first row.
    let mut earlier = (
        0,
        fit.view.model.on(&fit.sample.first(0)).ok().map(Arc::from),
    );
    let step = |&rows: &usize| {
        let model = fit.view.model.on(&fit.sample.first(rows));
        let model: Arc<dyn FamilyPosterior> = model
            .map_err(|error| plan.blame(Field::Steps, format!("after {rows}: {error}")))?
            .into();
        let view = View::new(Arc::clone(&model), &fit.asked)
            .map_err(|error| plan.blame(Field::Steps, format!("after {rows}: {error}")))?;
        let (start, before): (usize, Option<Arc<dyn FamilyPosterior>>) =
            std::mem::replace(&mut earlier, (rows, Some(Arc::clone(&model))));
        let batch_ln_evidence = before.and_then(|before| match before.closed_form() {
            Some(own) => own
                .then(&fit.sample.select(start..rows))
                .ok()?
                .ln_evidence()
                .ok()?,
            None => Some(model.ln_evidence().ok()?? - before.ln_evidence().ok()??),
        });
        Ok(Step {
            rows,
            posterior: model.belief()?,
            parameters: view.estimates,
            data_weight: view.data_weight,
            ln_evidence: model.ln_evidence()?,
            batch_ln_evidence,
        })
    };
    counts.iter().map(step).collect()
}
