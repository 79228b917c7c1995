//! A spec that has met its data.

use std::fmt::{self, Debug};
use std::path::Path;
use std::sync::Arc;

use conjugate_analysis::Outcome;
use conjugate_distributions::Univariate;
use conjugate_study::Study;

use crate::data::Data;
use crate::error::{Error, Result};
#[cfg(feature = "write")]
use crate::files::saved::Targets;
use crate::outcome;
#[cfg(feature = "pages")]
use crate::page::{Language, Page, Text};
use crate::posterior::Posterior;
use crate::spec::{InCode, Spec};
use crate::warning::Warning;

/// Fits the model that `spec` states, answers its questions, and checks it against the rows.
///
/// The work runs on rayon's threads, and the same input gives the same result on any number of them.
///
/// # Example
/// ```
/// use conjugate::{Data, Spec};
///
/// let counts = Data::bytes("counts.csv", "clicks,seconds\n21,10\n17,10\n19,7.5\n");
/// let fit = conjugate::fit(&Spec::new("gamma-poisson").y("clicks").exposure("seconds"), counts)?;
/// // Under Jeffreys' prior, the rate's posterior is Gamma(57.5, 27.5).
/// assert!((fit.parameter("rate")?.mean().unwrap() - 57.5 / 27.5).abs() < 1e-12);
/// # Ok::<(), conjugate::Error>(())
/// ```
///
/// # Errors
/// If the spec makes no sense, a table cannot be read, or the rows leave no proper posterior. It is also
/// an error if the grid that checks the arithmetic disagrees with it.
pub fn fit(spec: &Spec, data: Data) -> Result<Fit> {
    let study = spec.study(data.names());
    let outcome = outcome::of(&study.analyses[0], data.tables(), &data.files(), &InCode)
        .map_err(Error::new)?;
    outcome::confirm(&outcome).map_err(Error::new)?;
    Ok(Fit { study, outcome })
}

/// Everything that [`fit`] found.
pub struct Fit {
    study: Study,
    outcome: Outcome,
}

impl Fit {
    /// The posterior of a model without groups.
    ///
    /// # Errors
    /// If there are groups, each of which has [its own](Self::group).
    pub fn posterior(&self) -> Result<Posterior<'_>> {
        let only = self
            .posteriors()
            .next()
            .filter(|first| first.group().is_none());
        only.ok_or_else(|| {
            Error::of_spec(format!(
                "each group has its own posterior; {}",
                self.list_groups()
            ))
        })
    }

    /// The posterior of the group with this label.
    ///
    /// # Errors
    /// If there is no such group, or its rows were too few to be fitted.
    pub fn group(&self, label: &str) -> Result<Posterior<'_>> {
        let found = self.posteriors().find(|one| one.group() == Some(label));
        found.ok_or_else(|| {
            Error::of_spec(format!(
                "there is no group `{label}`; {}",
                self.list_groups()
            ))
        })
    }

    /// The one posterior, or each group's in order of appearance.
    pub fn posteriors(&self) -> impl Iterator<Item = Posterior<'_>> {
        let each = self.outcome.results.inferences().enumerate();
        each.map(|(position, (group, inference))| Posterior {
            outcome: &self.outcome,
            position,
            group,
            inference,
        })
    }

    /// Short for [`posterior`](Self::posterior) and then [`Posterior::parameter`].
    ///
    /// # Errors
    /// As for those two.
    pub fn parameter(&self, name: &str) -> Result<Arc<dyn Univariate>> {
        self.posterior()?.parameter(name)
    }

    /// How many rows the fit rests on.
    pub fn rows(&self) -> u64 {
        self.outcome.results.rows
    }

    /// The reasons to doubt the result. Read them before you rely on it.
    pub fn warnings(&self) -> impl Iterator<Item = Warning<'_>> {
        self.outcome.results.warnings.iter().map(Warning)
    }

    /// All the results, with the answers to the spec's questions and the comparisons of its groups. They are
    /// what `report fit --json` prints, but for the warnings' messages, which only a page has.
    pub fn results(&self) -> serde_json::Value {
        serde_json::to_value(&self.outcome.results).expect("every key of the results is text")
    }

    /// If the spec has the option `save`: that path, and the bytes to write there.
    pub fn saved(&self) -> Option<(&Path, &[u8])> {
        self.outcome
            .to_save
            .as_ref()
            .map(|(path, bytes)| (path.as_path(), bytes.as_slice()))
    }

    /// Writes what is [to be saved](Self::saved), if anything, all at once.
    ///
    /// # Errors
    /// If it cannot be written, or would replace a file that is no saved fit.
    #[cfg(feature = "write")]
    pub fn save(&self) -> Result<()> {
        let targets = Targets::check(std::slice::from_ref(&self.study));
        let saved = targets.and_then(|own| own.save(Vec::from_iter(self.outcome.to_save.clone())));
        saved.map_err(Error::new)
    }

    /// The answer and the results in words, without the work of any figure.
    ///
    /// # Errors
    /// As for [`page`](Self::page).
    #[cfg(feature = "pages")]
    pub fn text(&self, language: Language) -> Result<Text> {
        Text::new(&self.study, &self.outcome, language).map_err(Error::new)
    }

    /// The page that explains the result, with its figures.
    ///
    /// # Example
    /// ```
    /// use conjugate::{Column, Data, Language, Spec};
    ///
    /// let tosses = Data::columns([("heads", Column::from([true, false, true, true]))])?;
    /// let page = conjugate::fit(&Spec::new("beta-bernoulli").y("heads"), tosses)?.page(Language::English)?;
    /// assert!(page.answer()[0].contains("95% probability"));
    /// assert!(page.html().contains("<svg"));
    /// # Ok::<(), conjugate::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the spec labels a name, or asks for a figure, that the fit does not have.
    #[cfg(feature = "pages")]
    pub fn page(&self, language: Language) -> Result<Page> {
        Page::new(&self.study, &self.outcome, language).map_err(Error::new)
    }

    fn list_groups(&self) -> String {
        const MOST_NAMED: usize = 20;
        let mut labels = Vec::from_iter(self.posteriors().filter_map(|one| one.group()));
        if labels.len() > MOST_NAMED {
            labels.splice(MOST_NAMED.., ["…"]);
        }
        match labels.is_empty() {
            true => "the spec has no `group`".to_owned(),
            false => format!("the groups are {}", labels.join(", ")),
        }
    }
}

impl Debug for Fit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Fit");
        fields
            .field("model", &self.study.name)
            .field("rows", &self.rows())
            .finish_non_exhaustive()
    }
}
