//! The distributions of quantities that are computed from a model's parameters.

mod affine;
mod combination;
mod draws;
mod monotone;

pub use affine::Affine;
pub use draws::Draws;
pub use monotone::Monotone;
