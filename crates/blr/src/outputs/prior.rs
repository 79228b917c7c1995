//! The matrix-normal–inverse-Wishart prior, and its update.

use conjugate_distributions::InverseGamma;
use ndarray::{Array2, ArrayView2, AsArray, Ix2};

use super::posterior::MatrixPosterior;
use crate::error::{Error, ErrorKind, Result, finite, same_count};
use crate::frame::Frame;
use crate::noise::Noise;
use crate::prior::precision::{Precision, Root, cholesky};
use crate::summary::Summary;
use crate::summary::rank::ROUNDING;
use crate::triangle::Triangle;

/// A belief about the weights W and the noise covariance Σ of Y = ΦW + noise, for K outputs.
///
/// ```
/// use conjugate_blr::ndarray::{Array2, array};
/// use conjugate_blr::{Basis, MatrixPrior, Summary};
///
/// let y = array![[0.1, 2.0], [1.2, 1.1], [1.9, -0.2], [3.1, -0.9]];
/// let summary = Summary::from_data(Basis::polynomial(1)?, &[0.0, 1.0, 2.0, 3.0], &y)?;
/// let prior = MatrixPrior::new(0.01, 4.0, &(Array2::eye(2) * 0.01))?;
/// let slopes = summary.matrix_posterior(&prior)?.mean().row(1).to_owned();
/// assert!(slopes[0] > 0.9 && slopes[1] < -0.9);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatrixPrior(Form);

#[derive(Clone, Debug, Default, PartialEq)]
enum Form {
    #[default]
    Reference,
    Proper {
        root: Root,
        mean: Option<Array2<f64>>,
        dof: f64,
        scale_root: Triangle,
    },
    Earlier(Box<MatrixPosterior>),
}

impl MatrixPrior {
    /// Σ ~ InverseWishart(`dof`, `scale`), and W | Σ has mean 0 and covariance Σ ⊗ Λ⁻¹, where Λ is
    /// `precision`.
    ///
    /// With one output it is the Normal–inverse-Gamma with shape `dof`/2 and scale `scale`/2.
    ///
    /// # Errors
    /// Unless the precision and `scale` are positive definite, and `dof` is finite and above K − 1.
    pub fn new<'a>(
        precision: impl Into<Precision>,
        dof: f64,
        scale: impl AsArray<'a, f64, Ix2>,
    ) -> Result<Self> {
        let scale_root = cholesky("scale", scale.into())?;
        let least = scale_root.size() - 1;
        if finite("dof", dof)? <= least as f64 {
            return Err(Error::parameter(format!(
                "dof must be above {least}, one less than the outputs, not {dof:?}"
            )));
        }
        Ok(Self(Form::Proper {
            root: precision.into().root()?,
            mean: None,
            dof,
            scale_root,
        }))
    }

    /// The default, p(W, Σ) ∝ |Σ|^(−(K + 1)/2). It needs D + K rows, and has no evidence.
    pub fn reference() -> Self {
        Self(Form::Reference)
    }

    /// Centres W on `mean`, which has a row for each feature and a column for each output.
    ///
    /// # Errors
    /// If a value is not finite, or the prior was not made by [`new`](Self::new).
    pub fn with_mean<'a>(mut self, mean: impl AsArray<'a, f64, Ix2>) -> Result<Self> {
        let Form::Proper { mean: own, .. } = &mut self.0 else {
            return Err(Error::parameter(
                "a mean needs a matrix-normal-inverse-Wishart prior",
            ));
        };
        let mean: ArrayView2<'_, f64> = mean.into();
        mean.iter()
            .try_for_each(|&value| finite("a prior mean", value).map(drop))?;
        *own = Some(mean.to_owned());
        Ok(self)
    }
}

/// Yesterday's posterior is today's prior, for rows with the same basis and outputs.
impl From<MatrixPosterior> for MatrixPrior {
    fn from(posterior: MatrixPosterior) -> Self {
        Self(Form::Earlier(Box::new(posterior)))
    }
}

impl Summary {
    /// The joint posterior of all outputs' weights and of their noise covariance.
    ///
    /// # Errors
    /// If the prior's sizes do not fit the summary. If the reference prior meets too few rows, or
    /// collinear features or residuals. If a result overflows.
    pub fn matrix_posterior(&self, prior: &MatrixPrior) -> Result<MatrixPosterior> {
        let (features, outputs) = (self.basis.features(), self.outputs());
        match &prior.0 {
            Form::Reference => self.reference_matrix_posterior(),
            Form::Proper {
                root,
                mean,
                dof,
                scale_root,
            } => {
                root.check_count(features)?;
                same_count("outputs in the prior's scale", outputs, scale_root.size())?;
                let zeros = Array2::zeros((features, outputs));
                let mean = mean.as_ref().unwrap_or(&zeros);
                same_count("rows of the prior's mean", features, mean.nrows())?;
                same_count("columns of the prior's mean", outputs, mean.ncols())?;
                let rows = Triangle::from_fn(features + outputs, |i, j| {
                    match (i.checked_sub(features), j.checked_sub(features)) {
                        (None, None) => root.row(i).get(j - i).copied().unwrap_or_default(),
                        (None, Some(k)) => (root.row(i).iter().zip(i..))
                            .map(|(entry, j)| entry * mean[(j, k)])
                            .sum(),
                        (Some(i), _) => scale_root[(i, j - features)],
                    }
                });
                self.update_matrix(Frame::of_user(&self.basis, outputs), &rows, *dof)
            }
            Form::Earlier(earlier) => {
                self.basis.check_same(earlier.basis())?;
                same_count("outputs", earlier.frame.outputs.len(), outputs)?;
                self.update_matrix(earlier.frame.clone(), &earlier.factor, earlier.dof())
            }
        }
    }

    fn reference_matrix_posterior(&self) -> Result<MatrixPosterior> {
        let (features, factor) = (self.basis.features(), &self.data.factor);
        if self.weight() <= (factor.size() - 1) as f64 {
            return Err(self.too_few_rows(factor.size()));
        }
        self.check_full_rank()?;
        for (k, offset) in self.frame.outputs.iter().enumerate() {
            let j = features + k;
            if factor[(j, j)]
                <= ROUNDING * factor.column_norm(j, 0)
                    + 2.0 * f64::EPSILON * (offset * factor[(0, 0)]).abs()
            {
                let cause = format!(
                    "output {k} is fitted exactly by the features and the outputs before it, so the noise \
                     covariance is singular; leave it out or use a proper prior"
                );
                return Err(Error::new(ErrorKind::Collinear, cause));
            }
        }
        MatrixPosterior::new(
            self,
            self.frame.clone(),
            factor.clone(),
            self.weight() - features as f64,
            None,
        )
    }

    /// The evidence is a product over outputs, each regressed on the features and the outputs before
    /// it under a Normal–inverse-Gamma prior that the rows `prior` already hold.
    fn update_matrix(&self, frame: Frame, prior: &Triangle, dof: f64) -> Result<MatrixPosterior> {
        let (features, size, count) = (self.basis.features(), prior.size(), self.weight());
        let mut factor = self.factor_in(&frame);
        factor.stack(prior);
        let mut ln_evidence = 0.0;
        for j in features..size {
            let (before, after) = (prior[(j, j)], factor[(j, j)]);
            let variance =
                InverseGamma::new((dof - (size - 1 - j) as f64) / 2.0, before * before / 2.0);
            let variance = variance.map_err(|_| Error::overflow("the prior's scale"))?;
            let leftover = (after - before).max(0.0).sqrt() * (after + before).sqrt();
            let (_, ln_density) = Noise::update(Some(Noise::Variance(variance)), count, leftover)?;
            ln_evidence += ln_density + prior.ln_determinant(0..j)
                - factor.ln_determinant(0..j)
                - self.data.ln_sigmas;
        }
        MatrixPosterior::new(self, frame, factor, dof + count, Some(ln_evidence))
    }
}
