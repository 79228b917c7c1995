//! The libraries' errors as the package's exceptions.

use std::fmt::Display;

use conjugate::ErrorKind;
use pyo3::PyErr;

pyo3::import_exception!(pyconjugate._errors, SpecError);
pyo3::import_exception!(pyconjugate._errors, DataError);

/// The model or the question makes no sense.
pub fn of_spec(cause: impl Display) -> PyErr {
    SpecError::new_err(cause.to_string())
}

/// The data cannot be used, or cannot answer the question.
pub fn of_data(cause: impl Display) -> PyErr {
    DataError::new_err(cause.to_string())
}

pub fn of_fit(error: conjugate::Error) -> PyErr {
    let excerpt = error.excerpt().iter().map(|line| format!("\n  {line}"));
    let message = error.to_string() + &String::from_iter(excerpt);
    match error.kind() {
        ErrorKind::Spec => of_spec(message),
        _ => of_data(message),
    }
}
