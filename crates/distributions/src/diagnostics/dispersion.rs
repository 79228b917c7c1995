//! Tests for rows that vary more than their model allows.

use serde::{Deserialize, Serialize};

use crate::numeric::special::{gammainc, gammaincc};

/// How much rows vary, against how much the model says that they should.
///
/// # Example
/// ```
/// use conjugate_distributions::{Conjugate, Count, GammaPoisson};
///
/// let bursts = [0, 0, 19, 1, 0, 24, 0, 2].map(|count| (Count::from(count), 1.0));
/// let found = GammaPoisson.overdispersion(&bursts)?.unwrap();
/// assert!(found.ratio > 10.0 && found.p_value < 1e-6);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dispersion {
    /// Pearson's χ² over its degrees of freedom: about 1 if the model is right.
    pub ratio: f64,
    /// The chance of at least this much variation if the model is right.
    pub p_value: f64,
}

/// Cochran's rule: the χ² distribution holds once every expected count reaches this.
const WELL_FILLED: f64 = 5.0;

/// Sums over the rows of a table of counts.
#[derive(Default)]
struct Table {
    rows: f64,
    pearson: f64,
    is_sparse: bool,
    /// Pearson's statistic less its part that is linear in the counts. What is left counts pairs
    /// of events, and a lone event in a thin row cannot inflate it.
    pairs: f64,
    variance: f64,
    third_cumulant: f64,
}

impl Table {
    fn add_cell(&mut self, count: f64, expected: f64, weight: f64) {
        let pearson = (count - expected).powi(2) / expected;
        self.pearson += weight * pearson;
        self.pairs += weight * (pearson - count / expected);
        self.is_sparse |= expected < WELL_FILLED;
    }

    /// The test, given each row's degrees of freedom and the null expectation of `pairs`.
    fn test(&self, dof_per_row: f64, expected_pairs: f64) -> Option<Dispersion> {
        let dense = Dispersion::chi_squared(self.pearson, (self.rows - 1.0) * dof_per_row)?;
        if !self.is_sparse {
            return Some(dense);
        }
        // Thin counts make the statistic lumpy and skewed. A shifted, scaled Poisson with its
        // first three cumulants is exact in the limit, where each pair of events is one lump.
        let lump = self.third_cumulant / self.variance;
        let usual = self.variance * (1.0 - self.rows.recip()) / (lump * lump);
        let seen = usual + (self.pairs - expected_pairs) / lump;
        let p_value = if seen > 0.0 {
            gammainc(seen, usual)
        } else {
            1.0
        };
        (usual > 0.0 && seen.is_finite()).then_some(Dispersion { p_value, ..dense })
    }
}

impl Dispersion {
    pub(crate) fn chi_squared(statistic: f64, dof: f64) -> Option<Self> {
        (dof >= 1.0 && statistic.is_finite()).then(|| Self {
            ratio: statistic / dof,
            p_value: gammaincc(0.5 * dof, 0.5 * statistic),
        })
    }

    /// The test of `(count, exposure, weight)` rows against one Poisson `rate`.
    pub(crate) fn poisson(rate: f64, rows: impl Iterator<Item = (f64, f64, f64)>) -> Option<Self> {
        let mut table = Table::default();
        for (count, exposure, weight) in rows {
            let expected = rate * exposure;
            if expected > 0.0 && weight > 0.0 {
                table.add_cell(count, expected, weight);
                table.rows += weight;
                table.variance += weight * 2.0;
                table.third_cumulant += weight * (8.0 + 4.0 / expected);
            }
        }
        table.test(1.0, -1.0)
    }

    /// The test of `(counts, weight)` rows against the shares of their column `totals`.
    pub(crate) fn multinomial(
        totals: &[f64],
        rows: impl Iterator<Item = (impl AsRef<[f64]>, f64)>,
    ) -> Option<Self> {
        let total: f64 = totals.iter().sum();
        let seen = || {
            totals
                .iter()
                .enumerate()
                .filter(|&(_, &column)| column > 0.0)
        };
        let dof = seen().count() as f64 - 1.0;
        let skew = seen().map(|(_, column)| total / column).sum::<f64>() - 3.0 * dof - 1.0;
        let mut table = Table::default();
        for (counts, weight) in rows {
            let counts = counts.as_ref();
            let n: f64 = counts.iter().sum();
            if n > 0.0 && weight > 0.0 {
                for (category, column) in seen() {
                    table.add_cell(counts[category], n * column / total, weight);
                }
                let paired = weight * (n - 1.0) / n;
                table.rows += weight;
                table.pairs += weight;
                table.variance += paired * 2.0 * dof;
                table.third_cumulant += paired * (8.0 * (n - 2.0) * dof + 4.0 * skew.max(1.0)) / n;
            }
        }
        table.test(dof, -dof * (total - table.rows) / (total - 1.0))
    }
}
