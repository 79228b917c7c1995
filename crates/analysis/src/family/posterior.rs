//! What a family's posterior can say beyond what every posterior can.

use std::sync::Arc;

use conjugate_distributions::{AnyPair, BayesTable, Univariate};
use conjugate_grid::Axis;
use conjugate_pooling::Pooled;

use crate::posterior::{Answer, Distribution, Posterior, unsupported};
use crate::results::{Belief, Component};
use crate::rows::Rows;

pub type LnDensity<'a> = Box<dyn Fn(&[f64]) -> f64 + 'a>;

/// The share of Weibull lifetimes that are shorter than their scale, whatever their shape.
pub const FAILED_BY_SCALE: f64 = 1.0 - 1.0 / std::f64::consts::E;

pub const NOT_CONJUGATE: &str = "this needs a conjugate model";

pub trait FamilyPosterior: Posterior {
    fn prior(&self) -> Belief;

    /// The data's share of the posterior, against the prior's, where that can be said.
    fn data_weight(&self) -> Answer<Option<f64>>;

    /// The posterior by its family and hyperparameters. One that is an integral has none.
    fn belief(&self) -> Answer<Belief> {
        Ok(Belief {
            family: "mixed".to_owned(),
            ..Belief::default()
        })
    }

    /// `None` under an improper prior.
    fn prior_marginal(&self, _index: usize) -> Option<Distribution> {
        None
    }

    fn mle(&self) -> Option<Vec<f64>> {
        None
    }

    /// `None` unless the data have sufficient statistics.
    fn ln_likelihood(&self, _parameters: &[f64]) -> Option<f64> {
        None
    }

    /// Under a discrete prior, its values and their table.
    fn hypotheses(&self) -> Option<(&[f64], &BayesTable)> {
        None
    }

    /// For one parameter's `value`, against the prior. `None` if that is improper.
    fn ln_bayes_factor(&self, _index: usize, _value: f64) -> Answer<Option<f64>> {
        Err(unsupported(NOT_CONJUGATE))
    }

    /// For lifetimes: the time by which a share has `failed`, or else the mean life.
    fn life(&self, _failed: Option<f64>) -> Option<Arc<dyn Univariate>> {
        None
    }

    /// The pair and its own parameters, where this posterior's have these `values`.
    fn at(&self, pair: &AnyPair, values: &[f64]) -> Answer<(AnyPair, Vec<f64>)> {
        Ok((pair.clone(), values.to_vec()))
    }

    /// Under extra noise, the population that the rows come from.
    fn population(&self) -> Option<&Pooled> {
        None
    }

    /// The same prior on these rows alone.
    fn on(&self, _rows: &Rows) -> Answer<Box<dyn FamilyPosterior>> {
        Err(unsupported(NOT_CONJUGATE))
    }

    /// The same data under the prior that `keys` state, or under the default one.
    fn under(&self, _keys: Option<&[(String, f64)]>) -> Answer<Box<dyn FamilyPosterior>> {
        Err(unsupported(NOT_CONJUGATE))
    }

    fn closed_form(&self) -> Option<&dyn ClosedForm> {
        None
    }

    fn densities(&self) -> Option<&dyn Densities> {
        None
    }
}

/// What only a conjugate pair can do.
pub trait ClosedForm {
    /// These rows, with the present posterior as the prior.
    fn then(&self, rows: &Rows) -> Answer<Box<dyn FamilyPosterior>>;
    fn under_strength(&self, strength: f64) -> Answer<Box<dyn FamilyPosterior>>;
    fn prior_strength(&self) -> Option<f64>;
    /// Empty unless the prior is a mixture.
    fn components(&self) -> Answer<Vec<Component>>;
    /// The predictives with the MLE taken for the truth.
    fn plug_ins(&self, next: f64) -> Option<Vec<Distribution>>;
    /// (ν, n₀) before and after the data.
    fn natural(&self) -> Option<[(f64, f64); 2]>;
    fn conflict_p_value(&self) -> Option<f64>;
    /// For log-normal data.
    fn mean_of_data(&self) -> Option<Arc<dyn Univariate>>;
}

/// What the grid needs in order to check a posterior.
pub trait Densities {
    /// The axes of a grid whose points are not the parameters, though its first is the first of
    /// them. The densities below then take such a point.
    fn grid_axes(&self) -> Option<Vec<Axis>> {
        None
    }

    fn ln_prior(&self, parameters: &[f64]) -> f64;
    fn ln_posterior(&self) -> Answer<LnDensity<'_>>;
    /// The sum of each row's own log density, which passes through no pooled statistic.
    fn ln_likelihood_by_rows(&self, rows: &Rows) -> Answer<LnDensity<'_>>;
}
