//! Predictions of the curve and of new observations.

use conjugate_distributions::Interval;
use ndarray::{Array1, Array2, ArrayView1, AsArray};
use rand::Rng;

use super::Posterior;
use crate::basis::{Basis, check_size};
use crate::error::{Result, check_index};
use crate::joint::Joint;
use crate::marginal::{Marginal, reach, variance_ratio};
use crate::rows::{Columns, one_row};
use crate::triangle::{Triangle, norm};

/// The most numbers that [`Posterior::sample_curves`] returns.
pub(crate) const MAX_DRAWN: usize = 1 << 28;

/// Predictions at many inputs, each split into uncertainty about the curve and noise.
///
/// At features φ, the curve has variance φᵀSφ (epistemic), and a new observation σ² + φᵀSφ.
///
/// ```
/// use conjugate_blr::{Basis, Prior, Summary};
///
/// let summary = Summary::from_data(Basis::polynomial(1)?, &[99.0, 100.0, 101.0], &[1.0, 2.0, 4.0])?;
/// let posterior = summary.posterior(&Prior::reference().with_sigma(1.0)?)?;
/// let predictions = posterior.predict(&[100.0, 110.0])?;
/// let epistemic = predictions.epistemic_sd().unwrap();
/// assert!((epistemic[0].powi(2) - 1.0 / 3.0).abs() < 1e-12);
/// assert!(epistemic[1] > 7.0);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    mean: Array1<f64>,
    /// The scales of the curve, and of the noise.
    epistemic: Array1<f64>,
    noise: f64,
    dof: Option<f64>,
}

impl Predictions {
    /// The same means, as if the weights and σ were known exactly.
    pub(crate) fn taken_as_exact(mut self) -> Self {
        self.epistemic.fill(0.0);
        self.dof = None;
        self
    }

    /// The centre φᵀm of each prediction.
    pub fn mean(&self) -> ArrayView1<'_, f64> {
        self.mean.view()
    }

    /// The sd of the curve; `None` with at most two degrees of freedom, where it is infinite.
    pub fn epistemic_sd(&self) -> Option<Array1<f64>> {
        Some(&self.epistemic * variance_ratio(self.dof)?.sqrt())
    }

    /// The sd of the noise alone, which is the same everywhere; `None` as for the curve's.
    pub fn noise_sd(&self) -> Option<f64> {
        Some(self.noise * variance_ratio(self.dof)?.sqrt())
    }

    /// The sd of a new observation, which has both parts; `None` as for the curve's.
    pub fn sd(&self) -> Option<Array1<f64>> {
        let ratio = variance_ratio(self.dof)?.sqrt();
        Some(
            self.epistemic
                .mapv(|epistemic| ratio * norm([epistemic, self.noise])),
        )
    }

    /// The equal-tailed interval for a new observation at each input.
    ///
    /// # Errors
    /// Unless 0 < `level` < 1.
    pub fn intervals(&self, level: f64) -> Result<Vec<Interval>> {
        self.band(self.noise, level)
    }

    /// The equal-tailed interval for the curve at each input.
    ///
    /// # Errors
    /// Unless 0 < `level` < 1.
    pub fn epistemic_intervals(&self, level: f64) -> Result<Vec<Interval>> {
        self.band(0.0, level)
    }

    /// The distribution of a new observation at the input with this index.
    ///
    /// # Errors
    /// If there is no such input.
    pub fn predictive(&self, index: usize) -> Result<Marginal> {
        self.marginal(index, self.noise)
    }

    /// The distribution of the curve at the input with this index.
    ///
    /// # Errors
    /// If there is no such input.
    pub fn curve(&self, index: usize) -> Result<Marginal> {
        self.marginal(index, 0.0)
    }

    fn marginal(&self, index: usize, noise: f64) -> Result<Marginal> {
        check_index("prediction", index, self.mean.len())?;
        Marginal::new(
            self.mean[index],
            norm([self.epistemic[index], noise]),
            self.dof,
        )
    }

    fn band(&self, noise: f64, level: f64) -> Result<Vec<Interval>> {
        let reach = reach(self.dof, level)?;
        let interval = |(mean, &epistemic): (&f64, &f64)| {
            let half = reach * norm([epistemic, noise]);
            Interval::new(mean - half, mean + half)
        };
        Ok(self
            .mean
            .iter()
            .zip(&self.epistemic)
            .map(interval)
            .collect())
    }
}

impl Posterior {
    /// Predicts at each row of `x`, on rayon's threads if there are many.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns or a value that is not finite, or a result overflows.
    pub fn predict<'a>(&self, x: impl Columns<'a>) -> Result<Predictions> {
        let (mean, spread) = self.project(x.into_view())?;
        let scale = self.noise.scale();
        Ok(Predictions {
            mean,
            epistemic: spread * scale,
            noise: scale * self.row_sigma,
            dof: self.dof(),
        })
    }

    /// The distribution of a new observation at one point, which has a value for each input.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict).
    pub fn predictive<'a>(&self, point: impl AsArray<'a, f64>) -> Result<Marginal> {
        self.predict(one_row(point))?.predictive(0)
    }

    /// The distribution of the curve, without noise, at one point.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict).
    pub fn curve<'a>(&self, point: impl AsArray<'a, f64>) -> Result<Marginal> {
        self.predict(one_row(point))?.curve(0)
    }

    /// The joint distribution of a new observation at each row of `x`. They share the weights, so
    /// they are correlated.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict), or past [`Basis::MAX_FEATURES`] rows.
    pub fn joint_predictive<'a>(&self, x: impl Columns<'a>) -> Result<Joint> {
        let x = x.into_view();
        check_size(
            "points in a joint prediction",
            x.nrows(),
            Basis::MAX_FEATURES,
        )?;
        let (mean, _) = self.project(x)?;
        let mut spreads = self.basis.evaluate_in(&self.frame, x)?;
        for mut row in spreads.rows_mut() {
            self.factor
                .solve_transposed(row.as_slice_mut().expect("features are row-major"));
        }
        let mut root =
            Triangle::from_fn(x.nrows(), |i, j| if i == j { self.row_sigma } else { 0.0 });
        spreads
            .columns()
            .into_iter()
            .for_each(|column| root.insert(&mut column.to_vec()));
        Ok(Joint::new(mean, root, self.noise))
    }

    /// Draws `count` whole curves, without noise: a row for each, and a column for each row of `x`.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict), or past 2²⁸ numbers in all.
    pub fn sample_curves<'a>(
        &self,
        x: impl Columns<'a>,
        count: usize,
        rng: &mut dyn Rng,
    ) -> Result<Array2<f64>> {
        let x = x.into_view();
        check_size(
            "drawn values",
            count.saturating_mul(x.nrows().max(1)),
            MAX_DRAWN,
        )?;
        let features = self.basis.evaluate_in(&self.frame, x)?;
        let mut curves = Array2::zeros((count, x.nrows()));
        for mut curve in curves.rows_mut() {
            let weights = Array1::from(self.sample_in_frame(rng).0);
            curve.assign(&(features.dot(&weights) + self.frame.outputs[0]));
        }
        Ok(curves)
    }
}
