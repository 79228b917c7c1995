//! The crate's tests, in one program.

mod brute_force;
mod coverage;
mod hard_cases;
mod sampler;
mod support;
