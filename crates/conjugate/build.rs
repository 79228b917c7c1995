//! Finds the templates that pages are made from, and rebuilds the crate when one changes.

use std::env;
use std::path::PathBuf;

fn main() {
    // A package holds its own copy. In a checkout that copy is a link, which Git may not make on Windows.
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let own = package.join("templates");
    let folder = if own.is_dir() {
        own
    } else {
        package.join("../../templates")
    };
    println!("cargo::rerun-if-changed={}", folder.display());
    println!("cargo::rustc-env=CONJUGATE_TEMPLATES={}", folder.display());
}
