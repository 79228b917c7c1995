//! Runs the Rust code in the manual. Its commands are run by `tests/command/manual.rs`.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/families-in-rust.md")]
mod families {}

#[doc = include_str!("../../docs/regression-in-rust.md")]
mod regression {}

#[doc = include_str!("../../docs/mixed-models-in-rust.md")]
mod mixed_models {}

#[doc = include_str!("../../docs/glm-in-rust.md")]
mod glm {}
