//! A model as the catalogue holds it.

use conjugate_table::Kind;
use conjugate_world::Result;

use crate::family::entry::Entry;
use crate::job::Job;
use crate::outcome::Outcome;
use crate::setup::Signature;

/// The model of named hypotheses, which is neither a family nor a regression.
pub const BAYES_TABLE: &str = "bayes-table";

/// A model as `report families` lists it.
pub struct Listing {
    pub name: &'static str,
    pub signature: Signature,
    /// The names of its parameters, unless they come from the data.
    pub parameters: Vec<String>,
    /// Each way to give a prior: a name, or keys such as `a=,b=`.
    pub priors: Vec<String>,
    pub default_prior: &'static str,
    /// How the cells of `y` are read.
    pub y_kind: Kind,
    /// Set for a family.
    pub entry: Option<Entry>,
    pub(crate) run: Run,
}

pub type Run = Box<dyn Fn(Job<'_>) -> Result<Outcome>>;
