//! `dirichlet-categorical`, whose categories are known only once every row has been read.

use std::collections::{BTreeMap, BTreeSet};

use conjugate_distributions::{CategoryStats, Conjugate, DirichletCategorical};
use conjugate_spec::Field;

use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result};

use super::choices::{Choices, refuse_lists};
use super::entry::Entry;
use super::labels::{MOST_CATEGORIES, in_order};
use super::model::Family;
use super::register;
use crate::fit::Fitted;
use crate::job::Job;
use crate::listing::Listing;
use crate::model::{Model, Summarize};
use crate::plan::Plan;
use crate::rows::{Role, Rows, Sample};
use crate::setup::NO_SPLIT;

pub fn listing(entry: Entry) -> Listing {
    let run = move |mut job: Job<'_>| {
        let plan = job.plan;
        let declared = plan.spec.assumptions.categories.clone();
        if BTreeSet::from_iter(&declared).len() < declared.len() {
            return Err(plan.blame(Field::Categories, "a category is named twice"));
        }
        if let Some(separator) = plan
            .spec
            .reading
            .split
            .as_deref()
            .filter(|&own| own != NO_SPLIT)
        {
            job.setup.has_lists = true;
            return job.run(&Choices {
                plan,
                separator,
                entry,
            });
        }
        job.run(&Categorical {
            plan,
            declared,
            entry,
        })
    };
    register::listing(
        &DirichletCategorical::new(2).expect("2 is a valid number of categories"),
        &[],
        entry,
        Box::new(run),
    )
}

struct Categorical<'a> {
    plan: &'a Plan<'a>,
    declared: Vec<String>,
    entry: Entry,
}

/// The total weight of each label.
type Totals = BTreeMap<String, f64>;

impl Categorical<'_> {
    /// The family over the categories that are now known, with their names and counts.
    fn family(
        &self,
        totals: &Totals,
    ) -> Result<(Family<'_, DirichletCategorical>, Vec<String>, CategoryStats)> {
        let names = in_order(&self.declared, totals.keys());
        if !(2..=MOST_CATEGORIES).contains(&names.len()) {
            return Err(Error::data(format!(
                "there must be 2 to {MOST_CATEGORIES} categories, not {}; `categories` can name those not seen",
                names.len()
            )));
        }
        let pair = DirichletCategorical::new(names.len())?;
        let stats = pair.summarize_weighted(names.iter().map(|name| totals[name]).enumerate())?;
        let family = Family::new(self.plan, pair, names.clone(), self.entry)?;
        Ok((family, names, stats))
    }

    fn count(
        &self,
        totals: &mut Totals,
        label: &String,
        weight: f64,
    ) -> std::result::Result<(), String> {
        if weight < 0.0 {
            return Err(format!("a weight cannot be negative, but is {weight}"));
        }
        if let Some(total) = totals.get_mut(label) {
            *total += weight;
        } else if !self.declared.is_empty() && !self.declared.contains(label) {
            return Err(format!(
                "`{label}` is not one of the categories {}",
                self.declared.join(", ")
            ));
        } else if totals.len() == MOST_CATEGORIES {
            return Err(format!(
                "there are more categories than the limit of {MOST_CATEGORIES}"
            ));
        } else {
            totals.insert(label.clone(), weight);
        }
        Ok(())
    }
}

impl Summarize for Categorical<'_> {
    type Statistics = Totals;

    fn y_kind(&self) -> Kind {
        Kind::Label
    }

    fn empty(&self) -> Result<Totals> {
        Ok(self
            .declared
            .iter()
            .map(|label| (label.clone(), 0.0))
            .collect())
    }

    fn add(&self, totals: &mut Totals, rows: &Rows) -> std::result::Result<(), Refusal> {
        super::datum::weighted::<usize>(rows)
            .enumerate()
            .try_for_each(|(row, (category, weight))| {
                let columns =
                    || rows.positions(&[if weight < 0.0 { Role::Weight } else { Role::Y }]);
                self.count(totals, &rows.categories[category], weight)
                    .map_err(|cause| Refusal {
                        row: Some(row),
                        columns: columns(),
                        cause,
                    })
            })
    }

    fn merge(&self, totals: &mut Totals, other: &Totals) -> Result<()> {
        other
            .iter()
            .try_for_each(|(label, &weight)| self.count(totals, label, weight))
            .map_err(Error::data)
    }
}

impl Model for Categorical<'_> {
    fn align(&self, groups: &mut [Totals]) -> Result<()> {
        let labels: BTreeSet<_> = groups
            .iter()
            .flat_map(|totals| totals.keys().cloned())
            .collect();
        for totals in groups {
            labels
                .iter()
                .for_each(|label| *totals.entry(label.clone()).or_default() += 0.0);
        }
        // The user has said what the labels are, now or when the fit was saved.
        let is_settled = self.plan.spec.reading.split.is_some()
            || !self.declared.is_empty()
            || self.plan.is_resumed();
        match is_settled {
            true => Ok(()),
            false => refuse_lists(self.plan, &Vec::from_iter(&labels)),
        }
    }

    fn fit(&self, totals: &Totals, mut sample: Sample) -> Result<Fitted> {
        let (family, names, stats) = self.family(totals)?;

        let positions: Vec<_> = sample
            .rows
            .categories
            .iter()
            .map(|label| {
                names
                    .iter()
                    .position(|name| name == label)
                    .unwrap_or_default()
            })
            .collect();
        sample.rows.columns[0]
            .iter_mut()
            .for_each(|cell| *cell = positions[*cell as usize] as f64);
        family.fit(&stats, sample)
    }

    fn ln_evidence(&self, totals: &Totals) -> Option<f64> {
        let (family, _, stats) = self.family(totals).ok()?;
        family.ln_evidence(&stats)
    }

    fn commensurate(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
}
