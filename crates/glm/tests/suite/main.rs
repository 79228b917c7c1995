//! The crate's tests, as one program.

mod answers;
mod brute_force;
mod reference;
mod refusals;
mod separation;
mod support;
mod textbook;
