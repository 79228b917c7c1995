//! Everything that one analysis found.

use std::sync::Arc;

use conjugate_distributions::Univariate;
use conjugate_spec::Spec;
use conjugate_table::Kind;
use conjugate_world::File;

use crate::fit::{Fit, Subject};
use crate::pool::Pool;
use crate::questions::compare::Leading;
use crate::response_totals::ResponseTotals;
use crate::results::{Results, Source, Spread};
use crate::rows::Role;
use crate::setup::Setup;

pub struct Outcome {
    /// What was fitted. After a repair it is not what the analysis states.
    pub spec: Spec,
    pub results: Results,
    /// After a repair, the outcome of the model as it was stated.
    pub as_stated: Option<Box<Outcome>>,
    /// The outcome of a remedy that changes the question.
    pub alternative: Option<Box<Outcome>>,
    /// How the cells of `y` were read.
    pub(crate) y_kind: Kind,
    /// One for each of [`Results::inferences`], so at least one.
    pub fits: Vec<Fit>,
    /// For each fit, the distribution of each quantity that the spec asked to derive.
    pub derived: Vec<Vec<Arc<dyn Univariate>>>,
    /// Set with two or more groups.
    pub leading: Option<Leading>,
    /// Set under `--pool`.
    pub pool: Option<Pool>,
    pub setup: Setup,
    pub sources: Vec<Source>,
    pub response_totals: Option<ResponseTotals>,
    /// Whether the results are those of the prior alone.
    pub has_no_data: bool,
    /// The quantity that the model is about, and those that share its unit.
    pub commensurate: Vec<String>,
    /// The file and the text for `--save`.
    pub to_save: Option<File>,
}

impl Outcome {
    /// Each fit with its results, and its group's name.
    pub fn subjects(&self) -> impl Iterator<Item = (Option<&str>, Subject<'_>)> {
        let pairs = self.fits.iter().zip(self.results.inferences());
        pairs.filter_map(|(fit, (group, inference))| Some((group, Subject::new(fit, inference)?)))
    }

    /// Whether a parameter's name is the model's word for it, and not a column's or a category's.
    pub fn is_named_by_model(&self, name: &str) -> bool {
        match &self.fits[0] {
            _ if self.is_requested(name) => false,
            Fit::Family(fit) => {
                let is_pooled = self
                    .pool
                    .as_ref()
                    .is_some_and(|pool| pool.names().any(|own| own == name));
                let mut names = fit
                    .view
                    .marginals
                    .iter()
                    .map(|marginal| marginal.name.as_str());
                !fit.has_categories && names.any(|own| own == name)
                    || is_pooled
                    || self.is_derived(name)
            }
            Fit::Hypotheses => false,
            Fit::Regression(_) => {
                matches!(
                    name,
                    "intercept"
                        | "sigma"
                        | "mean"
                        | "rho"
                        | "noise_ratio"
                        | "tau"
                        | "shape"
                        | "strength"
                ) && !self.setup.names(Role::X).iter().any(|input| input == name)
            }
        }
    }

    /// The sd between groups or the correlation that a parameter of this name is.
    pub fn spread(&self, name: &str) -> Option<&Spread> {
        let mut spreads = self.fits[0].regression()?.spreads().iter();
        spreads.find(|spread| spread.name() == name)
    }

    /// Whether a quantity is derived from a family's parameters, and so has the unit of the data.
    pub fn is_derived(&self, name: &str) -> bool {
        let family = self.fits[0].family();
        family.is_some_and(|fit| fit.derives(name)) && !self.is_requested(name)
    }

    /// Whether the spec asked to derive a quantity of this name.
    pub fn is_requested(&self, name: &str) -> bool {
        let first = self.results.inferences().next();
        first.is_some_and(|(_, inference)| inference.requested().any(|one| one.name == name))
    }

    /// The distribution of one fit's parameter or derived quantity, by its position among those.
    pub fn distribution(&self, fit: usize, index: usize) -> Option<Arc<dyn Univariate>> {
        let (_, inference) = self.results.inferences().nth(fit)?;
        let Some(index) = index.checked_sub(inference.parameters.len()) else {
            return Some(self.fits[fit].marginal(index));
        };
        let own = self.fits[fit]
            .family()
            .into_iter()
            .flat_map(|own| &own.derived);
        own.map(|(_, distribution)| distribution)
            .chain(&self.derived[fit])
            .nth(index)
            .cloned()
    }

    /// Every parameter, derived quantity, column and group.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let of_inferences = self.results.inferences().flat_map(|(group, inference)| {
            inference
                .estimates()
                .chain(inference.requested())
                .map(|one| one.name.as_str())
                .chain(group)
        });
        of_inferences.chain(self.setup.columns.values().flatten().map(String::as_str))
    }
}
