//! The fast path: R as the Cholesky factor of AᵀA, for A = [Φ | y], where that loses nothing.
//!
//! Forming AᵀA takes half the arithmetic of QR, in a loop that runs at the processor's peak. But it
//! squares the condition number, so its result is kept only if every column's variance inflation
//! factor is small. Otherwise the rows go through Householder QR, as if this had not been tried.
//!
//! A pilot run on a sample of the rows comes first. It turns away most hard problems before they cost
//! a wasted pass. And its fit is subtracted from y, since a y that the features explain well would
//! otherwise count as ill conditioned.

use pulp::{Arch, Simd};

use super::{Method, Reduced, Walk};
use crate::blas;
use crate::rows::Rows;
use crate::tile::{NARROW, SHORT, TALL};
use crate::triangle::{SAFE_SQUARES, Triangle, dot};
use crate::vector::add_combination;

/// Rounding errors are magnified by this much at most, where QR would magnify them by its root.
const MAX_INFLATION: f64 = 300.0;

/// Reduces the rows, unless they are few, ill conditioned or hold a bad value.
pub(super) fn reduce(walk: Walk<'_>, rows: Rows<'_>) -> Option<Reduced> {
    let (features, size) = (walk.basis.features(), walk.size());
    // The pilot takes a little more than a row for each column, and at most an eighth of them.
    let step = rows.len() / (128 + 3 * size / 2);
    if step < 8 {
        return None;
    }
    let pilot = walk
        .fold(&Gram { fits: &[] }, rows.step_by(step), walk.empty())?
        .factor;
    let root = cholesky(&pilot, features)?;
    let fit = |output| {
        let mut weights: Vec<f64> = (0..features).map(|i| pilot[(i, output)]).collect();
        root.solve_transposed(&mut weights);
        root.solve(&mut weights);
        weights
    };
    let fits: Vec<Vec<f64>> = (features..size).map(fit).collect();

    let mut reduced = walk.fold(&Gram { fits: &fits }, rows, walk.empty())?;
    let mut factor = cholesky(&reduced.factor, size)?;
    for (i, squares) in reduced.factor.diagonal().enumerate() {
        if squares == 0.0 {
            factor[(i, i)] = 0.0;
        }
        let (of_features, of_outputs) = factor.row_mut(i).split_at_mut(features);
        of_outputs
            .iter_mut()
            .zip(&fits)
            .for_each(|(entry, fit)| *entry += dot(of_features, fit));
    }
    reduced.factor = factor;
    Some(reduced)
}

/// The factor of the first `size` columns, if they are well conditioned. A column of zeros, such as a
/// category that these rows lack, gets a 1 on the diagonal.
fn cholesky(gram: &Triangle, size: usize) -> Option<Triangle> {
    let squares: Vec<f64> = gram
        .diagonal()
        .take(size)
        .map(|sum| if sum == 0.0 { 1.0 } else { sum })
        .collect();
    if !squares.iter().all(|sum| SAFE_SQUARES.contains(sum)) {
        return None;
    }
    let entry = |i, j| if i == j { squares[i] } else { gram[(i, j)] };
    let root = Triangle::from_fn(size, entry).cholesky()?;
    let inverse = blas::invert(root.clone());
    let inflation = |i: usize| squares[i] * dot(&inverse.row(i)[i..], &inverse.row(i)[i..]);
    (0..size)
        .all(|i| inflation(i) <= MAX_INFLATION)
        .then_some(root)
}

/// Sums the upper triangle of AᵀA, after taking from each output its fit.
struct Gram<'a> {
    fits: &'a [Vec<f64>],
}

impl Method for Gram<'_> {
    fn absorb(&self, gram: &mut Triangle, columns: &mut [f64], height: usize) {
        subtract_fits(self.fits, columns, height);
        if gram.size() > NARROW {
            blas::add_products(gram, columns, height);
        } else {
            add_products(gram, columns, height);
        }
        // Squares that underflow must not pass for a column of zeros.
        for (j, column) in columns.chunks_exact(height).enumerate() {
            if gram[(j, j)] == 0.0 && column.iter().any(|&value| value != 0.0) {
                gram[(j, j)] = f64::MIN_POSITIVE;
            }
        }
    }

    fn merge(&self, gram: &mut Triangle, other: &Triangle) {
        gram.values_mut()
            .iter_mut()
            .zip(other.values())
            .for_each(|(sum, value)| *sum += value);
    }

    fn tile_rows(&self, size: usize) -> usize {
        // A narrow tile fits the first cache. Once none would, longer sums have less overhead.
        if (17..=NARROW).contains(&size) {
            TALL
        } else {
            SHORT
        }
    }
}

#[pulp::with_simd(subtract_fits = Arch::new())]
#[inline(always)]
fn subtract_fits_with<'a, S: Simd>(
    simd: S,
    fits: &'a [Vec<f64>],
    columns: &'a mut [f64],
    height: usize,
) {
    let (features, outputs) = columns.split_at_mut(columns.len() - fits.len() * height);
    for (fit, output) in fits.iter().zip(outputs.chunks_exact_mut(height)) {
        add_combination(simd, output, fit.iter().map(|weight| -weight), features);
    }
}

/// Three columns against four at a time: twelve running sums and four operands fill AVX2's sixteen
/// registers. Past the last column it repeats that one, and drops the results.
#[pulp::with_simd(add_products = Arch::new())]
#[inline(always)]
fn add_products_with<'a, S: Simd>(
    simd: S,
    gram: &'a mut Triangle,
    columns: &'a [f64],
    height: usize,
) {
    let (size, vectors) = (gram.size(), S::as_simd_f64s(columns).0);
    let length = height / S::F64_LANES;
    let column = |j: usize| &vectors[j.min(size - 1) * length..][..length];
    for i in (0..size).step_by(3) {
        let left = [column(i), column(i + 1), column(i + 2)];
        for j in (i..size).step_by(4) {
            let right = [column(j), column(j + 1), column(j + 2), column(j + 3)];
            let mut sums = [[simd.splat_f64s(0.0); 3]; 4];
            for at in 0..length {
                for (sums, right) in sums.iter_mut().zip(right) {
                    for (sum, left) in sums.iter_mut().zip(left) {
                        *sum = simd.mul_add_e_f64s(left[at], right[at], *sum);
                    }
                }
            }
            let mut totals = [[0.0; 4]; 3];
            for (b, sums) in sums.into_iter().enumerate() {
                for (totals, sum) in totals.iter_mut().zip(sums) {
                    totals[b] = simd.reduce_sum_f64s(sum);
                }
            }
            for (row, totals) in (i..size).zip(totals) {
                let entries = gram.row_mut(row)[j..].iter_mut().zip(totals);
                entries
                    .skip(row.saturating_sub(j))
                    .for_each(|(entry, total)| *entry += total);
            }
        }
    }
}
