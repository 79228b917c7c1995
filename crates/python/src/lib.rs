//! The native half of `pyconjugate`. It converts between Python's values and the libraries' own, and
//! computes nothing itself. The half that users see is in `python/pyconjugate`.

#![cfg(feature = "extension")]

mod columns;
mod distribution;
mod error;
mod fit;
mod model;
mod options;
mod regression;
mod threads;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::columns::Table;
    #[pymodule_export]
    use crate::distribution::Distribution;
    #[pymodule_export]
    use crate::fit::Fit;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::options::options;
    #[pymodule_export]
    use crate::regression::Regression;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
