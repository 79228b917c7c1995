//! `report figure`: one file of a study's page, which is computed afresh and written nowhere.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use conjugate_study::Lineage;
use conjugate_world::{Error, Png, Result, Stream, Templates, World};

use super::build;
use crate::disk::Disk;
use crate::terminal;

pub fn run(study: &Path, name: &str, language: &str) -> Result<()> {
    let world = Drawing {
        disk: &Disk::default(),
        has_png: name.ends_with(".png") || name.ends_with(".lms.html"),
    };
    let files = PageFiles::drawn(study, language, &world)?;
    Ok(io::stdout().write_all(files.get(name)?)?)
}

/// Every file of one study's page.
pub struct PageFiles {
    study: PathBuf,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl PageFiles {
    /// Runs the study at `path` and reports its warnings. It draws no PNG file and saves no fit.
    pub fn new(path: &Path, language: &str, disk: &Disk) -> Result<Self> {
        let has_png = false;
        Self::drawn(path, language, &Drawing { disk, has_png })
    }

    fn drawn(path: &Path, language: &str, world: &Drawing<'_>) -> Result<Self> {
        let found = build::find(&[path.to_owned()], world.disk)?;
        let [mut study] = <[_; 1]>::try_from(found).map_err(|all| {
            let cause = format!("there are {} studies here; name one", all.len());
            Error::usage(cause).at(path.display())
        })?;
        study.output.base_url = None;
        let report = conjugate::host::run_page(&study, language, world)?;
        // They are an error if the grid check failed.
        report.saves?;
        for page in &report.pages {
            if study.lineage != Lineage::Lesson {
                terminal::warnings(&page.console.warnings, Some(&study.name));
            }
        }
        Ok(Self {
            study: path.to_owned(),
            files: report.files.into_iter().collect(),
        })
    }

    /// The fragment of the figure or table `name`, or else the file of that name.
    pub fn get(&self, name: &str) -> Result<&[u8]> {
        let fragment = self.files.get(Path::new(&format!("{name}.html")));
        let found = fragment
            .filter(|_| name != "index")
            .or(self.files.get(Path::new(name)));
        found.map(Vec::as_slice).ok_or_else(|| {
            let slides = self.files.keys().filter_map(|file| file.to_str());
            let names = Vec::from_iter(slides.filter_map(|file| file.strip_suffix(".slide.html")));
            let cause = format!(
                "its page has no `{name}`; its figures and tables are {}. The key `figures` adds others",
                names.join(", ")
            );
            Error::usage(cause).at(self.study.display())
        })
    }
}

/// The disk, with PNG files only where they are wanted, since they take most of a page's time.
struct Drawing<'a> {
    disk: &'a Disk,
    has_png: bool,
}

impl World for Drawing<'_> {
    fn open(&self, path: &Path) -> io::Result<Stream<'_>> {
        self.disk.open(path)
    }

    fn peek(&self, path: &Path) -> io::Result<Stream<'_>> {
        self.disk.peek(path)
    }

    fn templates(&self, overrides: Option<&Path>) -> Result<Templates> {
        self.disk.templates(overrides)
    }

    fn png(&self, svg: &str, letters: &str) -> Result<Png> {
        match self.has_png {
            true => self.disk.png(svg, letters),
            false => Ok(Err(BTreeSet::new())),
        }
    }
}
