//! `--pool`: the groups' parameters come from one population, which is learned too.

use std::sync::Arc;

use conjugate_distributions::{
    self as distributions, AnyPair, AnyStats, Conjugate, Gamma, Interval, Tabulated, Univariate,
};
use conjugate_pooling::{Group, Pooled};
use conjugate_spec::Field;
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result};
use rand::Rng;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::answers::{self, Facts};
use super::datum::{Datum, Next};
use super::entry::Entry;
use super::fit::Form;
use super::model::Family;
use super::population_prior::{self, Assumed};
use super::posterior::{FamilyPosterior, NOT_CONJUGATE};
use crate::fit::Fitted;
use crate::job::Job;
use crate::model::{FittedGroups, Model, Summarize, fit_each};
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::pool::Pool;
use crate::posterior::{Answer, NewRow, Posterior, independent_draws, unsupported};
use crate::results::{Belief, Estimate, NewGroup, PoolCoverage, PoolResults};
use crate::rows::{Rows, Sample};

/// More groups than this get forecasts only when those are asked for.
const MOST_FORECAST: usize = 6;

pub fn run<C: Conjugate<Datum: Datum, Stats: Into<AnyStats>> + Into<AnyPair>>(
    job: Job<'_>,
    pair: C,
    entry: Entry,
) -> Result<Outcome> {
    let plan = job.plan;
    let any: AnyPair = pair.clone().into();
    let assumed = population_prior::of(plan, &any, "mean")?;
    let family = Family::gathering(plan, pair, entry);
    job.run(&Pooling {
        family,
        plan,
        pair: any,
        assumed,
        entry,
    })
}

/// The library's error, with the way to give the prior that it asks for.
pub fn failure(plan: &Plan<'_>, error: distributions::Error) -> Error {
    match error.kind() {
        distributions::ErrorKind::Improper if plan.statements().is_empty() => Error::data(format!(
            "{error}, with {}: spread=SCALE for the spread, and the family's own keys for the mean",
            plan.name(Field::Prior)
        )),
        _ => error.into(),
    }
}

struct Pooling<'a, C: Conjugate> {
    family: Family<'a, C>,
    plan: &'a Plan<'a>,
    pair: AnyPair,
    assumed: Assumed,
    entry: Entry,
}

impl<C: Conjugate<Datum: Datum>> Summarize for Pooling<'_, C> {
    type Statistics = C::Stats;

    fn y_kind(&self) -> Kind {
        self.family.y_kind()
    }

    fn empty(&self) -> Result<C::Stats> {
        self.family.empty()
    }

    fn add(&self, stats: &mut C::Stats, rows: &Rows) -> std::result::Result<(), Refusal> {
        self.family.add(stats, rows)
    }

    fn merge(&self, stats: &mut C::Stats, other: &C::Stats) -> Result<()> {
        self.family.merge(stats, other)
    }
}

impl<C: Conjugate> Pooling<'_, C> {
    fn answer(&self, member: Member, next: Next, sample: Sample) -> Result<Fitted> {
        let facts = Facts {
            form: Form::Pooled,
            names: self.pair.parameter_names()[..1].to_vec(),
            has_categories: false,
            prior_name: Some("population"),
            next,
            entry: self.entry,
            pair: self.pair.clone(),
        };
        answers::answer(self.plan, Arc::new(member), facts, sample)
    }

    fn pool(&self, pooled: &Arc<Pooled>, new_group: Fitted) -> Result<Pool> {
        let names = pooled.population_names();
        let population = names
            .iter()
            .map(|name| Ok(Arc::from(pooled.population(name)?)));
        let population: Vec<Arc<dyn Univariate>> = population.collect::<Result<_>>()?;
        let Fitted {
            fit, mut inference, ..
        } = new_group;
        let estimate = Estimate {
            mle: None,
            ..inference.parameters.remove(0)
        };
        let estimates = names.iter().zip(&population).map(|(name, one)| {
            Estimate::new(
                name,
                &**one,
                self.plan.spec.level(),
                (*name == "mean").then(|| estimate.asked()),
            )
        });
        let results = PoolResults {
            prior: self.assumed.belief.clone(),
            population: estimates.collect::<Result<_>>()?,
            new_group: NewGroup {
                estimate,
                predictive: inference.family.and_then(|own| own.predictive),
            },
            ln_evidence: pooled.ln_evidence(),
            quadrature_error: pooled.error(),
            coverage: self
                .plan
                .spec
                .teaching
                .simulate
                .map(|sets| self.coverage(pooled, sets))
                .transpose()?,
        };
        Ok(Pool {
            pooled: Arc::clone(pooled),
            results,
            priors: self.assumed.marginals.clone(),
            population,
            new_group: fit.marginal(0),
            ranks_lives: self.has_lives(),
        })
    }

    fn coverage(&self, pooled: &Pooled, sets: u32) -> Result<PoolCoverage> {
        const MOST_DRAWS: usize = 200_000;
        if sets as usize * pooled.groups().len() > MOST_DRAWS {
            return Err(self.plan.blame(
                Field::Simulate,
                format!("the limit is {MOST_DRAWS} groups over all sets"),
            ));
        }
        let found = pooled.coverage(
            self.plan.spec.level(),
            sets,
            &mut StdRng::seed_from_u64(self.plan.spec.seed()),
        );
        let found = found.map_err(|error| self.plan.blame(Field::Simulate, error))?;
        Ok(PoolCoverage {
            sets,
            sd: found.spread,
            full: found.full,
            empirical: found.empirical,
            collapsed: found.collapsed,
        })
    }

    fn has_lives(&self) -> bool {
        matches!(self.pair, AnyPair::GammaExponential(_))
    }
}

impl<C: Conjugate<Datum: Datum, Stats: Into<AnyStats>> + Into<AnyPair>> Model for Pooling<'_, C> {
    fn fit(&self, stats: &C::Stats, sample: Sample) -> Result<Fitted> {
        self.family.fit(stats, sample)
    }

    fn fit_all(&self, groups: &[C::Stats], samples: Vec<Sample>) -> Result<FittedGroups> {
        let stats = Vec::from_iter(groups.iter().cloned().map(Into::<AnyStats>::into));
        let pooled = Pooled::fit(self.pair.clone(), stats.clone(), &self.assumed.prior)
            .map_err(|error| failure(self.plan, error))?;
        let pooled = Arc::new(pooled);
        let is_asked = self.plan.asks_for_forecast();
        let member = |index: Option<usize>| Member {
            pooled: Arc::clone(&pooled),
            index,
            raw: index
                .and_then(|index| self.pair.mle(&stats[index]))
                .map(|mle| mle[0]),
            forecasts: is_asked || index.is_some() && groups.len() <= MOST_FORECAST,
            has_lives: self.has_lives(),
        };
        let next = C::Datum::NEXT;
        let (pool, fitted) = rayon::join(
            || self.pool(&pooled, self.answer(member(None), next, Sample::default())?),
            || {
                fit_each(samples, &|index, sample| {
                    self.answer(member(Some(index)), next, sample)
                })
            },
        );
        Ok((fitted, Some(pool?)))
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        let mut names = self.family.commensurate(y);
        names.extend(["population_mean", "population_sd", "population_sigma"].map(str::to_owned));
        names
    }
}

/// One group of a pooled posterior, or a new one.
struct Member {
    pooled: Arc<Pooled>,
    index: Option<usize>,
    /// What its own data say alone.
    raw: Option<f64>,
    forecasts: bool,
    has_lives: bool,
}

impl Member {
    fn group(&self) -> Answer<Group<'_>> {
        self.index.map_or(Ok(self.pooled.new_group()), |index| {
            self.pooled.group(index)
        })
    }
}

impl Posterior for Member {
    fn marginal(&self, _: usize) -> Answer<Box<dyn Univariate>> {
        self.group()?.posterior()
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Box<dyn Univariate>>> {
        if !self.forecasts {
            return Err(unsupported(NOT_CONJUGATE));
        }
        Ok(vec![self.group()?.predictive(row.size)?])
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        independent_draws(self, 1, count, rng)
    }
}

impl FamilyPosterior for Member {
    fn prior(&self) -> Belief {
        Belief {
            family: "population".to_owned(),
            ..Belief::default()
        }
    }

    fn data_weight(&self) -> Answer<Option<f64>> {
        Ok(Some(1.0 - self.group()?.shrinkage()))
    }

    fn mle(&self) -> Option<Vec<f64>> {
        Some(vec![self.raw?])
    }

    fn life(&self, failed: Option<f64>) -> Option<Arc<dyn Univariate>> {
        let rate = self.has_lives.then(|| self.marginal(0).ok())??;
        let factor = failed
            .map_or(Ok(1.0), |failed| Gamma::new(1.0, 1.0)?.quantile(failed))
            .ok()?;
        let hints = Vec::from_iter(
            rate.landmarks()
                .into_iter()
                .map(|rate| (factor / rate).ln()),
        );
        let ln_density = |ln_life: f64| Ok(rate.ln_density(factor * (-ln_life).exp()) - ln_life);
        let table = Tabulated::within(1e-7, Interval::REAL, &hints, ln_density).ok()?;
        Some(Arc::new(
            table
                .onto(Interval::POSITIVE)
                .ok()?
                .with_moments(None, None),
        ))
    }
}
