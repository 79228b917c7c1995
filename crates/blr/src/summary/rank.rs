//! What rounding can hide in a factor: dependent features, and residuals that are really zero.

use super::Summary;
use crate::error::{Error, ErrorKind, Result};
use crate::triangle::{Triangle, norm};

/// A generous bound on the relative error that factoring leaves in a column.
pub(crate) const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// The least-squares fit on the features that add something.
pub(crate) struct Residual {
    pub rank: usize,
    /// √RSS.
    pub norm: f64,
}

impl Summary {
    /// Refuses features whose weights a flat prior would leave undetermined.
    pub(crate) fn check_full_rank(&self) -> Result<()> {
        let (factor, count) = (&self.data.factor, self.basis.features());
        let lengths: Vec<f64> = (0..count).map(|j| factor.column_norm(j, 0)).collect();
        let Some(last) = (0..count).find(|&j| is_dependent(factor, j, &lengths, |i| self.blur(i)))
        else {
            return Ok(());
        };
        if self.rows < self.basis.features() as u64 || self.weight() == 0.0 {
            return Err(self.too_few_rows(self.basis.features()));
        }
        let terms = terms(factor, last, &lengths).enumerate();
        let involved = terms
            .filter(|&(_, term)| term > 1e-6 * lengths[last])
            .map(|(i, _)| i);
        let features: Vec<usize> = involved.chain([last]).collect();
        let names = self.basis.feature_names();
        let names: Vec<String> = features
            .iter()
            .map(|&j| format!("`{}`", names[j]))
            .collect();
        let fault = match (&names[..], self.basis.has_intercept()) {
            ([name], true) => format!("the feature {name} is constant, like the intercept"),
            ([name], false) => format!("the feature {name} is always zero"),
            _ => format!("the features {} are collinear", names.join(", ")),
        };
        let cause = format!(
            "{fault}, so a flat prior cannot determine the weights; use fewer features or a proper prior"
        );
        Err(Error::new(ErrorKind::Collinear, cause).among(features))
    }

    pub(crate) fn too_few_rows(&self, needed: usize) -> Error {
        let model = match self.basis.inputs() {
            ..=1 => self.basis.to_string(),
            _ => format!("a model of {} features", self.basis.features()),
        };
        let cause = format!(
            "{model} needs at least {needed} rows under this prior, and there are {}; \
             add rows, or use fewer features or a proper prior",
            self.weight().min(self.rows as f64)
        );
        Error::new(ErrorKind::TooFewRows, cause)
    }

    /// Least squares for the first output, whether or not the features are collinear.
    pub(crate) fn residual(&self) -> Residual {
        let (factor, kept) = drop_dependent(self.data.factor.clone(), self.basis.features(), |j| {
            self.blur(j)
        });
        Residual {
            rank: kept.len(),
            norm: factor[(kept.len(), kept.len())],
        }
    }

    pub(crate) fn rmse(&self) -> f64 {
        let norm = self.residual().norm * self.typical_row_sigma();
        if norm > 0.0 {
            norm / self.weight().sqrt()
        } else {
            0.0
        }
    }

    /// A residual no longer than this is rounding error: the fit is perfect.
    pub(crate) fn perfect_residual(&self) -> f64 {
        let (centred, raw) = self.output_norms();
        ROUNDING * centred + 2.0 * f64::EPSILON * raw
    }

    /// The shortest residual that is ever reported, so that a perfect fit still has a posterior.
    pub(crate) fn shortest_residual(&self) -> f64 {
        let (_, raw) = self.output_norms();
        f64::EPSILON / 4.0 * raw
    }

    /// The length of y in the summary's frame, and as given; all zeros count as being of unit size.
    pub(crate) fn output_norms(&self) -> (f64, f64) {
        let (factor, features) = (&self.data.factor, self.basis.features());
        let centred = factor.column_norm(features, 0);
        let along_intercept = factor[(0, features)] + self.frame.outputs[0] * factor[(0, 0)];
        let raw = norm([along_intercept, factor.column_norm(features, 1)]);
        (centred, if raw > 0.0 { raw } else { 1.0 })
    }

    /// The relative uncertainty of a feature. An input far from zero was rounded before it was
    /// centred, and that alone must not make degrees Celsius and kelvins look independent.
    pub(crate) fn blur(&self, feature: usize) -> f64 {
        let input = feature
            .checked_sub(self.basis.first())
            .and_then(|i| self.frame.inputs.get(i));
        let input = input.filter(|_| self.basis.inputs() > 1);
        ROUNDING
            + input.map_or(0.0, |axis| {
                2.0 * f64::EPSILON * axis.center.abs() / axis.scale
            })
    }
}

/// Removes those of the first `count` columns that depend on earlier ones, and lists the rest.
pub(crate) fn drop_dependent(
    mut factor: Triangle,
    count: usize,
    blur: impl Fn(usize) -> f64,
) -> (Triangle, Vec<usize>) {
    let size = factor.size();
    let lengths: Vec<f64> = (0..size).map(|j| factor.column_norm(j, 0)).collect();
    let mut kept = Vec::with_capacity(count);
    for j in 0..count {
        if !is_dependent(&factor, j, &lengths, &blur) {
            kept.push(j);
            continue;
        }
        // What its row holds of later columns belongs to the rows below. The column itself becomes
        // one that nothing else depends on.
        let above_rounding = |(&value, length): (&f64, &f64)| {
            if value.abs() > f64::EPSILON * length {
                value
            } else {
                0.0
            }
        };
        let mut row: Vec<f64> = factor
            .row(j)
            .iter()
            .zip(&lengths)
            .map(above_rounding)
            .collect();
        row[j] = 0.0;
        factor.row_mut(j).fill(0.0);
        factor.insert(&mut row);
        (0..=j).for_each(|i| factor[(i, j)] = f64::from(i == j));
    }
    let columns: Vec<usize> = kept.iter().copied().chain(count..size).collect();
    (
        Triangle::from_fn(columns.len(), |i, j| factor[(columns[i], columns[j])]),
        kept,
    )
}

/// Whether column `j` is a combination of earlier ones, to within the blur of them all.
fn is_dependent(factor: &Triangle, j: usize, lengths: &[f64], blur: impl Fn(usize) -> f64) -> bool {
    let (own, unexplained) = (blur(j) * lengths[j], factor[(j, j)]);
    let others = || {
        terms(factor, j, lengths)
            .enumerate()
            .map(|(i, term)| blur(i) * term)
            .sum::<f64>()
    };
    unexplained <= 1e-5 * lengths[j] && (unexplained <= own || unexplained <= own + others())
}

/// The length of each earlier column's part in the best fit to column `j`.
fn terms(factor: &Triangle, j: usize, lengths: &[f64]) -> impl Iterator<Item = f64> {
    factor
        .regress(j, j)
        .into_iter()
        .zip(lengths)
        .map(|(coefficient, length)| coefficient.abs() * length)
}
