//! Keeps the folders of the author's machine off a page.

use std::path::Path;

use conjugate_analysis::results::Results;
use conjugate_spec::public_path;
use conjugate_study::{Study, shell_line};

use crate::document;

/// Each of a study's paths that a page may not show, with what it shows instead. The longest come
/// first, since one path may be the start of another.
pub struct PrivatePaths(Vec<(String, String)>);

impl PrivatePaths {
    pub fn of(study: &Study) -> Self {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let paths = study.paths();
        let pairs = paths
            .iter()
            .map(|path| (text(path), text(&public_path(path))));
        let mut pairs = Vec::from_iter(pairs.filter(|(private, public)| private != public));
        pairs.sort_by_key(|(private, _)| std::cmp::Reverse(private.len()));
        Self(pairs)
    }

    pub fn hide_in_results(&self, results: &mut Results) {
        for warning in results.warnings_mut() {
            let texts = warning
                .arguments
                .iter_mut()
                .flatten()
                .chain([&mut warning.message]);
            texts.for_each(|text| self.hide(text, str::to_owned));
        }
        let options = results
            .other_models_mut()
            .flat_map(|other| &mut other.options);
        options.for_each(|text| self.hide(text, str::to_owned));
    }

    pub fn hide_on_page(&self, warning: &mut document::Warning) {
        self.hide(&mut warning.finding, str::to_owned);
        self.hide(&mut warning.advice, str::to_owned);
        if let Some(command) = &mut warning.command {
            self.hide(command, |path| shell_line([path]));
        }
    }

    /// `written` gives a path as `text` would hold it.
    fn hide(&self, text: &mut String, written: fn(&str) -> String) {
        for (private, public) in &self.0 {
            *text = text.replace(&written(private), &written(public));
        }
    }
}
