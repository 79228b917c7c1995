#![doc = include_str!("../README.md")]

mod coding;
mod collation;
mod component;
mod condition;
mod design;
mod error;
mod expression;
mod quantity;
mod random;
mod syntax;
mod terms;
mod transform;

pub use coding::{Coding, Feature, Level};
pub use collation::dictionary_order;
pub use component::{Component, Shape};
pub use condition::{Comparison, Condition, Operand, Test};
pub use conjugate_blr as blr;
pub use conjugate_blr::ndarray;
pub use design::{Column, Design};
pub use error::{Error, ErrorKind};
pub use quantity::Quantity;
pub use random::RandomTerm;
pub use syntax::quoted;
pub use terms::{Formula, Term};
pub use transform::Transform;
