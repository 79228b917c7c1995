//! `report fit`: a study of one analysis, made from flags.

use std::path::PathBuf;

use clap::ArgMatches;
use clap::parser::ValueSource;

use crate::assets::Assets;
use crate::cli::{Fit, shell_line};
use crate::error::{Error, Result};
use crate::present::{self, Medium};
use crate::render::{self, Settings};
use crate::study::{Analysis, Home, Origin, Study, Wording};
use crate::words::Words;
use crate::{analysis, terminal};

pub fn run(flags: Fit, matches: &ArgMatches) -> Result<()> {
    let study = study(flags, matches);
    let output = &study.output;
    let assets = Assets::load(output.templates.as_deref())?;
    let words = match output.lang.as_slice() {
        [] => Words::new("en", &assets)?,
        [language] => Words::new(language, &assets)?,
        _ => {
            return Err(Error::usage(
                "--lang: `report fit` writes one language; `report build` writes several",
            ));
        }
    };

    let outcomes = vec![analysis::analyse(&study.analyses[0])?];
    let text = present::page(&study, &outcomes, &words, Medium::Terminal)?;
    let mut notices = Vec::new();
    if let Some(folder) = &output.out {
        let page = present::page(&study, &outcomes, &words, Medium::Page)?;
        notices = render::write_page(
            folder,
            &page,
            &words,
            &Settings {
                assets: &assets,
                base_url: output.base_url.as_deref(),
            },
        )?;
    }
    terminal::print(&if output.json {
        text.results.clone()
    } else {
        terminal::text(&text)
    })?;
    terminal::warnings(&text, None);
    notices.iter().for_each(|notice| terminal::note(notice));
    super::check_and_save(&[(study, outcomes)])
}

fn study(flags: Fit, matches: &ArgMatches) -> Study {
    let given = matches
        .ids()
        .filter(|id| matches.value_source(id.as_str()) == Some(ValueSource::CommandLine));
    let origin = Origin {
        file: None,
        keys: given.map(|id| (id.as_str().replace('_', "-"), 0)).collect(),
    };
    let mut wording = Wording::from(flags.wording);
    Study {
        name: flags.model.clone(),
        title: wording.title.take(),
        summary: None,
        part: None,
        order: None,
        answer: None,
        prose: None,
        analyses: vec![Analysis {
            name: None,
            model: flags.model,
            data: flags.data,
            options: flags.options,
            wording,
            home: Home::Folder(PathBuf::new()),
            origin,
        }],
        output: flags.output,
        command: rebuilding_command(
            std::env::args_os()
                .skip(1)
                .map(|word| word.to_string_lossy().into_owned()),
        ),
    }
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
