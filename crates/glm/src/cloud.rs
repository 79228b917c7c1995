//! The weighted points by column, for the hundreds of linear combinations that one figure asks for.
//!
//! Sorting each combination's values would take far longer than the fit. But a marginal needs only a
//! few quantiles, so the values are counted into bins, and only the bins that hold those are sorted.

use conjugate_distributions::{Interval, Normal, QuantileSpline, Univariate, WeightedPoints};
use pulp::{Arch, Simd};

use crate::error::{ErrorKind, Result, require};
use crate::vector::{combine, dot, sort_by_first};

/// The marginal has a knot at the median, and this many on each side of it.
const SIDE: usize = 6;
const KNOTS: usize = 2 * SIDE + 1;

/// The distance between the knots' normal scores. The fourth on each side ends the 95% interval.
const STEP: f64 = 0.49;

const BINS: usize = 1024;

/// The points that have weight.
#[derive(Clone, Debug)]
pub(crate) struct Cloud {
    pub weights: Vec<f64>,
    pub columns: Vec<Vec<f64>>,
}

impl Cloud {
    pub fn new(points: &WeightedPoints) -> Self {
        let empty = || Vec::with_capacity(points.weights().len());
        let mut weights = empty();
        let mut columns = Vec::from_iter((0..points.dimension()).map(|_| empty()));
        for (weight, point) in points.iter().filter(|&(weight, _)| weight > 0.0) {
            weights.push(weight);
            for (column, &value) in columns.iter_mut().zip(point) {
                column.push(value);
            }
        }
        Self { weights, columns }
    }

    /// Each point's sum of its first coordinates times these `factors`.
    pub fn combine(&self, factors: &[f64]) -> Vec<f64> {
        combine(&self.columns, factors)
    }

    /// The distribution on `support` of an increasing `function` of that sum.
    pub fn marginal(
        &self,
        factors: &[f64],
        support: Interval,
        function: &dyn Fn(f64) -> f64,
    ) -> Result<QuantileSpline> {
        let values = self.combine(factors);
        let mean = dot(&self.weights, &values);
        let text = "the sum of the weights times the inputs must be finite";
        require(mean.is_finite(), ErrorKind::InvalidParameter, text, mean)?;
        let normal = Normal::new(0.0, 1.0)?;
        let probability = |knot: usize| normal.cdf(STEP * (knot as f64 - SIDE as f64));
        let probabilities: [f64; KNOTS] = std::array::from_fn(probability);
        let knots = quantiles(&values, &self.weights, &probabilities);
        let at_score = |score| Ok(function(interpolate(&knots, score)));
        Ok(QuantileSpline::of_increasing(&normal, support, &at_score)?)
    }
}

/// For each of the rising `probabilities`, the least value that has that much weight up to it.
pub(crate) fn quantiles(values: &[f64], weights: &[f64], probabilities: &[f64]) -> Vec<f64> {
    // The first points spread over the whole range. A poor range would cost time, but no accuracy.
    let sample = || values.iter().copied().take(256);
    let low = sample().fold(f64::INFINITY, f64::min);
    let scale = BINS as f64 / (sample().fold(low, f64::max) - low);
    let mut bins = vec![0; values.len()];
    find_bins(values, low, scale, &mut bins);
    let mut masses = [0.0; BINS];
    for (&bin, weight) in bins.iter().zip(weights) {
        masses[usize::from(bin) % BINS] += weight;
    }
    // Each probability becomes a weight among the wanted bins alone.
    let (mut is_wanted, mut targets) = ([false; BINS], probabilities.to_vec());
    let (mut bin, mut below, mut skipped) = (0, 0.0, 0.0);
    for target in &mut targets {
        while below + masses[bin] < *target && bin + 1 < BINS {
            below += masses[bin];
            skipped += if is_wanted[bin] { 0.0 } else { masses[bin] };
            bin += 1;
        }
        is_wanted[bin] = true;
        *target -= skipped;
    }
    let mut wanted = Vec::new();
    for (index, &bin) in bins.iter().enumerate() {
        if is_wanted[usize::from(bin) % BINS] {
            wanted.push((values[index], weights[index]));
        }
    }
    sort_by_first(&mut wanted);
    let (mut index, mut reached) = (0, wanted[0].1);
    let quantile = |target| {
        while reached < target && index + 1 < wanted.len() {
            index += 1;
            reached += wanted[index].1;
        }
        wanted[index].0
    };
    targets.into_iter().map(quantile).collect()
}

/// Writes each value's distance above `low` times `scale`, rounded to the nearest bin.
#[pulp::with_simd(find_bins = Arch::new())]
#[inline(always)]
fn find_bins_with<'a, S: Simd>(
    _simd: S,
    values: &'a [f64],
    low: f64,
    scale: f64,
    bins: &'a mut [u16],
) {
    const LAST: f64 = (BINS - 1) as f64;
    /// Adding this leaves the nearest whole number in a float's last bits, which is quicker than a cast.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    for (bin, value) in bins.iter_mut().zip(values) {
        // A range of no width gives NaN at `low` itself, which goes in the first bin.
        let place = (value - low) * scale;
        let place = if place > 0.0 { place } else { 0.0 };
        let place = if place < LAST { place } else { LAST };
        *bin = (place + ROUNDER).to_bits() as u16;
    }
}

/// The monotone cubic through the knots, which goes on straight beyond them. It is the curve that
/// [`WeightedPoints::marginal`] starts from, so the two agree unless that adds knots for a valley.
fn interpolate(knots: &[f64], score: f64) -> f64 {
    let rise = |from: usize| knots[from + 1] - knots[from];
    let slope = |knot: usize| {
        let (before, after) = (rise(knot.saturating_sub(1)), rise(knot.min(KNOTS - 2)));
        2.0 / (before.abs().recip() + after.abs().recip())
    };
    let place = score / STEP + SIDE as f64;
    let from = (place as usize).min(KNOTS - 2);
    let (t, first, second) = (place - from as f64, slope(from), slope(from + 1));
    if t < 0.0 {
        return knots[from] + t * first;
    }
    if t > 1.0 {
        return knots[from + 1] + (t - 1.0) * second;
    }
    let square = 3.0 * rise(from) - 2.0 * first - second;
    let cube = first + second - 2.0 * rise(from);
    knots[from] + t * (first + t * (square + t * cube))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_from_bins_are_those_from_sorting_however_the_values_are_spread() {
        let shapes: [fn(f64) -> f64; 5] = [
            f64::sin,
            |i| i.tan().powi(7),
            |i| -i,
            |i| (3.0 * i.sin()).round(),
            |i| if i < 300.0 { 5.0 } else { 5.0 + i.sin() },
        ];
        let raw = Vec::from_iter((0..5000).map(|i| 1.5 + f64::from(i * i).cos()));
        let total: f64 = raw.iter().sum();
        let weights = Vec::from_iter(raw.iter().map(|weight| weight / total));
        let probabilities: [f64; KNOTS] = std::array::from_fn(|knot| 0.001 + 0.083 * knot as f64);
        for shape in shapes {
            let values = Vec::from_iter((0..5000).map(|i| shape(f64::from(i))));
            let found = quantiles(&values, &weights, &probabilities);
            for (quantile, probability) in found.into_iter().zip(probabilities) {
                let mass = |holds: &dyn Fn(f64) -> bool| {
                    let pairs = values.iter().zip(&weights);
                    pairs
                        .filter(|pair| holds(*pair.0))
                        .map(|pair| pair.1)
                        .sum::<f64>()
                };
                assert!(mass(&|x| x < quantile) < probability);
                assert!(mass(&|x| x <= quantile) >= probability);
            }
        }
    }
}
