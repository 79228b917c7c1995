//! Internal to `conjugate`: this crate promises nothing.
//!
//! [`present`] words results as a [`document`], and [`render`] makes files of that.

pub mod document;
mod nesting;
pub mod present;
pub mod render;

mod tags;
pub mod words;
