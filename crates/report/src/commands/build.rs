//! `report build` and `report course`: studies to a folder of pages.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::assets::Assets;
use crate::error::{Error, Result};
use crate::present::{self, Medium};
use crate::render::{self, Edition, Settings};
use crate::study::{self, FILE_NAME, Output, Study};
use crate::words::{self, Words};
use crate::{analysis, terminal};

/// The studies at `paths`. A folder stands for its `.toml` files and every `study.toml` below it.
pub fn find(paths: &[PathBuf]) -> Result<Vec<Study>> {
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
                studies.push(study::load(entry.path())?);
            }
        }
        if studies.len() == found_before {
            return Err(Error::data(format!(
                "there is no {FILE_NAME} here; `report new` makes one"
            ))
            .at(path.display()));
        }
    }
    Ok(studies)
}

pub fn run(mut studies: Vec<Study>, flags: Output) -> Result<()> {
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
    let assets = Assets::load(output.templates.as_deref())?;
    let languages = if output.lang.is_empty() {
        words::languages(&assets)
    } else {
        output.lang.iter().map(String::as_str).collect()
    };
    let languages = languages
        .into_iter()
        .map(|language| Words::new(language, &assets))
        .collect::<Result<Vec<_>>>()?;

    let analysed = in_parallel(studies, |study| {
        let outcomes = study
            .analyses
            .iter()
            .map(analysis::analyse)
            .collect::<Result<Vec<_>>>()?;
        Ok((study, outcomes))
    })?;
    let editions = in_parallel(&languages, |words| {
        let pages = in_parallel(&analysed, |(study, outcomes)| {
            present::page(study, outcomes, words, Medium::Page)
        })?;
        Ok(Edition { words, pages })
    })?;
    let folder = output.out.as_deref().unwrap_or(Path::new("html"));
    let notices = render::write_site(
        folder,
        &editions,
        &Settings {
            assets: &assets,
            base_url: output.base_url.as_deref(),
        },
    )?;

    for page in editions.iter().take(1).flat_map(|edition| &edition.pages) {
        terminal::warnings(page, Some(&page.name));
        if output.json {
            terminal::print(&page.results)?;
        }
    }
    notices.iter().for_each(|notice| terminal::note(notice));
    if !output.json {
        terminal::print(&format!("{}\n", folder.join("index.html").display()))?;
    }
    super::check_and_save(&analysed)
}

/// The flags, then what the studies' own keys say, as long as those agree.
fn settle_output(studies: &[Study], flags: Output) -> Result<Output> {
    let settled = studies.iter().fold(flags.clone(), |output, study| {
        output.or(study.output.clone())
    });
    match studies.iter().find(|study| flags.clone().or(study.output.clone()).or(settled.clone()) != settled) {
        Some(study) => Err(Error::data("its out, lang, templates or base-url differs from another study's; settle it with the flag").at(&study.name)),
        None => Ok(settled),
    }
}

/// Of several errors the first is returned, whichever thread meets one sooner.
fn in_parallel<Items: IntoParallelIterator, T: Send>(
    items: Items,
    work: impl Fn(Items::Item) -> Result<T> + Sync + Send,
) -> Result<Vec<T>> {
    items
        .into_par_iter()
        .map(work)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}
