//! Numerical methods that know nothing of statistics.

pub(crate) mod chebyshev;
pub(crate) mod quadrature;
pub(crate) mod random;
pub(crate) mod roots;
pub(crate) mod special;
