//! The singular values of the features, and the part of y along each.

use crate::blas;
use crate::triangle::{Triangle, dot, norm, rotate};

/// One singular value s of Φ = UΣVᵀ, and the matching entry z of Uᵀy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Direction {
    pub s: f64,
    pub z: f64,
}

/// The directions of a factor of [Φ | y], with the largest singular value first.
///
/// LAPACK's SVD errs by ε times the largest value, which ruins the small ones when columns differ
/// hugely in length, as raw powers do. Jacobi's method does not, but is slow on many columns.
pub(super) fn directions(factor: &Triangle) -> Vec<Direction> {
    let count = factor.size() - 1;
    let lengths = (0..count)
        .map(|j| factor.column_norm(j, 0))
        .filter(|&length| length > 0.0);
    let (shortest, longest) =
        lengths.fold((f64::INFINITY, 0.0_f64), |(a, b), v| (a.min(v), b.max(v)));
    if longest == 0.0 {
        return (0..count)
            .map(|i| Direction {
                s: 0.0,
                z: factor[(i, count)],
            })
            .collect();
    }
    let unpack = || -> (Vec<f64>, Vec<f64>) {
        let rows = (0..count).flat_map(|i| &factor.row(i)[..count]);
        (
            rows.map(|value| value / longest).collect(),
            (0..count).map(|i| factor[(i, count)]).collect(),
        )
    };
    let with = |method: fn(&mut [f64], &mut [f64]) -> Option<Vec<f64>>| {
        let (mut matrix, mut target) = unpack();
        let values = method(&mut matrix, &mut target)?;
        Some(
            values
                .iter()
                .zip(target)
                .map(|(s, z)| Direction { s: s * longest, z })
                .collect::<Vec<_>>(),
        )
    };
    let quick = (count > 32 && longest < 1e5 * shortest).then(|| with(blas::singular_values));
    let mut directions = quick
        .flatten()
        .or_else(|| with(|a, z| Some(jacobi(a, z))))
        .unwrap_or_default();
    directions.sort_by(|a, b| b.s.total_cmp(&a.s));
    directions
}

/// Rotates pairs of rows, and the target with them, until all are orthogonal; returns their lengths.
fn jacobi(matrix: &mut [f64], target: &mut [f64]) -> Vec<f64> {
    const MAX_SWEEPS: usize = 60;
    let size = target.len();
    let tolerance = f64::EPSILON * (size as f64).sqrt();
    for _ in 0..MAX_SWEEPS {
        let mut settled = true;
        for j in 1..size {
            let (earlier, later) = matrix.split_at_mut(j * size);
            let (earlier_targets, later_targets) = target.split_at_mut(j);
            let second = &mut later[..size];
            for (first, z) in earlier
                .chunks_exact_mut(size)
                .zip(earlier_targets.chunks_exact_mut(1))
            {
                let (a, b, cross) = (dot(first, first), dot(second, second), dot(first, second));
                if a == 0.0 || b == 0.0 || cross.abs() <= tolerance * a.sqrt() * b.sqrt() {
                    continue;
                }
                settled = false;
                let cotangent = (a - b) / (2.0 * cross);
                let tangent = cotangent.signum() / (cotangent.abs() + norm([1.0, cotangent]));
                let cos = 1.0 / norm([1.0, tangent]);
                rotate(first, second, cos, cos * tangent);
                rotate(z, &mut later_targets[..1], cos, cos * tangent);
            }
        }
        if settled {
            break;
        }
    }
    matrix
        .chunks_exact(size)
        .map(|row| norm(row.iter().copied()))
        .collect()
}
