//! A polynomial that stands in for the log density of a long table.
//!
//! The more rows there are, the dearer a point is, but the closer the log density is to a cubic
//! around its peak. The cubic takes one pass for each parameter, and is then checked against the rows.

use conjugate_distributions::rand::SeedableRng;
use conjugate_distributions::rand::rngs::StdRng;
use conjugate_distributions::{Normal, Univariate};

use crate::batch::{LANES, Lanes, add_products, add_scaled, transposed};
use crate::matrix::{Matrix, moved};
use crate::model::Model;
use crate::peak::Peak;

/// Taylor's series of the log density to the third order, along a peak's axes.
pub(crate) struct Cubic {
    gradient: Vec<f64>,
    /// The coefficients of the quadratic fall, for each zᵢzⱼ with i ≥ j.
    second: Vec<f64>,
    /// The coefficients of the cubic fall, for each zᵢzⱼzₖ with i ≥ j ≥ k.
    third: Vec<f64>,
    /// How far its use can move a median or an end of a 95% interval, in sds.
    pub error: f64,
}

impl Cubic {
    /// The series at `peak`, unless its error would be above `allowance`.
    pub fn new(model: &Model, peak: &Peak, allowance: f64) -> Option<Self> {
        const STEP: f64 = 0.25;
        // Jeffreys' prior has a share of about p/n in the third order, which is left to the checks.
        let at_peak = model.slopes_without_jeffreys(&peak.position).curvature;
        let change = |axis: usize| {
            let position = moved(&peak.position, STEP, &peak.axes[axis]);
            let mut change = model.slopes_without_jeffreys(&position).curvature;
            change.add(-1.0, &at_peak);
            change.along(&peak.axes)
        };
        let changes: Vec<Matrix> = (0..model.dimension()).map(change).collect();
        let curvature = peak.slopes.curvature.along(&peak.axes);
        let (mut second, mut third) = (Vec::new(), Vec::new());
        for (i, j) in (0..changes.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            // A term is divided by the number of ways to permute its equal indices.
            second.push(curvature[i][j] / if i == j { 2.0 } else { 1.0 });
            for k in 0..=j {
                let mean = (changes[i][j][k] + changes[j][i][k] + changes[k][i][j]) / (3.0 * STEP);
                third.push(mean / [1.0, 2.0, 6.0][usize::from(i == j) + usize::from(j == k)]);
            }
        }
        let mut cubic = Self {
            gradient: peak.axes.times(&peak.slopes.gradient),
            second,
            third,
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
        let draw = |_| Vec::from_iter(self.gradient.iter().map(|_| normal.sample(&mut rng)));
        let mut gaps = Vec::new();
        for batch in Vec::from_iter((0..CHECKS).map(draw)).chunks(LANES) {
            let position =
                |scores: &Vec<f64>| moved(&peak.position, 1.0, &peak.axes.combine_rows(scores));
            let exact = model.ln_densities(&Vec::from_iter(batch.iter().map(position)));
            let rises = self.rises(batch);
            gaps.extend((0..batch.len()).map(|lane| exact[lane] - peak.ln_density - rises[lane]));
        }
        let mean = gaps.iter().sum::<f64>() / CHECKS as f64;
        let squares: f64 = gaps.iter().map(|gap| (gap - mean).powi(2)).sum();
        Some(2.7 * (squares / (CHECKS - 1) as f64).sqrt())
    }

    /// The log density at up to [`LANES`] sets of scores along the peak's axes, less that at the peak.
    pub fn rises(&self, scores: &[Vec<f64>]) -> Lanes {
        let scores = transposed(scores);
        let (mut second_terms, mut third_terms) = (&self.second[..], &self.third[..]);
        // This takes the next few coefficients, and sums the first scores times them.
        let combine = |terms: &mut &[f64], count: usize| {
            let mut sums = [0.0; LANES];
            for (&term, scores) in terms[..count].iter().zip(&scores) {
                add_scaled(&mut sums, term, scores);
            }
            *terms = &terms[count..];
            sums
        };
        let [mut second, mut third] = [[0.0; LANES]; 2];
        for (i, outer) in scores.iter().enumerate() {
            add_products(&mut second, outer, &combine(&mut second_terms, i + 1));
            let mut sums = [0.0; LANES];
            for (j, inner) in scores[..=i].iter().enumerate() {
                add_products(&mut sums, inner, &combine(&mut third_terms, j + 1));
            }
            add_products(&mut third, outer, &sums);
        }
        let mut rises = combine(&mut &self.gradient[..], scores.len());
        for lane in 0..LANES {
            // A cubic would rise again far out, where the posterior has no mass.
            rises[lane] -= second[lane] + third[lane].max(-0.5 * second[lane].abs());
        }
        rises
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::family::Family;
    use crate::rows::Rows;
    use crate::vector::dot;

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
            let exact = model.height(&position).unwrap().ln_density - peak.ln_density;
            let (left, third) = (
                exact - cubic.rises(&[scores.to_vec()])[0],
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
