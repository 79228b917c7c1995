//! `report build` and `report course`: studies to a folder of pages.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use conjugate::host::folder::{self, Scope};
use conjugate::host::saved::Targets;
use conjugate_spec::public_path;
use conjugate_study::{FILE_NAME, Lineage, Output, Study, shell_line};
use conjugate_world::{Error, Result, World};
use walkdir::WalkDir;

use crate::course;
use crate::disk::Disk;
use crate::{progress, terminal};

/// The studies at `paths`. A folder stands for its `.toml` files and every `study.toml` below it.
pub fn find(paths: &[PathBuf], disk: &Disk) -> Result<Vec<Study>> {
    let mut studies = Vec::new();
    for path in paths {
        let found_before = studies.len();
        for entry in WalkDir::new(path)
            .follow_links(true)
            .max_depth(4)
            .sort_by_file_name()
        {
            let entry = entry.map_err(Error::data)?;
            let is_toml = entry
                .path()
                .extension()
                .is_some_and(|ending| ending == "toml");
            if !entry.file_type().is_dir()
                && (entry.depth() == 0
                    || entry.depth() == 1 && is_toml
                    || entry.file_name() == FILE_NAME)
            {
                studies.push(load(entry.path(), disk)?);
            }
        }
        if studies.len() == found_before {
            return Err(Error::data(format!(
                "there is no {FILE_NAME} here; `report new` makes one"
            ))
            .at(path.display()));
        }
    }
    let lessons = course::studies()?;
    for study in &mut studies {
        course::trace(study, &lessons, disk);
    }
    Ok(studies)
}

/// The study in the file at `path`, named after its folder if it is a `study.toml`.
fn load(path: &Path, disk: &Disk) -> Result<Study> {
    let whole = path
        .canonicalize()
        .map_err(|error| Error::data(error).at(path.display()))?;
    let name = if path.ends_with(FILE_NAME) {
        whole.parent().and_then(Path::file_name)
    } else {
        path.file_stem()
    };
    // A name is part of a link, and must not hide its folder.
    let name = name.unwrap_or_default().to_string_lossy().replace(
        |sign: char| !sign.is_alphanumeric() && !"-_".contains(sign),
        "-",
    );
    let name = Some(name.trim_matches('-'))
        .filter(|name| !name.is_empty())
        .unwrap_or("study");
    let command = shell_line(["report", "build", &public_path(path).to_string_lossy()]);
    conjugate_study::read(disk, path, name.to_owned(), command)
}

pub fn run(mut studies: Vec<Study>, flags: Output, world: &dyn World, disk: &Disk) -> Result<()> {
    studies.sort_by_key(|study| study.order.unwrap_or(i64::MAX));
    let mut names = BTreeSet::new();
    if let Some(twin) = studies
        .iter()
        .find(|study| !names.insert(study.name.to_lowercase()))
    {
        return Err(Error::data(format!(
            "two studies are named `{}` and would share a folder; rename one",
            twin.name
        )));
    }
    let output = settle_output(&studies, flags)?;
    for study in &mut studies {
        study.output.solutions = output.solutions;
    }
    let targets = Targets::check(&studies)?;
    let report = progress::during(|| conjugate::host::run_all(&studies, &output, world))?;
    let folder = output.folder();
    let scope = Scope::Site(studies.iter().map(|study| study.name.as_str()).collect());
    folder::write(folder, &report.files, &scope, &disk.inputs())?;

    for (page, study) in report.pages.iter().zip(&studies) {
        let console = &page.console;
        if study.lineage != Lineage::Lesson {
            terminal::warnings(&console.warnings, Some(&page.name));
        }
        terminal::warnings(&console.remarks, Some(&page.name));
        if output.json {
            terminal::print(&console.results)?;
        }
    }
    report
        .notices
        .iter()
        .for_each(|notice| terminal::note(notice));
    if !output.json {
        terminal::print(&format!("{}\n", folder.join("index.html").display()))?;
    }
    targets.save(report.saves?)
}

/// The flags, then what the studies' own keys say, as long as those agree.
fn settle_output(studies: &[Study], flags: Output) -> Result<Output> {
    let settled = studies.iter().fold(flags.clone(), |output, study| {
        output.or(study.output.clone())
    });
    match studies.iter().find(|study| flags.clone().or(study.output.clone()).or(settled.clone()) != settled) {
        Some(study) => Err(Error::data("its out, lang, templates, base-url or solutions differs from another study's; settle it with the flag").at(&study.name)),
        None => Ok(settled),
    }
}
