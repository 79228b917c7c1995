//! Everything that one analysis found.

use conjugate_world::File;

use crate::census::Census;
use crate::compare::Leading;
use crate::fit::{Fit, Subject};
use crate::results::{Results, Source};
use crate::rows::Role;
use crate::setup::Setup;

pub struct Outcome {
    pub results: Results,
    /// One for each of [`Results::inferences`], so at least one.
    pub fits: Vec<Fit>,
    /// Set with two or more groups.
    pub leading: Option<Leading>,
    pub setup: Setup,
    pub sources: Vec<Source>,
    pub census: Option<Census>,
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
            Fit::Family(fit) => {
                !fit.has_categories
                    && fit
                        .view
                        .marginals
                        .iter()
                        .any(|marginal| marginal.name == name)
            }
            Fit::Regression(_) => {
                matches!(
                    name,
                    "intercept" | "sigma" | "mean" | "rho" | "noise_ratio" | "tau"
                ) && !self.setup.names(Role::X).iter().any(|input| input == name)
            }
        }
    }

    /// Every parameter, column and group.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let of_inferences = self.results.inferences().flat_map(|(group, inference)| {
            inference
                .parameters
                .iter()
                .map(|one| one.name.as_str())
                .chain(group)
        });
        of_inferences.chain(self.setup.columns.values().flatten().map(String::as_str))
    }
}
