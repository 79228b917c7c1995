//! The dense kernels, from whichever CBLAS and LAPACK are linked.

use std::ffi::c_int;

use crate::triangle::Triangle;

fn letter(letter: u8) -> std::ffi::c_char {
    letter as std::ffi::c_char
}

fn int(size: usize) -> c_int {
    c_int::try_from(size).expect("sizes are limited far below 2³¹")
}

/// Takes column-major rows into `factor` by blocked Householder QR. They are overwritten.
pub(crate) fn absorb(factor: &mut Triangle, columns: &mut [f64], height: usize) {
    let size = factor.size();
    assert!(height > 0 && columns.len() == size * height);
    let block = size.min(32);
    let (mut reflectors, mut work) = (vec![0.0; block * size], vec![0.0; block * size]);
    let mut upper = vec![0.0; size * size];
    for i in 0..size {
        (i..size).for_each(|j| upper[j * size + i] = factor[(i, j)]);
    }
    let (m, n, nb, mut info) = (int(height), int(size), int(block), 0);
    // SAFETY: A is n×n, B is m×n, and T and the workspace are nb×n, with 1 ≤ nb ≤ n.
    unsafe {
        lapack_sys::dtpqrt_(
            &m,
            &n,
            &0,
            &nb,
            upper.as_mut_ptr(),
            &n,
            columns.as_mut_ptr(),
            &m,
            reflectors.as_mut_ptr(),
            &nb,
            work.as_mut_ptr(),
            &mut info,
        );
    }
    // Flipping a row leaves RᵀR as it is, and makes the diagonal positive.
    let sign = |i| if upper[i * size + i] < 0.0 { -1.0 } else { 1.0 };
    *factor = Triangle::from_fn(size, |i, j| sign(i) * upper[j * size + i]);
}

/// Adds the upper triangle of AᵀA to `gram`, for column-major rows A.
pub(crate) fn add_products(gram: &mut Triangle, columns: &[f64], height: usize) {
    use cblas_sys::{CblasColMajor, CblasLower, CblasTrans};
    assert!(height > 0 && columns.len() == gram.size() * height);
    let (n, k) = (int(gram.size()), int(height));
    // SAFETY: A is k×n and C is n×n. Read by columns, a triangle is lower.
    unsafe {
        cblas_sys::cblas_dsyrk(
            CblasColMajor,
            CblasLower,
            CblasTrans,
            n,
            k,
            1.0,
            columns.as_ptr(),
            k,
            1.0,
            gram.values_mut().as_mut_ptr(),
            n,
        );
    }
}

/// R⁻¹, for an R with no zero on its diagonal.
pub(crate) fn invert(mut factor: Triangle) -> Triangle {
    let (n, mut info) = (int(factor.size()), 0);
    // SAFETY: the matrix is n×n. Read by columns, a triangle is lower.
    unsafe {
        lapack_sys::dtrtri_(
            &letter(b'L'),
            &letter(b'N'),
            &n,
            factor.values_mut().as_mut_ptr(),
            &n,
            &mut info,
        )
    };
    factor
}

/// Replaces column-major rows Φ by ΦR⁻¹, using the leading block of R that fits.
pub(crate) fn solve_rows(factor: &Triangle, columns: &mut [f64], height: usize) {
    use cblas_sys::{CblasColMajor, CblasLower, CblasNonUnit, CblasRight, CblasTrans};
    let count = columns.len() / height;
    assert!(count <= factor.size());
    // SAFETY: B is height×count, and A has at least count rows and columns. Read by columns, the
    // factor is Rᵀ.
    unsafe {
        cblas_sys::cblas_dtrsm(
            CblasColMajor,
            CblasRight,
            CblasLower,
            CblasTrans,
            CblasNonUnit,
            int(height),
            int(count),
            1.0,
            factor.values().as_ptr(),
            int(factor.size()),
            columns.as_mut_ptr(),
            int(height),
        );
    }
}

/// The singular values of a row-major square matrix A = UΣVᵀ. Replaces `target` by Uᵀ·target.
///
/// `None` if LAPACK's iteration fails to converge.
pub(crate) fn singular_values(matrix: &mut [f64], target: &mut [f64]) -> Option<Vec<f64>> {
    let size = target.len();
    assert!(size > 0 && matrix.len() == size * size);
    let [mut diagonal, mut beside, mut left, mut right] = [(); 4].map(|()| vec![0.0; size]);
    let mut work = vec![0.0; 128 * size];
    let (n, length, mut info, mut unused) = (int(size), int(work.len()), 0, [0.0]);
    // SAFETY: the matrix is n×n, the vectors have n entries, and no routine needs more than 4n of
    // workspace. Read by columns the matrix is Aᵀ = QBPᵀ, so A = PBᵀQᵀ and Bᵀ is lower bidiagonal.
    unsafe {
        lapack_sys::dgebrd_(
            &n,
            &n,
            matrix.as_mut_ptr(),
            &n,
            diagonal.as_mut_ptr(),
            beside.as_mut_ptr(),
            left.as_mut_ptr(),
            right.as_mut_ptr(),
            work.as_mut_ptr(),
            &length,
            &mut info,
        );
        lapack_sys::dormbr_(
            &letter(b'P'),
            &letter(b'L'),
            &letter(b'T'),
            &n,
            &1,
            &n,
            matrix.as_ptr(),
            &n,
            right.as_ptr(),
            target.as_mut_ptr(),
            &n,
            work.as_mut_ptr(),
            &n,
            &mut info,
        );
        lapack_sys::dbdsqr_(
            &letter(b'L'),
            &n,
            &0,
            &0,
            &1,
            diagonal.as_mut_ptr(),
            beside.as_mut_ptr(),
            unused.as_mut_ptr(),
            &1,
            unused.as_mut_ptr(),
            &1,
            target.as_mut_ptr(),
            &n,
            work.as_mut_ptr(),
            &mut info,
        );
    }
    (info == 0).then_some(diagonal)
}

/// The R with RᵀR equal to the symmetric matrix of this upper triangle, if it is positive definite.
#[cfg(openblas)]
pub(crate) fn cholesky(mut gram: Triangle) -> Option<Triangle> {
    use ndarray::{ArrayViewMut2, ShapeBuilder};
    use ndarray_linalg::{CholeskyInplace, UPLO};
    // Transposed, the values are in the order that LAPACK reads.
    let transposed = ArrayViewMut2::from_shape([gram.size(); 2].f(), gram.values_mut());
    transposed.ok()?.cholesky_inplace(UPLO::Lower).ok()?;
    Some(gram)
}

/// The same without ndarray-linalg, which would tie every back end's ndarray to a BLAS.
#[cfg(not(openblas))]
pub(crate) fn cholesky(mut gram: Triangle) -> Option<Triangle> {
    let (n, mut info) = (int(gram.size()), 0);
    let values = gram.values_mut().as_mut_ptr();
    // SAFETY: the matrix is n×n. Read by columns, a triangle is lower.
    unsafe { lapack_sys::dpotrf_(&letter(b'L'), &n, values, &n.max(1), &mut info) };
    (info == 0).then_some(gram)
}
