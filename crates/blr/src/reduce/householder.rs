//! Householder QR, a tile at a time: the method that is right for any rows.

use pulp::{Arch, Simd};

use super::Method;
use crate::blas;
use crate::tile::{LANES, NARROW, TALL};
use crate::triangle::{SAFE_SQUARES, Triangle, norm};
use crate::vector::{add_multiple, dot};

pub(super) struct Householder;

impl Method for Householder {
    fn absorb(&self, factor: &mut Triangle, columns: &mut [f64], height: usize) {
        if factor.size().min(height) > NARROW {
            blas::absorb(factor, columns, height);
        } else {
            absorb_panel(factor, 0, columns, height, &mut []);
        }
    }

    fn merge(&self, factor: &mut Triangle, other: &Triangle) {
        factor.stack(other);
    }

    fn tile_rows(&self, size: usize) -> usize {
        // Our loop passes over the tile once for each column, so it should fit the first cache.
        if size > NARROW {
            TALL
        } else {
            LANES * ((400 / size).clamp(9, 63) | 1)
        }
    }
}

/// Takes in the tile's columns from `first` on, as many as `columns` holds, and leaves there each
/// one's direction. `turns` gets the cosines and sines, as far as it has room.
///
/// For each column, the reflection acts only in the plane of R's row and the column's direction in
/// the tile. It is written here as a rotation in that plane, which keeps R's diagonal positive.
#[pulp::with_simd(absorb_panel = Arch::new())]
#[inline(always)]
pub(crate) fn absorb_panel_with<'a, S: Simd>(
    simd: S,
    factor: &'a mut Triangle,
    first: usize,
    columns: &'a mut [f64],
    height: usize,
    turns: &'a mut [(f64, f64)],
) {
    for j in 0..columns.len() / height {
        let (direction, later) = columns[j * height..].split_at_mut(height);
        let squares = dot(simd, direction, direction);
        let length = if SAFE_SQUARES.contains(&squares) {
            let inverse = squares.sqrt().recip();
            direction.iter_mut().for_each(|value| *value *= inverse);
            squares.sqrt()
        } else {
            let length = norm(direction.iter().copied());
            if length == 0.0 {
                continue;
            }
            direction.iter_mut().for_each(|value| *value /= length);
            length
        };

        let row = &mut factor.row_mut(first + j)[first + j..];
        let pivot = norm([row[0], length]);
        let (cos, sin) = (row[0] / pivot, length / pivot);
        let one_less_cos = sin * sin / (1.0 + cos);
        row[0] = pivot;
        if let Some(turn) = turns.get_mut(j) {
            *turn = (cos, sin);
        }
        for (entry, column) in row[1..].iter_mut().zip(later.chunks_exact_mut(height)) {
            let along = dot(simd, direction, column);
            add_multiple(
                simd,
                column,
                -(sin * *entry + one_less_cos * along),
                direction,
            );
            *entry = cos * *entry + sin * along;
        }
    }
}
