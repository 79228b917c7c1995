//! The regressions as models: rows to summaries, and summaries to answers.

use conjugate_blr::Summary;
use conjugate_formula::Coding;
use conjugate_spec::Field;
use conjugate_spec::values::NoiseKind;

use conjugate_table::{Kind, Refusal};
use conjugate_world::Result;

use super::candidates::Candidates;
use super::features::{self, basis};
use super::grouping::Grouping;
use super::new_rows::NewRows;
use super::prior::{self, Assumptions, Weights};
use super::problem::Regression;
use super::rows::{refusal, with_rows};
use super::select::Terms;
use super::{answers, columns, generalized, generalized_model, noise, series};
use crate::fit::Fitted;
use crate::job::Job;
use crate::listing::Listing;
use crate::model::{Model, Summarize};
use crate::outcome::Outcome;
use crate::regression::coded::Coded;
use crate::rules;

use crate::rows::{Role, Rows, Sample};
use crate::saved::damaged;
use crate::setup::{Signature, TIME_BY_ROW};
use crate::time::column::TimeColumn;

/// What `normal` takes when it is a regression on no input.
pub const ON_NOTHING: Signature = Signature {
    required: &[Role::Y],
    optional: &[],
    several_y: false,
    learns_shape: false,
    constants: &[],
};

pub fn listings() -> [Listing; 3] {
    let listing = |name, optional, y_kind| Listing {
        name,
        signature: Signature {
            required: &[Role::Y, Role::X],
            optional,
            several_y: false,
            learns_shape: false,
            constants: &[],
        },
        parameters: Vec::new(),
        priors: Vec::new(),
        default_prior: "jeffreys",
        y_kind,
        entry: None,
        run: Box::new(solve),
    };
    let mut linear = listing("regression", &[Role::Sigma, Role::Precision], Kind::Number);
    linear.signature.constants = &["sigma"];
    (linear.priors, linear.default_prior) = (prior::FORMS.map(str::to_owned).into(), "reference");
    [
        linear,
        listing("logistic", &[Role::Trials], Kind::Outcome),
        listing("poisson", &[Role::Exposure], Kind::Count),
    ]
}

pub fn solve(mut job: Job<'_>) -> Result<Outcome> {
    let plan = job.plan;
    let assumptions = Assumptions::new(plan, &job.setup)?;
    job.setup.noise = plan.spec.assumptions.noise;
    let saved = job.resumed.first().map(|(saved, _)| saved.setup.clone());
    let formula = columns::settle(plan, &mut job.setup, saved.as_ref())?;
    let inputs = job.setup.inputs();
    let features = match job.setup.features.clone() {
        Some(of_formula) => of_formula,
        None => features::settle(plan, saved.and_then(|saved| saved.features), &job.setup)?,
    };
    rules::regression::check(
        plan,
        &job.setup,
        &features,
        formula.as_deref(),
        &assumptions,
    )?;
    let features = features::spanned(plan, features, &job.setup)?;
    job.setup.features = Some(features.clone());

    let grouping = formula.as_ref().and_then(|formula| {
        Grouping::of(
            formula,
            plan.spec.has_extra_noise() && !plan.spec.has_link(),
        )
    });
    let family = generalized::family(&plan.spec);
    // A formula of no terms at all is a polynomial of degree 0 in no input.
    let with_terms = formula
        .clone()
        .filter(|formula| !formula.terms().is_empty() || grouping.is_some() || family.is_some());
    let (names, (low, high)) = (job.setup.names(Role::X), features.degrees);
    let sizes = if features.is_polynomial() {
        high..=high
    } else {
        low..=high
    };
    let bases = sizes.filter(|_| with_terms.is_none()).map(|size| {
        basis(&features, size, names).map_err(|error| plan.blame(Field::Degree, error))
    });
    let bases: Vec<_> = bases.collect::<Result<_>>()?;

    let asked = NewRows::read(plan, &job.setup)?;
    let unlevelled = |formula| Coding::full(formula, vec![Vec::new(); inputs.len()]);
    let unlevelled = with_terms.as_ref().map(unlevelled).transpose()?;
    let terms = plan.spec.terms.select.then(|| match &unlevelled {
        Some(coding) => Terms::of_coding(coding),
        None => Terms::of_basis(&bases[0], names, features.is_polynomial()),
    });
    if let Some(terms) = &terms {
        terms.check(plan, &assumptions, asked.points.nrows())?;
    }
    let model = Regression {
        plan,
        features,
        bases,
        has_noise_column: job.setup.has(Role::Sigma) || job.setup.has(Role::Precision),
        assumptions,
        asked,
        terms,
        inputs,
        utc_offset: job.setup.utc_offset.unwrap_or(0),
        time: TimeColumn::of(&job.setup)
            .filter(|_| plan.spec.columns.time.as_deref() != Some(TIME_BY_ROW)),
        sorts_by_bytes: job.setup.sorts_by_bytes,
        formula,
        grouping,
        coding: None,
        seen: Vec::new(),
    };
    if !plan.spec.has_link() {
        series::check_next(&model, job.setup.noise)?;
    }
    if let Some((formula, family)) = with_terms.as_ref().zip(family) {
        return generalized_model::run(
            job,
            Coded {
                model: &model,
                formula,
                is_series: false,
            },
            family,
        );
    }
    match (job.setup.noise, &with_terms) {
        (Some(NoiseKind::Growing), _) => noise::growing(job, &model, unlevelled),
        (Some(NoiseKind::Ar1), _) => noise::ar1(job, &model, unlevelled.as_ref()),
        (_, Some(formula)) => job.run(&Coded {
            model: &model,
            formula,
            is_series: false,
        }),
        (_, None) => {
            if model.assumptions.weights == Weights::Hierarchical {
                super::learned::check_learned(&model)?;
            }
            job.run(&model)
        }
    }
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
        match self.plan.spec.model.as_str() {
            "normal" => ["mean", y, "sigma"],
            _ => [y, "intercept", "sigma"],
        }
        .map(str::to_owned)
        .into()
    }
}
