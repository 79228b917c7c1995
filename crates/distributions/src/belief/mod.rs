//! Priors and posteriors: distributions of a model's parameters.

mod dirichlet;
mod elicit;
mod natural;
mod normal_inverse_gamma;

use std::fmt::Debug;

pub use dirichlet::Dirichlet;
pub use elicit::Elicit;
pub use natural::{LogPartition, NaturalBelief};
pub use normal_inverse_gamma::NormalInverseGamma;
use rand::Rng;

use crate::check;
use crate::continuous::{Beta, Gamma, InverseGamma, Normal, Pareto};
use crate::error::Error;
use crate::mixture::Mixture;
use crate::numeric::special::ln_sum_exp;
use crate::univariate::Univariate;

/// A joint distribution of a model's parameters, which serves as its prior and its posterior.
///
/// Parameters are in the order of [`Conjugate::parameter_names`](crate::Conjugate::parameter_names).
pub trait Belief: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// The name of the family, such as `"beta"`.
    const FAMILY: &'static str;

    /// The hyperparameters by name, such as `a` and `b`.
    fn hyperparameters(&self) -> Vec<(String, f64)>;

    /// The distribution of the parameter at `index`.
    ///
    /// # Errors
    /// If there is no such parameter.
    fn marginal(&self, index: usize) -> Result<Box<dyn Univariate>, Error>;

    /// The log density of all the parameters together: −∞ where they are impossible.
    ///
    /// # Errors
    /// If their number is wrong or one is NaN.
    fn ln_joint_density(&self, parameters: &[f64]) -> Result<f64, Error>;

    /// One random draw of all the parameters.
    fn sample_parameters(&self, rng: &mut dyn Rng) -> Vec<f64>;
}

pub(crate) fn named<const N: usize>(keys: [&str; N], values: [f64; N]) -> Vec<(String, f64)> {
    keys.map(str::to_owned).into_iter().zip(values).collect()
}

/// The methods of [`Belief`] that follow from being [`Univariate`].
macro_rules! about_one_parameter {
    () => {
        fn marginal(&self, index: usize) -> Result<Box<dyn Univariate>, Error> {
            check::index(index, 1)?;
            Ok(Box::new(self.clone()))
        }

        fn ln_joint_density(&self, parameters: &[f64]) -> Result<f64, Error> {
            check::point(parameters).map(|[x]| self.ln_density(x))
        }

        fn sample_parameters(&self, rng: &mut dyn Rng) -> Vec<f64> {
            vec![self.sample(rng)]
        }
    };
}
use about_one_parameter;

macro_rules! beliefs {
    ($($type:ty: $family:literal, $keys:expr, |$belief:ident| $values:expr;)+) => {
        $(impl Belief for $type {
            const FAMILY: &'static str = $family;

            fn hyperparameters(&self) -> Vec<(String, f64)> {
                let $belief = self;
                named($keys, $values)
            }

            about_one_parameter!();
        })+
    };
}

beliefs! {
    Beta: "beta", ["a", "b"], |d| [d.a(), d.b()];
    Gamma: "gamma", ["shape", "rate"], |d| [d.shape(), d.rate()];
    InverseGamma: "inverse-gamma", ["shape", "scale"], |d| [d.shape(), d.scale()];
    Normal: "normal", ["mean", "sd"], |d| [d.mean, d.sd];
    Pareto: "pareto", ["shape", "scale"], |d| [d.shape(), d.scale()];
}

impl<B: Belief> Mixture<B> {
    /// The distribution of the parameter at `index`: the mixture of the components' marginals.
    ///
    /// # Errors
    /// If there is no such parameter.
    pub fn marginal(&self, index: usize) -> Result<Box<dyn Univariate>, Error> {
        match self.only() {
            Some(only) => only.marginal(index),
            None => Ok(Box::new(self.try_map(|belief| belief.marginal(index))?)),
        }
    }

    /// The log density of all the parameters together.
    ///
    /// # Errors
    /// If their number is wrong or one is NaN.
    pub fn ln_joint_density(&self, parameters: &[f64]) -> Result<f64, Error> {
        self.active()
            .try_fold(f64::NEG_INFINITY, |sum, (weight, belief)| {
                Ok(ln_sum_exp([
                    sum,
                    weight.ln() + belief.ln_joint_density(parameters)?,
                ]))
            })
    }

    /// One random draw of all the parameters.
    pub fn sample_parameters(&self, rng: &mut dyn Rng) -> Vec<f64> {
        self.choose(rng).sample_parameters(rng)
    }
}
