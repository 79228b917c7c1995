//! The trapezoidal rule on a lattice, and how far to trust it.
//!
//! For a smooth integrand that fades at both ends, the plain rule converges faster than any power
//! of the step. An end that has not faded gets Gregory's correction, which leaves O(step⁶).

use crate::lattice::{Index, Lattice, difference};

const GREGORY: [f64; 5] = [
    95.0 / 288.0,
    317.0 / 240.0,
    23.0 / 30.0,
    793.0 / 720.0,
    157.0 / 160.0,
];
const TRAPEZOID: [f64; 1] = [0.5];

/// An end has faded below this share of the peak. Correcting it would only add error.
const FADED: f64 = 1e-5;

const EIGHTH_DIFFERENCE: [f64; 9] = [1.0, -8.0, 28.0, -56.0, 70.0, -56.0, 28.0, -8.0, 1.0];

/// The integral of exp(`ln_values`) over a lattice.
pub(crate) struct Integral {
    pub ln_total: f64,
    /// Each cell's share of the total.
    pub shares: Vec<f64>,
    /// The weights along each axis, in steps.
    pub weights: Vec<Vec<f64>>,
    /// For each axis, the relative change when its every second point is dropped.
    pub changes: Vec<f64>,
    /// The largest of those, and of the change when all axes are thinned at once, which alone
    /// reveals a ridge along a diagonal.
    pub change: f64,
    /// For each axis, the share of the integrand that varies from one point to the next. Unlike
    /// a change, it cannot vanish by luck, as when a narrow peak lies midway between two points.
    pub roughness: Vec<f64>,
}

impl Integral {
    /// `None` if the integrand is zero everywhere.
    pub fn of(lattice: &Lattice, ln_values: &[f64]) -> Option<Self> {
        // Taking out the largest value first keeps the volumes' digits beside values of 1e13.
        let ln_largest = largest(ln_values.iter().copied());
        if !ln_largest.is_finite() {
            return None;
        }
        let mut heights: Vec<f64> = (lattice.indices().zip(ln_values))
            .map(|(index, value)| (value - ln_largest) + lattice.ln_volume(index))
            .collect();
        let ln_peak = largest(heights.iter().copied());
        heights
            .iter_mut()
            .for_each(|height| *height = (*height - ln_peak).exp());

        let axes = 0..lattice.axes.len();
        let profiles: Vec<_> = axes
            .clone()
            .map(|axis| lattice.project(&heights, axis))
            .collect();
        let rule = |thinned: &dyn Fn(usize) -> bool| -> Vec<Vec<f64>> {
            let stride = |axis| if thinned(axis) { 2 } else { 1 };
            axes.clone()
                .map(|axis| weights(&profiles[axis], stride(axis)))
                .collect()
        };
        let sum = |rule: &[Vec<f64>]| -> f64 {
            lattice
                .indices()
                .zip(&heights)
                .map(|(index, height)| weight(rule, index) * height)
                .sum()
        };

        let weights = rule(&|_| false);
        let total = sum(&weights);
        let change = |thinned: &dyn Fn(usize) -> bool| (sum(&rule(thinned)) / total - 1.0).abs();
        let changes: Vec<f64> = axes
            .clone()
            .map(|axis| change(&|other| other == axis))
            .collect();
        let change = largest(changes.iter().copied()).max(change(&|_| true));
        let roughness = axes
            .map(|axis| roughness(lattice, &heights, axis) / total)
            .collect();

        for (index, height) in lattice.indices().zip(&mut heights) {
            *height *= weight(&weights, index) / total;
        }
        Some(Self {
            ln_total: ln_largest + (ln_peak + total.ln()),
            shares: heights,
            weights,
            changes,
            change,
            roughness,
        })
    }
}

/// The weights that use every `stride`th point of an axis along which the integrand is `profile`.
fn weights(profile: &[f64], stride: usize) -> Vec<f64> {
    let last = profile.len() - 1;
    let faded = FADED * largest(profile.iter().copied());
    let has_room = last / stride >= 2 * GREGORY.len();
    let end = |outer: usize, inner: usize| -> &[f64] {
        if has_room && profile[outer].max(profile[inner]) > faded {
            &GREGORY
        } else {
            &TRAPEZOID
        }
    };
    let (lower, upper) = (end(0, 1), end(last, last - 1));
    (0..=last)
        .map(|i| match i % stride {
            0 => {
                stride as f64
                    * lower
                        .get(i / stride)
                        .or(upper.get((last - i) / stride))
                        .unwrap_or(&1.0)
            }
            _ => 0.0,
        })
        .collect()
}

fn weight(rule: &[Vec<f64>], index: Index) -> f64 {
    rule.iter()
        .zip(index)
        .map(|(weights, i)| weights[i])
        .product()
}

fn roughness(lattice: &Lattice, heights: &[f64], axis: usize) -> f64 {
    let (stride, points) = (lattice.stride(axis), lattice.axes[axis].len());
    let gain: f64 = EIGHTH_DIFFERENCE.iter().map(|c| c.abs()).sum();
    (lattice.indices().enumerate())
        .filter(|(_, index)| index[axis] + EIGHTH_DIFFERENCE.len() <= points)
        .map(|(cell, _)| difference(heights, cell, stride, &EIGHTH_DIFFERENCE).abs() / gain)
        .sum()
}

pub(crate) fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

/// Where the largest of some values is.
pub(crate) fn peak(values: &[f64]) -> usize {
    (0..values.len())
        .max_by(|&a, &b| values[a].total_cmp(&values[b]))
        .unwrap_or(0)
}
