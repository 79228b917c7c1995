//! A conjugate pair that is updated step by step.

use conjugate::distributions::{
    self, AnyPair, Belief, Conjugate, NormalNormal, Observation, ObservationKind,
};
use numpy::ndarray::{Array2, ArrayView1};
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::distribution::{Distribution, generator, in_pieces};
use crate::error;
use crate::fit::Draws;

/// A pair, its prior and the statistics so far. An update gives a new one.
#[pyclass(frozen, module = "pyconjugate._native")]
pub struct Model(distributions::Model<AnyPair>);

#[pymethods]
impl Model {
    /// `statistics` is what the method of that name gave.
    #[new]
    fn new(
        name: &str,
        prior: Option<Vec<(String, f64)>>,
        known: Vec<(String, f64)>,
        statistics: Option<&str>,
    ) -> PyResult<Self> {
        let known = Vec::from_iter(known.iter().map(|(key, value)| (key.as_str(), *value)));
        let per_datum = AnyPair::from(NormalNormal::sigma_per_datum());
        let pair = match name == per_datum.name() && known.is_empty() {
            true => per_datum,
            false => AnyPair::named(name, &known).map_err(error::of_spec)?,
        };
        let mut model = match prior {
            None => distributions::Model::with_default_prior(pair),
            Some(keys) => {
                let prior = pair.prior_from_keys(&keys).map_err(error::of_spec)?;
                distributions::Model::new(pair, prior)
            }
        };
        // Before any data the statistics are of no kind, and are written as null.
        if let Some(text) = statistics.filter(|text| *text != "null") {
            let reader = &mut serde_json::Deserializer::from_str(text);
            let statistics = model
                .pair()
                .deserialize_stats(reader)
                .map_err(error::of_data)?;
            model.merge(&statistics).map_err(error::of_data)?;
        }
        Ok(Self(model))
    }

    fn statistics(&self) -> PyResult<String> {
        serde_json::to_string(self.0.stats()).map_err(error::of_data)
    }

    /// The keyword that may go with each observation.
    fn companion(&self) -> Option<&'static str> {
        match self.0.pair().observation_kind() {
            ObservationKind::Trials => Some("trials"),
            ObservationKind::Count => Some("exposure"),
            ObservationKind::Lifetime => Some("censored"),
            ObservationKind::Measurement => Some("sigma"),
            _ => None,
        }
    }

    /// Whether an observation is a row of counts, and not one number.
    fn takes_rows(&self) -> bool {
        self.0.pair().observation_kind() == ObservationKind::Counts
    }

    /// `y` has a row for each observation, and `companion` as many values.
    fn updated(
        &self,
        py: Python<'_>,
        y: PyReadonlyArray2<'_, f64>,
        companion: Option<PyReadonlyArray1<'_, f64>>,
    ) -> PyResult<Self> {
        let (y, companion) = (y.as_array(), companion.as_ref().map(|own| own.as_array()));
        let kind = self.0.pair().observation_kind();
        let data = in_pieces(py, y.nrows(), |index| {
            observation(kind, y.row(index), companion.map(|own| own[index]))
                .map_err(|cause| error::of_data(format!("at index {index}: {cause}")))
        })?;
        let mut model = self.0.clone();
        py.detach(|| model.observe_all(data))
            .map_err(error::of_data)?;
        Ok(Self(model))
    }

    fn posterior(&self) -> PyResult<Vec<(String, f64)>> {
        Ok(self
            .0
            .posterior()
            .map_err(error::of_data)?
            .hyperparameters())
    }

    fn names(&self) -> Vec<String> {
        self.0.pair().parameter_names()
    }

    fn parameter(&self, name: &str) -> PyResult<Distribution> {
        self.0.posterior().map_err(error::of_data)?;
        Ok(Distribution(
            self.0.parameter(name).map_err(error::of_spec)?.into(),
        ))
    }

    fn predictives(&self, size: f64) -> PyResult<Vec<Distribution>> {
        self.0.posterior().map_err(error::of_data)?;
        let each = self.0.predictives(size).map_err(error::of_spec)?;
        Ok(each
            .into_iter()
            .map(|one| Distribution(one.into()))
            .collect())
    }

    fn ln_evidence(&self) -> PyResult<Option<f64>> {
        self.0.ln_evidence().map_err(error::of_data)
    }

    fn draws<'py>(&self, py: Python<'py>, count: usize, seed: u64) -> PyResult<Vec<Draws<'py>>> {
        let (names, posterior) = (self.names(), self.0.posterior().map_err(error::of_data)?);
        let mut rng = generator(count, names.len(), seed)?;
        let mut draws = Array2::zeros((names.len(), count));
        in_pieces(py, count, |index| {
            let draw = posterior.sample_parameters(&mut rng);
            draws.column_mut(index).assign(&ArrayView1::from(&draw));
            Ok(())
        })?;
        let columns = draws
            .rows()
            .into_iter()
            .map(|own| own.to_vec().into_pyarray(py));
        Ok(names.into_iter().zip(columns).collect())
    }
}

fn observation(
    kind: ObservationKind,
    row: ArrayView1<'_, f64>,
    companion: Option<f64>,
) -> Result<Observation, String> {
    let truth = |name: &str, value: f64| match value {
        0.0 | 1.0 => Ok(value == 1.0),
        _ => Err(format!(
            "`{name}` is {value}, but must be true or false, or 1 or 0"
        )),
    };
    if kind == ObservationKind::Counts {
        return Ok(Observation::Counts(row.to_vec()));
    }
    let y = row[0];
    Ok(match (kind, companion) {
        (ObservationKind::Outcome, _) => Observation::Outcome(truth("y", y)?),
        (ObservationKind::Category, _) if y >= 0.0 && y.fract() == 0.0 => {
            Observation::Category(y as usize)
        }
        (ObservationKind::Category, _) => {
            return Err(format!(
                "`y` is {y}, but must be a category's position, from 0"
            ));
        }
        (ObservationKind::Trials, Some(trials)) => Observation::Trials((y, trials).into()),
        (ObservationKind::Trials, None) => return Err("this model needs `trials`".to_owned()),
        (ObservationKind::Count, Some(exposure)) => Observation::Count((y, exposure).into()),
        (ObservationKind::Lifetime, Some(censored)) => {
            Observation::Lifetime((y, truth("censored", censored)?).into())
        }
        (ObservationKind::Measurement, Some(sigma)) => Observation::Measurement((y, sigma).into()),
        _ => Observation::Value(y),
    })
}
