//! Internal to `conjugate-report`: this crate promises nothing.
//!
//! [`present`] words results as a [`document`], and [`render`] makes files of that.

pub mod document;
pub mod present;
pub mod render;
mod run;
pub mod words;

pub use run::{Report, run, run_all, run_page};
