//! The product of the axes' points, stored with the last axis varying fastest.

use crate::axis::Nodes;

pub(crate) const MAX_AXES: usize = 3;

/// A cell's index on each axis; axes that the lattice lacks are at 0.
pub(crate) type Index = [usize; MAX_AXES];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub axes: Vec<Nodes>,
}

impl Lattice {
    pub fn cells(&self) -> usize {
        self.axes.iter().map(Nodes::len).product()
    }

    /// The distance in storage between neighbours along `axis`.
    pub fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(Nodes::len).product()
    }

    /// Every cell's index, in storage order.
    pub fn indices(&self) -> impl Iterator<Item = Index> + use<> {
        let [first, second, third]: Index =
            std::array::from_fn(|axis| self.axes.get(axis).map_or(1, Nodes::len));
        (0..first)
            .flat_map(move |i| (0..second).flat_map(move |j| (0..third).map(move |k| [i, j, k])))
    }

    pub fn cell(&self, index: Index) -> usize {
        self.axes
            .iter()
            .zip(index)
            .fold(0, |cell, (nodes, i)| cell * nodes.len() + i)
    }

    /// Calls `function` on the parameter values of a cell.
    pub fn at<T>(&self, index: Index, function: impl FnOnce(&[f64]) -> T) -> T {
        let mut point = [0.0; MAX_AXES];
        for (axis, nodes) in self.axes.iter().enumerate() {
            point[axis] = nodes.values[index[axis]];
        }
        function(&point[..self.axes.len()])
    }

    pub fn ln_volume(&self, index: Index) -> f64 {
        self.axes
            .iter()
            .zip(index)
            .map(|(nodes, i)| nodes.ln_widths[i])
            .sum()
    }

    pub fn is_on_bound(&self, index: Index) -> bool {
        self.axes
            .iter()
            .zip(index)
            .any(|(nodes, i)| i == 0 || i + 1 == nodes.len())
    }

    /// The cells next to this one along `axis`, each with its index on that axis.
    pub fn neighbours(
        &self,
        index: Index,
        axis: usize,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (cell, stride, i) = (self.cell(index), self.stride(axis), index[axis]);
        let before = (i > 0).then(|| (cell - stride, i - 1));
        let after = (i + 1 < self.axes[axis].len()).then(|| (cell + stride, i + 1));
        before.into_iter().chain(after)
    }

    /// Sums one number per cell over all axes but one.
    pub fn project(&self, values: &[f64], axis: usize) -> Vec<f64> {
        let mut sums = vec![0.0; self.axes[axis].len()];
        for (index, value) in self.indices().zip(values) {
            sums[index[axis]] += value;
        }
        sums
    }
}

/// The finite difference with these coefficients, from cell `first` onwards in steps of `stride`.
pub(crate) fn difference(values: &[f64], first: usize, stride: usize, coefficients: &[f64]) -> f64 {
    coefficients
        .iter()
        .enumerate()
        .map(|(k, c)| c * values[first + k * stride])
        .sum()
}
