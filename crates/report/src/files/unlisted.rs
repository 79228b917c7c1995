//! Recognises the output in a folder that has no manifest, as version 0.1.0 wrote none and a copy
//! may lose it. A file must have both the name and the look of ours.

use std::fs;
use std::path::{Path, PathBuf};

use conjugate_world::escape;

use super::manifest::Manifest;

const FIGURE_HEADER: &str = "slider,panel,series,mark,x,y,low,high,value";

pub fn recognise(folder: &Path) -> Manifest {
    let mut paths = page(folder);
    if paths.is_empty() && has_our_style(folder) {
        paths.push(folder.join("index.html"));
        for language in
            entries(folder).filter(|language| has_our_style(language) && !has_results(language))
        {
            paths.extend(entries(&language).flat_map(|study| page(&study)));
            paths.push(language.join("index.html"));
        }
    }
    Manifest::new(
        paths
            .iter()
            .filter_map(|path| Some((path.strip_prefix(folder).ok()?, fs::read(path).ok()?))),
    )
}

fn page(folder: &Path) -> Vec<PathBuf> {
    if !has_results(folder) {
        return Vec::new();
    }
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (stem, ending) = name.split_once('.').unwrap_or_default();
        let lms = || text(&folder.join(format!("{stem}.lms.html")));
        match (stem, ending) {
            ("results", "json") => true,
            ("index", "html") => has_our_style(folder) || has_colophon(path),
            ("index", "md") => has_colophon(path),
            _ if !folder.join(format!("{stem}.lms.html")).is_file() => false,
            (_, "html" | "slide.html") => text(path).contains("cj-"),
            (_, "lms.html") => text(&folder.join(format!("{stem}.slide.html"))).contains("cj-"),
            (_, "svg") => text(path).contains("class=\"cj\""),
            (_, "png") => lms().contains(&format!("{}.png", escape::url(stem))),
            (_, "csv") => is_exhibits_table(&text(path), &lms()),
            _ => false,
        }
    };
    entries(folder).filter(is_ours).collect()
}

/// A figure's numbers, or a table with the headings and the number of rows that its fragment shows.
fn is_exhibits_table(csv: &str, fragment: &str) -> bool {
    let header = csv
        .trim_start_matches('\u{FEFF}')
        .lines()
        .next()
        .unwrap_or_default();
    let is_shown = |heading: &str| {
        let html = escape::html(heading.trim_matches(['"', '\'', ' ']));
        fragment.contains(&html)
            || fragment.contains(&String::from_iter(html.chars().map(escape::ascii)))
    };
    header == FIGURE_HEADER
        || header.contains(',')
            && header.split([',', '"']).all(is_shown)
            && csv.lines().count() == fragment.matches("<tr").count()
}

fn has_results(folder: &Path) -> bool {
    let results: serde_json::Value =
        serde_json::from_str(&text(&folder.join("results.json"))).unwrap_or_default();
    results["format"] == 1
        && (results["model"].is_string() || results["analyses"].is_object())
        && folder.join("index.html").is_file()
}

fn has_our_style(folder: &Path) -> bool {
    text(&folder.join("index.html")).contains("<style id=\"cj-style\">")
}

fn has_colophon(path: &Path) -> bool {
    let text = text(path);
    text.contains("Conjugate 0.") && text.contains("SHA-256")
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// Nothing, unless it is a plain file of a size that ours could have.
fn text(path: &Path) -> String {
    let is_plausible = path
        .symlink_metadata()
        .is_ok_and(|found| found.is_file() && found.len() < 256 << 20);
    is_plausible
        .then(|| fs::read_to_string(path).ok())
        .flatten()
        .unwrap_or_default()
}
