//! Extra noise in a family: each row has a rate, a proportion or a true value of its own.
//!
//! That is pooling with a group for each row, of which only the population is of interest. Counts
//! repeat, so equal rows are tallied, and a long table takes no longer than its distinct rows.

use std::collections::HashMap;
use std::sync::Arc;

use conjugate_distributions::{AnyPair, AnyStats, Conjugate};
use conjugate_pooling::Pooled;
use conjugate_spec::Field;
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::answers::{self, Facts};
use super::datum::{Datum, weighted};
use super::entry::Entry;
use super::fit::Form;
use super::model::Family;
use super::pooling;
use super::population_prior::{self, Assumed};
use super::posterior::FamilyPosterior;
use crate::fit::Fitted;
use crate::job::Job;
use crate::model::{Model, Summarize};
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::posterior::{Answer, Distribution, NewRow, Posterior, unsupported};
use crate::results::Belief;
use crate::rows::{Role, Rows, Sample};
use crate::saved::damaged;

pub const PAIRS: [&str; 3] = ["beta-binomial", "gamma-poisson", "normal-normal"];

const MOST_TALLIES: usize = 10_000;

pub fn run<C: Conjugate<Datum: Datum, Stats: Into<AnyStats>> + Into<AnyPair>>(
    mut job: Job<'_>,
    pair: C,
    entry: Entry,
) -> Result<Outcome> {
    let (plan, any): (_, AnyPair) = (job.plan, pair.clone().into());
    job.setup.noise = plan.spec.assumptions.noise;
    let size = [Role::Trials, Role::Exposure, Role::Sigma]
        .into_iter()
        .find(|role| C::Datum::REQUIRED.contains(role) || C::Datum::OPTIONAL.contains(role));
    let is_sized = [Role::Trials, Role::Exposure]
        .into_iter()
        .any(|role| job.setup.has(role));
    if !is_sized && plan.spec.questions.next.is_some_and(|next| next != 1.0) {
        return Err(plan.blame(
            Field::Next,
            "under extra noise, rows are forecast one at a time",
        ));
    }
    if !plan.moments.is_empty() {
        return Err(plan.blame(
            Field::Given,
            "extra noise is learned from single rows, and not from their summary",
        ));
    }
    let assumed = population_prior::of(plan, &any, &any.parameter_names()[0])?;
    let family = Family::gathering(plan, pair.clone(), entry);
    job.run(&Extra {
        family,
        plan,
        pair,
        size: size.unwrap_or(Role::Exposure),
        assumed,
        entry,
    })
}

struct Extra<'a, C: Conjugate> {
    family: Family<'a, C>,
    plan: &'a Plan<'a>,
    pair: C,
    /// The role of the column that a row has beside its `y`.
    size: Role,
    assumed: Assumed,
    entry: Entry,
}

/// The distinct rows, in order of appearance.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tallies {
    tallies: Vec<Tally>,
    #[serde(skip)]
    positions: HashMap<(u64, Option<u64>), usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tally {
    y: f64,
    /// Its trials, exposure or error, if a column gives that.
    size: Option<f64>,
    times: u64,
}

impl<C: Conjugate> Extra<'_, C> {
    fn count(&self, all: &mut Tallies, tally: Tally) -> std::result::Result<(), String> {
        let key = (tally.y.to_bits(), tally.size.map(f64::to_bits));
        // The library takes measurements one by one, and each keeps its place in a forest plot.
        let (copies, times) = if self.entry.has_counts {
            (tally.times.min(1), tally.times)
        } else {
            (tally.times, 1)
        };
        for _ in 0..copies {
            if let Some(&position) = all.positions.get(&key).filter(|_| self.entry.has_counts) {
                all.tallies[position].times = all.tallies[position].times.saturating_add(times);
            } else if all.tallies.len() == MOST_TALLIES {
                return Err(format!(
                    "under extra noise the limit is {MOST_TALLIES} different rows"
                ));
            } else {
                all.positions.insert(key, all.tallies.len());
                all.tallies.push(Tally { times, ..tally });
            }
        }
        Ok(())
    }
}

impl<C: Conjugate<Datum: Datum>> Summarize for Extra<'_, C> {
    type Statistics = Tallies;

    fn y_kind(&self) -> Kind {
        self.family.y_kind()
    }

    fn empty(&self) -> Result<Tallies> {
        Ok(Tallies::default())
    }

    fn add(&self, all: &mut Tallies, rows: &Rows) -> std::result::Result<(), Refusal> {
        // A bad row is found now, while its line is known.
        self.family.add(&mut C::Stats::default(), rows)?;
        for (row, &y) in rows.columns[0].iter().enumerate() {
            let (size, weight) = (rows.cell(self.size, row), rows.weight(row));
            let counted = match weight.fract() {
                0.0 => self.count(
                    all,
                    Tally {
                        y,
                        size,
                        times: weight as u64,
                    },
                ),
                _ => Err(format!(
                    "under extra noise a weight counts whole rows, so it cannot be {weight}"
                )),
            };
            counted.map_err(|cause| Refusal {
                row: Some(row),
                columns: Vec::new(),
                cause,
            })?;
        }
        Ok(())
    }

    fn merge(&self, all: &mut Tallies, later: &Tallies) -> Result<()> {
        later
            .tallies
            .iter()
            .try_for_each(|&tally| self.count(all, tally))
            .map_err(Error::data)
    }
}

impl<C: Conjugate<Datum: Datum, Stats: Into<AnyStats>> + Into<AnyPair>> Model for Extra<'_, C> {
    fn fit(&self, all: &Tallies, sample: Sample) -> Result<Fitted> {
        let statistics = |tally: &Tally| {
            let mut row = Rows::default().with_column(Role::Y, vec![tally.y]);
            if let Some(size) = tally.size {
                row = row.with_column(self.size, vec![size]);
            }
            let data = weighted::<C::Datum>(&row).map(|(datum, _)| datum);
            Ok((self.pair.summarize(data).map_err(damaged)?, tally.times))
        };
        let tallies = all
            .tallies
            .iter()
            .map(statistics)
            .collect::<Result<Vec<_>>>()?;
        let pooled = Pooled::fit_tallies(self.pair.clone(), tallies, &self.assumed.prior)
            .map_err(|error| pooling::failure(self.plan, error))?;
        let facts = Facts {
            form: Form::Extra,
            names: vec![
                self.pair.parameter_names().remove(0),
                pooled.population_names()[1].to_owned(),
            ],
            has_categories: false,
            prior_name: self.assumed.belief.name.is_some().then_some("default"),
            next: C::Datum::NEXT,
            entry: self.entry,
            pair: self.pair.clone().into(),
        };
        answers::answer(
            self.plan,
            Arc::new(Population {
                pooled,
                assumed: self.assumed.clone(),
            }),
            facts,
            sample,
        )
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        let mut names = self.family.commensurate(y);
        names.push("sd".to_owned());
        names
    }
}

/// Its parameters are the mean over the rows, and their spread.
struct Population {
    pooled: Pooled,
    assumed: Assumed,
}

impl Posterior for Population {
    fn marginal(&self, index: usize) -> Answer<Distribution> {
        self.pooled
            .population(self.pooled.population_names()[index])
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Distribution>> {
        Ok(vec![self.pooled.new_group().predictive(row.size)?])
    }

    fn draws(&self, _: usize, _: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        Err(unsupported(
            "under extra noise a family has no joint draws, so a quantity must only rise or only fall with one parameter",
        ))
    }

    fn ln_evidence(&self) -> Answer<Option<f64>> {
        Ok(self.pooled.ln_evidence())
    }
}

impl FamilyPosterior for Population {
    fn prior(&self) -> Belief {
        self.assumed.belief.clone()
    }

    fn prior_marginal(&self, index: usize) -> Option<Distribution> {
        Some(Box::new(self.assumed.marginals.get(index)?.clone()?))
    }

    fn data_weight(&self) -> Answer<Option<f64>> {
        Ok(None)
    }

    fn at(&self, _: &AnyPair, _: &[f64]) -> Answer<(AnyPair, Vec<f64>)> {
        Err(unsupported(
            "under extra noise each row has a distribution of its own",
        ))
    }

    fn population(&self) -> Option<&Pooled> {
        Some(&self.pooled)
    }
}
