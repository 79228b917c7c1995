//! The conjugate families.

mod answers;
pub mod catalogue;
mod categorical;
mod choices;
mod conjugate;
pub mod datum;
mod discrete;
pub mod entry;
pub mod extra;
pub mod fit;
mod grid;
mod integrated;
mod labels;
mod model;
mod no_failures;
pub mod picture;
mod pooling;
mod population_prior;
mod posterior;
mod prior;
mod prior_checks;
mod register;
mod remedies;

mod row_tests;
mod shape;
pub mod simplex;
pub mod two_sample;
mod unconjugate;
pub mod view;
