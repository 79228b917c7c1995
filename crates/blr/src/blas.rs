//! Settings of the BLAS library behind the crate.
//!
//! The crate spreads rows over rayon's threads, so BLAS does best on one. That setting belongs to
//! the whole process, and a library must not change it unasked: call [`use_one_thread`] yourself.
//!
//! ```
//! conjugate_blr::blas::use_one_thread();
//! println!("{:?}, kernel {:?}", conjugate_blr::blas::version(), conjugate_blr::blas::kernel());
//! ```

#![allow(unsafe_code)]

use std::ffi::c_int;

use crate::triangle::Triangle;

#[cfg(openblas)]
mod openblas {
    use std::ffi::{CStr, c_char, c_int};
    use std::sync::OnceLock;

    use openblas_src as _;

    unsafe extern "C" {
        safe fn openblas_set_num_threads(threads: c_int);
        fn openblas_get_config() -> *const c_char;
        fn openblas_get_corename() -> *const c_char;
    }

    pub fn use_one_thread() {
        openblas_set_num_threads(1);
    }

    /// The configuration and the kernel's name.
    pub fn describe() -> Option<&'static [String; 2]> {
        static TEXTS: OnceLock<[String; 2]> = OnceLock::new();
        // SAFETY: both return C strings in static storage. The first rewrites its buffer on each
        // call, so it is called once.
        let read = || unsafe {
            [openblas_get_config(), openblas_get_corename()]
                .map(|text| CStr::from_ptr(text).to_string_lossy().into_owned())
        };
        Some(TEXTS.get_or_init(read))
    }
}

#[cfg(not(openblas))]
mod openblas {
    pub fn use_one_thread() {}

    pub fn describe() -> Option<&'static [String; 2]> {
        None
    }
}

/// Makes OpenBLAS run on its caller's thread, for the whole process. Call it before fitting.
///
/// Results are then bit-identical for any number of rayon threads. With a back end of your own,
/// this does nothing.
pub fn use_one_thread() {
    openblas::use_one_thread();
}

/// The library and its version, such as `OpenBLAS 0.3.21`; `None` with a back end of your own.
pub fn version() -> Option<String> {
    let [configuration, _] = openblas::describe()?;
    Some(
        configuration
            .split_whitespace()
            .take(2)
            .collect::<Vec<_>>()
            .join(" "),
    )
}

/// The kernel chosen for this processor, such as `Haswell`; `None` with a back end of your own.
pub fn kernel() -> Option<String> {
    openblas::describe().map(|[_, kernel]| kernel.clone())
}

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
    *factor = Triangle::from_fn(size, |i, j| upper[j * size + i]);
    factor.make_diagonal_positive();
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
