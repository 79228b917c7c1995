//! The distribution of several correlated numbers.

use ndarray::{Array1, Array2, ArrayView1, AsArray};
use rand::Rng;

use crate::error::{Result, check_index, finite, same_count};
use crate::marginal::{Marginal, standard_normal, variance_ratio};
use crate::noise::Noise;
use crate::triangle::{Triangle, norm};

/// A multivariate Normal or Student-t: new observations at several inputs, or of several outputs.
///
/// ```
/// use conjugate_blr::{Basis, Prior, Summary};
///
/// let summary = Summary::from_data(Basis::polynomial(1)?, &[0.0, 1.0], &[0.1, 1.2])?;
/// let joint = summary.posterior(&Prior::normal(1.0, 0.3)?)?.joint_predictive(&[5.0, 6.0])?;
/// let covariance = joint.covariance().unwrap();
/// assert!(covariance[(0, 1)] > 0.9 * covariance[(0, 0)]);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    mean: Array1<f64>,
    /// Given σ, the covariance is σ²·rootᵀroot.
    root: Triangle,
    noise: Noise,
}

impl Joint {
    pub(crate) fn new(mean: Array1<f64>, root: Triangle, noise: Noise) -> Self {
        Self { mean, root, noise }
    }

    /// The centre.
    pub fn mean(&self) -> ArrayView1<'_, f64> {
        self.mean.view()
    }

    /// The covariance; `None` with at most two degrees of freedom, where it is infinite.
    pub fn covariance(&self) -> Option<Array2<f64>> {
        Some(self.scale_matrix() * variance_ratio(self.dof())?)
    }

    /// The Student-t's scale matrix, or the Normal's covariance.
    pub fn scale_matrix(&self) -> Array2<f64> {
        self.root.square() * self.noise.scale().powi(2)
    }

    /// The Student-t's degrees of freedom; `None` for a Normal.
    pub fn dof(&self) -> Option<f64> {
        self.noise.dof()
    }

    /// The distribution of one of the numbers.
    ///
    /// # Errors
    /// If there is none with this index.
    pub fn marginal(&self, index: usize) -> Result<Marginal> {
        check_index("value", index, self.mean.len())?;
        Marginal::new(
            self.mean[index],
            self.noise.scale() * self.root.column_norm(index, 0),
            self.dof(),
        )
    }

    /// The natural logarithm of the density at `values`.
    ///
    /// # Errors
    /// Unless there is one finite value for each dimension.
    pub fn ln_density<'a>(&self, values: impl AsArray<'a, f64>) -> Result<f64> {
        let values = values.into();
        same_count("values", self.mean.len(), values.len())?;
        let offsets = values
            .iter()
            .zip(&self.mean)
            .map(|(&value, mean)| Ok(finite("a value", value)? - mean));
        let mut offsets = offsets.collect::<Result<Vec<f64>>>()?;
        self.root.solve_transposed(&mut offsets);
        let (_, ln_density) = Noise::update(
            Some(self.noise),
            values.len() as f64,
            norm(offsets.iter().copied()),
        )?;
        Ok(ln_density - self.root.ln_determinant(0..values.len()))
    }

    /// One random value of all the numbers.
    pub fn sample(&self, rng: &mut dyn Rng) -> Array1<f64> {
        let sigma = self.noise.sample(rng);
        let normals: Array1<f64> = self
            .mean
            .iter()
            .map(|_| sigma * standard_normal(rng))
            .collect();
        normals.dot(&self.root.view()) + &self.mean
    }
}
