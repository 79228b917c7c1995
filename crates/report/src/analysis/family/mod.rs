//! The conjugate families: rows to statistics, and statistics to answers.

mod answers;
mod any_model;
mod catalogue;
mod categorical;
mod checks;
mod datum;
mod fit;
mod grid;
mod link;
mod prior;
pub mod simplex;
mod view;

use conjugate_distributions::{self as distributions, Conjugate, ErrorKind, SufficientStats};

pub use self::catalogue::listings;
use self::datum::Datum;
pub use self::datum::Next;
pub use self::fit::FamilyFit;
pub use self::link::Link;
pub use self::view::{Marginal, View};
use super::pass::Summarize;
use super::rows::{Role, Rows};
use super::setup::Signature;
use super::{Fitted, Job, Listing, Model, Sample, questions};
use crate::error::Result;
use crate::study::Analysis;
use crate::table::{Kind, Refusal};

/// A family's formulas, in LaTeX.
#[derive(Debug, Clone, Copy)]
pub struct Notation {
    /// The unknown.
    pub symbol: &'static str,
    /// The distribution of one observation.
    pub likelihood: &'static str,
    /// The posterior's hyperparameters.
    pub update: &'static str,
}

/// What a family is made from.
struct Known {
    /// Its constant's name and value. No family has two.
    constant: Option<(&'static str, Option<f64>)>,
    /// The number of `y` columns.
    columns: usize,
    has_row_sigmas: bool,
}

impl Known {
    fn value(&self) -> std::result::Result<f64, distributions::Error> {
        let (name, value) = self.constant.unwrap_or_default();
        value.ok_or_else(|| {
            distributions::Error::new(
                ErrorKind::InvalidParameter,
                format!("this model needs {name}=VALUE"),
            )
        })
    }
}

type Make<C> = fn(&Known) -> std::result::Result<C, distributions::Error>;

fn register<C: Conjugate<Datum: Datum>>(
    constants: &'static [&'static str],
    make: Make<C>,
    notation: Notation,
) -> Listing {
    let run = move |job: Job<'_>| {
        let (analysis, setup) = (job.analysis, &job.setup);
        questions::refuse(
            analysis,
            &["categories"],
            "only dirichlet-categorical takes this",
        )?;
        let constant = constants
            .first()
            .map(|&name| (name, setup.known.get(name).copied()));
        let known = Known {
            constant,
            columns: setup.names(Role::Y).len(),
            has_row_sigmas: setup.has(Role::Sigma),
        };
        if known.has_row_sigmas && known.value().is_ok() {
            return Err(analysis.blame(
                "sigma",
                "give one known sigma or a column of them, not both",
            ));
        }
        let pair = make(&known).map_err(|error| analysis.blame("known", error))?;
        let categories = if C::Datum::SEVERAL_Y {
            setup.names(Role::Y).to_vec()
        } else {
            Vec::new()
        };
        job.run(&Family::new(analysis, pair, categories, notation)?)
    };
    let example = make(&Known {
        constant: Some(("", Some(1.0))),
        columns: 2,
        has_row_sigmas: false,
    });
    listing(
        &example.expect("1 is a valid constant, and 2 a valid number of categories"),
        constants,
        Box::new(run),
    )
}

fn listing<C: Conjugate<Datum: Datum>>(
    example: &C,
    constants: &'static [&'static str],
    run: super::Run,
) -> Listing {
    let has_categories = C::Datum::SEVERAL_Y || C::Datum::KIND == Kind::Label;
    Listing {
        name: example.name(),
        signature: Signature {
            required: C::Datum::REQUIRED,
            optional: C::Datum::OPTIONAL,
            several_y: C::Datum::SEVERAL_Y,
            constants,
            has_features: false,
        },
        parameters: if has_categories {
            Vec::new()
        } else {
            example.parameter_names()
        },
        priors: prior::forms(example),
        default_prior: example.default_prior().name(),
        run,
    }
}

struct Family<'a, C: Conjugate> {
    analysis: &'a Analysis,
    before_data: distributions::Model<C>,
    prior_name: Option<&'static str>,
    /// Empty unless the parameters are the shares of categories.
    categories: Vec<String>,
    notation: Notation,
}

impl<'a, C: Conjugate> Family<'a, C> {
    fn new(
        analysis: &'a Analysis,
        pair: C,
        categories: Vec<String>,
        notation: Notation,
    ) -> Result<Self> {
        let (before_data, prior_name) = prior::model(analysis, pair, &categories)?;
        Ok(Self {
            analysis,
            before_data,
            prior_name,
            categories,
            notation,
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
        C::Datum::KIND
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

impl<C: Conjugate<Datum: Datum>> Model for Family<'_, C> {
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
            notation: self.notation,
        };
        answers::answer(self.analysis, std::sync::Arc::new(model), facts, sample)
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        let mut names = self.before_data.pair().parameter_names();
        // A location, and a spread about it, are measured as the data are.
        if matches!(names[0].as_str(), "mean" | "maximum" | "scale") {
            names.push(y.to_owned());
        } else {
            names.truncate(1);
        }
        names
    }
}
