//! A data frame's columns, copied so that Python may change or free its own during a fit.

use conjugate::Column;
use numpy::PyReadonlyArray1;
use numpy::ndarray::ArrayView1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use crate::threads;

/// NumPy's "not a time".
const NAT: i64 = i64::MIN;

/// One column as `_tables.py` prepares it, which has a class of the same fields for each variant.
#[derive(FromPyObject)]
enum Given<'py> {
    Numbers {
        numbers: PyReadonlyArray1<'py, f64>,
    },
    Labels {
        labels: Vec<Option<PyBackedStr>>,
        /// `None` for plain strings.
        order: Option<Vec<String>>,
    },
    /// In microseconds since 1970.
    Moments {
        local: PyReadonlyArray1<'py, i64>,
        utc: Option<PyReadonlyArray1<'py, i64>>,
    },
}

/// The same, in a form that other threads may read.
enum View<'a> {
    Numbers(ArrayView1<'a, f64>),
    Labels(&'a [Option<PyBackedStr>], Option<&'a [String]>),
    Moments(ArrayView1<'a, i64>, Option<ArrayView1<'a, i64>>),
}

impl Given<'_> {
    fn view(&self) -> View<'_> {
        match self {
            Self::Numbers { numbers } => View::Numbers(numbers.as_array()),
            Self::Labels { labels, order } => View::Labels(labels, order.as_deref()),
            Self::Moments { local, utc } => {
                View::Moments(local.as_array(), utc.as_ref().map(|utc| utc.as_array()))
            }
        }
    }
}

impl View<'_> {
    fn column(self) -> Column {
        match self {
            Self::Numbers(numbers) => numbers.to_vec().into(),
            Self::Labels(labels, order) => {
                let cells = labels.iter().map(Option::as_deref);
                match order {
                    Some(order) => Column::categories(order, cells),
                    None => Column::strings(cells),
                }
            }
            Self::Moments(local, utc) => {
                Column::moments(local.iter().enumerate().map(|(row, &time)| {
                    let offset = |utc: &ArrayView1<'_, i64>| ((time - utc[row]) / 1_000_000) as i32;
                    (time != NAT).then(|| (time, utc.as_ref().map(offset)))
                }))
            }
        }
    }
}

/// Named columns.
#[pyclass(frozen, module = "pyconjugate._native")]
pub struct Table(pub conjugate::Data);

#[pymethods]
impl Table {
    /// With a `role` they are not the rows to fit, but the table that an option names by that word.
    #[new]
    fn new(
        py: Python<'_>,
        columns: Vec<(String, Given<'_>)>,
        role: Option<&str>,
    ) -> PyResult<Self> {
        let views = Vec::from_iter(columns.iter().map(|(name, own)| (name, own.view())));
        let copy = |(name, view): (&String, View<'_>)| (name.clone(), view.column());
        let columns =
            threads::parallel(py, || Vec::from_par_iter(views.into_par_iter().map(copy)))?;
        let data = match role {
            None => conjugate::Data::columns(columns),
            Some(role) => conjugate::Data::none().with_table(role, columns),
        };
        data.map(Self).map_err(crate::error::of_fit)
    }
}
