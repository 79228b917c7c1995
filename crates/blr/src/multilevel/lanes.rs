//! The rotations of `design` for several groups at once.
//!
//! Each rotation waits for the square root and the division of the one before. The groups of a lone
//! term do not depend on one another, so side by side they fill that wait and the vector registers.

use std::array::from_fn;

use super::covariance::Root;
use crate::triangle::SAFE_SQUARES;

/// The number of groups that are taken at once.
pub(super) const LANES: usize = 8;

type Lanes = [f64; LANES];

/// What the groups leave over once their effects are removed, as whole rows, and their part of the log
/// determinant. `None` if a square is out of range, which only the plain rotations can take.
///
/// Each group comes as its rows and the number of groups that it stands for.
pub(super) fn sweep<'a>(
    batches: impl Iterator<Item = [(&'a [f64], f64); LANES]>,
    root: &Root,
    width: usize,
) -> Option<(Vec<f64>, f64)> {
    let (size, priors, mut ln_determinant) = (root.size(), root.prior_rows(), 0.0);
    let (mut rows, mut row) = (vec![[0.0; LANES]; width * width], vec![[0.0; LANES]; width]);
    for batch in batches {
        for (index, values) in rows[..size * width].iter_mut().enumerate() {
            *values = from_fn(|lane| batch[lane].0[index]);
        }
        for prior in priors.chunks(size) {
            row.fill([0.0; LANES]);
            for (values, &value) in row.iter_mut().zip(prior) {
                *values = [value; LANES];
            }
            eliminate(&mut rows, &mut row)?;
        }
        for (lane, (_, count)) in batch.into_iter().enumerate() {
            let factors = (0..size).map(|j| rows[j * (width + 1)][lane] * root.pivot(j));
            ln_determinant += count * factors.product::<f64>().ln();
        }
    }
    let below = &rows[size * width..];
    let leftovers = (0..LANES).flat_map(|lane| below.iter().map(move |values| values[lane]));
    ln_determinant
        .is_finite()
        .then(|| (leftovers.collect(), ln_determinant))
}

/// Rotates each lane's row into that lane's triangle.
fn eliminate(rows: &mut [Lanes], row: &mut [Lanes]) -> Option<()> {
    let mut is_safe = true;
    for (j, own) in rows.chunks_exact_mut(row.len()).enumerate() {
        let (mut cos, mut sin) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let (a, b) = (own[j][lane], row[j][lane]);
            let (squares, is_empty) = (a * a + b * b, (a == 0.0) & (b == 0.0));
            is_safe &= is_empty | SAFE_SQUARES.contains(&squares);
            // Two zeros get the rotation that changes nothing, without a branch.
            let (length, padding) = (squares.sqrt(), f64::from(is_empty));
            let inverse = (length + padding).recip();
            (cos[lane], sin[lane], own[j][lane]) = ((a + padding) * inverse, b * inverse, length);
        }
        for (upper, lower) in own[j + 1..].iter_mut().zip(&mut row[j + 1..]) {
            for lane in 0..LANES {
                let (a, b) = (upper[lane], lower[lane]);
                upper[lane] = cos[lane] * a + sin[lane] * b;
                lower[lane] = cos[lane] * b - sin[lane] * a;
            }
        }
    }
    is_safe.then_some(())
}
