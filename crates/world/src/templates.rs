//! The texts that pages are made from.

use std::collections::BTreeMap;
use std::path::Path;

/// Templates, style sheets, scripts and messages, by their path below `templates/`.
#[derive(Debug, Clone, Default)]
pub struct Templates(BTreeMap<String, String>);

impl Templates {
    /// Adds a file, in place of any with the same path.
    pub fn insert(&mut self, path: &Path, text: String) {
        self.0
            .insert(path.to_string_lossy().replace('\\', "/"), text);
    }

    /// Every file's path and text, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(path, text)| (path.as_str(), text.as_str()))
    }
}
