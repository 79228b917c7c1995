//! Chooses the back end, finds the system's OpenBLAS, and links it statically when asked to.

use std::env;
use std::path::Path;

const INSTALL: &str = "Install OpenBLAS, a Fortran runtime and pkg-config:
  Debian, Ubuntu: apt-get install libopenblas-dev gfortran pkg-config
On macOS, on Windows, or to do without them, turn off the default features and choose `portable`, which needs no system library:
  --no-default-features --features portable
The other choices are `openblas-dynamic`, `openblas-source`, or none of them
to link a BLAS and LAPACK of your own.";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    let feature = |name| env::var_os(format!("CARGO_FEATURE_OPENBLAS_{name}")).is_some();
    println!("cargo::rustc-check-cfg=cfg(openblas, portable)");
    if ["STATIC", "DYNAMIC", "SOURCE"].into_iter().any(feature) {
        println!("cargo::rustc-cfg=openblas");
    } else if env::var_os("CARGO_FEATURE_PORTABLE").is_some() {
        println!("cargo::rustc-cfg=portable");
    }

    // On Windows, openblas-src finds the library through vcpkg or MSYS2.
    let skip = env::var_os("DOCS_RS").is_some() || env::var_os("CARGO_CFG_WINDOWS").is_some();
    if skip || !(feature("STATIC") || feature("DYNAMIC")) {
        return;
    }
    let Ok(directory) = pkg_config::get_variable("openblas", "libdir") else {
        return fail("pkg-config did not find OpenBLAS.");
    };
    if feature("STATIC") {
        if !Path::new(&directory).join("libopenblas.a").exists() {
            return fail(&format!("There is no libopenblas.a in {directory}."));
        }
        // Left alone, pkg-config links any library under a system directory dynamically.
        println!("cargo::rustc-link-search=native={directory}");
        println!("cargo::rustc-link-lib=static:-bundle=openblas");
    }
}

fn fail(cause: &str) {
    for line in [cause].into_iter().chain(INSTALL.lines()) {
        println!("cargo::error={line}");
    }
}
