//! Tests of a model's assumptions, as p-values.
//!
//! Both rest on least-squares residuals, whose distribution does not depend on the true weights. So
//! they hold their level under any prior.

use std::ops::RangeInclusive;

use conjugate_distributions::{Beta, Gamma, Univariate};
use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};

use crate::basis::Basis;
use crate::error::{Result, positive};
use crate::rows::{Columns, Rows};
use crate::summary::Summary;
use crate::summary::rank::drop_dependent;
use crate::tile::{EMPTY, union};
use crate::triangle::norm;

/// Whether the residuals agree with a fixed σ. Made by [`Summary::check_noise`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NoiseCheck {
    /// Two-sided, from RSS/σ² ~ χ²: small if the residuals are too large or too small.
    pub p_value: f64,
    /// The σ that the residuals suggest, √(RSS/dof).
    pub residual_sd: f64,
    /// The rows' total weight less the rank of the features.
    pub dof: f64,
}

/// Whether the residuals still hold a pattern. Made by [`Basis::check_fit`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FitCheck {
    /// Small if a more flexible curve fits better than chance allows.
    pub p_value: f64,
    /// The share of the residual sum of squares that the most telling such curve explains.
    pub explained: f64,
}

impl Summary {
    /// Tests a fixed `sigma` against the residuals; `None` if there are no spare rows to test with.
    ///
    /// ```
    /// use conjugate_blr::{Basis, Summary};
    ///
    /// let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.1, 1.9, 3.2, 3.9, 5.1]);
    /// let summary = Summary::from_data(Basis::polynomial(1)?, &x, &y)?;
    /// assert!(summary.check_noise(0.15)?.unwrap().p_value > 0.5);
    /// assert!(summary.check_noise(0.03)?.unwrap().p_value < 1e-6);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless `sigma` is positive and finite, and the summary has one output.
    pub fn check_noise(&self, sigma: f64) -> Result<Option<NoiseCheck>> {
        self.check_one_output()?;
        let (sigma, residual) = (positive("sigma", sigma)?, self.residual());
        let dof = self.weight() - residual.rank as f64;
        if dof <= 0.0 {
            return Ok(None);
        }
        let (chi_squared, statistic) =
            (Gamma::new(dof / 2.0, 0.5)?, (residual.norm / sigma).powi(2));
        let p_value = 2.0
            * chi_squared
                .cdf(statistic)
                .min(chi_squared.survival(statistic));
        Ok(Some(NoiseCheck {
            p_value,
            residual_sd: residual.norm / dof.sqrt(),
            dof,
        }))
    }
}

impl Basis {
    /// Tests whether this basis leaves a smooth pattern in the residuals of `rows`.
    ///
    /// It fits the rows afresh, so a random sample of a large data set will do. It makes exact F-tests
    /// of adding each of a few sets of curves, and combines them by Bonferroni's rule. With one input
    /// these are the powers up to two above the degree, and a finer spline. With several they are
    /// cubics in each input and, as in Ramsey's RESET, a cubic in the fitted value.
    ///
    /// `None` if the fit is perfect, or there are too few rows or distinct inputs to test with.
    ///
    /// ```
    /// use conjugate_blr::{Basis, Rows};
    ///
    /// let x = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
    /// let rows = Rows::new(&x, &[0.2, 0.8, 4.1, 9.2, 15.8, 25.1, 36.2, 48.9]);
    /// assert!(Basis::polynomial(1)?.check_fit(rows)?.unwrap().p_value < 0.001);
    /// assert!(Basis::polynomial(2)?.check_fit(rows)?.unwrap().p_value > 0.05);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Summary::add_rows`], or if `rows` have several outputs.
    pub fn check_fit(&self, rows: Rows<'_>) -> Result<Option<FitCheck>> {
        let summary = Summary::from_rows(self.clone(), rows)?;
        summary.check_one_output()?;
        let base = summary.residual();
        if base.norm <= summary.perfect_residual() {
            return Ok(None);
        }
        let features = self.evaluate_in(&summary.frame, rows.x)?;
        let y = &rows.y - summary.frame.outputs[0];

        let mut tests = Vec::new();
        for extra in alternatives(&summary, rows.x, &features)? {
            let all = concatenate![Axis(1), features, extra];
            if all.ncols() > Self::MAX_FEATURES {
                continue;
            }
            let (weights, sigmas) = (
                rows.weights.map(|w| w.reborrow()),
                rows.sigmas.map(|s| s.reborrow()),
            );
            let wider = Rows {
                x: all.view(),
                y: y.view(),
                weights,
                sigmas,
            };
            let wider = Summary::from_rows(Self::matrix(all.ncols())?, wider)?;
            // An added curve that the features nearly span is dropped, not tested on its rounding.
            let blur = |j| {
                if j < self.features() {
                    summary.blur(j)
                } else {
                    1e-9
                }
            };
            let (factor, kept) = drop_dependent(wider.data.factor, all.ncols(), blur);
            let (rank, own) = (
                kept.len(),
                kept.iter().filter(|&&j| j < self.features()).count(),
            );
            let dof = summary.weight() - rank as f64;
            if rank > own && dof > 0.0 {
                let (gained, left) = (
                    norm((own..rank).map(|i| factor[(i, rank)])),
                    factor[(rank, rank)],
                );
                let share = |part: f64| (part / norm([gained, left])).powi(2);
                let p_value = Beta::new(dof / 2.0, (rank - own) as f64 / 2.0)?.cdf(share(left));
                tests.push(FitCheck {
                    p_value,
                    explained: share(gained),
                });
            }
        }
        let strongest = tests.iter().min_by(|a, b| a.p_value.total_cmp(&b.p_value));
        Ok(strongest.map(|test| FitCheck {
            p_value: (test.p_value * tests.len() as f64).min(1.0),
            ..*test
        }))
    }
}

/// The sets of curves to try adding, each as columns over the rows.
fn alternatives(
    summary: &Summary,
    x: ArrayView2<'_, f64>,
    features: &Array2<f64>,
) -> Result<Vec<Array2<f64>>> {
    let basis = &summary.basis;
    let is_polynomial = basis.functions().is_none();
    let degree = if is_polynomial { basis.degree() } else { 1 };
    if basis.inputs() == 1 {
        let mut sets = vec![chebyshev(x, 0..=degree + 1), chebyshev(x, 0..=degree + 2)];
        let count = (2 * basis.degree() + 12)
            .min(x.nrows() / 3)
            .min(Basis::MAX_FEATURES / 2);
        let range = summary.range(0).filter(|(low, high)| low < high);
        if let Some(range) = range.filter(|_| count > degree + 2) {
            sets.push(Basis::spline(count, [range])?.evaluate(x)?);
        }
        return Ok(sets);
    }
    let (factor, kept) = drop_dependent(summary.data.factor.clone(), basis.features(), |j| {
        summary.blur(j)
    });
    let weights = Array1::from(factor.regress(kept.len(), kept.len()));
    let fitted = features.select(Axis(1), &kept).dot(&weights);
    let lowest = if is_polynomial { degree + 1 } else { 1 };
    Ok(vec![
        chebyshev((&fitted).into_view(), 0..=3),
        chebyshev(x, lowest..=lowest.max(3)),
    ])
}

/// The Chebyshev polynomials of these degrees over the range of each column, which unlike powers
/// are well conditioned.
fn chebyshev(table: ArrayView2<'_, f64>, degrees: RangeInclusive<usize>) -> Array2<f64> {
    let ranges = table.fold_axis(Axis(0), EMPTY, |&range, &value| {
        union(range, (value, value))
    });
    let (degrees, inputs): (Vec<usize>, _) = (degrees.collect(), table.ncols());
    Array2::from_shape_fn((table.nrows(), degrees.len() * inputs), |(i, j)| {
        let (value, (low, high)) = (table[(i, j % inputs)], ranges[j % inputs]);
        let share = if low < high {
            (value - low) / (high - low)
        } else {
            1.0
        };
        (degrees[j / inputs] as f64 * (2.0 * share - 1.0).acos()).cos()
    })
}
