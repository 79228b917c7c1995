//! The fitted model of several outputs.

use conjugate_distributions::{Gamma, InverseGamma, Univariate};
use ndarray::{Array1, Array2, AsArray, s};
use rand::Rng;

use crate::basis::Basis;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::joint::Joint;
use crate::marginal::standard_normal;
use crate::noise::Noise;
use crate::posterior::Posterior;
use crate::rows::one_row;
use crate::summary::Summary;
use crate::triangle::{Triangle, norm};

/// The matrix-normal–inverse-Wishart belief about several outputs' weights W and noise covariance Σ.
///
/// Made by [`Summary::matrix_posterior`]; [`MatrixPrior`](crate::MatrixPrior) has an example.
#[derive(Clone, Debug, PartialEq)]
pub struct MatrixPosterior {
    pub(super) frame: Frame,
    /// [U | U·mean] above the root of the inverse-Wishart's scale.
    pub(super) factor: Triangle,
    dof: f64,
    ln_evidence: Option<f64>,
    /// The marginal of each output. There is at least one.
    outputs: Vec<Posterior>,
}

/// One joint draw from a [`MatrixPosterior`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatrixDraw {
    /// W, with a row for each feature and a column for each output.
    pub weights: Array2<f64>,
    /// Σ, the covariance of the outputs' noise.
    pub covariance: Array2<f64>,
}

impl MatrixPosterior {
    pub(super) fn new(
        summary: &Summary,
        frame: Frame,
        factor: Triangle,
        dof: f64,
        ln_evidence: Option<f64>,
    ) -> Result<Self> {
        let (features, count) = (summary.basis.features(), summary.outputs());
        let output = |k: usize| {
            let entry = |i, j| match (i < features, j < features) {
                (true, true) => factor[(i, j)],
                (true, false) => factor[(i, features + k)],
                (false, _) => 0.0,
            };
            let scale = factor.column_norm(features + k, features).powi(2);
            let variance = InverseGamma::new((dof - (count - 1) as f64) / 2.0, scale / 2.0);
            let noise =
                Noise::Variance(variance.map_err(|_| Error::overflow("the noise covariance"))?);
            let frame = Frame {
                inputs: frame.inputs.clone(),
                outputs: vec![frame.outputs[k]],
            };
            Posterior::new(
                summary,
                frame,
                Triangle::from_fn(features + 1, entry),
                noise,
            )
        };
        let outputs = (0..count).map(output).collect::<Result<_>>()?;
        Ok(Self {
            frame,
            factor,
            dof,
            ln_evidence,
            outputs,
        })
    }

    /// The basis that the weights belong to.
    pub fn basis(&self) -> &Basis {
        self.outputs[0].basis()
    }

    /// The centre of W, with a row for each feature and a column for each output.
    pub fn mean(&self) -> Array2<f64> {
        let mut mean = Array2::zeros((self.basis().features(), self.outputs.len()));
        for (mut column, output) in mean.columns_mut().into_iter().zip(&self.outputs) {
            column.assign(&output.mean());
        }
        mean
    }

    /// The exact marginal of each output, for its intervals and predictions.
    pub fn outputs(&self) -> &[Posterior] {
        &self.outputs
    }

    /// The inverse-Wishart's degrees of freedom.
    pub fn dof(&self) -> f64 {
        self.dof
    }

    /// The inverse-Wishart's scale matrix.
    pub fn scale(&self) -> Array2<f64> {
        self.scale_root().square()
    }

    /// The mean of Σ, scale/(dof − K − 1); `None` where it is infinite.
    pub fn noise_covariance(&self) -> Option<Array2<f64>> {
        let excess = self.dof - (self.outputs.len() + 1) as f64;
        (excess > 0.0).then(|| self.scale() / excess)
    }

    /// The log density of all outputs under the prior; `None` under the reference prior.
    pub fn ln_evidence(&self) -> Option<f64> {
        self.ln_evidence
    }

    /// The multivariate Student-t of a new row of outputs at one point.
    ///
    /// # Errors
    /// As for [`Posterior::predictive`].
    pub fn predictive<'a>(&self, point: impl AsArray<'a, f64>) -> Result<Joint> {
        let row = one_row(point);
        let project = |output: &Posterior| output.project(row);
        let projections = self
            .outputs
            .iter()
            .map(project)
            .collect::<Result<Vec<_>>>()?;
        let mean: Array1<f64> = projections.iter().map(|(mean, _)| mean[0]).collect();
        let stretch = norm([self.outputs[0].row_sigma, projections[0].1[0]]);
        let mut root = self.scale_root();
        root.values_mut()
            .iter_mut()
            .for_each(|value| *value *= stretch);
        let variance = InverseGamma::new((self.dof - (self.outputs.len() - 1) as f64) / 2.0, 0.5)?;
        Ok(Joint::new(mean, root, Noise::Variance(variance)))
    }

    /// Draws Σ by Bartlett's decomposition, then W given Σ.
    pub fn sample(&self, rng: &mut dyn Rng) -> MatrixDraw {
        let (features, count) = (self.basis().features(), self.outputs.len());
        // BᵀB is a standard Wishart. With C the scale's root and G = B⁻ᵀC, Σ is GᵀG.
        let bartlett = Triangle::from_fn(count, |i, j| {
            if i < j {
                return standard_normal(rng);
            }
            let chi_squared =
                Gamma::new((self.dof - i as f64) / 2.0, 0.5).expect("dof is above K − 1");
            chi_squared.sample(rng).sqrt()
        });
        let mut root = self
            .factor
            .view()
            .slice(s![features.., features..])
            .to_owned();
        for mut column in root.columns_mut() {
            let mut solved = column.to_vec();
            bartlett.solve_transposed(&mut solved);
            column.assign(&Array1::from(solved));
        }

        let mut weights =
            Array2::from_shape_simple_fn((features, count), || standard_normal(rng)).dot(&root);
        for (mut column, output) in weights.columns_mut().into_iter().zip(&self.outputs) {
            let drawn = output.displaced(column.to_vec());
            column.assign(&output.user_weights(&drawn));
        }
        MatrixDraw {
            weights,
            covariance: root.t().dot(&root),
        }
    }

    fn scale_root(&self) -> Triangle {
        let features = self.basis().features();
        Triangle::from_fn(self.outputs.len(), |i, j| {
            self.factor[(features + i, features + j)]
        })
    }
}
