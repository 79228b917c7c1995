//! The results that only a logistic, Poisson or heavy-tailed regression has.

use serde::Serialize;

use super::effect::{Band, OpenEnds};

#[derive(Debug, Clone, Serialize)]
pub struct GeneralizedResults {
    /// `logit`, `log` or `identity`.
    pub link: &'static str,
    /// Whether `quadrature_error` is within the tolerance, and can itself be trusted.
    pub quadrature_met: bool,
    pub quadrature_points: usize,
    /// The successes or events that were counted, and the trials or the exposure that they came in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub totals: Option<[f64; 2]>,
    /// The weights that the rows leave without a bound.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub separation: Vec<Unbounded>,
    /// Under heavy noise, the rows that count for little, the least first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub discounted: Vec<Discounted>,
    /// Each weight by two other methods, where the grid could read every row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub approximations: Vec<Approximation>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Unbounded {
    pub name: String,
    pub unbounded: OpenEnds,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Discounted {
    pub line: u64,
    /// A row that lies one σ from the curve has the weight 1.
    pub weight: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Approximation {
    pub name: String,
    pub grid: Band,
    pub laplace: Band,
}
