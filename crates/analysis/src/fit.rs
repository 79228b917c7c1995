//! The kinds of model. Every `match` on them names each, so the compiler lists what a new kind needs.

use std::sync::Arc;

use conjugate_distributions::Univariate;

use crate::family::fit::{FamilyFit, Form};
use crate::grid::Overlay;
use crate::posterior::{NoParameters, Posterior};
use crate::regression::fit::RegressionFit;
use crate::results::{FamilyResults, Inference, RegressionResults, Warning};

/// What figures need of a fit beyond its results.
pub enum Fit {
    Family(Box<FamilyFit>),
    Regression(Box<RegressionFit>),
    /// Named hypotheses have no parameter, and their results say all.
    Hypotheses,
}

impl Fit {
    pub fn family(&self) -> Option<&FamilyFit> {
        match self {
            Self::Family(fit) => Some(fit),
            Self::Regression(_) | Self::Hypotheses => None,
        }
    }

    pub fn regression(&self) -> Option<&RegressionFit> {
        match self {
            Self::Regression(fit) => Some(fit),
            Self::Family(_) | Self::Hypotheses => None,
        }
    }

    /// Whether the rows at hand for checks and figures are all the rows that were fitted.
    pub fn has_all_rows(&self) -> bool {
        match self {
            Self::Family(fit) => fit.is_whole,
            Self::Regression(fit) => fit.is_whole,
            Self::Hypotheses => true,
        }
    }

    pub fn overlays(&self) -> &[Overlay] {
        match self {
            Self::Family(fit) => &fit.overlays,
            Self::Regression(fit) => &fit.overlays,
            Self::Hypotheses => &[],
        }
    }

    pub fn posterior(&self) -> Arc<dyn Posterior> {
        match self {
            Self::Family(fit) => fit.view.posterior(),
            Self::Regression(fit) => fit.posterior(),
            Self::Hypotheses => Arc::new(NoParameters),
        }
    }

    /// One parameter's distribution, as it was kept when its estimate was made.
    pub(crate) fn marginal(&self, parameter: usize) -> Arc<dyn Univariate> {
        Arc::clone(match self {
            Self::Family(fit) => &fit.view.marginals[parameter].posterior,
            Self::Regression(fit) => &fit.marginals[parameter],
            Self::Hypotheses => unreachable!("named hypotheses have no parameter to ask for"),
        })
    }

    /// What groups are ranked by where that is no parameter, with its name.
    pub(crate) fn main_quantity(&self) -> Option<(&'static str, Arc<dyn Univariate>)> {
        match self {
            Self::Family(fit) => fit.main_quantity().cloned(),
            Self::Regression(_) | Self::Hypotheses => None,
        }
    }

    /// How many of its `parameters`, from the first on, are compared between groups. A mixed model's sds
    /// are interpolated, and too rough for the integrals that a comparison takes.
    pub(crate) fn compared(&self, parameters: usize) -> usize {
        match self {
            Self::Regression(fit) if !fit.spreads().is_empty() => fit.weights(),
            Self::Family(_) | Self::Regression(_) | Self::Hypotheses => parameters,
        }
    }

    /// The parameter that matters most: a line's slope, the one beside a shape, or else the first.
    pub(crate) fn main_parameter(&self) -> usize {
        match self {
            Self::Family(fit) => usize::from(fit.form == Form::Shaped),
            Self::Regression(fit) => fit.slope.unwrap_or(0),
            Self::Hypotheses => 0,
        }
    }
}

/// One fit with its results.
pub enum Subject<'a> {
    Family(OfFamily<'a>),
    Regression(OfRegression<'a>),
    Hypotheses(&'a Inference),
}

pub struct Of<'a, Model, Own> {
    pub fit: &'a Model,
    pub inference: &'a Inference,
    pub results: &'a Own,
}

pub type OfFamily<'a> = Of<'a, FamilyFit, FamilyResults>;
pub type OfRegression<'a> = Of<'a, RegressionFit, RegressionResults>;

impl<'a> Subject<'a> {
    pub(crate) fn new(fit: &'a Fit, inference: &'a Inference) -> Option<Self> {
        Some(match fit {
            Fit::Family(fit) => Self::Family(Of {
                fit,
                inference,
                results: inference.family.as_ref()?,
            }),
            Fit::Regression(fit) => Self::Regression(Of {
                fit,
                inference,
                results: inference.regression.as_ref()?,
            }),
            Fit::Hypotheses => Self::Hypotheses(inference),
        })
    }
}

pub struct Fitted {
    pub fit: Fit,
    pub inference: Inference,
    pub warnings: Vec<Warning>,
}
