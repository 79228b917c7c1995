//! From a study's options and its rows to results. Nothing here knows a language or a format.

mod compare;
mod family;
mod grid;
mod pass;
mod questions;
mod regression;
mod rows;
mod saved;
mod setup;

use std::path::PathBuf;
use std::sync::Arc;

use conjugate_distributions::Univariate;
use rayon::prelude::*;

pub use self::compare::Leading;
pub use self::family::{FamilyFit, Link, Marginal, Next, View, simplex};
pub use self::grid::Overlay;
use self::pass::{Pass, Summarize};
pub use self::regression::{Curve, RegressionFit};
pub use self::rows::Role;
use self::rows::Rows;
use self::saved::Saved;
use self::setup::Setup;
pub use self::setup::Signature;
use crate::error::{Error, Result};
use crate::results::{FORMAT, Inference, Quantity, Results, Source, Warning};
use crate::study::Analysis;

/// A check of the data warns when its p-value is below this.
const ALARM: f64 = 0.01;

pub struct Outcome {
    pub results: Results,
    /// One for each of [`Results::inferences`].
    pub fits: Vec<Fit>,
    /// Set with two or more groups.
    pub leading: Option<Leading>,
    pub setup: Setup,
    pub sources: Vec<Source>,
    /// The quantity that the model is about, and those that share its unit.
    pub commensurate: Vec<String>,
    /// The file and the text for `--save`.
    pub to_save: Option<(PathBuf, String)>,
}

/// What figures need of a fit beyond its results.
pub enum Fit {
    Family(Box<FamilyFit>),
    Regression(Box<RegressionFit>),
}

impl Fit {
    pub fn family(&self) -> Option<&FamilyFit> {
        match self {
            Self::Family(fit) => Some(fit),
            Self::Regression(_) => None,
        }
    }

    pub fn overlays(&self) -> &[Overlay] {
        match self {
            Self::Family(fit) => &fit.overlays,
            Self::Regression(fit) => &fit.overlays,
        }
    }

    fn posterior(&self, parameter: usize) -> Arc<dyn Univariate> {
        Arc::clone(match self {
            Self::Family(fit) => &fit.view.marginals[parameter].posterior,
            Self::Regression(fit) => &fit.marginals[parameter],
        })
    }

    /// The parameter by which groups are ranked: a line's slope, or else the first.
    fn main_parameter(&self) -> usize {
        match self {
            Self::Family(_) => 0,
            Self::Regression(fit) => fit.slope.unwrap_or(0),
        }
    }
}

impl Outcome {
    /// Whether a parameter's name is the model's word for it, and not a column's or a category's.
    pub fn is_named_by_model(&self, name: &str) -> bool {
        match self.fits.first() {
            Some(Fit::Family(fit)) => {
                !fit.has_categories
                    && fit
                        .view
                        .marginals
                        .iter()
                        .any(|marginal| marginal.name == name)
            }
            _ => {
                matches!(name, "intercept" | "sigma")
                    && !self.setup.names(Role::X).iter().any(|input| input == name)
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

/// A model that can answer a study's questions from its statistics.
trait Model: Summarize<Statistics: Send + Sync> + Sync {
    /// Makes the groups' statistics comparable, once all rows are in.
    fn align(&self, _groups: &mut [&mut Self::Statistics]) {}

    fn fit(&self, statistics: &Self::Statistics, sample: Sample) -> Result<Fitted>;

    /// See [`Outcome::commensurate`].
    fn commensurate(&self, y: &str) -> Vec<String>;
}

/// The rows that were kept of one group.
struct Sample {
    rows: Rows,
    /// Whether they are all that the statistics hold.
    is_whole: bool,
    /// Whether they were drawn from all of those, as they are unless a fit was resumed.
    is_representative: bool,
}

struct Fitted {
    fit: Fit,
    inference: Inference,
    warnings: Vec<Warning>,
}

/// What every model starts from.
struct Job<'a> {
    analysis: &'a Analysis,
    setup: Setup,
    resumed: Vec<(Saved<serde_json::Value>, Source)>,
}

/// A model as `report families` lists it.
pub struct Listing {
    pub name: &'static str,
    pub signature: Signature,
    /// The names of its parameters, unless they come from the data.
    pub parameters: Vec<String>,
    /// Each way to give a prior: a name, or keys such as `a=,b=`.
    pub priors: Vec<String>,
    pub default_prior: &'static str,
    run: Run,
}

type Run = Box<dyn Fn(Job<'_>) -> Result<Outcome>>;

pub fn models() -> Vec<Listing> {
    family::listings()
        .into_iter()
        .chain([regression::listing()])
        .collect()
}

pub fn analyse(analysis: &Analysis) -> Result<Outcome> {
    let models = models();
    let Some(listing) = models.iter().find(|listing| listing.name == analysis.model) else {
        let known: Vec<_> = models.iter().map(|listing| listing.name).collect();
        return Err(analysis.blame(
            "model",
            format!(
                "there is no model `{}`; the models are {}",
                analysis.model,
                known.join(", ")
            ),
        ));
    };
    let resume = &analysis.options.storage.resume;
    if analysis.data.is_empty() && resume.is_empty() {
        return Err(analysis.blame(
            "data",
            "there is nothing to fit: name a table, or a saved fit to resume",
        ));
    }
    questions::refuse_idle_options(analysis, &listing.signature)?;

    saved::refuse_to_replace_data(analysis)?;

    let resumed = resume
        .iter()
        .map(|path| saved::load(&analysis.home.path(path)))
        .collect::<Result<Vec<_>>>()?;
    if let Some((saved, source)) = resumed
        .iter()
        .find(|(saved, _)| saved.setup.model != analysis.model)
    {
        return Err(Error::data(format!(
            "it was saved with model {}, so it cannot be resumed with {}",
            saved.setup.model, analysis.model
        ))
        .at(&source.name));
    }
    let setup = Setup::new(
        analysis,
        &listing.signature,
        resumed.first().map(|(saved, _)| &saved.setup),
    )?;
    (listing.run)(Job {
        analysis,
        setup,
        resumed,
    })
}

/// Warns if the data's sd is `ratio` times a σ that was taken as known, and that is no accident.
fn noise_mismatch(ratio: f64, p_value: f64) -> Option<Warning> {
    // Millions of rows would expose a σ that is off by too little to matter.
    let matters = p_value < ALARM && (ratio - 1.0).abs() > 0.02;
    matters.then(|| {
        Warning::new("noise-mismatch", "noise-mismatch", Quantity::Number(ratio))
            .with("p", Quantity::Probability(p_value))
    })
}

impl Job<'_> {
    fn run(self, model: &impl Model) -> Result<Outcome> {
        let Self {
            analysis,
            setup,
            resumed,
        } = self;
        let is_representative = resumed.is_empty();
        let mut totals = Pass::run(model, analysis, &setup, resumed)?;
        model.align(&mut Vec::from_iter(
            totals.tallies.iter_mut().map(|tally| &mut tally.statistics),
        ));

        let fitted = totals
            .tallies
            .par_iter()
            .zip(totals.samples)
            .map(|(tally, rows)| {
                let fitted = model.fit(
                    &tally.statistics,
                    Sample {
                        is_whole: rows.len() as u64 == tally.rows,
                        is_representative,
                        rows,
                    },
                );
                fitted.map_err(|error| {
                    error.in_data(|| {
                        totals
                            .sources
                            .iter()
                            .map(|source| source.name.clone())
                            .chain(tally.name.iter().map(|name| format!("group `{name}`")))
                            .collect::<Vec<_>>()
                            .join(", ")
                    })
                })
            });
        let fitted: Vec<_> = fitted.collect();

        let blank = Results {
            format: FORMAT,
            model: analysis.model.clone(),
            level: analysis.options.questions.level,
            ..Results::default()
        };
        let mut results = Results {
            warnings: totals.warnings,
            ..blank.clone()
        };
        let mut fits = Vec::new();
        for (tally, fitted) in totals.tallies.iter().zip(fitted) {
            let Fitted {
                fit,
                inference,
                warnings,
            } = fitted?;
            fits.push(fit);
            results.rows = results.rows.saturating_add(tally.rows);
            results
                .warnings
                .extend(warnings.iter().map(|warning| Warning {
                    group: tally.name.clone(),
                    ..warning.clone()
                }));
            match &tally.name {
                Some(name) => results.groups.push(Results {
                    name: Some(name.clone()),
                    rows: tally.rows,
                    inference: Some(inference),
                    warnings,
                    ..blank.clone()
                }),
                None => results.inference = Some(inference),
            }
        }
        let leading = compare::groups(&mut results, &fits)?;

        let save = analysis.options.storage.save.as_ref();
        let to_save = save
            .map(|path| {
                Ok::<_, Error>((
                    analysis.home.path(path),
                    saved::to_text(&setup, &totals.tallies)?,
                ))
            })
            .transpose()?;
        let commensurate =
            model.commensurate(setup.names(Role::Y).first().map_or("", String::as_str));
        Ok(Outcome {
            results,
            fits,
            leading,
            setup,
            sources: totals.sources,
            commensurate,
            to_save,
        })
    }
}
