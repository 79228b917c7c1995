//! The distribution of one quantity.

use std::sync::Arc;

use conjugate::Univariate;
use conjugate::distributions::rand::SeedableRng;
use conjugate::distributions::rand::rngs::StdRng;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::{error, threads};

/// As for a fit's own draws: about a gigabyte.
const MOST_DRAWN: usize = 1 << 27;

/// The generator for `count` draws of `width` numbers each, unless those are too many.
pub fn generator(count: usize, width: usize, seed: u64) -> PyResult<StdRng> {
    match count.saturating_mul(width) <= MOST_DRAWN {
        true => Ok(StdRng::seed_from_u64(seed)),
        false => Err(error::of_spec(format!(
            "the limit is {MOST_DRAWN} numbers drawn at once"
        ))),
    }
}

/// A parameter's posterior, or a forecast.
#[pyclass(frozen, module = "pyconjugate._native")]
pub struct Distribution(pub Arc<dyn Univariate>);

#[pymethods]
impl Distribution {
    fn mean(&self) -> Option<f64> {
        self.0.mean()
    }

    fn sd(&self) -> Option<f64> {
        self.0.sd()
    }

    fn median(&self, py: Python<'_>) -> PyResult<f64> {
        threads::parallel(py, || self.0.median())
    }

    fn mode(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        threads::parallel(py, || self.0.mode())
    }

    fn interval(&self, py: Python<'_>, level: f64) -> PyResult<(f64, f64)> {
        let interval = threads::parallel(py, || self.0.interval(level))?.map_err(error::of_spec)?;
        Ok((interval.lower, interval.upper))
    }

    fn density<'py>(&self, x: PyReadonlyArray1<'py, f64>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        each(&x, |x| Ok(self.0.density(x)))
    }

    fn cdf<'py>(&self, x: PyReadonlyArray1<'py, f64>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        each(&x, |x| Ok(self.0.cdf(x)))
    }

    fn survival<'py>(&self, x: PyReadonlyArray1<'py, f64>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        each(&x, |x| Ok(self.0.survival(x)))
    }

    fn quantile<'py>(&self, p: PyReadonlyArray1<'py, f64>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        each(&p, |p| self.0.quantile(p).map_err(error::of_spec))
    }

    fn draws<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: u64,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let mut rng = generator(count, 1, seed)?;
        let draws = in_pieces(py, count, |_| Ok(self.0.sample(&mut rng)))?;
        Ok(draws.into_pyarray(py))
    }
}

fn each<'py>(
    points: &PyReadonlyArray1<'py, f64>,
    function: impl Fn(f64) -> PyResult<f64> + Sync,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (py, points) = (points.py(), points.as_array());
    let values = in_pieces(py, points.len(), |index| match points[index] {
        point if point.is_nan() => {
            Err(error::of_data(format!("the value at index {index} is NaN")))
        }
        point => function(point),
    })?;
    Ok(values.into_pyarray(py))
}

/// `one` of each index below `count`, without the interpreter's lock, and with pauses to notice Ctrl-C.
pub fn in_pieces<T: Send>(
    py: Python<'_>,
    count: usize,
    mut one: impl FnMut(usize) -> PyResult<T> + Send,
) -> PyResult<Vec<T>> {
    const PIECE: usize = 1 << 13;
    let mut all = Vec::with_capacity(count);
    for start in (0..count).step_by(PIECE) {
        let indices = start..count.min(start + PIECE);
        all.extend(py.detach(|| indices.map(&mut one).collect::<PyResult<Vec<_>>>())?);
        py.check_signals()?;
    }
    Ok(all)
}
