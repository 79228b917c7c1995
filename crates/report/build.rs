//! Rebuilds the binary when an embedded file changes.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    // `reports/html` is output: watching it would rebuild after every run.
    for study in std::fs::read_dir("reports").into_iter().flatten().flatten() {
        if study.file_name() != "html" {
            println!("cargo::rerun-if-changed={}", study.path().display());
        }
    }
}
