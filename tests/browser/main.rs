//! The course, as `report course` writes it, in real browsers.
//!
//! Needs Chromium, ChromeDriver, Firefox, geckodriver, mdBook, Quarto and Pandoc, on `PATH` or named by
//! `CHROMIUM`, `CHROMEDRIVER`, `FIREFOX`, `GECKODRIVER`, `MDBOOK`, `QUARTO` and `PANDOC`,
//! and axe-core and the lab, which `just test` installs.

mod driver;
mod hosts;
mod lab;
mod lab_alone;
mod lab_entries;
mod lab_links;
mod lab_priors;
mod pages;
mod sites;
mod sliders;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use driver::Browser;
use serde::Deserialize;

static COURSE: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("course");
    run(Command::new(env!("CARGO_BIN_EXE_report"))
        .args(["course", "--out"])
        .arg(&folder));
    folder
});

/// An empty folder that stays after the run, for looking into a failure.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("browser")
        .join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// The course's files whose names end so.
fn files(ending: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(&*COURSE)
        .sort_by_file_name()
        .into_iter();
    let files = Vec::from_iter(
        entries
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.to_string_lossy().ends_with(ending)),
    );
    assert!(!files.is_empty(), "no file ends in {ending}");
    files
}

/// Opens each page in turn, and fails with all that `faults` finds.
fn assert_faultless(browser: &Browser, pages: &[PathBuf], faults: impl Fn() -> Vec<String>) {
    let found = pages.iter().flat_map(|page| {
        browser.open(page);
        faults()
            .into_iter()
            .map(move |fault| format!("{}: {fault}\n", page.display()))
    });
    let report = String::from_iter(found);
    assert!(report.is_empty(), "\n{report}");
}

/// What a reader sees of one figure.
#[derive(Debug, PartialEq, Deserialize)]
struct View {
    value: String,
    readout: String,
    cells: Vec<String>,
    labels: Vec<String>,
    axes: Vec<String>,
    paths: Vec<String>,
    descriptions: Vec<String>,
}

impl View {
    fn of(browser: &Browser, selector: &str) -> Self {
        browser.value(&format!("probes.view({selector:?})"))
    }
}
