//! Any family as a model: rows to statistics, and statistics to answers.

use conjugate_distributions::{
    self as distributions, AnyPair, Conjugate, ErrorKind, SufficientStats,
};
use conjugate_study::Analysis;
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Result, World};

use super::datum::Datum;
use super::entry::Entry;
use super::request::Request;
use super::{answers, any_model, prior};
use crate::fit::Fitted;
use crate::job::{Job, Model};
use crate::listing::{Listing, Run};
use crate::pass::Summarize;
use crate::plan::Plan;
use crate::rows::{Role, Rows, Sample};
use crate::setup::Signature;

/// What a family is made from.
pub struct Known {
    /// Its constant's name and value. No family has two.
    pub constant: Option<(&'static str, Option<f64>)>,
    /// The number of `y` columns.
    pub columns: usize,
    pub has_row_sigmas: bool,
}

impl Known {
    pub fn value(&self) -> std::result::Result<f64, distributions::Error> {
        let (name, value) = self.constant.unwrap_or_default();
        value.ok_or_else(|| {
            distributions::Error::new(
                ErrorKind::InvalidParameter,
                format!("this model needs {name}=VALUE"),
            )
        })
    }
}

pub type Make<C> = fn(&Known) -> std::result::Result<C, distributions::Error>;

pub fn register<C: Conjugate<Datum: Datum> + Into<AnyPair>>(
    constants: &'static [&'static str],
    make: Make<C>,
    entry: Entry,
) -> Listing {
    let run = move |analysis: &Analysis, world: &dyn World, signature: &Signature| {
        let (plan, request) = &Plan::new(analysis, world, Request::take)?;
        let job = Job::new(plan, signature)?;
        let setup = &job.setup;
        plan.refuse(&["categories"], "only dirichlet-categorical takes this")?;
        let constant = constants
            .first()
            .map(|&name| (name, setup.known.get(name).copied()));
        let known = Known {
            constant,
            columns: setup.names(Role::Y).len(),
            has_row_sigmas: setup.has(Role::Sigma),
        };
        if known.has_row_sigmas && known.value().is_ok() {
            return Err(plan.blame(
                "sigma",
                "give one known sigma or a column of them, not both",
            ));
        }
        let pair = make(&known).map_err(|error| plan.blame("known", error))?;
        let categories = if C::Datum::SEVERAL_Y {
            setup.names(Role::Y).to_vec()
        } else {
            Vec::new()
        };
        job.run(&Family::new(plan, request, pair, categories, entry)?)
    };
    let example = make(&Known {
        constant: Some(("", Some(1.0))),
        columns: 2,
        has_row_sigmas: false,
    });
    listing(
        &example.expect("1 is a valid constant, and 2 a valid number of categories"),
        constants,
        entry,
        Box::new(run),
    )
}

pub fn listing<C: Conjugate<Datum: Datum>>(
    example: &C,
    constants: &'static [&'static str],
    entry: Entry,
    run: Run,
) -> Listing {
    let has_categories = C::Datum::SEVERAL_Y || C::Datum::KIND == Kind::Label;
    Listing {
        name: example.name(),
        signature: Signature {
            required: C::Datum::REQUIRED,
            optional: C::Datum::OPTIONAL,
            several_y: C::Datum::SEVERAL_Y,
            constants,
        },
        parameters: if has_categories {
            Vec::new()
        } else {
            example.parameter_names()
        },
        priors: prior::forms(example),
        default_prior: example.default_prior().name(),
        y_kind: y_kind::<C>(entry),
        entry: Some(entry),
        run,
    }
}

fn y_kind<C: Conjugate<Datum: Datum>>(entry: Entry) -> Kind {
    if entry.has_counts {
        Kind::Count
    } else {
        C::Datum::KIND
    }
}

pub struct Family<'a, C: Conjugate> {
    plan: &'a Plan<'a>,
    request: &'a Request,
    before_data: distributions::Model<C>,
    prior_name: Option<&'static str>,
    /// Empty unless the parameters are the shares of categories.
    categories: Vec<String>,
    entry: Entry,
}

impl<'a, C: Conjugate> Family<'a, C> {
    pub fn new(
        plan: &'a Plan<'a>,
        request: &'a Request,
        pair: C,
        categories: Vec<String>,
        entry: Entry,
    ) -> Result<Self> {
        let (before_data, prior_name) = prior::model(plan, pair, &categories)?;
        Ok(Self {
            plan,
            request,
            before_data,
            prior_name,
            categories,
            entry,
        })
    }
}

/// The library's error, at the row and the columns that it is about.
fn refusal(error: &distributions::Error, rows: &Rows) -> Refusal {
    let has_bad_weight = error.index().is_some_and(|row| rows.weight(row) < 0.0);
    let roles: &[Role] = if has_bad_weight {
        &[Role::Weight]
    } else {
        &[Role::Y, Role::Trials, Role::Exposure, Role::Sigma]
    };
    let cause = match error.index().filter(|_| has_bad_weight) {
        Some(row) => format!("a weight cannot be negative, but is {}", rows.weight(row)),
        None => error.message().to_owned(),
    };
    Refusal {
        row: error.index(),
        columns: rows.positions(roles),
        cause,
    }
}

impl<C: Conjugate<Datum: Datum>> Summarize for Family<'_, C> {
    type Statistics = C::Stats;

    fn y_kind(&self) -> Kind {
        y_kind::<C>(self.entry)
    }

    fn empty(&self) -> Result<C::Stats> {
        Ok(C::Stats::default())
    }

    fn add(&self, stats: &mut C::Stats, rows: &Rows) -> std::result::Result<(), Refusal> {
        any_model::summarize(self.before_data.pair(), rows)
            .and_then(|block| stats.merge(&block))
            .map_err(|error| refusal(&error, rows))
    }

    fn merge(&self, stats: &mut C::Stats, other: &C::Stats) -> Result<()> {
        Ok(stats.merge(other)?)
    }
}

impl<C: Conjugate<Datum: Datum> + Into<AnyPair>> Model for Family<'_, C> {
    fn fit(&self, stats: &C::Stats, sample: Sample) -> Result<Fitted> {
        let mut model = self.before_data.clone();
        model.merge(stats)?;
        let has_categories = !self.categories.is_empty();
        let names = if has_categories {
            self.categories.clone()
        } else {
            model.pair().parameter_names()
        };
        let facts = answers::Facts {
            names,
            has_categories,
            prior_name: self.prior_name,
            next: C::Datum::NEXT,
            entry: self.entry,
            pair: model.pair().clone().into(),
        };
        answers::answer(
            self.plan,
            self.request,
            std::sync::Arc::new(model),
            facts,
            sample,
        )
    }

    fn ln_evidence(&self, stats: &C::Stats) -> Option<f64> {
        self.before_data.on(stats.clone()).ln_evidence().ok()?
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        let mut names = self.before_data.pair().parameter_names();
        if self.entry.has_unit_of_data {
            names.push(y.to_owned());
        } else {
            names.truncate(1);
        }
        names
    }
}
