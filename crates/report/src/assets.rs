//! The built-in `templates/` folder, with the user's own files laid over it.

use std::collections::BTreeMap;
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::error::{Error, Result};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Templates, the style sheet, the script and the messages, by their path below `templates/`.
#[derive(Debug, Clone)]
pub struct Assets(BTreeMap<String, String>);

impl Assets {
    /// A file in `overrides` replaces the built-in one of the same path.
    pub fn load(overrides: Option<&Path>) -> Result<Self> {
        let mut assets = Self(BTreeMap::new());
        assets.add_built_in(&BUILT_IN);
        if let Some(folder) = overrides {
            assets.add_folder(folder)?;
        }
        Ok(assets)
    }

    /// Every file's path and text, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(path, text)| (path.as_str(), text.as_str()))
    }

    fn add_built_in(&mut self, folder: &Dir<'_>) {
        for file in folder.files() {
            self.insert(
                file.path(),
                String::from_utf8_lossy(file.contents()).into_owned(),
            );
        }
        folder.dirs().for_each(|inner| self.add_built_in(inner));
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        for entry in walkdir::WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .filter_entry(visible)
        {
            let entry = entry.map_err(|error| Error::usage(error).at("--templates"))?;
            let path = entry.path();
            if let (true, Ok(relative)) = (entry.file_type().is_file(), path.strip_prefix(folder)) {
                let text = std::fs::read_to_string(path)
                    .map_err(|error| Error::data(error).at(path.display()))?;
                self.insert(relative, text);
            }
        }
        Ok(())
    }

    fn insert(&mut self, path: &Path, text: String) {
        self.0
            .insert(path.to_string_lossy().replace('\\', "/"), text);
    }
}
