//! Several outputs that share the features, and have correlated noise.

pub(crate) mod normal;
pub(crate) mod posterior;
pub(crate) mod prior;
