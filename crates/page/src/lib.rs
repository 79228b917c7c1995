//! Internal to `conjugate-report`: this crate promises nothing.
//!
//! [`present`] words results as a [`document`], and [`render`] makes files of that.

pub mod document;
mod nesting;
pub mod present;
pub mod render;
mod run;
mod tags;
pub mod words;

pub use run::{Report, run, run_all, run_page};
