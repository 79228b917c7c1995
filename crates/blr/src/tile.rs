//! A few hundred rows of features at a time, stored by columns and small enough to stay in cache.

use ndarray::{Array2, ArrayView2, ArrayViewMut1};
use pulp::{Arch, Simd};

use crate::axis::Axis;
use crate::basis::{Basis, Functions};
use crate::frame::Frame;
use crate::vector::prefetch;

/// Columns are padded with zeros to a multiple of this, so that vector loops have no remainder.
pub(crate) const LANES: usize = 8;

/// Up to this many columns, our own loops beat the overhead of calling BLAS.
pub(crate) const NARROW: usize = 64;

/// Rows to a tile. Each is an odd number of cache lines, so that columns do not compete for the same
/// cache sets, and just under a multiple of the 256 that OpenBLAS's kernels take at a time.
pub(crate) const SHORT: usize = 31 * LANES;
pub(crate) const TALL: usize = 63 * LANES;

/// How many values ahead of a copy to ask for the next ones.
const READ_AHEAD: usize = 1024;

/// The lowest and highest value of a column.
pub(crate) type Range = (f64, f64);

/// The range of no values.
pub(crate) const EMPTY: Range = (f64::INFINITY, f64::NEG_INFINITY);

pub(crate) fn union(a: Range, b: Range) -> Range {
    (a.0.min(b.0), a.1.max(b.1))
}

/// The columns [Φ | y] of some consecutive rows, in a given frame.
pub(crate) struct Tile<'a> {
    basis: &'a Basis,
    frame: &'a Frame,
    values: Vec<f64>,
    /// Where the first column begins, which is at the start of a cache line.
    start: usize,
    rows: usize,
    /// The padded length of a column.
    height: usize,
}

impl<'a> Tile<'a> {
    pub fn new(basis: &'a Basis, frame: &'a Frame) -> Self {
        Self {
            basis,
            frame,
            values: Vec::new(),
            start: 0,
            rows: 0,
            height: 0,
        }
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// The first `count` columns, one after another.
    pub fn columns(&mut self, count: usize) -> &mut [f64] {
        &mut self.values[self.start..][..count * self.height]
    }

    pub fn column(&mut self, j: usize) -> &mut [f64] {
        &mut self.values[self.start + j * self.height..][..self.rows]
    }

    /// Fills in the features of `x`, and widens each input's range to hold it. `None` means that an
    /// input is not finite.
    pub fn load(&mut self, x: ArrayView2<'_, f64>, ranges: &mut [Range]) -> Option<()> {
        if x.nrows() != self.rows {
            (self.rows, self.height) = (x.nrows(), x.nrows().next_multiple_of(LANES));
            // The inputs need room even at degree 0, where they make no features.
            let width =
                self.basis.features_up_to(self.basis.degree().max(1)) + self.frame.outputs.len();
            self.values.clear();
            self.values.resize(width * self.height + LANES, 0.0);
            self.start = self
                .values
                .as_ptr()
                .align_offset(LANES * size_of::<f64>())
                .min(LANES);
        }
        load_features(self, x, ranges)
    }

    /// Fills in the outputs, after the features. `None` means that one is not finite.
    pub fn load_outputs(&mut self, y: ArrayView2<'_, f64>) -> Option<()> {
        load_outputs(self, y)
    }

    #[inline(always)]
    fn copy(&mut self, table: ArrayView2<'_, f64>, first: usize) {
        let (width, height) = (table.ncols(), self.height);
        let mut done = 0;
        if width > 1 && table.strides()[1] == 1 {
            // Turning rows into columns, a cache line of each column at a time.
            let columns = &mut self.values[self.start + first * height..][..width * height];
            let lead = (READ_AHEAD / width).next_multiple_of(LANES);
            let mut rows = table
                .rows()
                .into_iter()
                .map(|row| row.to_slice().unwrap_or_default());
            while done + LANES <= table.nrows() {
                let mut block: [&[f64]; LANES] = [&[]; LANES];
                for row in &mut block {
                    *row = &rows.next().unwrap_or_default()[..width];
                }
                // Reading eight rows in turn hides the pattern from the processor's own prefetching.
                let ahead = block[0]
                    .as_ptr()
                    .wrapping_offset(table.strides()[0] * lead as isize);
                for (j, column) in (0..width).zip(columns.chunks_exact_mut(height)) {
                    prefetch(ahead.wrapping_add(j * LANES));
                    let line = &mut column[done..][..LANES];
                    let mut values = [0.0; LANES];
                    for (value, row) in values.iter_mut().zip(&block) {
                        *value = row[j];
                    }
                    line.copy_from_slice(&values);
                }
                done += LANES;
            }
        }
        if done < table.nrows() {
            let (_, rest) = table.split_at(ndarray::Axis(0), done);
            for (j, source) in rest.columns().into_iter().enumerate() {
                ArrayViewMut1::from(&mut self.column(first + j)[done..]).assign(&source);
            }
        }
    }

    /// Replaces input `i` by its powers in the frame.
    #[inline(always)]
    fn expand_powers(&mut self, i: usize) {
        let (basis, axis, rows) = (self.basis, self.frame.inputs[i], self.rows);
        let at = |power| self.start + basis.index(i, power) * self.height;
        let (lowest, highest, stride) = (at(1), at(basis.degree()), basis.inputs() * self.height);
        // t waits in the highest power's place, since that is written last.
        let (lower, t) = self.values[lowest..highest + rows].split_at_mut(highest - lowest);
        let center = if basis.has_intercept() {
            axis.center
        } else {
            basis.axes()[i].center
        };
        if lower.is_empty() {
            return standardize(t, Axis { center, ..axis });
        }
        t.copy_from_slice(&lower[..rows]);
        standardize(t, axis);
        let (mut previous, others) = lower.split_at_mut(stride);
        standardize(&mut previous[..rows], Axis { center, ..axis });
        for power in others.chunks_exact_mut(stride) {
            for ((power, previous), t) in power.iter_mut().zip(&*previous).zip(&*t) {
                *power = previous * t;
            }
            previous = power;
        }
        for (t, previous) in t.iter_mut().zip(&*previous) {
            *t *= previous;
        }
    }

    /// Replaces input `i` by its radial, Fourier or spline functions.
    fn expand_functions(&mut self, i: usize, functions: Functions) {
        let (basis, axis) = (self.basis, self.frame.inputs[i]);
        let mut values = vec![0.0; basis.degree()];
        for row in 0..self.rows {
            let x = self.column(basis.index(i, 1))[row];
            functions(
                (x - axis.center) / axis.scale,
                basis.has_intercept(),
                &mut values,
            );
            for (k, &value) in values.iter().enumerate() {
                self.column(basis.index(i, k + 1))[row] = value;
            }
        }
    }
}

#[pulp::with_simd(load_features = Arch::new())]
#[inline(always)]
fn load_features_with<'a, 'b, S: Simd>(
    simd: S,
    tile: &'a mut Tile<'b>,
    x: ArrayView2<'a, f64>,
    ranges: &'a mut [Range],
) -> Option<()> {
    let basis = tile.basis;
    tile.copy(x, basis.first());
    if basis.has_intercept() {
        tile.column(0).fill(1.0);
    }
    for (i, range) in ranges.iter_mut().enumerate() {
        *range = union(*range, finite_range(simd, tile.column(basis.index(i, 1)))?);
        match basis.functions() {
            _ if basis.degree() == 0 => {}
            Some(functions) => tile.expand_functions(i, functions),
            None => tile.expand_powers(i),
        }
    }
    Some(())
}

#[pulp::with_simd(load_outputs = Arch::new())]
#[inline(always)]
fn load_outputs_with<'a, 'b, S: Simd>(
    simd: S,
    tile: &'a mut Tile<'b>,
    y: ArrayView2<'a, f64>,
) -> Option<()> {
    let features = tile.basis.features();
    tile.copy(y, features);
    for (k, &center) in tile.frame.outputs.iter().enumerate() {
        finite_range(simd, tile.column(features + k))?;
        standardize(tile.column(features + k), Axis { center, scale: 1.0 });
    }
    Some(())
}

#[inline(always)]
fn finite_range<S: Simd>(simd: S, values: &[f64]) -> Option<Range> {
    let (vectors, rest) = S::as_simd_f64s(values);
    let [mut low, mut high, mut poison] = [
        simd.splat_f64s(EMPTY.0),
        simd.splat_f64s(EMPTY.1),
        simd.splat_f64s(0.0),
    ];
    for &value in vectors {
        (low, high) = (simd.min_f64s(low, value), simd.max_f64s(high, value));
        // x − x is all zero bits, unless x is infinite or NaN.
        poison = simd.or_f64s(poison, simd.sub_f64s(value, value));
    }
    let finite = simd.reduce_sum_f64s(poison) == 0.0 && rest.iter().all(|value| value.is_finite());
    let range = (simd.reduce_min_f64s(low), simd.reduce_max_f64s(high));
    finite.then(|| {
        rest.iter()
            .fold(range, |range, &value| union(range, (value, value)))
    })
}

#[inline(always)]
fn standardize(values: &mut [f64], axis: Axis) {
    if axis == Axis::IDENTITY {
        return;
    }
    let inverse = axis.scale.recip();
    let is_power_of_two = inverse.is_normal() && axis.scale.to_bits().trailing_zeros() >= 52;
    for value in values {
        let offset = *value - axis.center;
        *value = if is_power_of_two {
            offset * inverse
        } else {
            offset / axis.scale
        };
    }
}

/// The features of all rows of `x`, or `None` if an input is not finite.
pub(crate) fn features(
    basis: &Basis,
    frame: &Frame,
    x: ArrayView2<'_, f64>,
) -> Option<Array2<f64>> {
    let mut tile = Tile::new(basis, frame);
    tile.load(x, &mut vec![EMPTY; basis.inputs()])?;
    Some(Array2::from_shape_fn(
        (x.nrows(), basis.features()),
        |(i, j)| tile.column(j)[i],
    ))
}
