//! `report fit`: a study of one analysis, made from flags.

use std::path::PathBuf;

use conjugate_study::{Options, Study, shell_line};
use conjugate_world::Result;

use crate::disk::Disk;
use crate::files::folder::{self, Scope};
use crate::files::saved::Targets;
use crate::{progress, terminal};

pub fn run(model: String, data: Vec<PathBuf>, options: Options) -> Result<()> {
    let arguments = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    let study = Study::from_flags(model, data, options, rebuilding_command(arguments));
    let (disk, targets) = (
        Disk::default(),
        Targets::check(std::slice::from_ref(&study))?,
    );
    let report = progress::during(|| conjugate_page::run(&study, &disk))?;
    if let Some(out) = &study.output.out {
        folder::write(out, &report.files, &Scope::Page, &disk.inputs())?;
    }
    for page in &report.pages {
        terminal::print(&if study.output.json {
            page.results.clone()
        } else {
            terminal::text(page)
        })?;
        terminal::warnings(page, None);
    }
    report
        .notices
        .iter()
        .for_each(|notice| terminal::note(notice));
    targets.save(report.saves?)
}

/// The command as typed, less what does not shape the page: where it goes, and what else is written.
fn rebuilding_command(mut arguments: impl Iterator<Item = String>) -> String {
    let mut kept = Vec::new();
    while let Some(word) = arguments.next() {
        match word.split('=').next() {
            Some("--out" | "--save") if !word.contains('=') => drop(arguments.next()),
            Some("--out" | "--save" | "--json") => {}
            _ => kept.push(word),
        }
    }
    shell_line(
        ["report"]
            .into_iter()
            .chain(kept.iter().map(String::as_str))
            .chain(["--out", "page"]),
    )
}
