//! Internal to `conjugate-report`: this crate promises nothing.
//!
//! From a study's options and its rows to results. Nothing here knows a language or a format.

mod alarm;
mod census;
mod column_kinds;
mod compare;
mod diagnosis;
mod excerpt;
mod extremes;
mod family;
mod fit;
mod given;
mod grid;
mod job;
mod keeper;
mod ledger;
mod listing;
mod memo;
mod models;
mod moments;
mod outcome;
mod pass;
mod plan;
mod pool;
mod questions;
mod regression;
pub mod results;
mod resume;
mod rows;
mod saved;
mod setup;
mod time;

pub use census::Census;
pub use compare::Leading;
pub use excerpt::exercise;
pub use family::datum::Next;
pub use family::fit::{FamilyFit, Form};
pub use family::picture::Picture;
pub use family::simplex;
pub use family::view::{Marginal, View};
pub use fit::{Fit, OfFamily, OfRegression, Subject};
pub use grid::Overlay;
pub use listing::Listing;
pub use models::{analyse, listing, models, takes};
pub use outcome::Outcome;
pub use plan::format;
pub use pool::Pool;
pub use regression::curve::Curve;
pub use regression::fit::RegressionFit;
pub use regression::inputs::Input;
pub use regression::panel::{Line, Panel};
pub use rows::Role;
pub use saved::is_saved_fit;
pub use setup::Signature;
pub use time::step::TimeStep;
