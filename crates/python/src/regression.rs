//! A linear regression that is updated step by step.

use conjugate_blr::{
    Basis, EvidenceSurface, Interval, Posterior, Predictions, Prior, Stop, Summary,
};
use numpy::ndarray::{Array1, Array2};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::distribution::{generator, in_pieces};
use crate::{error, threads};

/// Columns by name. One that does not exist, such as an infinite sd, is `None`.
type Columns<'py> = Vec<(&'static str, Option<Bound<'py, PyArray1<f64>>>)>;

/// The rows so far and a prior. An update gives a new one.
#[pyclass(frozen, module = "pyconjugate._native")]
pub struct Regression {
    summary: Summary,
    prior: Prior,
}

#[pymethods]
impl Regression {
    /// For a design matrix of so many columns.
    #[staticmethod]
    fn matrix(features: usize) -> PyResult<Self> {
        Self::of(Basis::matrix(features))
    }

    #[staticmethod]
    fn polynomial(degree: usize, center: f64, scale: f64) -> PyResult<Self> {
        Self::of(
            Basis::polynomial(degree).and_then(|own| own.with_center(center)?.with_scale(scale)),
        )
    }

    /// From what [`Self::to_json`] gave.
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        let (summary, prior) = serde_json::from_str(text).map_err(error::of_data)?;
        Ok(Self { summary, prior })
    }

    fn to_json(&self) -> PyResult<String> {
        serde_json::to_string(&(&self.summary, &self.prior)).map_err(error::of_data)
    }

    fn with_prior(&self, alpha: Option<f64>, sigma: Option<f64>) -> PyResult<Self> {
        let prior = match (alpha, sigma) {
            (Some(alpha), Some(sigma)) => Prior::normal(alpha, sigma),
            (None, Some(sigma)) => Prior::reference().with_sigma(sigma),
            (None, None) => Ok(Prior::reference()),
            (Some(_), None) => {
                return Err(error::of_spec("a prior with `alpha` needs `sigma` too"));
            }
        };
        Ok(Self {
            summary: self.summary.clone(),
            prior: prior.map_err(error::of_spec)?,
        })
    }

    fn updated(
        &self,
        py: Python<'_>,
        x: PyReadonlyArray2<'_, f64>,
        y: PyReadonlyArray1<'_, f64>,
    ) -> PyResult<Self> {
        let (mut summary, x, y) = (self.summary.clone(), x.as_array(), y.as_array());
        threads::parallel(py, || summary.add(x, y))?.map_err(error::of_data)?;
        let prior = self.prior.clone();
        Ok(Self { summary, prior })
    }

    fn inputs(&self) -> usize {
        self.summary.basis().inputs()
    }

    fn rows(&self) -> u64 {
        self.summary.rows()
    }

    fn mean<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(self
            .ask(py, |posterior| Ok(posterior.mean()))?
            .into_pyarray(py))
    }

    fn covariance<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<f64>>>> {
        let covariance = self.ask(py, |posterior| Ok(posterior.covariance()))?;
        Ok(covariance.map(|own| own.into_pyarray(py)))
    }

    fn ln_evidence(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        self.ask(py, |posterior| Ok(posterior.ln_evidence()))
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        x: PyReadonlyArray2<'_, f64>,
        level: f64,
        plug_in: bool,
    ) -> PyResult<Columns<'py>> {
        let x = x.as_array();
        let predictions = match plug_in {
            true => {
                threads::parallel(py, || self.summary.predict_plug_in(x))?.map_err(error::of_data)
            }
            false => self.ask(py, |posterior| posterior.predict(x)),
        };
        columns(py, &predictions?, level)
    }

    /// The α and σ of the highest evidence, on a grid if there is one, and whether that is a true peak.
    fn empirical_bayes(
        &self,
        py: Python<'_>,
        grid: Option<(Vec<f64>, Vec<f64>)>,
    ) -> PyResult<(f64, f64, bool)> {
        let search = || {
            let surface = EvidenceSurface::new(&self.summary)?;
            match &grid {
                Some((alphas, sigmas)) => surface.maximum_on_grid(alphas, sigmas),
                None => surface.maximum(),
            }
        };
        let best = threads::parallel(py, search)?.map_err(error::of_data)?;
        Ok((best.alpha, best.sigma, best.stop == Stop::Interior))
    }

    /// A row for each draw: the weights, and then σ.
    fn draws<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: u64,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (posterior, weights) = (self.ask(py, Ok)?, self.summary.basis().features());
        let mut rng = generator(count, weights + 1, seed)?;
        let mut draws = Array2::zeros((count, weights + 1));
        in_pieces(py, count, |index| {
            let draw = posterior.sample(&mut rng);
            let values = draw.weights.into_iter().chain([draw.sigma]);
            draws.row_mut(index).assign(&Array1::from_iter(values));
            Ok(())
        })?;
        Ok(draws.into_pyarray(py))
    }
}

impl Regression {
    fn of(basis: Result<Basis, conjugate_blr::Error>) -> PyResult<Self> {
        Ok(Self {
            summary: Summary::new(basis.map_err(error::of_spec)?),
            prior: Prior::reference(),
        })
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(Posterior) -> Result<T, conjugate_blr::Error> + Send,
    ) -> PyResult<T> {
        threads::parallel(py, || question(self.summary.posterior(&self.prior)?))?
            .map_err(error::of_data)
    }
}

fn columns<'py>(py: Python<'py>, predictions: &Predictions, level: f64) -> PyResult<Columns<'py>> {
    let whole = predictions.intervals(level).map_err(error::of_spec)?;
    let curve = predictions
        .epistemic_intervals(level)
        .map_err(error::of_spec)?;
    let ends = |all: &[Interval], end: fn(&Interval) -> f64| Some(all.iter().map(end).collect());
    let named = [
        ("mean", Some(predictions.mean().to_owned())),
        ("sd", predictions.sd()),
        ("lower", ends(&whole, |one| one.lower)),
        ("upper", ends(&whole, |one| one.upper)),
        ("epistemic_sd", predictions.epistemic_sd()),
        ("epistemic_lower", ends(&curve, |one| one.lower)),
        ("epistemic_upper", ends(&curve, |one| one.upper)),
    ];
    Ok(named
        .map(|(name, values)| (name, values.map(|own| own.into_pyarray(py))))
        .into())
}
