//! R's notation for a regression: from its text to a matrix of features.
//!
//! ```text
//! text ─► syntax ─► terms, of expressions ─► coding, once the labels are known
//! ```

pub mod coding;
pub mod expression;
pub mod syntax;
pub mod terms;
#[cfg(test)]
mod tests;
pub mod transform;
