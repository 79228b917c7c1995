//! Any family as a model: rows to statistics, and statistics to answers.

use std::sync::Arc;

use conjugate_distributions::{
    self as distributions, AnyPair, AnyStats, Conjugate, SufficientStats,
};
use conjugate_table::{Kind, Refusal};
use conjugate_world::Result;

use super::datum::Datum;
use super::entry::Entry;
use super::integrated::{Data, Observed};
use super::no_failures::NoFailures;
use super::posterior::FamilyPosterior;
use super::unconjugate::Unconjugate;
use super::{answers, conjugate, prior};
use crate::family::fit::Form;
use crate::fit::Fitted;
use crate::model::{Model, Summarize};
use crate::plan::Plan;
use crate::posterior::Answer;
use crate::rows::{Role, Rows, Sample};

pub fn y_kind<C: Conjugate<Datum: Datum>>(entry: Entry) -> Kind {
    if entry.has_counts {
        Kind::Count
    } else {
        C::Datum::KIND
    }
}

pub struct Family<'a, C: Conjugate> {
    plan: &'a Plan<'a>,
    before_data: distributions::Model<C>,
    prior_name: Option<&'static str>,
    /// Where it is set, `before_data` has the default prior.
    unconjugate: Option<Unconjugate>,
    /// Empty unless the parameters are the shares of categories.
    categories: Vec<String>,
    entry: Entry,
}

impl<'a, C: Conjugate> Family<'a, C> {
    /// For a model that gathers the same statistics, and has a prior of its own.
    pub fn gathering(plan: &'a Plan<'a>, pair: C, entry: Entry) -> Self {
        Self {
            plan,
            before_data: distributions::Model::with_default_prior(pair),
            prior_name: None,
            unconjugate: None,
            categories: Vec::new(),
            entry,
        }
    }
}

impl<'a, C: Conjugate<Datum: Datum, Stats: Into<AnyStats>> + Into<AnyPair>> Family<'a, C> {
    pub fn new(plan: &'a Plan<'a>, pair: C, categories: Vec<String>, entry: Entry) -> Result<Self> {
        let mut family = Self {
            categories,
            ..Self::gathering(plan, pair.clone(), entry)
        };
        let usual = family.before_data.clone();
        let read = move |rows: &Rows| -> Answer<Data> {
            let stats = conjugate::summarize(usual.pair(), rows)?;
            Ok((
                Observed::Pair(usual.pair().clone().into(), stats.clone().into()),
                Some(Arc::new(usual.on(stats))),
            ))
        };
        family.unconjugate = Unconjugate::of(plan, pair.clone().into(), Arc::new(read))?;
        if family.unconjugate.is_none() {
            (family.before_data, family.prior_name) = prior::model(plan, pair, &family.categories)?;
        }
        Ok(family)
    }
}

/// The library's error, at the row and the columns that it is about.
pub fn refusal(error: &distributions::Error, rows: &Rows) -> Refusal {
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
        conjugate::summarize(self.before_data.pair(), rows)
            .and_then(|block| stats.merge(&block))
            .map_err(|error| refusal(&error, rows))
    }

    fn merge(&self, stats: &mut C::Stats, other: &C::Stats) -> Result<()> {
        Ok(stats.merge(other)?)
    }
}

impl<C: Conjugate<Datum: Datum, Stats: Into<AnyStats>> + Into<AnyPair>> Model for Family<'_, C> {
    fn fit(&self, stats: &C::Stats, sample: Sample) -> Result<Fitted> {
        let mut model = self.before_data.clone();
        model.merge(stats)?;
        let has_categories = !self.categories.is_empty();
        let names = if has_categories {
            self.categories.clone()
        } else {
            model.pair().parameter_names()
        };
        let pair: AnyPair = model.pair().clone().into();
        let is_forecast_asked = self.plan.asks_for_forecast();
        let (model, prior_name): (Arc<dyn FamilyPosterior>, _) = match (
            &self.unconjugate,
            NoFailures::of(&model, &pair, is_forecast_asked),
        ) {
            (Some(prior), _) => (
                prior.posterior(stats.clone().into(), Arc::new(model))?,
                None,
            ),
            (None, Some(model)) => (Arc::new(model), Some("flat-rate")),
            (None, None) => (Arc::new(model), self.prior_name),
        };
        let facts = answers::Facts {
            form: self
                .unconjugate
                .as_ref()
                .map_or(Form::Conjugate, Unconjugate::form),
            names,
            has_categories,
            prior_name,
            next: C::Datum::NEXT,
            entry: self.entry,
            pair,
        };
        answers::answer(self.plan, model, facts, sample)
    }

    fn ln_evidence(&self, stats: &C::Stats) -> Option<f64> {
        let model = self.before_data.on(stats.clone());
        match &self.unconjugate {
            Some(prior) => prior
                .posterior(stats.clone().into(), Arc::new(model))
                .ok()?
                .ln_evidence()
                .ok()?,
            None => model.ln_evidence().ok()?,
        }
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
