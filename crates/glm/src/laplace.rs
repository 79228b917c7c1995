//! The normal approximation at the posterior's peak.

use conjugate_distributions::Normal;

use crate::error::{ErrorKind, Result, require_column, require_inputs, require_length};
use crate::likelihood::jeffreys_columns;
use crate::matrix::{Matrix, difference, moved, norm};
use crate::model::Model;
use crate::peak::{Peak, not_found};
use crate::vector::{combine, dot};

/// Laplace's approximation to the weights: the normal distribution with the posterior's mode and its
/// curvature there. Made by [`Regression::laplace`](crate::Regression::laplace).
///
/// It is for comparison. On a small table its intervals can be off by most of an sd. Under Jeffreys'
/// prior its centre is Firth's estimate. A dispersion is taken near the mode of its own marginal. Where
/// the rows are so many that part of the prior's curvature is under 1% of the whole, that part is left out.
#[derive(Clone, Debug)]
pub struct Laplace {
    mode: Vec<f64>,
    /// The change in the weights over one sd of each independent direction.
    steps: Vec<Vec<f64>>,
}

/// A bound on the relative error in the climb's curvature, which holds Jeffreys' leverages fixed.
///
/// What that leaves out is at most ½ Σ h x xᵀ, where the leverages h sum to the number of columns. So
/// the bound is half that number times the largest variance of a row's predictor.
fn curvature_shortfall(model: &Model, peak: &Peak) -> f64 {
    let mut variances = vec![0.0; model.table.rows()];
    for axis in 0..model.dimension() {
        let change = model.change_in_coefficients(&peak.position, &peak.axes[axis]);
        for (variance, x) in variances
            .iter_mut()
            .zip(combine(&model.table.columns, &change))
        {
            *variance += x * x;
        }
    }
    0.5 * jeffreys_columns(&model.table).len() as f64 * variances.into_iter().fold(0.0, f64::max)
}

/// The curvature along the peak's axes, from differences of the gradient, which is exact.
fn exact_curvature(model: &Model, peak: &Peak) -> Option<Matrix> {
    const STEP: f64 = 0.02;
    let fall_in_gradient = |axis: usize| {
        let at = |step| model.slopes_at(&moved(&peak.position, step, &peak.axes[axis]));
        let fall = difference(&at(-STEP)?.gradient, &at(STEP)?.gradient);
        Some(peak.axes.times(&fall))
    };
    let size = model.dimension();
    let falls = (0..size)
        .map(fall_in_gradient)
        .collect::<Option<Vec<_>>>()?;
    Some(Matrix::from_fn(size, &|i, j| {
        (falls[i][j] + falls[j][i]) / (4.0 * STEP)
    }))
}

impl Laplace {
    pub(crate) fn new(model: &Model, peak: &Peak) -> Result<Self> {
        let size = model.dimension();
        let curvature = match curvature_shortfall(model, peak) < 0.01 {
            true => peak.slopes.curvature.along(&peak.axes),
            false => exact_curvature(model, peak).ok_or_else(not_found)?,
        };
        let root = curvature.cholesky().ok_or_else(not_found)?;
        let last_step = root.solve(&peak.axes.times(&peak.slopes.gradient));
        let top = moved(&peak.position, 1.0, &peak.axes.combine_rows(&last_step));
        let axes = root.lower_inverse();
        let step = |axis: usize| {
            let change = model.change_in_coefficients(&top, &peak.axes.combine_rows(&axes[axis]));
            model.table.weights(&change)
        };
        Ok(Self {
            mode: model.table.weights(&model.coefficients(&top)),
            steps: (0..size).map(step).collect(),
        })
    }

    /// The weights at the peak.
    pub fn mode(&self) -> &[f64] {
        &self.mode
    }

    /// The weights' covariance, row by row.
    pub fn covariance(&self) -> Vec<f64> {
        let entry = |i: usize, j: usize| self.steps.iter().map(|step| step[i] * step[j]).sum();
        Matrix::from_fn(self.mode.len(), &entry).entries().to_vec()
    }

    /// One column's weight.
    ///
    /// # Errors
    /// If there is no such column.
    pub fn weight(&self, column: usize) -> Result<Normal> {
        require_column(column, self.mode.len())?;
        let unit = (0..self.mode.len()).map(|other| f64::from(other == column));
        self.combination(&Vec::from_iter(unit))
    }

    /// The sum of the weights times these `factors`.
    ///
    /// # Errors
    /// Unless there is one finite factor for each column, and not all are zero.
    pub fn combination(&self, factors: &[f64]) -> Result<Normal> {
        require_length("factors", factors.len(), self.mode.len())?;
        require_inputs(factors, ErrorKind::InvalidParameter)?;
        let changes = Vec::from_iter(self.steps.iter().map(|step| dot(step, factors)));
        Ok(Normal::new(dot(&self.mode, factors), norm(&changes))?)
    }
}
