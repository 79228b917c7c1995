//! The coordinates in which a factor is held.
//!
//! Raw powers of a shifted x lose their digits before any factorization sees them. So a summary
//! holds the powers of t = (x − center)/scale, with a center near the data, and y less an offset.
//! These span the same nested models as the user's features, and a triangular map leads from any
//! frame to any other. Without an intercept the powers are u·tᵏ⁻¹, where u keeps the user's center.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::axis::Axis;
use crate::basis::Basis;
use crate::rows::Rows;
use crate::triangle::Triangle;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Frame {
    pub inputs: Vec<Axis>,
    /// What is subtracted from each output.
    pub outputs: Vec<f64>,
}

impl Frame {
    /// The frame in which features and outputs are exactly the user's.
    pub fn of_user(basis: &Basis, outputs: usize) -> Self {
        Self {
            inputs: basis.axes().to_vec(),
            outputs: vec![0.0; outputs],
        }
    }

    /// The frame that suits columns with these locations: the inputs', then the outputs'.
    pub fn around(basis: &Basis, locations: &[Location]) -> Self {
        let (inputs, outputs) = locations.split_at(basis.inputs());
        let mut frame = Frame::of_user(basis, outputs.len());
        if basis.functions().is_none() && (basis.has_intercept() || basis.degree() > 1) {
            frame
                .inputs
                .iter_mut()
                .zip(inputs)
                .for_each(|(axis, input)| *axis = input.axis());
        }
        if basis.has_intercept() {
            frame
                .outputs
                .iter_mut()
                .zip(outputs)
                .for_each(|(offset, y)| *offset = y.axis().center);
        }
        frame
    }

    /// Whether a loaded frame could have been made for this basis.
    pub fn suits(&self, basis: &Basis) -> bool {
        let is_axis =
            |axis: &Axis| axis.center.is_finite() && axis.scale.is_finite() && axis.scale > 0.0;
        let is_offset =
            |&offset: &f64| offset == 0.0 || (offset.is_finite() && basis.has_intercept());
        self.inputs.len() == basis.inputs()
            && self.inputs.iter().all(is_axis)
            && self.outputs.iter().all(is_offset)
            && (basis.functions().is_none() || self.inputs == basis.axes())
    }

    /// Rewrites a row of features, and of outputs if it has them, from this frame to another.
    pub fn carry(&self, to: &Self, basis: &Basis, row: &mut [f64]) {
        let (first, degree) = (basis.first(), basis.degree());
        for (i, stretch, shift) in changes(&self.inputs, &to.inputs) {
            // Scale each power, then expand the binomials by repeated Horner steps.
            let at = |power| basis.index(i, power);
            for lowest in 1..=degree {
                (lowest..=degree).for_each(|power| row[at(power)] *= stretch);
            }
            for lowest in 2 - first..=degree {
                for power in (lowest..=degree).rev() {
                    row[at(power)] += shift * row[at(power - 1)];
                }
            }
        }
        let intercept = row[0];
        let offsets = self.outputs.iter().zip(&to.outputs);
        for (output, (from, to)) in row[basis.features()..].iter_mut().zip(offsets) {
            *output += (from - to) * intercept;
        }
    }

    /// The user's weights for the same curve as `weights` in this frame, which has one output.
    ///
    /// It is the transpose of carrying a row here from the user's frame: the same steps, backwards.
    pub fn user_weights(&self, basis: &Basis, mut weights: Vec<f64>) -> Vec<f64> {
        let (first, degree) = (basis.first(), basis.degree());
        for (i, stretch, shift) in changes(basis.axes(), &self.inputs) {
            let at = |power| basis.index(i, power);
            for lowest in (2 - first..=degree).rev() {
                (lowest..=degree)
                    .for_each(|power| weights[at(power - 1)] += shift * weights[at(power)]);
            }
            for lowest in 1..=degree {
                (lowest..=degree).for_each(|power| weights[at(power)] *= stretch);
            }
        }
        weights[0] += self.outputs[0];
        weights
    }

    /// Rewrites a factor from this frame to another. Its rows transform as rows of data do.
    pub fn carry_factor(&self, to: &Self, basis: &Basis, factor: &mut Triangle) {
        if self != to {
            (0..factor.size()).for_each(|i| self.carry(to, basis, factor.row_mut(i)));
        }
    }
}

/// For each input whose axis changes: its index, and the map t′ = stretch·t + shift.
fn changes(from: &[Axis], to: &[Axis]) -> impl Iterator<Item = (usize, f64, f64)> {
    let changed = from
        .iter()
        .zip(to)
        .enumerate()
        .filter(|(_, (from, to))| from != to);
    changed.map(|(i, (from, to))| {
        (
            i,
            from.scale / to.scale,
            (from.center - to.center) / to.scale,
        )
    })
}

/// Roughly where a column's values lie. It only chooses the frame, so a sample is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Location {
    pub mean: f64,
    /// Near the mean absolute deviation, which unlike a variance cannot overflow.
    pub spread: f64,
}

impl Location {
    const SAMPLE: usize = 64;

    /// The location of each input and output in a block, and the block's approximate weight.
    pub fn sample(rows: &Rows<'_>) -> (Vec<Self>, f64) {
        let step = rows.len().div_ceil(Self::SAMPLE).max(1);
        let picked: Vec<usize> = match rows.weights {
            None => (0..rows.len()).step_by(step).collect(),
            Some(weights) => {
                let used = || (0..rows.len()).filter(|&row| weights[row] > 0.0);
                used()
                    .step_by(used().count().div_ceil(Self::SAMPLE).max(1))
                    .collect()
            }
        };
        let locate = |table: ArrayView2<'_, f64>, j| {
            let Some(&first) = picked.first() else {
                return Self::default();
            };
            let share = 1.0 / picked.len() as f64;
            let values = picked.iter().map(|&row| table[(row, j)]);
            // Measuring from one of the values gives a constant column its exact mean.
            let start = table[(first, j)];
            let mean = start + values.clone().map(|v| (v - start) * share).sum::<f64>();
            Self {
                mean,
                spread: values.map(|v| (v - mean).abs() * share).sum(),
            }
        };
        let inputs = (0..rows.x.ncols()).map(|j| locate(rows.x.view(), j));
        let outputs = (0..rows.y.ncols()).map(|j| locate(rows.y.view(), j));
        let weight = rows
            .weights
            .map_or(rows.len() as f64, |weights| weights.sum());
        (inputs.chain(outputs).collect(), weight)
    }

    /// Pools two sets of locations, given the weight behind each.
    pub fn pool(
        first: &[Self],
        first_weight: f64,
        second: &[Self],
        second_weight: f64,
    ) -> Vec<Self> {
        if first_weight == 0.0 {
            return second.to_vec();
        }
        let share = second_weight / (first_weight + second_weight);
        let pool = |(a, b): (&Self, &Self)| {
            let gap = b.mean - a.mean;
            Self {
                mean: a.mean + share * gap,
                spread: (1.0 - share) * (a.spread + 2.0 * share * gap.abs()) + share * b.spread,
            }
        };
        first.iter().zip(second).map(pool).collect()
    }

    /// A round center and a power-of-two scale: mapping is then usually exact, and a stream seldom
    /// changes frame.
    fn axis(self) -> Axis {
        const EXPONENT: u64 = 0x7ff << 52;
        let power_of_two = |value: f64| f64::from_bits(value.to_bits() & EXPONENT);
        let step = power_of_two(self.spread) / 4.0;
        if step.is_normal() {
            return Axis {
                center: (self.mean / step).round() * step,
                scale: 8.0 * step,
            };
        }
        let scale = if self.mean.is_normal() {
            power_of_two(self.mean)
        } else {
            1.0
        };
        Axis {
            center: self.mean,
            scale,
        }
    }
}
