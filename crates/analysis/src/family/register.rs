//! Makes a family one of the models that can be asked for by name.

use conjugate_distributions::{self as distributions, AnyPair, AnyStats, Conjugate, ErrorKind};
use conjugate_spec::Field;

use conjugate_table::Kind;

use super::datum::Datum;
use super::entry::Entry;
use super::model::{Family, y_kind};
use super::{extra, pooling, prior, shape};
use crate::job::Job;
use crate::listing::{Listing, Run};

use crate::rows::Role;
use crate::setup::Signature;

/// What a family is made from.
pub struct Known {
    /// Its constant's name and value. No family has two.
    pub constant: Option<(&'static str, Option<f64>)>,
    /// The number of `y` columns.
    pub columns: usize,
    pub has_row_sigmas: bool,
}

impl Known {
    pub fn value(&self) -> std::result::Result<f64, distributions::Error> {
        let (name, value) = self.constant.unwrap_or_default();
        value.ok_or_else(|| {
            distributions::Error::new(
                ErrorKind::InvalidParameter,
                format!("this model needs {name}=VALUE"),
            )
        })
    }
}

pub type Make<C> = fn(&Known) -> std::result::Result<C, distributions::Error>;

pub fn register<C: Conjugate<Datum: Datum, Stats: Into<AnyStats>> + Into<AnyPair>>(
    constants: &'static [&'static str],
    make: Make<C>,
    entry: Entry,
) -> Listing {
    let example = make(&Known {
        constant: Some(("", Some(1.0))),
        columns: 2,
        has_row_sigmas: false,
    });
    let example = example.expect("1 is a valid constant, and 2 a valid number of categories");
    let shape = shape::Kind::of(&example.clone().into());
    let run = move |job: Job<'_>| {
        let (plan, setup) = (job.plan, &job.setup);
        let constant = constants
            .first()
            .map(|&name| (name, setup.known.get(name).copied()));
        let known = Known {
            constant,
            columns: setup.names(Role::Y).len(),
            has_row_sigmas: setup.has(Role::Sigma),
        };
        if let Some(kind) = shape.filter(|_| known.value().is_err()) {
            return shape::run(job, kind, entry);
        }
        let pair = make(&known).map_err(|error| plan.blame(Field::Known, error))?;
        if plan.spec.has_extra_noise() {
            return extra::run(job, pair, entry);
        }
        if plan.spec.assumptions.pool {
            return pooling::run(job, pair, entry);
        }
        let categories = if C::Datum::SEVERAL_Y {
            setup.names(Role::Y).to_vec()
        } else {
            Vec::new()
        };
        job.run(&Family::new(plan, pair, categories, entry)?)
    };
    listing(&example, constants, entry, Box::new(run))
}

pub fn listing<C: Conjugate<Datum: Datum> + Into<AnyPair>>(
    example: &C,
    constants: &'static [&'static str],
    entry: Entry,
    run: Run,
) -> Listing {
    let has_categories = C::Datum::SEVERAL_Y || C::Datum::KIND == Kind::Label;
    Listing {
        name: example.name(),
        signature: Signature {
            required: C::Datum::REQUIRED,
            optional: C::Datum::OPTIONAL,
            several_y: C::Datum::SEVERAL_Y,
            learns_shape: shape::Kind::of(&example.clone().into()).is_some(),
            constants,
        },
        parameters: if has_categories {
            Vec::new()
        } else {
            example.parameter_names()
        },
        priors: prior::forms(example),
        default_prior: example.default_prior().name(),
        y_kind: y_kind::<C>(entry),
        entry: Some(entry),
        run,
    }
}
