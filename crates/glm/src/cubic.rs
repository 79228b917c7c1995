//! A polynomial that stands in for the log density of a long table.
//!
//! The more rows there are, the dearer a point is, but the closer the log density is to a cubic
//! around its peak. The cubic takes one pass for each parameter, and is then checked against the rows.

use conjugate_distributions::rand::SeedableRng;
use conjugate_distributions::rand::rngs::StdRng;
use conjugate_distributions::{Normal, Univariate};

use crate::matrix::{Matrix, moved};
use crate::model::Model;
use crate::peak::Peak;
use crate::vector::dot;

/// Taylor's series of the log density to the third order, along a peak's axes.
pub(crate) struct Cubic {
    gradient: Vec<f64>,
    curvature: Matrix,
    /// The curvature's derivative along each axis.
    changes: Vec<Matrix>,
    /// How far its use can move a median or an end of a 95% interval, in sds.
    pub error: f64,
}

impl Cubic {
    /// The series at `peak`, unless its error would be above `allowance`.
    pub fn new(model: &Model, peak: &Peak, allowance: f64) -> Option<Self> {
        const STEP: f64 = 0.25;
        let change = |axis: usize| {
            let slopes = model.slopes_at(&moved(&peak.position, STEP, &peak.axes[axis]))?;
            let mut change = Matrix::zeros(model.dimension());
            change.add(1.0 / STEP, &slopes.curvature);
            change.add(-1.0 / STEP, &peak.slopes.curvature);
            Some(change.along(&peak.axes))
        };
        let mut cubic = Self {
            gradient: peak.axes.times(&peak.slopes.gradient),
            curvature: peak.slopes.curvature.along(&peak.axes),
            changes: (0..model.dimension()).map(change).collect::<Option<_>>()?,
            error: 0.0,
        };
        cubic.error = cubic.measure_error(model, peak)?;
        (cubic.error <= allowance).then_some(cubic)
    }

    /// If the log density is off by an amount with the sd τ, the probability below its quantile q is off
    /// by at most τ√(q(1 − q)), by Cauchy and Schwarz. For a nearly normal posterior that is 2.7τ sds
    /// at an end of the 95% interval.
    fn measure_error(&self, model: &Model, peak: &Peak) -> Option<f64> {
        const CHECKS: usize = 32;
        /// The checks lie further out than the posterior does. That about triples a quartic
        /// remainder, which allows for there being few of them.
        const WIDENING: f64 = 1.3;
        let (normal, mut rng) = (Normal::new(0.0, WIDENING).ok()?, StdRng::seed_from_u64(0));
        let gaps = [(); CHECKS].map(|()| {
            let scores = Vec::from_iter(self.gradient.iter().map(|_| normal.sample(&mut rng)));
            let position = moved(&peak.position, 1.0, &peak.axes.combine_rows(&scores));
            model.ln_density(&position) - peak.ln_density - self.rise(&scores)
        });
        let mean = gaps.iter().sum::<f64>() / CHECKS as f64;
        let squares: f64 = gaps.iter().map(|gap| (gap - mean).powi(2)).sum();
        Some(2.7 * (squares / (CHECKS - 1) as f64).sqrt())
    }

    /// The log density at these scores along the peak's axes, less that at the peak.
    pub fn rise(&self, scores: &[f64]) -> f64 {
        let form = |matrix: &Matrix| {
            let row = |i: usize| 2.0 * dot(&scores[..i], &matrix[i]) + matrix[i][i] * scores[i];
            (0..scores.len()).map(|i| scores[i] * row(i)).sum::<f64>()
        };
        let second = 0.5 * form(&self.curvature);
        let terms = self.changes.iter().zip(scores);
        let third = terms.map(|(change, z)| z * form(change)).sum::<f64>() / 6.0;
        // A cubic would rise again far out, where the posterior has no mass.
        let limit = 0.5 * second.abs();
        dot(&self.gradient, scores) - second - third.max(-limit)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::family::Family;
    use crate::rows::Rows;

    #[test]
    fn the_third_order_removes_most_of_the_quadratics_error_in_every_family() {
        let design = Vec::from_iter((0..2000).flat_map(|i| [1.0, (f64::from(i) / 1000.0).exp()]));
        let counts = Vec::from_iter((0..2000).map(|i| f64::from([0, 0, 1, 5, 0, 2, 0][i % 7])));
        let (rows, trials) = (Rows::new(&design, 2, &counts), [9.0; 2000]);
        for (family, rows) in [
            (Family::Binomial, rows.with_trials(&trials)),
            (Family::BetaBinomial, rows.with_trials(&trials)),
            (Family::Poisson, rows),
            (Family::NegativeBinomial, rows),
            (Family::StudentT, rows),
        ] {
            let model = Model::new(family, rows, &BTreeMap::new(), None).unwrap();
            let peak = Peak::climb(&model, &model.start).unwrap();
            let cubic = Cubic::new(&model, &peak, 1.0).unwrap();
            let scores = &[1.5, -1.0, 1.0][..model.dimension()];
            let position = moved(&peak.position, 1.0, &peak.axes.combine_rows(scores));
            let exact = model.ln_density(&position) - peak.ln_density;
            let (left, third) = (
                exact - cubic.rise(scores),
                exact + 0.5 * dot(scores, scores),
            );
            assert!(
                left.abs() < 0.2 * third.abs(),
                "{family:?}: {left} of {third}"
            );
            assert!(
                left.abs() < cubic.error,
                "{family:?}: {left}, {}",
                cubic.error
            );
        }
    }
}
