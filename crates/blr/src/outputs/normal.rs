//! The multivariate normal with unknown mean and covariance.

use ndarray::{Array1, Array2, ArrayView2, AsArray, Axis, Ix2};
use rand::Rng;

use super::posterior::MatrixPosterior;
use super::prior::MatrixPrior;
use crate::basis::Basis;
use crate::error::{Result, positive};
use crate::joint::Joint;
use crate::marginal::Marginal;
use crate::rows::Columns;
use crate::summary::Summary;

/// The belief about the mean μ and covariance Σ of a multivariate normal.
///
/// Σ ~ InverseWishart(dof, scale) and μ | Σ ~ N(mean, Σ/strength). It is the regression of several
/// outputs on an intercept alone.
///
/// ```
/// use conjugate_blr::NormalInverseWishart;
/// use conjugate_blr::ndarray::{Array2, array};
///
/// let prior = NormalInverseWishart::new(&[0.0, 0.0], 1.0, 4.0, &Array2::eye(2))?;
/// let posterior = prior.update(&array![[1.0, 2.0], [2.0, 4.5], [3.0, 5.5]])?;
/// assert!((posterior.mean()[1] - 3.0).abs() < 1e-12);
/// assert!(posterior.noise_covariance().unwrap()[(0, 1)] > 0.0);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct NormalInverseWishart(MatrixPosterior);

/// One joint draw from a [`NormalInverseWishart`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NormalDraw {
    /// μ.
    pub mean: Array1<f64>,
    /// Σ.
    pub covariance: Array2<f64>,
}

impl NormalInverseWishart {
    /// The belief in which `mean` is worth `strength` observations, and `scale` is worth `dof`.
    ///
    /// # Errors
    /// Unless `mean` is finite, `strength` is positive, `dof` is above one less than the dimension,
    /// and `scale` is positive definite and of that dimension.
    pub fn new<'a>(
        mean: impl AsArray<'a, f64>,
        strength: f64,
        dof: f64,
        scale: impl AsArray<'a, f64, Ix2>,
    ) -> Result<Self> {
        let mean = mean.into().insert_axis(Axis(0));
        let prior =
            MatrixPrior::new(positive("strength", strength)?, dof, scale)?.with_mean(mean)?;
        Self::fit(Array2::zeros((0, mean.ncols())).view(), &prior)
    }

    /// The posterior under the [reference prior](MatrixPrior::reference), given a row for each
    /// observation.
    ///
    /// # Errors
    /// If a value is not finite, there are no more rows than columns, or the columns are collinear.
    pub fn from_data<'a>(data: impl Columns<'a>) -> Result<Self> {
        Self::fit(data.into_view(), &MatrixPrior::reference())
    }

    /// The posterior after further observations, one in each row.
    ///
    /// # Errors
    /// If a value is not finite, or the number of columns is not the dimension.
    pub fn update<'a>(&self, data: impl Columns<'a>) -> Result<Self> {
        Self::fit(data.into_view(), &self.0.clone().into())
    }

    /// The centre of μ.
    pub fn mean(&self) -> Array1<f64> {
        self.0.mean().index_axis_move(Axis(0), 0)
    }

    /// The Student-t of each coordinate of μ.
    ///
    /// # Errors
    /// If one overflows.
    pub fn marginals(&self) -> Result<Vec<Marginal>> {
        self.0
            .outputs()
            .iter()
            .map(|output| output.weight(0))
            .collect()
    }

    /// The mean of Σ; `None` where it is infinite.
    pub fn noise_covariance(&self) -> Option<Array2<f64>> {
        self.0.noise_covariance()
    }

    /// How many observations the belief about μ is worth.
    pub fn strength(&self) -> f64 {
        self.0.factor[(0, 0)].powi(2)
    }

    /// The inverse-Wishart's degrees of freedom.
    pub fn dof(&self) -> f64 {
        self.0.dof()
    }

    /// The inverse-Wishart's scale matrix.
    pub fn scale(&self) -> Array2<f64> {
        self.0.scale()
    }

    /// The log density of the last update's rows; `None` straight from [`from_data`](Self::from_data).
    pub fn ln_evidence(&self) -> Option<f64> {
        self.0.ln_evidence()
    }

    /// The multivariate Student-t of the next observation.
    ///
    /// # Errors
    /// If it overflows.
    pub fn predictive(&self) -> Result<Joint> {
        self.0.predictive(&[])
    }

    /// One joint draw of μ and Σ.
    pub fn sample(&self, rng: &mut dyn Rng) -> NormalDraw {
        let draw = self.0.sample(rng);
        NormalDraw {
            mean: draw.weights.index_axis_move(Axis(0), 0),
            covariance: draw.covariance,
        }
    }

    fn fit(data: ArrayView2<'_, f64>, prior: &MatrixPrior) -> Result<Self> {
        let no_inputs = Array2::zeros((data.nrows(), 0));
        let summary = Summary::from_data(Basis::linear(0)?, &no_inputs, data.view())?;
        summary.matrix_posterior(prior).map(Self)
    }
}
