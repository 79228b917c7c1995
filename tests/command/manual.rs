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
