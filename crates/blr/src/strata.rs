//! Tests of a regression against labels that it does not use, such as subjects, batches or days.
//!
//! Each test compares least squares with least squares within the labels. Both follow from sums of
//! products, so one more column of labels costs one pass over the rows.

use conjugate_distributions::{Beta, Gamma, Normal, Univariate};
use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::error::{Error, Result, positive, same_count};

/// A column that has less than this share of its sum of squares left is a combination of others.
const DEPENDENT: f64 = 1e-9;

/// A linear model with an intercept, ready to be tested against any labels of its rows.
///
/// ```
/// use conjugate_blr::Strata;
/// use conjugate_blr::ndarray::Array2;
///
/// // Within each label y falls with x, while over all the rows it rises.
/// let labels = Vec::from_iter((0..30).map(|row| row / 10));
/// let x = Array2::from_shape_fn((30, 1), |(row, _)| row as f64);
/// let y = Vec::from_iter((0..30).map(|row| (25 * (row / 10) - row + row % 3) as f64));
/// let strata = Strata::new(x.view(), &y, &[1.0; 30], 30.0)?;
/// let within = strata.within(&labels)?;
/// assert!(within.check_levels().unwrap().p_value < 1e-6);
/// assert!(within.check_reversal(0, 30.0, 0.0).unwrap() < 1e-3);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Strata {
    /// The features and then y, each centred and scaled to a sum of squares of 1.
    table: Array2<f64>,
    precisions: Array1<f64>,
    observations: f64,
    /// The sum of squares of y before it was scaled.
    squares: f64,
    products: Array2<f64>,
    overall: LeastSquares,
}

/// The same model with a level for each label. Made by [`Strata::within`].
#[derive(Clone, Debug)]
pub struct Within<'a> {
    strata: &'a Strata,
    labels: &'a [usize],
    /// For each label, the mean of each column of the table.
    means: Array2<f64>,
    groups: f64,
    fit: LeastSquares,
}

/// Whether rows with one label have more in common than the model allows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClusterCheck {
    /// Of the F-test.
    pub p_value: f64,
    /// The share of the residuals' variance that lies between the labels.
    pub share: f64,
}

/// Sums of products after each independent feature has been swept out, by Goodnight's operator.
#[derive(Clone, Debug)]
struct LeastSquares {
    swept: Array2<f64>,
    is_kept: Vec<bool>,
}

impl LeastSquares {
    fn new(mut swept: Array2<f64>) -> Self {
        let mut is_kept = Vec::new();
        for pivot in 0..swept.nrows() - 1 {
            let (size, column) = (swept[(pivot, pivot)], swept.column(pivot).to_owned());
            is_kept.push(size > DEPENDENT);
            if size > DEPENDENT {
                for ((i, j), entry) in swept.indexed_iter_mut() {
                    *entry = match (i == pivot, j == pivot) {
                        (true, true) => -1.0 / size,
                        (true, false) => column[j] / size,
                        (false, true) => column[i] / size,
                        (false, false) => *entry - column[i] * column[j] / size,
                    };
                }
            }
        }
        Self { swept, is_kept }
    }

    fn rank(&self) -> f64 {
        self.is_kept.iter().filter(|&&is_kept| is_kept).count() as f64
    }

    fn residual(&self) -> f64 {
        self.swept[(self.is_kept.len(), self.is_kept.len())]
    }

    /// A weight, and its variance over σ². `None` if another feature could stand in for it.
    fn weight(&self, feature: usize) -> Option<(f64, f64)> {
        let y = self.is_kept.len();
        let is_apart =
            |other: usize| self.is_kept[other] || self.swept[(feature, other)].abs() < 1e-6;
        (*self.is_kept.get(feature)? && (0..y).all(is_apart))
            .then(|| (self.swept[(feature, y)], -self.swept[(feature, feature)]))
    }
}

impl Strata {
    /// The rows have these `features`, which need no constant. Each counts by its precision, and they
    /// stand for so many `observations`, which are more than the rows if some are repeated.
    ///
    /// # Errors
    /// If the lengths differ, a value is not finite, or a precision is not positive.
    pub fn new(
        features: ArrayView2<'_, f64>,
        y: &[f64],
        precisions: &[f64],
        observations: f64,
    ) -> Result<Self> {
        same_count("responses", features.nrows(), y.len())?;
        same_count("precisions", y.len(), precisions.len())?;
        let precisions = precisions
            .iter()
            .map(|&precision| positive("a precision", precision));
        let precisions = precisions.collect::<Result<Array1<f64>>>()?;
        let width = features.ncols();
        let mut table = Array2::from_shape_fn((y.len(), width + 1), |(row, column)| {
            if column < width {
                features[(row, column)]
            } else {
                y[row]
            }
        });
        // Taking the first row off first leaves a constant column at exactly zero.
        if let Some(first) = table.rows().into_iter().next().map(|row| row.to_owned()) {
            table -= &first;
        }
        let centre = precisions.dot(&table) / precisions.sum();
        table -= &centre;
        let squares = precisions.dot(&table.pow2());
        if squares.iter().any(|sum| !sum.is_finite()) {
            return Err(Error::overflow("a sum of squares"));
        }
        table /= &squares.mapv(|sum| if sum > 0.0 { sum.sqrt() } else { 1.0 });
        let products = table
            .t()
            .dot(&(&table * &precisions.view().insert_axis(Axis(1))));
        Ok(Self {
            overall: LeastSquares::new(products.clone()),
            observations: positive("the number of observations", observations)?,
            squares: squares[width],
            table,
            precisions,
            products,
        })
    }

    /// Gives each of the `labels` a level of its own. They are numbered from 0.
    ///
    /// # Errors
    /// Unless there is one label for each row, and each is below the number of rows.
    pub fn within<'a>(&'a self, labels: &'a [usize]) -> Result<Within<'a>> {
        same_count("labels", self.table.nrows(), labels.len())?;
        let count = labels.iter().max().map_or(0, |last| last.saturating_add(1));
        if count > labels.len() {
            return Err(Error::parameter(
                "each label must be below the number of rows",
            ));
        }
        let (mut sums, mut sizes) = (
            Array2::zeros((count, self.table.ncols())),
            Array1::<f64>::zeros(count),
        );
        for ((row, &precision), &label) in self
            .table
            .rows()
            .into_iter()
            .zip(&self.precisions)
            .zip(labels)
        {
            sums.row_mut(label).scaled_add(precision, &row);
            sizes[label] += precision;
        }
        let means = &sums
            / &sizes
                .mapv(|size| size.max(f64::MIN_POSITIVE))
                .insert_axis(Axis(1));
        Ok(Within {
            fit: LeastSquares::new(&self.products - &means.t().dot(&sums)),
            groups: sizes.iter().filter(|&&size| size > 0.0).count() as f64,
            strata: self,
            labels,
            means,
        })
    }
}

impl Within<'_> {
    fn dof(&self) -> f64 {
        self.strata.observations - self.groups - self.fit.rank()
    }

    /// Tests whether the labels differ in their level. `None` if the features tell the labels apart
    /// already, or if the labels leave nothing to test with.
    pub fn check_levels(&self) -> Option<ClusterCheck> {
        let overall = &self.strata.overall;
        let added = self.groups - 1.0 + self.fit.rank() - overall.rank();
        let (before, after) = (overall.residual(), self.fit.residual());
        let p_value = f_test(before, after, added, self.dof())?;
        Some(ClusterCheck {
            p_value,
            share: (1.0 - (after / self.dof()) / (before / (self.dof() + added))).max(0.0),
        })
    }

    /// The p-value of one slope in this `feature` against one for each label. `None` if the feature does
    /// not vary within the labels, or if they have too few rows.
    pub fn check_slopes(&self, feature: usize) -> Option<f64> {
        self.fit.weight(feature)?;
        let (table, y) = (&self.strata.table, self.fit.is_kept.len());
        let contrast = Array1::from_shape_fn(y + 1, |column| match self.fit.is_kept.get(column) {
            Some(true) => -self.fit.swept[(column, y)],
            Some(false) => 0.0,
            None => 1.0,
        });
        let (residuals, levels) = (table.dot(&contrast), self.means.dot(&contrast));
        let mut sums = vec![(0.0, 0.0); self.means.nrows()];
        for (row, &label) in self.labels.iter().enumerate() {
            let x = table[(row, feature)] - self.means[(label, feature)];
            sums[label].0 += self.strata.precisions[row] * x * (residuals[row] - levels[label]);
            sums[label].1 += self.strata.precisions[row] * x * x;
        }
        sums.retain(|&(_, spread)| spread > DEPENDENT / self.groups);
        let gained: f64 = sums
            .iter()
            .map(|(along, spread)| along * along / spread)
            .sum();
        let (before, added) = (self.fit.residual(), sums.len() as f64 - 1.0);
        f_test(before, before - gained, added, self.dof() - added)
    }

    /// Tests for Simpson's paradox: whether the weight of this `feature` changes its sign within the
    /// labels. `None` unless it lies a standard error or more from zero on each side.
    ///
    /// Chance can do that, so the labels must go with the feature, and the weight must really move.
    /// This is the larger of those two p-values, of which the second is Hausman's.
    ///
    /// The rows sum up so many `units`, such as trials. A row of precision 1 has at least
    /// `least_variance`, which is 0 unless the model itself says what its noise is.
    pub fn check_reversal(&self, feature: usize, units: f64, least_variance: f64) -> Option<f64> {
        let overall = &self.strata.overall;
        let ((before, narrow), (after, wide)) =
            (overall.weight(feature)?, self.fit.weight(feature)?);
        let seen = if self.dof() >= 3.0 {
            self.fit.residual() / self.dof()
        } else {
            0.0
        };
        let variance = seen.max(least_variance / self.strata.squares);
        let is_clear = |weight: f64, spread: f64| weight * weight > variance * spread;
        if before * after >= 0.0
            || variance <= 0.0
            || !is_clear(before, narrow)
            || !is_clear(after, wide)
        {
            return None;
        }
        let shift = (before - after).abs() / (variance * (wide - narrow)).sqrt();
        let moves = 2.0 * Normal::new(0.0, 1.0).ok()?.survival(shift);
        let imbalance = Gamma::new((self.groups - 1.0) / 2.0, 0.5)
            .ok()?
            .survival(units * (1.0 - narrow / wide));
        Some(moves.max(imbalance)).filter(|p_value| p_value.is_finite())
    }
}

/// For `added` more weights, which bring the residual sum of squares from `before` to `after`.
fn f_test(before: f64, after: f64, added: f64, dof: f64) -> Option<f64> {
    let is_testable = added >= 1.0 && dof >= 2.0 && after > DEPENDENT * before && before > 1e-13;
    Some(
        Beta::new(dof / 2.0, added / 2.0)
            .ok()
            .filter(|_| is_testable)?
            .cdf(after / before),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;

    #[test]
    fn the_test_of_levels_is_the_textbook_analysis_of_variance() {
        // The means are 2, 4 and 9. The sums of squares are 78 between and 6 within, so F(2, 6) = 39.
        let y = [1.0, 2.0, 3.0, 3.0, 4.0, 5.0, 8.0, 9.0, 10.0];
        let strata = Strata::new(Array2::zeros((9, 0)).view(), &y, &[1.0; 9], 9.0).unwrap();
        let check = strata
            .within(&[0, 0, 0, 1, 1, 1, 2, 2, 2])
            .unwrap()
            .check_levels()
            .unwrap();
        assert!((check.p_value - (1.0 + 39.0 / 3.0_f64).powi(-3)).abs() < 1e-12);
    }

    #[test]
    fn the_test_of_slopes_is_that_of_the_interaction() {
        // Each label's residuals about its own line are 1, −2, 1, and the slopes are 0, 3 and 6. So the
        // slopes explain 36 and leave 18, which makes F(2, 3) = 3.
        let x = Array2::from_shape_fn((9, 1), |(row, _)| (row % 3) as f64);
        let y = [1.0, -2.0, 1.0, 1.0, 1.0, 7.0, 1.0, 4.0, 13.0];
        let strata = Strata::new(x.view(), &y, &[1.0; 9], 9.0).unwrap();
        let p_value = strata
            .within(&[0, 0, 0, 1, 1, 1, 2, 2, 2])
            .unwrap()
            .check_slopes(0)
            .unwrap();
        assert!((p_value - 3.0_f64.powf(-1.5)).abs() < 1e-12);
    }

    #[test]
    fn a_reversal_needs_labels_that_go_with_the_feature() {
        let (x, y) = (array![[0.0], [1.0], [0.0], [1.0]], [0.30, 0.35, 0.10, 0.15]);
        let reversal = |trials: [f64; 4]| {
            let strata = Strata::new(x.view(), &y, &trials, 4.0).unwrap();
            strata
                .within(&[0, 0, 1, 1])
                .unwrap()
                .check_reversal(0, 4000.0, 0.17)
        };
        assert!(reversal([1700.0, 300.0, 300.0, 1700.0]).unwrap() < 1e-10);
        assert_eq!(reversal([1000.0; 4]), None);
    }
}
