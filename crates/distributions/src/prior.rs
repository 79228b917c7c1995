//! The priors that a model offers: its default, and recipes for the rest.

use std::fmt;

use crate::belief::{Belief, Elicit};
use crate::check::{self, shown};
use crate::error::{Error, ErrorKind};

/// The prior that a model uses when it is given none: Jeffreys' or a reference prior.
///
/// # Example
/// ```
/// use conjugate_distributions::{Conjugate, GammaPoisson};
///
/// let prior = GammaPoisson.default_prior();
/// assert_eq!((prior.name(), prior.is_proper()), ("jeffreys", false));
/// assert_eq!(prior.hyperparameters(), [("shape".into(), 0.5), ("rate".into(), 0.0)]);
/// ```
#[derive(Clone, Debug)]
pub struct DefaultPrior<B> {
    name: &'static str,
    density: Density<B>,
}

#[derive(Clone, Debug)]
enum Density<B> {
    Proper(B),
    Improper {
        hyperparameters: Vec<(String, f64)>,
        ln_density: fn(&[f64]) -> Result<f64, Error>,
    },
}

pub(crate) const JEFFREYS: &str = "jeffreys";
pub(crate) const REFERENCE: &str = "reference";

impl<B: Belief> DefaultPrior<B> {
    /// A default that is an ordinary member of the family.
    pub fn proper(name: &'static str, belief: B) -> Self {
        let density = Density::Proper(belief);
        Self { name, density }
    }

    /// A default that is the family's limit at these hyperparameters, with no finite integral.
    pub fn improper(
        name: &'static str,
        hyperparameters: Vec<(String, f64)>,
        ln_density: fn(&[f64]) -> Result<f64, Error>,
    ) -> Self {
        let density = Density::Improper {
            hyperparameters,
            ln_density,
        };
        Self { name, density }
    }

    /// The same prior, in a type that holds more beliefs.
    pub(crate) fn widened<Wide: From<B>>(self) -> DefaultPrior<Wide> {
        let density = match self.density {
            Density::Proper(belief) => Density::Proper(belief.into()),
            Density::Improper {
                hyperparameters,
                ln_density,
            } => Density::Improper {
                hyperparameters,
                ln_density,
            },
        };
        DefaultPrior {
            name: self.name,
            density,
        }
    }

    /// `"jeffreys"` or `"reference"`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it integrates to one, which evidence needs.
    pub fn is_proper(&self) -> bool {
        self.belief().is_some()
    }

    /// The prior as a belief, if it is proper.
    pub fn belief(&self) -> Option<&B> {
        match &self.density {
            Density::Proper(belief) => Some(belief),
            Density::Improper { .. } => None,
        }
    }

    /// The hyperparameters. Those of an improper prior are out of range, or infinite.
    pub fn hyperparameters(&self) -> Vec<(String, f64)> {
        match &self.density {
            Density::Proper(belief) => belief.hyperparameters(),
            Density::Improper {
                hyperparameters, ..
            } => hyperparameters.clone(),
        }
    }

    /// The log density, up to a constant if the prior is improper.
    ///
    /// # Errors
    /// If the number of parameters is wrong or one is NaN.
    pub fn ln_joint_density(&self, parameters: &[f64]) -> Result<f64, Error> {
        match &self.density {
            Density::Proper(belief) => belief.ln_joint_density(parameters),
            Density::Improper { ln_density, .. } => ln_density(parameters),
        }
    }
}

/// ln x^`power` on the positive half-line: the density of most improper priors.
pub(crate) fn ln_power_law(power: f64, x: f64) -> f64 {
    if x < 0.0 {
        f64::NEG_INFINITY
    } else {
        power * x.ln()
    }
}

/// Checks that hyperparameters which data have added to are positive and finite.
///
/// One that is not positive started from an improper prior, and `needed` says what would cure it.
pub(crate) fn check_posterior(values: &[f64], needed: &str) -> Result<(), Error> {
    if values.iter().any(|&value| value <= 0.0) {
        let message =
            format!("the posterior is still improper: it needs {needed}, or a proper prior");
        return Err(Error::new(ErrorKind::Improper, message));
    }
    if !values.iter().sum::<f64>().is_finite() {
        let message = "the prior and the data together are too large: the posterior overflows";
        return Err(Error::new(ErrorKind::Overflow, message));
    }
    Ok(())
}

type Build<B> = dyn Fn(&[f64]) -> Result<B, Error> + Send + Sync;

/// One way to state a prior: a set of keys, such as `mean` and `sd`, and what they make.
pub struct Recipe<B> {
    keys: Vec<String>,
    build: Box<Build<B>>,
}

impl<B> Recipe<B> {
    /// The recipe that passes the values of `keys`, in this order, to `build`.
    pub fn new(
        keys: impl IntoIterator<Item: Into<String>>,
        build: impl Fn(&[f64]) -> Result<B, Error> + Send + Sync + 'static,
    ) -> Self {
        Self {
            keys: keys.into_iter().map(Into::into).collect(),
            build: Box::new(build),
        }
    }

    /// The same recipe, for a type that holds more beliefs.
    pub(crate) fn widened<Wide: From<B>>(self) -> Recipe<Wide>
    where
        B: 'static,
    {
        Recipe::new(self.keys, move |values| {
            (self.build)(values).map(Wide::from)
        })
    }

    /// The keys, all of which must be given.
    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    /// The prior with these values for the keys.
    ///
    /// # Errors
    /// If their number is wrong or one is out of range.
    pub fn build(&self, values: &[f64]) -> Result<B, Error> {
        check::length("values", values.len(), self.keys.len())?;
        (self.build)(values)
    }
}

impl<B> fmt::Debug for Recipe<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipe")
            .field("keys", &self.keys)
            .finish_non_exhaustive()
    }
}

/// The recipes of a belief about one parameter, whose hyperparameters `new` takes as `keys`.
pub(crate) fn usual_recipes<B: Elicit>(
    keys: [&str; 2],
    new: fn(f64, f64) -> Result<B, Error>,
) -> Vec<Recipe<B>> {
    let mut recipes = vec![
        Recipe::new(keys, move |v| new(v[0], v[1])),
        Recipe::new(["mean", "sd"], |v| B::from_mean_sd(v[0], v[1])),
        Recipe::new(["lower", "upper", "mass"], |v| {
            B::from_interval(v[0], v[1], v[2])
        }),
    ];
    recipes.dedup_by(|a, b| a.keys == b.keys);
    recipes
}

/// The recipe for a positive parameter's `mean` and a `strength`.
pub(crate) fn strength_recipe<B: Belief>(build: fn(f64, f64) -> Result<B, Error>) -> Recipe<B> {
    Recipe::new(["mean", "strength"], move |v| {
        let mean = check::parameter("mean", v[0]).positive()?;
        build(mean, check::parameter("strength", v[1]).positive()?)
    })
}

/// Builds the prior by the recipe that has exactly the `given` keys.
pub(crate) fn follow<B>(
    recipes: &[Recipe<B>],
    given: &[(impl AsRef<str>, f64)],
) -> Result<B, Error> {
    let values: std::collections::HashMap<&str, f64> = given
        .iter()
        .map(|(key, value)| (key.as_ref(), *value))
        .collect();
    for recipe in recipes
        .iter()
        .filter(|recipe| recipe.keys.len() == given.len())
    {
        let found = recipe
            .keys
            .iter()
            .map(|key| values.get(key.as_str()).copied());
        if let Some(found) = found.collect::<Option<Vec<f64>>>() {
            return recipe.build(&found);
        }
    }
    let given: Vec<String> = given
        .iter()
        .map(|(key, value)| format!("{}={}", key.as_ref(), shown(*value)))
        .collect();
    let known: Vec<String> = recipes.iter().map(|recipe| recipe.keys.join(",")).collect();
    let (given, known) = (given.join(","), known.join("; "));
    let message =
        format!("`{given}` is not a prior for this model: give one of these sets of keys: {known}");
    Err(Error::new(ErrorKind::InvalidParameter, message))
}
