//! `--split`: a cell holds any number of labels, as the answers to "tick all that apply" do.
//!
//! The labels' proportions need not add up to one, so each is a Beta–binomial of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use conjugate_distributions::{self as distributions, BetaBinomial, Conjugate, Univariate};
use conjugate_spec::Field;
use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::datum::Next;
use super::entry::Entry;
use super::fit::Form;
use super::labels::{MOST_CATEGORIES, in_order};
use super::posterior::FamilyPosterior;
use super::{answers, prior};
use crate::fit::Fitted;
use crate::model::{Model, Summarize};
use crate::plan::Plan;
use crate::posterior::{Answer, NewRow, Posterior, independent_draws};
use crate::results::{Belief, Hyperparameter};
use crate::rows::{Role, Rows, Sample};

/// Refuses `labels` that look like lists of choices. The sign is a part of one that is also a label
/// by itself, or that starts one list and comes later in another. "Yes, often" and "Yes, rarely" show neither.
pub fn refuse_lists(plan: &Plan<'_>, labels: &[&String]) -> Result<()> {
    for separator in [",", ";", "|"] {
        let lists = labels
            .iter()
            .map(|label| Vec::from_iter(choices(label, separator)));
        let lists = Vec::from_iter(lists);
        let firsts = BTreeSet::from_iter(lists.iter().filter_map(|list| list.first()));
        let is_alone = |choice: &&str| labels.iter().any(|label| label == choice);
        let shows_choices = |list: &Vec<&str>| {
            list.len() > 1
                && (is_alone(&list[0]) || list[1..].iter().any(|later| firsts.contains(later)))
        };
        if let Some(position) = lists.iter().position(shows_choices) {
            let split = plan.name(Field::Split);
            return Err(Error::data(format!(
                "\"{}\" looks like several choices in one cell; pass {split} '{separator}' to give each choice its own proportion, or {split} none if it is one label",
                labels[position]
            )));
        }
    }
    Ok(())
}

fn choices<'a>(cell: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    let parts = cell.split(separator).map(str::trim);
    parts.filter(|choice| !choice.is_empty())
}

pub struct Choices<'a> {
    pub plan: &'a Plan<'a>,
    pub separator: &'a str,
    pub entry: Entry,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ticks {
    /// The weight of all the rows.
    rows: f64,
    /// The weight of those that have each label.
    labels: BTreeMap<String, f64>,
}

impl Choices<'_> {
    fn count(
        &self,
        ticks: &mut Ticks,
        label: &str,
        weight: f64,
    ) -> std::result::Result<(), String> {
        let declared = &self.plan.spec.assumptions.categories;
        if !declared.is_empty() && !declared.iter().any(|own| own == label) {
            let all = declared.join(", ");
            return Err(format!("`{label}` is not one of the categories {all}"));
        }
        *ticks.labels.entry(label.to_owned()).or_default() += weight;
        match ticks.labels.len() > MOST_CATEGORIES {
            true => Err(format!(
                "there are more choices than the limit of {MOST_CATEGORIES}"
            )),
            false => Ok(()),
        }
    }
}

impl Summarize for Choices<'_> {
    type Statistics = Ticks;

    fn y_kind(&self) -> Kind {
        Kind::Label
    }

    fn empty(&self) -> Result<Ticks> {
        let declared = self.plan.spec.assumptions.categories.iter();
        Ok(Ticks {
            rows: 0.0,
            labels: declared.map(|label| (label.clone(), 0.0)).collect(),
        })
    }

    fn add(&self, ticks: &mut Ticks, rows: &Rows) -> std::result::Result<(), Refusal> {
        for (row, &cell) in rows.column(Role::Y).unwrap_or_default().iter().enumerate() {
            let refusal = |role, cause| Refusal {
                row: Some(row),
                columns: rows.positions(&[role]),
                cause,
            };
            let weight = rows.weight(row);
            if weight < 0.0 {
                let cause = format!("a weight cannot be negative, but is {weight}");
                return Err(refusal(Role::Weight, cause));
            }
            ticks.rows += weight;
            for label in
                BTreeSet::from_iter(choices(&rows.categories[cell as usize], self.separator))
            {
                (self.count(ticks, label, weight)).map_err(|cause| refusal(Role::Y, cause))?;
            }
        }
        Ok(())
    }

    fn merge(&self, ticks: &mut Ticks, other: &Ticks) -> Result<()> {
        ticks.rows += other.rows;
        let mut labels = other.labels.iter();
        let counted = labels.try_for_each(|(label, &weight)| self.count(ticks, label, weight));
        counted.map_err(Error::data)
    }
}

impl Model for Choices<'_> {
    fn align(&self, groups: &mut [Ticks]) -> Result<()> {
        let labels = groups.iter().flat_map(|ticks| ticks.labels.keys().cloned());
        let labels = BTreeSet::from_iter(labels);
        for ticks in groups {
            for label in &labels {
                ticks.labels.entry(label.clone()).or_default();
            }
        }
        Ok(())
    }

    fn fit(&self, ticks: &Ticks, sample: Sample) -> Result<Fitted> {
        let names = in_order(&self.plan.spec.assumptions.categories, ticks.labels.keys());
        if names.is_empty() {
            return Err(Error::data("no row has any choice"));
        }
        let (before_data, prior_name) = prior::model(self.plan, BetaBinomial, &[])?;
        let proportion = |name: &String| {
            let (mut model, ticked) = (before_data.clone(), ticks.labels[name]);
            let rows = [((1, 1), ticked), ((0, 1), (ticks.rows - ticked).max(0.0))];
            model.merge(&BetaBinomial.summarize_weighted(rows)?)?;
            Ok(model)
        };
        let each = names.iter().map(proportion).collect::<Result<_>>()?;
        let facts = answers::Facts {
            form: Form::Choices,
            names,
            has_categories: true,
            prior_name,
            next: Next::Trials,
            entry: self.entry,
            pair: BetaBinomial.into(),
        };
        // A row is no single observation, so the checks of rows have nothing to read.
        let sample = Sample {
            total: sample.total,
            groups: sample.groups,
            ..Sample::default()
        };
        answers::answer(self.plan, Arc::new(Proportions(each)), facts, sample)
    }

    fn commensurate(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
}

/// Each label's posterior. They share a prior and their rows, and there is at least one.
struct Proportions(Vec<distributions::Model<BetaBinomial>>);

impl Posterior for Proportions {
    fn marginal(&self, index: usize) -> Answer<Box<dyn Univariate>> {
        self.0[index].marginal(0)
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Box<dyn Univariate>>> {
        let each = self
            .0
            .iter()
            .map(|model| Ok(model.predictives(row.size)?.remove(0)));
        each.collect()
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        independent_draws(self, self.0.len(), count, rng)
    }
}

impl FamilyPosterior for Proportions {
    fn prior(&self) -> Belief {
        FamilyPosterior::prior(&self.0[0])
    }

    fn belief(&self) -> Answer<Belief> {
        let each = self
            .0
            .iter()
            .map(FamilyPosterior::belief)
            .collect::<Answer<Vec<_>>>()?;
        let mut whole = each[0].clone();
        for (index, (_, value)) in whole.values.iter_mut().enumerate() {
            *value = Hyperparameter::Vector(each.iter().map(|one| one.numbers()[index]).collect());
        }
        Ok(whole)
    }

    fn prior_marginal(&self, index: usize) -> Option<Box<dyn Univariate>> {
        self.0[index].prior_marginal(0)
    }

    fn data_weight(&self) -> Answer<Option<f64>> {
        self.0[0].data_weight().map(Some)
    }

    fn mle(&self) -> Option<Vec<f64>> {
        self.0.iter().map(|model| Some(model.mle()?[0])).collect()
    }

    fn ln_bayes_factor(&self, index: usize, value: f64) -> Answer<Option<f64>> {
        self.0[index].ln_marginal_bayes_factor(0, value)
    }
}
