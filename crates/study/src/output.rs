//! Where and how results are written.

use std::path::{Path, PathBuf};

use crate::keys;
use crate::options::Options;
use crate::solutions::Solutions;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Output {
    pub json: bool,
    pub out: Option<PathBuf>,
    pub lang: Vec<String>,
    pub templates: Option<PathBuf>,
    pub base_url: Option<String>,
    pub solutions: Option<Solutions>,
}

impl Output {
    pub fn of(options: &Options) -> Self {
        Self {
            json: options.get(keys::JSON),
            out: options.get(keys::OUT),
            lang: options.get(keys::LANG),
            templates: options.get(keys::TEMPLATES),
            base_url: options.get(keys::BASE_URL),
            solutions: options.get(keys::SOLUTIONS),
        }
    }

    /// Where a site of studies goes.
    pub fn folder(&self) -> &Path {
        self.out.as_deref().unwrap_or(Path::new("html"))
    }

    /// These settings, with `fallback`'s wherever these are silent.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            json: self.json || fallback.json,
            out: self.out.or(fallback.out),
            lang: if self.lang.is_empty() {
                fallback.lang
            } else {
                self.lang
            },
            templates: self.templates.or(fallback.templates),
            base_url: self.base_url.or(fallback.base_url),
            solutions: self.solutions.or(fallback.solutions),
        }
    }
}
