//! `regression` as a model: rows to summaries, and summaries to answers.

use conjugate_blr::Summary;
use conjugate_formula::{Coding, Formula};
use conjugate_study::Analysis;
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Result, World};

use super::candidates::Candidates;
use super::features::{self, basis};
use super::new_rows::NewRows;
use super::prior::{self, Assumptions, Weights};
use super::problem::Regression;
use super::request::{OF_SINGLE_INPUT, Request};
use super::rows::{refusal, with_rows};
use super::select::Terms;
use super::{answers, columns, noise, series};
use crate::fit::Fitted;
use crate::job::Job;
use crate::listing::Listing;
use crate::model::{Model, Summarize};
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::regression::coded::Coded;
use crate::results::Layout;
use crate::rows::{Role, Rows, Sample};
use crate::saved::damaged;
use crate::setup::{Setup, Signature, TIME_BY_ROW};
use crate::time::column::TimeColumn;

pub fn listing() -> Listing {
    Listing {
        name: "regression",
        signature: Signature {
            required: &[Role::Y, Role::X],
            optional: &[Role::Sigma, Role::Precision],
            several_y: false,
            constants: &["sigma"],
        },
        parameters: Vec::new(),
        priors: prior::FORMS.map(str::to_owned).into(),
        default_prior: "reference",
        y_kind: Kind::Number,
        entry: None,
        run: Box::new(run),
    }
}

fn run(analysis: &Analysis, world: &dyn World, signature: &Signature) -> Result<Outcome> {
    let (plan, request) = &Plan::new(analysis, world, Request::take)?;
    solve(Job::new(plan, signature)?, request)
}

pub(super) fn solve(mut job: Job<'_>, request: &Request) -> Result<Outcome> {
    let plan = job.plan;
    let assumptions = Assumptions::new(plan, &job.setup, request.layout)?;
    if request.layout != Layout::default() {
        plan.refuse(
            &["simulate", "sets", "alpha-grid", "sigma-grid"],
            "this needs a prior on the weights as they are",
        )?;
    }
    job.setup.noise = request.noise;
    let saved = job.resumed.first().map(|(saved, _)| saved.setup.clone());
    let formula = columns::settle(plan, request, &mut job.setup, saved.as_ref())?;
    let inputs = job.setup.inputs();
    refuse_questions(plan, &job.setup, formula.as_deref())?;

    // A formula of no terms is a polynomial of degree 0 in no input.
    let with_terms = formula
        .clone()
        .filter(|formula| !formula.terms().is_empty());
    let features = match job.setup.features.clone() {
        Some(features) => features,
        None => features::settle(
            plan,
            request,
            saved.and_then(|saved| saved.features),
            &job.setup,
        )?,
    };
    job.setup.features = Some(features.clone());
    let (names, (low, high)) = (job.setup.names(Role::X), features.degrees);
    let sizes = if features.is_polynomial() {
        high..=high
    } else {
        low..=high
    };
    let bases = sizes
        .filter(|_| with_terms.is_none())
        .map(|size| basis(&features, size, names).map_err(|error| plan.blame("degree", error)));
    let bases: Vec<_> = bases.collect::<Result<_>>()?;

    let asked = NewRows::read(plan, request, &job.setup)?;
    let unlevelled = |formula| Coding::full(formula, vec![Vec::new(); inputs.len()]);
    let unlevelled = with_terms.as_ref().map(unlevelled).transpose()?;
    let terms = request.select.then(|| match &unlevelled {
        Some(coding) => Terms::of_coding(coding),
        None => Terms::of_basis(&bases[0], names, features.is_polynomial()),
    });
    if let Some(terms) = &terms {
        if low < high {
            return Err(plan.blame(
                "degree",
                "give one degree: `select` chooses among its terms",
            ));
        }
        terms.check(plan, &assumptions, asked.points.nrows())?;
    }
    let model = Regression {
        plan,
        request,
        features,
        bases,
        has_noise_column: job.setup.has(Role::Sigma) || job.setup.has(Role::Precision),
        assumptions,
        asked,
        terms,
        inputs,
        utc_offset: job.setup.utc_offset.unwrap_or(0),
        time: TimeColumn::of(&job.setup).filter(|_| plan.time.as_deref() != Some(TIME_BY_ROW)),
        sorts_by_bytes: job.setup.sorts_by_bytes,
        formula,
        coding: None,
        seen: Vec::new(),
    };
    series::check_next(&model, job.setup.noise)?;
    match (job.setup.noise, &with_terms) {
        (Some(kind), _) => noise::run(job, &model, kind, unlevelled),
        (None, Some(formula)) => job.run(&Coded {
            model: &model,
            formula,
            is_series: false,
        }),
        (None, None) => {
            if model.assumptions.weights == Weights::Hierarchical {
                super::learned::check_learned(&model)?;
            }
            job.run(&model)
        }
    }
}

/// Refuses what a regression on these columns cannot answer.
fn refuse_questions(plan: &Plan<'_>, setup: &Setup, formula: Option<&Formula>) -> Result<()> {
    let inputs = setup.names(Role::X).len();
    if inputs > 0 {
        plan.refuse(&["equals"], "this tests a mean, as in the formula `I(after - before) ~ 1`; to weigh a term, use `select`")?;
    }
    if inputs > 1 {
        plan.refuse(
            &["predict-at"],
            "with several inputs, give a table with `predict`",
        )?;
    }
    if inputs != 1 {
        plan.refuse(&OF_SINGLE_INPUT, "this needs a single input")?;
    }
    if inputs == 0 {
        plan.refuse(&["predict"], "there is no input to predict from")?;
    }
    if !setup.labels.is_empty() {
        plan.refuse(&["predict-at"], "with labels, give a table with `predict`")?;
    }
    if setup.has(Role::Precision) {
        plan.refuse(&["simulate", "sets"], "this needs one sigma for all rows")?;
    }
    let Some(formula) = formula else {
        return Ok(());
    };
    plan.refuse(
        &["truth", "simulate", "sets"],
        "this needs `x` and `y` in place of a formula",
    )?;
    let has_noise_column = setup.has(Role::Sigma) || setup.has(Role::Precision);
    let input = formula
        .curve()
        .and_then(|(quantity, _)| quantity.transform());
    if formula.transform().is_none()
        || input.is_none_or(|input| has_noise_column && !input.is_identity())
    {
        plan.refuse(&["invert", "unknowns"], "this needs a line, poly() or spline() in one input; each side may have a transform that can be undone, but an input with `sigma` or `precision` may not")?;
    }
    Ok(())
}

impl Summarize for Regression<'_> {
    type Statistics = Vec<Summary>;

    fn y_kind(&self) -> Kind {
        Kind::Number
    }

    fn prepare(&self, rows: &mut Rows) -> std::result::Result<(), Refusal> {
        self.prepare_rows(rows)
    }

    fn empty(&self) -> Result<Self::Statistics> {
        Ok(self.bases.iter().cloned().map(Summary::new).collect())
    }

    fn add(
        &self,
        summaries: &mut Self::Statistics,
        rows: &Rows,
    ) -> std::result::Result<(), Refusal> {
        with_rows(rows, |block| {
            summaries
                .iter_mut()
                .try_for_each(|summary| summary.add_rows(block))
        })
        .map_err(|error| refusal(&error, rows))
    }

    fn merge(&self, summaries: &mut Self::Statistics, others: &Self::Statistics) -> Result<()> {
        if others.len() != summaries.len() {
            return Err(damaged("it has the wrong number of summaries"));
        }
        Ok(summaries
            .iter_mut()
            .zip(others)
            .try_for_each(|(summary, other)| summary.merge(other))?)
    }
}

impl Model for Regression<'_> {
    fn fit(&self, summaries: &Self::Statistics, sample: Sample) -> Result<Fitted> {
        answers::answer(self, Candidates::new(self, summaries)?, sample, None)
    }

    fn answers_per_group(&self) -> usize {
        self.asked.points.nrows() + self.asked.readings.len()
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        let mut formula = self.formula.iter();
        if formula.any(|formula| formula.response().variable().is_none()) {
            return vec![y.to_owned()];
        }
        match self.plan.analysis.model.as_str() {
            "normal" => ["mean", y, "sigma"],
            _ => [y, "intercept", "sigma"],
        }
        .map(str::to_owned)
        .into()
    }
}
