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
        let dependent = |j| dependence(&self.data.factor, j, |i| self.blur(i));
        let Some(features) = (0..self.basis.features()).find_map(dependent) else {
            return Ok(());
        };
        if self.rows < self.basis.features() as u64 || self.weight() == 0.0 {
            return Err(self.too_few_rows(self.basis.features()));
        }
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
        let cause = format!(
            "{} needs at least {needed} rows under this prior, and there are {}; \
             add rows, or use fewer features or a proper prior",
            self.basis,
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
    let mut kept: Vec<usize> = (0..count).collect();
    let mut j = 0;
    while j < kept.len() {
        if dependence(&factor, j, |i| blur(kept[i])).is_some() {
            factor = factor.select(&(0..factor.size()).filter(|&i| i != j).collect::<Vec<_>>());
            kept.remove(j);
        } else {
            j += 1;
        }
    }
    (factor, kept)
}

/// If column `j` is a combination of earlier ones to within their blur: those columns, then `j`.
fn dependence(factor: &Triangle, j: usize, blur: impl Fn(usize) -> f64) -> Option<Vec<usize>> {
    let (length, unexplained) = (factor.column_norm(j, 0), factor[(j, j)]);
    if unexplained > 1e-5 * length {
        return None;
    }
    let coefficients = factor.regress(j, j);
    let term = |(i, coefficient): (usize, &f64)| coefficient.abs() * factor.column_norm(i, 0);
    let terms: Vec<f64> = coefficients.iter().enumerate().map(term).collect();
    let rounding = blur(j) * length
        + terms
            .iter()
            .enumerate()
            .map(|(i, term)| blur(i) * term)
            .sum::<f64>();
    let involved = (0..j).filter(|&i| terms[i] > 1e-6 * length);
    (unexplained <= rounding).then(|| involved.chain([j]).collect())
}
