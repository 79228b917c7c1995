//! `regression` as a model: rows to summaries, and summaries to answers.

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{Column as Fault, Summary};
use conjugate_study::{Analysis, BasisKind};
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result, World};

use super::answers;
use super::features::{self, basis, read_inputs};
use super::prior::{self, Assumptions};
use super::problem::Regression;
use super::request::Request;
use super::rows::with_rows;
use crate::fit::Fitted;
use crate::job::{Job, Model};
use crate::listing::Listing;
use crate::outcome::Outcome;
use crate::pass::Summarize;
use crate::plan::Plan;
use crate::rows::{Role, Rows, Sample};
use crate::setup::Signature;

const MOST_PREDICTIONS: usize = 100_000;

pub fn listing() -> Listing {
    Listing {
        name: "regression",
        signature: Signature {
            required: &[Role::Y, Role::X],
            optional: &[Role::Sigma],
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
    let mut job = Job::new(plan, signature)?;
    let assumptions = Assumptions::new(plan, &job.setup)?;
    let inputs = job.setup.names(Role::X).to_vec();
    if inputs.len() > 1 {
        plan.refuse(
            &["predict-at"],
            "with several inputs, give a table with `predict`",
        )?;
        plan.refuse(
            &["invert", "truth", "simulate", "sets"],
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
    let bases = sizes
        .map(|size| basis(&features, size, &inputs).map_err(|error| plan.blame("degree", error)))
        .collect::<Result<_>>()?;

    let mut asked = request.predict_at.clone();
    if let Some(path) = &request.predict {
        read_inputs(plan, path, &inputs, |row| {
            asked.extend(row);
            if asked.len() > MOST_PREDICTIONS * inputs.len() {
                Err(format!("the limit is {MOST_PREDICTIONS} predictions"))
            } else {
                Ok(())
            }
        })?;
    }
    let asked = Array2::from_shape_vec((asked.len() / inputs.len(), inputs.len()), asked)
        .map_err(Error::data)?;
    job.run(&Regression {
        plan,
        request,
        features,
        bases,
        assumptions,
        asked,
    })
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
        .map_err(|error| {
            let columns = match error.column() {
                Some(Fault::Input(index)) => vec![rows.positions(&[Role::X])[index]],
                Some(Fault::Weight) => rows.positions(&[Role::Weight]),
                Some(Fault::Sigma) => rows.positions(&[Role::Sigma]),
                _ => rows.positions(&[Role::Y, Role::X]),
            };
            Refusal {
                row: error.row(),
                columns,
                cause: error.message().to_owned(),
            }
        })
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
        answers::answer(self, summaries, sample)
    }

    fn answers_per_group(&self) -> usize {
        self.asked.nrows()
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        [y, "intercept", "sigma"].map(str::to_owned).into()
    }
}
