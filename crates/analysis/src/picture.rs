//! Any model as a weighted linear regression, which is close enough to test it against unused columns.

use conjugate_blr::ndarray::Array2;

pub struct LinearPicture {
    pub features: Array2<f64>,
    pub y: Vec<f64>,
    /// A row's weight is no part of these.
    pub precisions: Vec<f64>,
    /// The variance of a row of precision 1, or 0 unless the model claims to know it.
    pub least_variance: f64,
    /// The features whose weight is an effect by itself, each with the name of its input or its group.
    pub effects: Vec<(usize, String)>,
    /// Those of them that are slopes, and so could differ between clusters.
    pub slopes: Vec<(usize, String)>,
}
