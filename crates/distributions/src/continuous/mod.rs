//! Continuous distributions of one number: a file for each.

mod beta;
mod gamma;
mod inverse_gamma;
mod normal;
mod pareto;
mod root_inverse_gamma;
mod student_t;

pub use beta::Beta;
pub use gamma::Gamma;
pub use inverse_gamma::InverseGamma;
pub use normal::Normal;
pub use pareto::Pareto;
pub use root_inverse_gamma::RootInverseGamma;
pub use student_t::StudentT;
