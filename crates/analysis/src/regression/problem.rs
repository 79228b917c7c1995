//! A regression, ready for its rows.

use conjugate_blr::Basis;
use conjugate_blr::ndarray::Array2;

use super::prior::Assumptions;
use super::request::Request;
use crate::plan::Plan;
use crate::setup::Features;

pub struct Regression<'a> {
    pub plan: &'a Plan<'a>,
    pub request: &'a Request,
    pub features: Features,
    /// The highest degree alone if lower ones are nested in it, or else one for each size.
    pub bases: Vec<Basis>,
    pub assumptions: Assumptions,
    /// A row of inputs for each prediction.
    pub asked: Array2<f64>,
}
