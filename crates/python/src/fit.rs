//! `conjugate::fit`, and what can be asked of its result.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use conjugate::{Data, Language, Page, Posterior};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::columns::Table;
use crate::distribution::Distribution;
use crate::options::{self, Plain};
use crate::{error, threads};

#[derive(FromPyObject)]
enum Source<'py> {
    Columns(PyRef<'py, Table>),
    File(PathBuf),
}

/// One parameter's name and values.
pub type Draws<'py> = (String, Bound<'py, PyArray1<f64>>);

/// A model that has met its data.
#[pyclass(frozen, module = "pyconjugate._native")]
pub struct Fit {
    fit: Arc<conjugate::Fit>,
    language: Language,
    #[pyo3(get)]
    answer: Vec<String>,
    #[pyo3(get)]
    json: String,
    page: OnceLock<Page>,
}

#[pymethods]
impl Fit {
    #[new]
    fn new(
        py: Python<'_>,
        model: &str,
        sources: Vec<Source<'_>>,
        options: Vec<(String, Plain)>,
        lang: &str,
    ) -> PyResult<Self> {
        let language = match lang {
            "en" => Language::English,
            "ko" => Language::Korean,
            _ => {
                return Err(error::of_spec(format!(
                    "lang: `{lang}` is neither en nor ko"
                )));
            }
        };
        let spec = options::spec(model, options)?;
        let data = sources.into_iter().try_fold(Data::none(), |all, source| {
            all.and(match source {
                Source::Columns(table) => table.0.clone(),
                Source::File(path) => Data::file(path),
            })
        });
        let (fit, text) = threads::interruptible(py, move || {
            let fit = conjugate::fit(&spec, data?)?;
            let text = fit.text(language)?;
            Ok((fit, text))
        })?;
        // Only now is it certain that the caller gets the fit, so an interrupted call saves nothing.
        fit.save().map_err(error::of_fit)?;
        Ok(Self {
            fit: Arc::new(fit),
            language,
            answer: text.answer().to_vec(),
            json: text.json().to_owned(),
            page: OnceLock::new(),
        })
    }

    fn parameter(
        &self,
        py: Python<'_>,
        name: String,
        group: Option<String>,
    ) -> PyResult<Distribution> {
        let fit = Arc::clone(&self.fit);
        threads::interruptible(py, move || posterior(&fit, group)?.parameter(&name))
            .map(Distribution)
    }

    fn draws<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: u64,
        group: Option<String>,
    ) -> PyResult<Vec<Draws<'py>>> {
        let fit = Arc::clone(&self.fit);
        let named = threads::interruptible(py, move || {
            let posterior = posterior(&fit, group)?;
            let names = posterior.names().map(str::to_owned);
            Ok(Vec::from_iter(names.zip(posterior.draws(count, seed)?)))
        })?;
        let named = named.into_iter();
        Ok(named
            .map(|(name, values)| (name, values.into_pyarray(py)))
            .collect())
    }

    fn fragment(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.page(py)?.fragment())
    }

    fn write(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let page = self.page(py)?;
        threads::parallel(py, || page.write(folder))?.map_err(error::of_fit)
    }
}

impl Fit {
    fn page(&self, py: Python<'_>) -> PyResult<&Page> {
        if let Some(page) = self.page.get() {
            return Ok(page);
        }
        let (fit, language) = (Arc::clone(&self.fit), self.language);
        let page = threads::interruptible(py, move || fit.page(language))?;
        Ok(self.page.get_or_init(|| page))
    }
}

fn posterior(
    fit: &conjugate::Fit,
    group: Option<String>,
) -> Result<Posterior<'_>, conjugate::Error> {
    match group {
        Some(label) => fit.group(&label),
        None => fit.posterior(),
    }
}
