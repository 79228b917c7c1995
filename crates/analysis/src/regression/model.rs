//! `regression` as a model: rows to summaries, and summaries to answers.

use conjugate_blr::Summary;
use conjugate_study::{Analysis, BasisKind};
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result, World};

use super::asked::Asked;
use super::candidates::Candidates;
use super::features::{self, basis};
use super::prior::{self, Assumptions, Weights};
use super::problem::Regression;
use super::request::Request;
use super::rows::{refusal, with_rows};
use super::select::Terms;
use super::{answers, noise, series};
use crate::fit::Fitted;
use crate::job::{Job, Model};
use crate::listing::Listing;
use crate::outcome::Outcome;
use crate::pass::Summarize;
use crate::plan::Plan;
use crate::results::Layout;
use crate::rows::{Role, Rows, Sample};
use crate::setup::Signature;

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
    let saved_noise = job.resumed.first().and_then(|(saved, _)| saved.setup.noise);
    job.setup.noise = request.noise.or(saved_noise);
    let inputs = job.setup.names(Role::X).to_vec();
    if inputs.len() > 1 {
        plan.refuse(
            &["predict-at"],
            "with several inputs, give a table with `predict`",
        )?;
        plan.refuse(
            &["invert", "unknowns", "truth", "simulate", "sets"],
            "this needs a single input",
        )?;
    }
    let saved = job
        .resumed
        .first()
        .and_then(|(saved, _)| saved.setup.features.clone());
    let features = features::settle(plan, request, saved, &inputs)?;
    job.setup.features = Some(features.clone());
    let (low, high) = features.degrees;
    let sizes = if features.basis == BasisKind::Polynomial {
        high..=high
    } else {
        low..=high
    };
    let bases: Vec<_> = sizes
        .map(|size| basis(&features, size, &inputs).map_err(|error| plan.blame("degree", error)))
        .collect::<Result<_>>()?;

    let asked = Asked::read(plan, request, &job.setup)?;
    let is_polynomial = features.basis == BasisKind::Polynomial;
    let terms = request
        .select
        .then(|| Terms::of_basis(&bases[0], &inputs, is_polynomial));
    if let Some(terms) = &terms {
        if low < high {
            return Err(plan.blame(
                "degree",
                "give one degree: `select` chooses among its terms",
            ));
        }
        terms.check(plan, &assumptions, asked.points.nrows())?;
    }
    if job.setup.has(Role::Precision) {
        plan.refuse(&["simulate", "sets"], "this needs one sigma for all rows")?;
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
    };
    series::check_next(&model, job.setup.noise)?;
    if let Some(kind) = job.setup.noise {
        return noise::run(job, &model, kind);
    }
    if model.assumptions.weights == Weights::Hierarchical {
        noise::check_learned(&model)?;
    }
    job.run(&model)
}

impl Summarize for Regression<'_> {
    type Statistics = Vec<Summary>;

    fn y_kind(&self) -> Kind {
        Kind::Number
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
            return Err(Error::data(
                "the saved fit is damaged: it has the wrong number of summaries",
            ));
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
        [y, "intercept", "sigma"].map(str::to_owned).into()
    }
}
