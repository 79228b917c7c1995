//! Which weights a Normal prior covers, where it centres them, and in what units.

use super::precision::Root;
use crate::basis::Basis;
use crate::error::{Error, Result, same_count};
use crate::frame::Frame;
use crate::summary::Summary;
use crate::summary::rank::ROUNDING;
use crate::triangle::{Triangle, dot};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    pub mean: Option<Vec<f64>>,
    pub flat_intercept: bool,
    pub standardized: bool,
}

/// A layout applied to one summary.
pub(crate) struct Placed<'a> {
    /// The summary's factor in the user's frame, which is the one that the prior speaks of.
    pub data: Triangle,
    /// How many weights come before the covered ones: 1 for a flat intercept.
    pub flat: usize,
    /// The unit of each covered feature.
    pub units: Vec<f64>,
    mean: &'a [f64],
}

impl Layout {
    pub fn flat(&self, basis: &Basis) -> usize {
        if self.flat_intercept || self.standardized {
            basis.first()
        } else {
            0
        }
    }

    pub fn check_count(&self, count: usize) -> Result<()> {
        same_count(
            "weights in the prior's mean",
            count,
            self.mean.as_ref().map_or(count, Vec::len),
        )
    }

    pub fn place(&self, summary: &Summary) -> Result<Placed<'_>> {
        let basis = summary.basis();
        summary.check_one_output()?;
        if self.flat_intercept && !basis.has_intercept() {
            return Err(Error::mismatch(
                "the prior has a flat intercept, but the basis has no intercept",
            ));
        }
        let flat = self.flat(basis);
        self.check_count(basis.features() - flat)?;
        if summary.weight() == 0.0 && (self.flat_intercept || self.standardized) {
            return Err(summary.too_few_rows(1));
        }
        let data = summary.factor_in(&Frame::of_user(basis, 1));
        if !data.is_finite() {
            return Err(Error::overflow("the features"));
        }
        let unit = |j| {
            if !self.standardized {
                return 1.0;
            }
            let count = if flat == 1 {
                data[(0, 0)]
            } else {
                summary.weight().sqrt() / summary.typical_row_sigma()
            };
            // A constant feature has no spread to measure it by.
            let own = &summary.data.factor;
            let varies = own.column_norm(j, flat) > ROUNDING * own.column_norm(j, 0);
            if varies {
                data.column_norm(j, flat) / count
            } else {
                1.0
            }
        };
        let units = (flat..basis.features()).map(unit).collect();
        Ok(Placed {
            data,
            flat,
            units,
            mean: self.mean.as_deref().unwrap_or_default(),
        })
    }
}

impl Placed<'_> {
    /// The prior as pseudo-observations [P | P·mean], where P is `multiplier` × `root` in these units.
    pub fn rows(&self, root: &Root, multiplier: f64) -> Result<Triangle> {
        root.check_count(self.units.len())?;
        let features = self.flat + self.units.len();
        let mut rows = Triangle::zeros(features + 1);
        for i in 0..self.units.len() {
            let (row, target) =
                rows.row_mut(self.flat + i)[self.flat..].split_at_mut(self.units.len());
            for ((value, entry), unit) in row[i..].iter_mut().zip(root.row(i)).zip(&self.units[i..])
            {
                *value = multiplier * entry * unit;
            }
            target[0] = dot(row, self.mean);
        }
        Ok(rows)
    }

    /// The factor of the covered features in their units and of y − Φ·mean, less the intercept's
    /// share. On it, the prior is plain N(0, I/α).
    pub fn whitened(&self) -> Triangle {
        let count = self.units.len();
        Triangle::from_fn(count + 1, |i, j| {
            let row = &self.data.row(self.flat + i)[self.flat..];
            if j < count {
                row[j] / self.units[j]
            } else {
                row[j] - dot(row, self.mean)
            }
        })
    }
}
