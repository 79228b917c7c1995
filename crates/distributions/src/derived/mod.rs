//! The distributions of quantities that are computed from a model's parameters.

mod affine;
mod antilog;
mod combination;
mod draws;
mod monotone;
mod truncated;

pub use affine::Affine;
pub use antilog::Antilog;
pub use draws::Draws;
pub use monotone::Monotone;
pub use truncated::Truncated;
