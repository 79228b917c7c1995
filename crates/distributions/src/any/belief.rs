use rand::Rng;

use super::variants;
use crate::belief::{Belief, Dirichlet, NormalInverseGamma};
use crate::continuous::{Beta, Gamma, InverseGamma, Normal, Pareto};
use crate::error::Error;
use crate::univariate::Univariate;

macro_rules! beliefs {
    ($($belief:ident),+) => {
        /// A prior or posterior of [`AnyPair`](crate::AnyPair). Each belief converts into it.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum AnyBelief {
            $(#[doc = concat!("A [`", stringify!($belief), "`] belief.")]
            $belief($belief),)+
        }

        variants!(AnyBelief: $($belief($belief)),+);

        impl AnyBelief {
            /// The [`FAMILY`](Belief::FAMILY) of the belief inside, such as `"beta"`.
            pub fn family(&self) -> &'static str {
                match self { $(Self::$belief(_) => $belief::FAMILY,)+ }
            }
        }

        impl Belief for AnyBelief {
            /// See [`AnyBelief::family`].
            const FAMILY: &'static str = "any";

            fn hyperparameters(&self) -> Vec<(String, f64)> {
                match self { $(Self::$belief(belief) => belief.hyperparameters(),)+ }
            }

            fn marginal(&self, index: usize) -> Result<Box<dyn Univariate>, Error> {
                match self { $(Self::$belief(belief) => belief.marginal(index),)+ }
            }

            fn ln_joint_density(&self, parameters: &[f64]) -> Result<f64, Error> {
                match self { $(Self::$belief(belief) => belief.ln_joint_density(parameters),)+ }
            }

            fn sample_parameters(&self, rng: &mut dyn Rng) -> Vec<f64> {
                match self { $(Self::$belief(belief) => belief.sample_parameters(rng),)+ }
            }
        }
    };
}

beliefs! { Beta, Dirichlet, Gamma, InverseGamma, Normal, NormalInverseGamma, Pareto }
