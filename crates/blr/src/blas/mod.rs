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

#[cfg_attr(portable, path = "portable.rs")]
#[cfg_attr(not(portable), path = "lapack.rs")]
mod kernels;

pub(crate) use kernels::{absorb, add_products, cholesky, invert, singular_values, solve_rows};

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
/// Results are then bit-identical for any number of rayon threads. With any other back end this does
/// nothing; the portable one never starts a thread.
pub fn use_one_thread() {
    openblas::use_one_thread();
}

/// The library and its version, such as `OpenBLAS 0.3.21` or `faer 0.24`; `None` with a back end of
/// your own.
pub fn version() -> Option<String> {
    if cfg!(portable) {
        return Some("faer 0.24".to_owned());
    }
    let [configuration, _] = openblas::describe()?;
    Some(
        configuration
            .split_whitespace()
            .take(2)
            .collect::<Vec<_>>()
            .join(" "),
    )
}

/// The kernel that OpenBLAS chose for this processor, such as `Haswell`; `None` with any other back end.
pub fn kernel() -> Option<String> {
    openblas::describe().map(|[_, kernel]| kernel.clone())
}
