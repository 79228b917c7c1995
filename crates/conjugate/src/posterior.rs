//! What can be asked of any fitted model, in the same way.

use std::fmt::{self, Debug};
use std::sync::Arc;

use conjugate_analysis::results::Inference;
use conjugate_analysis::{Input, NewRow, Outcome, RegressionFit};
use conjugate_distributions::Univariate;
use conjugate_world::date;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::error::{Error, Result};
use crate::warning::Check;

/// The most numbers that one call draws, which take about a gigabyte.
const MOST_DRAWN: usize = 1 << 27;
const DRAWS_AT_ONCE: usize = 1 << 13;

/// The belief after the rows of one group, or of a whole table.
#[derive(Clone, Copy)]
pub struct Posterior<'a> {
    pub(crate) outcome: &'a Outcome,
    pub(crate) position: usize,
    pub(crate) group: Option<&'a str>,
    pub(crate) inference: &'a Inference,
}

/// The value of a regression's input, made with `from` a number or a text.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A number.
    Number(f64),
    /// A label, or a date such as `2024-03-25`.
    Text(&'a str),
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> Posterior<'a> {
    /// Its group's label, if the spec has groups.
    pub fn group(&self) -> Option<&'a str> {
        self.group
    }

    /// The names of the parameters. Of a range of degrees or of selected terms, they are those of the most
    /// probable model.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.inference
            .parameters
            .iter()
            .map(|one| one.name.as_str())
    }

    /// The distribution of the parameter or the derived quantity with this name.
    ///
    /// # Errors
    /// If there is none. It is also an error if the data only bound it, as lifetimes without any failure
    /// do: its middle is then the prior's doing, and [`Fit::results`](crate::Fit::results) has the bound.
    pub fn parameter(&self, name: &str) -> Result<Arc<dyn Univariate>> {
        let all = Vec::from_iter(
            self.inference
                .parameters
                .iter()
                .chain(&self.inference.derived),
        );
        let index = all.iter().position(|one| one.name == name);
        if index.is_some_and(|index| all[index].bound.is_some()) {
            return Err(only_bounded());
        }
        index
            .and_then(|index| self.outcome.distribution(self.position, index))
            .ok_or_else(|| {
                let names = Vec::from_iter(all.iter().map(|one| one.name.as_str())).join(", ");
                Error::of_spec(format!(
                    "there is no parameter `{name}`; the names are {names}"
                ))
            })
    }

    /// For a family, the distribution of the total of the next `size` trials, units of exposure or
    /// observations. There is one for each category, if it has those.
    ///
    /// # Errors
    /// If the model is a regression, `size` does not suit it, or the next row's own σ is unknown.
    pub fn forecast(&self, size: f64) -> Result<Vec<Box<dyn Univariate>>> {
        let fit = &self.outcome.fits[self.position];
        if fit.regression().is_some() {
            return Err(Error::of_spec(
                "a regression predicts at its inputs, with `predictive`",
            ));
        }
        let posterior = fit.posterior();
        if posterior.bound().is_some() {
            return Err(only_bounded());
        }
        Ok(posterior.predictives(NewRow::of_size(size))?)
    }

    /// For a regression, the distribution of a new observation at these inputs, in the response's own units.
    /// With a range of degrees or selected terms it is the average over the models.
    ///
    /// # Example
    /// ```
    /// use conjugate::{Data, Spec};
    ///
    /// let data = Data::bytes("line.csv", "x,y\n0,1.1\n1,1.9\n2,3.2\n3,3.9\n4,5.1\n");
    /// let fit = conjugate::fit(&Spec::regression("y ~ x"), data)?;
    /// let next = fit.posterior()?.predictive(&[("x", 5.0.into())])?;
    /// assert!((next.median() - 6.04).abs() < 1e-9);
    /// # Ok::<(), conjugate::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless each input has one value that the formula can take. It is also an error if the rows have
    /// noise of their own, and the new row's cannot be told from them.
    pub fn predictive(&self, inputs: &[(&str, Value<'_>)]) -> Result<Box<dyn Univariate>> {
        let fit = self.regression()?;
        let (_, observation) = fit.predict(&point(fit, inputs)?).map_err(Error::new)?;
        observation.ok_or_else(|| {
            Error::of_spec("the noise of a new row is unknown, so only its `curve` can be given")
        })
    }

    /// The same for the curve itself, without the noise of an observation.
    ///
    /// # Errors
    /// Unless each input has one value that the formula can take.
    pub fn curve(&self, inputs: &[(&str, Value<'_>)]) -> Result<Box<dyn Univariate>> {
        let fit = self.regression()?;
        Ok(fit.predict(&point(fit, inputs)?).map_err(Error::new)?.0)
    }

    /// Independent joint draws: `count` values for each parameter, in the order of their [names](Self::names).
    ///
    /// # Errors
    /// If that is more than 2²⁷ numbers in all, or the data only bound the parameter.
    pub fn draws(&self, count: usize, seed: u64) -> Result<Vec<Vec<f64>>> {
        let mut columns = vec![Vec::new(); self.inference.parameters.len()];
        if count.saturating_mul(columns.len()) > MOST_DRAWN {
            return Err(Error::of_spec(format!(
                "the limit is {MOST_DRAWN} numbers drawn at once"
            )));
        }
        let (posterior, rng) = (
            self.outcome.fits[self.position].posterior(),
            &mut StdRng::seed_from_u64(seed),
        );
        if posterior.bound().is_some() {
            return Err(only_bounded());
        }
        for start in (0..count).step_by(DRAWS_AT_ONCE) {
            for draw in posterior.draws(DRAWS_AT_ONCE.min(count - start), rng)? {
                columns
                    .iter_mut()
                    .zip(draw)
                    .for_each(|(column, value)| column.push(value));
            }
        }
        Ok(columns)
    }

    /// The log probability of the data under the model. `None` under an improper prior.
    pub fn ln_evidence(&self) -> Option<f64> {
        self.inference.ln_evidence
    }

    /// Every check that applies to the model, whether or not it could be made.
    pub fn checks(&self) -> impl Iterator<Item = Check> + use<'a> {
        self.inference.checks.iter().map(Check::new)
    }

    fn regression(&self) -> Result<&'a RegressionFit> {
        let fit = self.outcome.fits[self.position].regression();
        fit.ok_or_else(|| Error::of_spec("a family has no inputs; ask for its `forecast`"))
    }
}

impl Debug for Posterior<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Posterior");
        fields
            .field("group", &self.group)
            .field("names", &Vec::from_iter(self.names()))
            .finish_non_exhaustive()
    }
}

fn only_bounded() -> Error {
    Error::new(conjugate_world::Error::data(
        "no event was seen, so the data give only a bound; read it in the results, or give a prior",
    ))
}

/// The number that the fit knows for the value of each of its inputs.
fn point(fit: &RegressionFit, given: &[(&str, Value<'_>)]) -> Result<Vec<f64>> {
    let mismatch = || {
        let names = Vec::from_iter(fit.inputs.iter().map(|input| input.name.as_str()));
        Error::of_spec(format!(
            "give one value for each input, and no other: {}",
            names.join(", ")
        ))
    };
    if given.len() != fit.inputs.len() {
        return Err(mismatch());
    }
    let of_input = |input: &Input| {
        let (_, value) = given
            .iter()
            .find(|(name, _)| *name == input.name)
            .ok_or_else(mismatch)?;
        let number = match *value {
            Value::Number(number) => Some(number).filter(|_| !input.is_label() && !input.is_date()),
            Value::Text(text) if input.is_date() => {
                date::read(text).map(|moment| moment.in_utc(input.utc_offset))
            }
            Value::Text(text) => input
                .levels
                .iter()
                .find(|level| level.name == text)
                .map(|level| level.value),
        };
        number.ok_or_else(|| {
            Error::of_spec(format!("the input `{}` cannot be {value:?}", input.name))
        })
    };
    fit.inputs.iter().map(of_input).collect()
}
