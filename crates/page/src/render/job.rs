//! What rendering takes, and what it gives.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use conjugate_world::{Error, File, Result, Templates, World, escape};

use super::engine::Engine;
use crate::document::Page;
use crate::words::{Words, say};

/// What every output shares.
pub struct Settings<'a> {
    pub world: &'a dyn World,
    pub templates: &'a Templates,
    /// Where the output folder will be served, for the images of LMS fragments.
    pub base_url: Option<&'a str>,
}

impl Settings<'_> {
    /// The address of a folder below the output folder. Without a base, addresses are relative.
    pub fn address(&self, folders: &[&str]) -> String {
        let path = String::from_iter(folders.iter().map(|folder| escape::url(folder) + "/"));
        self.base_url.map_or(String::new(), |base| {
            format!("{}/{path}", base.trim_end_matches('/'))
        })
    }
}

/// The pages of one language, in reading order.
pub struct Edition<'a> {
    pub words: &'a Words,
    pub pages: Vec<Page>,
}

/// A page, and what rendering it takes.
pub struct Job<'a> {
    pub page: &'a Page,
    pub engine: &'a Engine<'a>,
    pub world: &'a dyn World,
    /// The address of the page's folder with a final slash, or nothing.
    pub base_url: String,
}

/// Files that are rendered and not yet written.
#[derive(Default)]
pub struct Output {
    pub files: Vec<File>,
    /// For each PNG that was left out, the letters that no font has.
    pub undrawn: Vec<BTreeSet<char>>,
}

impl Output {
    pub fn add(&mut self, name: impl Into<PathBuf>, content: impl Into<Vec<u8>>) {
        self.files.push((name.into(), content.into()));
    }

    pub fn absorb(&mut self, folder: &str, other: Self) {
        self.files.extend(
            other
                .files
                .into_iter()
                .map(|(path, content)| (Path::new(folder).join(path), content)),
        );
        self.undrawn.extend(other.undrawn);
    }

    pub fn finish(self, words: &Words) -> Result<Rendered> {
        let letters = String::from_iter(
            BTreeSet::from_iter(self.undrawn.iter().flatten())
                .into_iter()
                .take(8),
        );
        let notice = (!letters.is_empty()).then(|| {
            say!(
                words,
                "page-no-font",
                letters = letters,
                count = self.undrawn.len()
            )
        });
        words.check()?;
        // Some file systems ignore letter case.
        let mut names = BTreeSet::new();
        if let Some((path, _)) = self
            .files
            .iter()
            .find(|(path, _)| !names.insert(path.to_string_lossy().to_lowercase()))
        {
            return Err(Error::data(
                "two outputs would have this name; rename one study, figure or table",
            )
            .at(path.display()));
        }
        Ok(Rendered {
            files: self.files,
            notices: Vec::from_iter(notice),
        })
    }
}

/// Files by their paths below the output folder, and notices for the user.
#[derive(Default)]
pub struct Rendered {
    pub files: Vec<File>,
    pub notices: Vec<String>,
}

/// Refuses a name that would not be one ordinary file or folder inside the output folder.
pub fn check_name(name: &str) -> Result<()> {
    let is_odd = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    match name.is_empty() || name.starts_with('.') || name.contains(is_odd) {
        true => Err(Error::data(format!(
            "{name:?} cannot be a file's name; use letters, digits and hyphens"
        ))),
        false => Ok(()),
    }
}
