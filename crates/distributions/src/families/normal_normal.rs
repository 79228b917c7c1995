use serde::Serialize;

use crate::check::{deserialize_through, observed, parameter, shown};
use crate::continuous::Normal;
use crate::data::Measurement;
use crate::error::{Error, ErrorKind};
use crate::numeric::special::LN_TAU;
use crate::predictive::{Predictives, how_many, one};
use crate::prior::{Recipe, usual_recipes};
use crate::stats::{NormalStats, SufficientStats};
use crate::template::{ExponentialFamily, NormalForm};

/// Normal data with an unknown mean and known noise σ, the same for all or given with each.
///
/// Precisions add, and the posterior mean is the precision-weighted average of the prior's mean
/// and the data. The total of the next data is normal.
///
/// # Example
/// ```
/// use conjugate_distributions::{Model, Normal, NormalNormal};
///
/// let mut sensor = Model::new(NormalNormal::new(1.0)?, Normal::new(0.0, 1.0)?);
/// sensor.observe_all([1.5, 2.0, 2.5])?;
/// assert_eq!(sensor.posterior()?, Normal::new(1.5, 0.5)?);
///
/// sensor.observe((1.0, 0.5))?; // a better instrument, with σ = 0.5
/// assert_eq!(sensor.marginal(0)?.mean(), Some(1.25));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct NormalNormal {
    sigma: Option<f64>,
}

deserialize_through!(NormalNormal::with_sigma => NormalNormal { sigma: Option<f64> });

impl NormalNormal {
    /// The pair with this noise sd for every datum that has none of its own.
    ///
    /// # Errors
    /// Unless it is positive and finite.
    pub fn new(sigma: f64) -> Result<Self, Error> {
        let sigma = Some(parameter("sigma", sigma).positive()?);
        Ok(Self { sigma })
    }

    /// The pair in which every datum brings its own σ. It cannot predict, for lack of the next.
    pub fn sigma_per_datum() -> Self {
        Self { sigma: None }
    }

    /// The constant noise sd, if there is one.
    pub fn sigma(&self) -> Option<f64> {
        self.sigma
    }

    fn with_sigma(sigma: Option<f64>) -> Result<Self, Error> {
        sigma.map_or(Ok(Self::sigma_per_datum()), Self::new)
    }

    #[inline]
    fn noise(&self, datum: &Measurement) -> f64 {
        datum.sigma.or(self.sigma).unwrap_or(f64::INFINITY)
    }

    #[cold]
    fn missing_sigma(value: f64) -> Error {
        let message = format!(
            "the value {} has no sigma, and the model has no constant one",
            shown(value)
        );
        Error::new(ErrorKind::InvalidData, message)
    }
}

impl ExponentialFamily for NormalNormal {
    type Datum = Measurement;
    type Form = NormalForm;
    const NAME: &'static str = "normal-normal";
    const PARAMETER: &'static str = "mean";

    #[inline]
    fn check(&self, datum: &Measurement) -> Result<(), Error> {
        observed("a value", datum.value).finite()?;
        match (datum.sigma, self.sigma) {
            (Some(sigma), _) => observed("sigma", sigma).positive().map(drop),
            (None, Some(_)) => Ok(()),
            (None, None) => Err(Self::missing_sigma(datum.value)),
        }
    }

    fn statistic(&self, datum: &Measurement) -> f64 {
        datum.value * self.size(datum)
    }

    fn size(&self, datum: &Measurement) -> f64 {
        self.noise(datum).powi(-2)
    }

    fn ln_base(&self, datum: &Measurement) -> f64 {
        let sigma = self.noise(datum);
        -0.5 * ((datum.value / sigma).powi(2) + LN_TAU) - sigma.ln()
    }

    fn next_totals(&self, belief: &Normal, next: f64) -> Result<Predictives, Error> {
        let next = how_many(next)?;
        let Some(sigma) = self.sigma else {
            let message =
                "a prediction needs the next value's noise, and the model has no constant sigma";
            return Err(Error::new(ErrorKind::Unsupported, message));
        };
        one(Normal::new(
            next * belief.mean,
            (next * belief.sd).hypot(next.sqrt() * sigma),
        )?)
    }

    /// Takes the value as it is, since dividing T by n again would round it.
    fn accumulate(
        &self,
        stats: &mut NormalStats,
        datum: &Measurement,
        weight: f64,
    ) -> Result<(), Error> {
        stats.merge(&NormalStats::single(datum.value, self.noise(datum))?.weighted(weight)?)
    }

    fn accumulate_all(
        &self,
        data: impl Iterator<Item = Measurement>,
    ) -> Result<NormalStats, Error> {
        NormalStats::from_pairs(data.map(|datum| {
            self.check(&datum)
                .map(|()| (datum.value, self.noise(&datum)))
        }))
    }

    fn recipes(&self) -> Vec<Recipe<Normal>> {
        let mut recipes = usual_recipes(["mean", "sd"], Normal::new);
        recipes.extend(self.sigma.map(|sigma| {
            Recipe::new(["mean", "strength"], move |v| {
                Normal::new(v[0], sigma / parameter("strength", v[1]).positive()?.sqrt())
            })
        }));
        recipes
    }
}
