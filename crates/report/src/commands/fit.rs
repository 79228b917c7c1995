//! `report fit`: a study of one analysis, made from flags.

use std::path::PathBuf;

use conjugate::host::folder::{self, Scope};
use conjugate::host::saved::Targets;
use conjugate_spec::public_path;
use conjugate_study::{Options, Study, shell_line};
use conjugate_world::Result;

use crate::disk::Disk;
use crate::{progress, terminal};

pub fn run(model: String, data: Vec<PathBuf>, options: Options) -> Result<()> {
    let arguments = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    let mut study = Study::from_flags(model, data, options, String::new())?;
    study.command = rebuilding_command(arguments, &study.paths());
    let (disk, targets) = (
        Disk::default(),
        Targets::check(std::slice::from_ref(&study))?,
    );
    let report = progress::during(|| conjugate::host::run(&study, &disk))?;
    if let Some(out) = &study.output.out {
        folder::write(out, &report.files, &Scope::Page, &disk.inputs())?;
    }
    for page in &report.pages {
        terminal::print(&if study.output.json {
            page.console.results.clone()
        } else {
            terminal::text(page)
        })?;
        terminal::warnings(&page.console.warnings, None);
    }
    report
        .notices
        .iter()
        .for_each(|notice| terminal::note(notice));
    targets.save(report.saves?)
}

/// The command as typed, less what does not shape the page: where it goes, and what else is written.
/// The page shows it, so each of `paths` is in its public form.
fn rebuilding_command(mut arguments: impl Iterator<Item = String>, paths: &[PathBuf]) -> String {
    let public = |word: &str| match paths.iter().find(|path| path.to_string_lossy() == word) {
        Some(path) => public_path(path).to_string_lossy().into_owned(),
        None => word.to_owned(),
    };
    let mut kept = Vec::new();
    while let Some(word) = arguments.next() {
        match word.split('=').next() {
            Some("--out" | "--save") if !word.contains('=') => drop(arguments.next()),
            Some("--out" | "--save" | "--json") => {}
            Some(flag) if flag.starts_with("--") && flag != word => {
                kept.push(format!("{flag}={}", public(&word[flag.len() + 1..])));
            }
            _ => kept.push(public(&word)),
        }
    }
    shell_line(
        ["report"]
            .into_iter()
            .chain(kept.iter().map(String::as_str))
            .chain(["--out", "page"]),
    )
}
