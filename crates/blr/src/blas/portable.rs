//! The dense kernels in pure Rust, from faer. Each runs on its caller's thread.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::svd::{ComputeSvdVectors, svd, svd_scratch};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Accum, Mat, MatMut, MatRef, Par};

use crate::reduce::householder::absorb_panel;
use crate::triangle::{Triangle, dot};

/// The columns that are reflected one by one, before the later ones follow in two matrix products.
const PANEL: usize = 24;

/// Rᵀ, which is what a triangle's values are when read by columns.
fn lower(triangle: &Triangle) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(triangle.values(), triangle.size(), triangle.size())
}

fn lower_mut(triangle: &mut Triangle) -> MatMut<'_, f64> {
    let size = triangle.size();
    by_columns(triangle.values_mut(), size, size)
}

fn by_columns(values: &mut [f64], rows: usize, columns: usize) -> MatMut<'_, f64> {
    MatMut::from_column_major_slice_mut(values, rows, columns)
}

/// Takes column-major rows into `factor` by blocked Householder QR. They are overwritten.
///
/// faer's own QR will not do: it drops a column that is nearly dependent, and that is for the
/// summary to judge once it has all the rows.
pub(crate) fn absorb(factor: &mut Triangle, columns: &mut [f64], height: usize) {
    let size = factor.size();
    let mut products = vec![0.0; PANEL * size];
    for first in (0..size).step_by(PANEL) {
        let (width, columns) = (size - first, &mut columns[first * height..]);
        let (count, mut turns) = (width.min(PANEL), [(1.0, 0.0); PANEL]);
        absorb_panel(
            factor,
            first,
            &mut columns[..count * height],
            height,
            &mut turns,
        );
        if count == width {
            break;
        }

        // Row j has direction j's product with each of the panel's directions, then each later column.
        let products = &mut products[..count * width];
        let tile = MatRef::from_column_major_slice(columns, height, width);
        let (into, directions) = (by_columns(products, width, count), tile.subcols(0, count));
        matmul(
            into,
            Accum::Replace,
            tile.transpose(),
            directions,
            1.0,
            Par::Seq,
        );

        // Each row in turn becomes the multiple of its direction that each later column gains.
        for (j, (cos, sin)) in turns.into_iter().enumerate() {
            let (earlier, own) = products[..(j + 1) * width].split_at_mut(j * width);
            let (overlaps, along) = own.split_at_mut(count);
            for (overlap, gains) in overlaps.iter().zip(earlier.chunks_exact(width)) {
                let pairs = along.iter_mut().zip(&gains[count..]);
                pairs.for_each(|(along, gain)| *along += overlap * gain);
            }
            let one_less_cos = sin * sin / (1.0 + cos);
            for (entry, along) in factor.row_mut(first + j)[first + count..]
                .iter_mut()
                .zip(along)
            {
                (*entry, *along) = (
                    cos * *entry + sin * *along,
                    -(sin * *entry + one_less_cos * *along),
                );
            }
        }
        let gains =
            MatRef::from_row_major_slice(products, count, width).subcols(count, width - count);
        let (directions, later) = by_columns(columns, height, width).split_at_col_mut(count);
        matmul(later, Accum::Add, directions.as_ref(), gains, 1.0, Par::Seq);
    }
}

/// Adds the upper triangle of AᵀA to `gram`, for column-major rows A.
pub(crate) fn add_products(gram: &mut Triangle, columns: &[f64], height: usize) {
    let rows = MatRef::from_column_major_slice(columns, height, gram.size());
    triangular::matmul(
        lower_mut(gram),
        BlockStructure::TriangularLower,
        Accum::Add,
        rows.transpose(),
        BlockStructure::Rectangular,
        rows,
        BlockStructure::Rectangular,
        1.0,
        Par::Seq,
    );
}

/// The R with RᵀR equal to the symmetric matrix of this upper triangle, if it is positive definite.
pub(crate) fn cholesky(mut gram: Triangle) -> Option<Triangle> {
    let needs = cholesky_in_place_scratch::<f64>(gram.size(), Par::Seq, Default::default());
    cholesky_in_place(
        lower_mut(&mut gram),
        Default::default(),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(needs)),
        Default::default(),
    )
    .ok()?;
    // faer may use the other triangle as scratch space.
    (0..gram.size()).for_each(|i| gram.row_mut(i)[..i].fill(0.0));
    Some(gram)
}

/// R⁻¹, for an R with no zero on its diagonal.
pub(crate) fn invert(factor: Triangle) -> Triangle {
    let mut inverse = Triangle::zeros(factor.size());
    invert_lower_triangular(lower_mut(&mut inverse), lower(&factor), Par::Seq);
    inverse
}

/// Replaces column-major rows Φ by ΦR⁻¹, using the leading block of R that fits.
pub(crate) fn solve_rows(factor: &Triangle, columns: &mut [f64], height: usize) {
    let count = columns.len() / height;
    let transposed = by_columns(columns, height, count).transpose_mut();
    solve_lower_triangular_in_place(
        lower(factor).submatrix(0, 0, count, count),
        transposed,
        Par::Seq,
    );
}

/// The singular values of a row-major square matrix A = UΣVᵀ. Replaces `target` by Uᵀ·target.
///
/// `None` if the iteration fails to converge.
pub(crate) fn singular_values(matrix: &mut [f64], target: &mut [f64]) -> Option<Vec<f64>> {
    let size = target.len();
    let (mut values, mut left) = (Mat::<f64>::zeros(size, 1), vec![0.0; size * size]);
    let (full, none) = (ComputeSvdVectors::Full, ComputeSvdVectors::No);
    let needs = svd_scratch::<f64>(size, size, full, none, Par::Seq, Default::default());
    svd(
        MatRef::from_row_major_slice(matrix, size, size),
        values.col_mut(0).as_diagonal_mut(),
        Some(by_columns(&mut left, size, size)),
        None,
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(needs)),
        Default::default(),
    )
    .ok()?;
    let turned: Vec<f64> = left.chunks_exact(size).map(|u| dot(u, target)).collect();
    target.copy_from_slice(&turned);
    Some(values.col_as_slice(0).to_vec())
}
