//! Settings of the BLAS library behind the crate.
//!
//! The crate spreads rows over rayon's threads, so BLAS does best on one. That setting belongs to
//! the whole process, so the crate lowers it only while it passes over wide rows, and then puts it
//! back. [`use_one_thread`] lowers it for good.
//!
//! ```
//! conjugate_blr::blas::use_one_thread();
//! println!("{:?}, kernel {:?}", conjugate_blr::blas::version(), conjugate_blr::blas::kernel());
//! ```

#![allow(unsafe_code)]

#[cfg_attr(portable, path = "portable.rs")]
#[cfg_attr(not(portable), path = "lapack.rs")]
mod kernels;
mod threads;

pub(crate) use kernels::{absorb, add_products, cholesky, invert, singular_values, solve_rows};
pub(crate) use threads::OneThread;
pub use threads::use_one_thread;

#[cfg(openblas)]
mod openblas {
    use std::ffi::{CStr, c_char, c_int};
    use std::sync::OnceLock;

    use openblas_src as _;

    unsafe extern "C" {
        #[link_name = "openblas_get_num_threads"]
        pub safe fn threads() -> c_int;
        #[link_name = "openblas_set_num_threads"]
        pub safe fn set_threads(threads: c_int);
        fn openblas_get_config() -> *const c_char;
        fn openblas_get_corename() -> *const c_char;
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
    use std::ffi::c_int;

    pub fn threads() -> c_int {
        1
    }

    pub fn set_threads(_: c_int) {}

    pub fn describe() -> Option<&'static [String; 2]> {
        None
    }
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
