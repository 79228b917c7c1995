//! The precision of a Normal prior on the weights.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, aview1, s};
use serde::{Deserialize, Serialize};

use crate::basis::{Basis, check_size};
use crate::error::{Error, Result, positive, same_count};
use crate::triangle::Triangle;

/// The inverse of the weights' prior covariance, in the form you have it.
///
/// It converts from an `f64` (one α for all weights), a vector or array (one for each), or a
/// symmetric positive-definite matrix.
///
/// ```
/// use conjugate_blr::{Prior, ndarray::array};
///
/// assert_eq!(Prior::normal([4.0, 9.0], 1.0)?, Prior::normal(vec![4.0, 9.0], 1.0)?);
/// assert!(Prior::normal(array![[1.0, 2.0], [2.0, 1.0]], 1.0).is_err());
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Precision(pub(super) Form);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Form {
    Scalar(f64),
    Diagonal(Vec<f64>),
    Full(Array2<f64>),
}

impl From<f64> for Precision {
    fn from(alpha: f64) -> Self {
        Self(Form::Scalar(alpha))
    }
}

impl From<Vec<f64>> for Precision {
    fn from(alphas: Vec<f64>) -> Self {
        Self(Form::Diagonal(alphas))
    }
}

impl From<&[f64]> for Precision {
    fn from(alphas: &[f64]) -> Self {
        alphas.to_vec().into()
    }
}

impl<const N: usize> From<[f64; N]> for Precision {
    fn from(alphas: [f64; N]) -> Self {
        alphas.to_vec().into()
    }
}

impl From<Array1<f64>> for Precision {
    fn from(alphas: Array1<f64>) -> Self {
        alphas.to_vec().into()
    }
}

impl From<Array2<f64>> for Precision {
    fn from(matrix: Array2<f64>) -> Self {
        Self(Form::Full(matrix))
    }
}

/// The upper-triangular P with PᵀP equal to a checked precision.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Root {
    Scalar(f64),
    Diagonal(Vec<f64>),
    Full(Triangle),
}

impl Precision {
    /// The one α of all the weights, if it was given in that form.
    pub fn as_scalar(&self) -> Option<f64> {
        match self.0 {
            Form::Scalar(alpha) => Some(alpha),
            _ => None,
        }
    }

    /// The α of each weight, if it was given in that form.
    pub fn as_diagonal(&self) -> Option<&[f64]> {
        match &self.0 {
            Form::Diagonal(alphas) => Some(alphas),
            _ => None,
        }
    }

    /// The matrix, if it was given in that form.
    pub fn as_matrix(&self) -> Option<ArrayView2<'_, f64>> {
        match &self.0 {
            Form::Full(matrix) => Some(matrix.view()),
            _ => None,
        }
    }

    /// wᵀΛw.
    pub(crate) fn penalty(&self, weights: ArrayView1<'_, f64>) -> f64 {
        match &self.0 {
            Form::Scalar(alpha) => alpha * weights.mapv(|weight| weight * weight).sum(),
            Form::Diagonal(alphas) => (&weights * &weights * aview1(alphas)).sum(),
            Form::Full(matrix) => weights.dot(&matrix.dot(&weights)),
        }
    }

    /// tr(ΛS)/D, for a symmetric S of size D.
    pub(crate) fn mean_product(&self, other: ArrayView2<'_, f64>) -> f64 {
        let count = other.nrows() as f64;
        match &self.0 {
            Form::Scalar(alpha) => alpha * (other.diag().sum() / count),
            Form::Diagonal(alphas) => other.diag().dot(&aview1(alphas)) / count,
            Form::Full(matrix) => (matrix * &other).sum() / count,
        }
    }

    pub(crate) fn leading(&self, count: usize) -> Self {
        match &self.0 {
            Form::Scalar(alpha) => Self::from(*alpha),
            Form::Diagonal(alphas) => Self::from(&alphas[..count]),
            Form::Full(matrix) => Self::from(matrix.slice(s![..count, ..count]).to_owned()),
        }
    }

    pub(crate) fn root(&self) -> Result<Root> {
        let root = |&alpha: &f64| positive("alpha", alpha).map(f64::sqrt);
        Ok(match &self.0 {
            Form::Scalar(alpha) => Root::Scalar(root(alpha)?),
            Form::Diagonal(alphas) => {
                Root::Diagonal(alphas.iter().map(root).collect::<Result<_>>()?)
            }
            Form::Full(matrix) => Root::Full(cholesky("precision", matrix.view())?),
        })
    }
}

impl Root {
    pub fn check_count(&self, count: usize) -> Result<()> {
        let own = match self {
            Self::Scalar(_) => count,
            Self::Diagonal(roots) => roots.len(),
            Self::Full(root) => root.size(),
        };
        same_count("weights in the prior's precision", count, own)
    }

    /// Row `i`, from the diagonal on and without its trailing zeros.
    pub fn row(&self, i: usize) -> &[f64] {
        match self {
            Self::Scalar(root) => std::slice::from_ref(root),
            Self::Diagonal(roots) => &roots[i..=i],
            Self::Full(root) => &root.row(i)[i..],
        }
    }

    /// The root of the precision's leading block.
    pub fn leading(&self, count: usize) -> Self {
        match self {
            Self::Scalar(root) => Self::Scalar(*root),
            Self::Diagonal(roots) => Self::Diagonal(roots[..count].to_vec()),
            Self::Full(root) => Self::Full(Triangle::from_fn(count, |i, j| root[(i, j)])),
        }
    }
}

/// The upper Cholesky factor of a matrix that a user gave.
pub(crate) fn cholesky(name: &str, matrix: ArrayView2<'_, f64>) -> Result<Triangle> {
    let size = matrix.nrows();
    check_size("rows of a matrix", size, Basis::MAX_FEATURES)?;
    same_count(
        &format!("columns of the {name} matrix"),
        size,
        matrix.ncols(),
    )?;
    let refuse = |fault| Error::parameter(format!("the {name} matrix {fault}"));
    if size == 0 || !matrix.iter().all(|value| value.is_finite()) {
        return Err(refuse("must have entries, all of them finite"));
    }
    // A computed inverse is symmetric only to rounding.
    let tolerance = |i, j| 1e-8 * matrix[(i, i)].abs().sqrt() * matrix[(j, j)].abs().sqrt();
    if matrix
        .indexed_iter()
        .any(|((i, j), value)| (value - matrix[(j, i)]).abs() > tolerance(i, j))
    {
        return Err(refuse("is not symmetric"));
    }
    let root = Triangle::from_fn(size, |i, j| matrix[(i, j)]).cholesky();
    root.ok_or_else(|| refuse("is not positive definite"))
}
