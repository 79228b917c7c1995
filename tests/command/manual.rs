//! Runs the manual's commands in a copy of `docs/examples`.
//!
//! Every `report` line of an `sh` block must succeed. In a `console` block, what follows a command
//! must be how its output starts. A block whose first line is a comment with a file's name is that file.

use std::collections::BTreeSet;
use std::path::Path;

use conjugate_analysis::models;
use conjugate_page::present::exhibit_names;
use conjugate_study::keys;

use crate::support::{ROOT, Scratch, files};

#[test]
fn the_manuals_commands_run_and_print_what_it_shows() {
    let mut pages = files(&Path::new(ROOT).join("docs"));
    pages.extend(["README.md", "README.ko.md"].map(|name| {
        (
            name.to_owned(),
            std::fs::read(Path::new(ROOT).join(name)).unwrap(),
        )
    }));
    let mut commands = 0;
    for (name, page) in pages.iter().filter(|(name, _)| name.ends_with(".md")) {
        let scratch = Scratch::copy_of("docs/examples");
        let page = String::from_utf8_lossy(page).replace("\\\n", "");
        for (language, body) in page
            .split("\n```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.split_once('\n'))
        {
            let first_line = body.lines().next().unwrap_or_default();
            let file = first_line.strip_prefix("# ").or(first_line
                .strip_prefix("{# ")
                .and_then(|rest| rest.strip_suffix(" #}")));
            match (language, file.filter(|file| !file.contains(' '))) {
                ("toml" | "markdown", Some(file)) => scratch.write(file, body),
                ("sh", _) => {
                    for line in body.lines().filter_map(|line| line.strip_prefix("report ")) {
                        scratch.text(line);
                        commands += 1;
                    }
                }
                ("console", _) => {
                    for (line, shown) in format!("\n{body}")
                        .split("\n$ report ")
                        .skip(1)
                        .map(|run| run.split_once('\n').unwrap_or((run, "")))
                    {
                        let output = scratch.run(line);
                        let printed =
                            String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
                        assert!(
                            printed.starts_with(shown),
                            "{name}: report {line}\nprints:\n{printed}"
                        );
                        commands += 1;
                    }
                }
                _ => {}
            }
        }
    }
    assert!(commands >= 14, "only {commands} commands were found");
}

#[test]
fn the_manual_names_every_flag_model_and_figure() {
    let manual: String = files(&Path::new(ROOT).join("docs"))
        .iter()
        .filter(|(name, _)| name.ends_with(".md"))
        .map(|(_, page)| String::from_utf8_lossy(page))
        .collect();
    // What code spans start with, as whole words: `--alphas` does not document `--alpha`.
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '-';
    let named: BTreeSet<_> = manual
        .split('`')
        .filter_map(|span| span.split(|letter| !is_in_name(letter)).next())
        .collect();
    let flags = keys::all().map(|spec| format!("--{}", spec.name));
    let models = models().into_iter().map(|listing| listing.name);
    let missing: Vec<_> = flags
        .chain(models.chain(exhibit_names()).map(str::to_owned))
        .filter(|name| !named.contains(name.as_str()))
        .collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn the_short_help_fits_a_screen_and_each_model_has_its_own_with_an_example_that_runs() {
    let scratch = Scratch::copy_of("docs/examples");
    let short = scratch.text("fit -h");
    assert!(
        short.lines().count() <= 24 && short.lines().all(|line| line.chars().count() <= 80),
        "{short}"
    );
    for listing in models() {
        let help = scratch.text(&format!("fit {} --help", listing.name));
        let lists = |flag: &str| help.lines().any(|line| line.trim_start().starts_with(flag));
        assert!(lists("--y ") && lists("--out "), "{help}");
        let has_inputs = ["regression", "logistic", "poisson"].contains(&listing.name);
        assert_eq!(lists("--predict-at "), has_inputs, "{help}");
        let example = help.split_once("docs/examples:").unwrap().1;
        let example = Vec::from_iter(example.split_whitespace().skip(1)).join(" ");
        assert_eq!(scratch.json(&example)["model"], listing.name);
    }
}

#[test]
fn every_link_within_the_manual_leads_to_a_file_and_a_heading() {
    let docs = Path::new(ROOT).join("docs");
    let pages = files(&docs)
        .into_keys()
        .filter(|name| name.ends_with(".md"));
    let others =
        ["README.md", "README.ko.md", "CHANGELOG.md"].map(|name| Path::new(ROOT).join(name));
    let anchor = |heading: &str| {
        let words = heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-");
        words.replace(
            |letter: char| !letter.is_alphanumeric() && letter != '-',
            "",
        )
    };
    let mut broken = Vec::new();
    for page in pages.map(|name| docs.join(name)).chain(others) {
        let text = std::fs::read_to_string(&page).unwrap();
        let addresses = pulldown_cmark::Parser::new(&text).filter_map(|event| match event {
            pulldown_cmark::Event::Start(pulldown_cmark::Tag::Link { dest_url, .. }) => {
                Some(dest_url)
            }
            _ => None,
        });
        for address in addresses.filter(|address| !address.contains("://")) {
            let (file, part) = address.split_once('#').unwrap_or((&address, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.parent().unwrap().join(file)
            };
            let has_heading = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == part)
            };
            if !(target.exists() && (part.is_empty() || has_heading())) {
                broken.push(format!("{}: {address}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
