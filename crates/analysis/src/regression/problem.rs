//! A regression, ready for its rows.

use conjugate_blr::Basis;

use super::asked::Asked;
use super::prior::Assumptions;
use super::request::Request;
use super::select::Terms;
use crate::plan::Plan;
use crate::setup::Features;

#[derive(Clone)]
pub struct Regression<'a> {
    pub plan: &'a Plan<'a>,
    pub request: &'a Request,
    pub features: Features,
    /// The highest degree alone if lower ones are nested in it, or else one for each size.
    pub bases: Vec<Basis>,
    pub assumptions: Assumptions,
    /// Whether a column gives each row's sigma or precision.
    pub has_noise_column: bool,
    pub asked: Asked,
    /// Set under `--select`.
    pub terms: Option<Terms>,
}
