//! Weighted points in other coordinates, and the points of several peaks as one set.

use super::{SCRAMBLINGS, WeightedPoints};
use crate::check::{length, parameter};
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::special::ln_sum_exp;

impl WeightedPoints {
    /// The same weights on a `function` of each point, which gives as many coordinates as it takes.
    ///
    /// A point without weight is left as it is.
    ///
    /// # Errors
    /// If `function` gives another number of coordinates, or one that is not finite.
    pub fn mapped(&self, function: &dyn Fn(&[f64]) -> Vec<f64>) -> Result<Self> {
        let mut mapped = self.clone();
        for index in self.weighty() {
            let point = &mut mapped.coordinates[index * self.dimension..][..self.dimension];
            let image = function(point);
            length("coordinates", image.len(), self.dimension)?;
            for (coordinate, value) in point.iter_mut().zip(image) {
                *coordinate = parameter("a coordinate", value).finite()?;
            }
        }
        Ok(mapped)
    }

    /// The points of the sum of several densities, each weighted by its [integral](Self::ln_integral).
    ///
    /// A density with several peaks can be split into a part for each, and the parts searched apart.
    /// The sum's stated errors include the doubt about each part's share.
    ///
    /// # Errors
    /// If there are no parts, if their dimensions differ, or if one has been thinned.
    pub fn sum(parts: &[Self]) -> Result<Self> {
        parameter("the number of parts", parts.len() as f64).positive()?;
        let mut sum = Self {
            dimension: parts[0].dimension,
            coordinates: Vec::new(),
            weights: Vec::new(),
            is_thinned: false,
            ln_integral: ln_sum_exp(parts.iter().map(Self::ln_integral)),
        };
        for part in parts {
            length("coordinates", part.dimension, sum.dimension)?;
            if part.is_thinned {
                let message = "thinned points cannot be added: add them first, and thin the sum";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        }
        for scrambling in 0..SCRAMBLINGS {
            for part in parts {
                let share = (part.ln_integral - sum.ln_integral).exp();
                let each = part.weights.len() / SCRAMBLINGS;
                for (weight, point) in part.iter().skip(scrambling * each).take(each) {
                    sum.weights.push(share * weight);
                    sum.coordinates.extend(point);
                }
            }
        }
        Ok(sum)
    }
}
