//! Internal to `conjugate`: this crate promises nothing.
//!
//! From a spec and its rows to results. Nothing here knows a flag, a language or a file format.
//! [`analyse`] goes through these stages:
//!
//! 1. `resume` and `given` complete the spec, and `rules` refuses what makes no sense.
//! 2. `setup` settles the columns, and `pass` streams the rows into each group's statistics.
//! 3. An engine, in `family` or `regression`, turns the statistics into a [`Posterior`].
//! 4. `questions` asks it what the spec wants to know, and `checks` holds it against the rows.
//! 5. If a check fails, `repair` may go through the same stages with a model that fits.
//! 6. [`results`] is what they found, as plain data.

mod advice;
mod bayes_table;
mod checks;
mod column_kinds;

mod engine;
mod excerpt;
mod extremes;
mod familiar;
mod family;
mod fit;
mod forest;
mod gathering;
mod given;
mod grid;

mod job;
mod listing;
mod memo;
mod model;
mod models;
mod moments;
mod outcome;
mod pass;
mod picture;
mod plan;
mod pool;
mod posterior;
mod provenance;
mod questions;
mod regression;
mod repair;
mod response_totals;
pub mod results;
mod resume;
mod retained;
mod rows;
mod rules;
mod saved;
mod setup;
mod statements;
mod steps;
mod time;
mod watched;

pub use excerpt::excerpt;
pub use extremes::evenly_spread;
pub use family::datum::Next;
pub use family::fit::{FamilyFit, Form};
pub use family::picture::Picture;
pub use family::simplex;
pub use family::view::{Marginal, View};
pub use fit::{Fit, OfFamily, OfRegression, Subject};
pub use forest::{Forest, Study};
pub use grid::Overlay;
pub use listing::Listing;
pub use models::{analyse, listing, models};
pub use outcome::Outcome;
pub use plan::{Context, Table, format};
pub use pool::Pool;
pub use posterior::{NewRow, Posterior};
pub use questions::compare::Leading;
pub use questions::limits::{QUANTILE, SHARE_ABOVE};
pub use regression::curve::Curve;
pub use regression::fit::RegressionFit;
pub use regression::group_lines::{GroupLine, GroupLines};
pub use regression::inputs::Input;
pub use regression::panel::{Line, Panel};
pub use regression::prior_curves::PriorCurves;
pub use response_totals::ResponseTotals;
pub use rows::Role;
pub use rules::spec::takes;
pub use saved::is_saved_fit;
pub use setup::Signature;
pub use time::step::TimeStep;
