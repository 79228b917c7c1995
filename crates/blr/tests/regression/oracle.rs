//! The textbook formulas over N×N matrices, which share nothing with the crate's method.

use std::f64::consts::{PI, TAU};

use conjugate_blr::ndarray::{Array1, Array2};
use statrs::function::gamma::ln_gamma;

use crate::dense::Dense;

/// y = Φw + noise, with w ~ N(mean, prior) and noise ~ N(0, diag(variances)).
pub struct Gaussian {
    pub mean: Array1<f64>,
    pub covariance: Array2<f64>,
    /// (y − Φ·mean)ᵀK⁻¹(y − Φ·mean) and ln |K|, where K is y's covariance under the prior.
    pub distance: f64,
    ln_determinant: f64,
    count: f64,
}

impl Gaussian {
    pub fn new(
        phi: &Array2<f64>,
        y: &Array1<f64>,
        variances: &Array1<f64>,
        mean: &Array1<f64>,
        prior: &Array2<f64>,
    ) -> Self {
        let kernel = phi.dot(prior).dot(&phi.t()) + Array2::from_diag(variances);
        let (inverse, surprise) = (kernel.inverse(), y - phi.dot(mean));
        let gain = prior.dot(&phi.t()).dot(&inverse);
        Self {
            mean: mean + gain.dot(&surprise),
            covariance: prior - gain.dot(phi).dot(prior),
            distance: surprise.dot(&inverse.dot(&surprise)),
            ln_determinant: kernel.ln_determinant(),
            count: y.len() as f64,
        }
    }

    pub fn ridge(phi: &Array2<f64>, y: &Array1<f64>, alpha: f64, sigma: f64) -> Self {
        let (variances, prior) = (
            Array1::from_elem(y.len(), sigma * sigma),
            Array2::eye(phi.ncols()) / alpha,
        );
        Self::new(phi, y, &variances, &Array1::zeros(phi.ncols()), &prior)
    }

    pub fn ln_evidence(&self) -> f64 {
        -0.5 * (self.count * TAU.ln() + self.ln_determinant + self.distance)
    }

    /// When all covariances are in units of σ² ~ InverseGamma(shape, scale): a multivariate t.
    pub fn ln_student_evidence(&self, shape: f64, scale: f64) -> f64 {
        let after = shape + self.count / 2.0;
        ln_gamma(after)
            - ln_gamma(shape)
            - 0.5 * (self.count * (2.0 * PI * scale).ln() + self.ln_determinant)
            - after * (self.distance / (2.0 * scale)).ln_1p()
    }
}
