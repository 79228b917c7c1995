//! `report families`: what each model takes.

use conjugate_analysis::{self as analysis, Listing, Role};
use conjugate_spec::prior::Law;
use conjugate_world::{Error, Result};
use serde::Serialize;

use crate::terminal;

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    columns: Vec<Role>,
    optional_columns: Vec<Role>,
    constants: &'static [&'static str],
    parameters: Vec<String>,
    priors: Vec<String>,
    default_prior: &'static str,
}

impl From<Listing> for Entry {
    fn from(
        Listing {
            name,
            signature,
            parameters,
            priors,
            default_prior,
            ..
        }: Listing,
    ) -> Self {
        Self {
            name,
            columns: signature.required.to_vec(),
            optional_columns: signature.optional().collect(),
            constants: signature.constants,
            parameters,
            priors,
            default_prior,
        }
    }
}

pub fn run(json: bool) -> Result<()> {
    let entries: Vec<Entry> = analysis::models().into_iter().map(Entry::from).collect();
    if json {
        return terminal::print(
            &(serde_json::to_string_pretty(&entries).map_err(Error::data)? + "\n"),
        );
    }
    let models = entries.iter().map(describe).collect::<Vec<_>>().join("\n");
    terminal::print(&format!(
        "{models}\nA parameter also takes --prior 'NAME ~ DISTRIBUTION', where DISTRIBUTION is one of\n  {}\n",
        Law::FORMS.join("\n  ")
    ))
}

fn describe(entry: &Entry) -> String {
    let required = entry.columns.iter().map(|role| format!("--{}", role.key()));
    let columns = required.chain(
        entry
            .optional_columns
            .iter()
            .map(|role| format!("[--{}]", role.key())),
    );
    let priors = entry.priors.iter().map(|form| {
        if form == entry.default_prior {
            format!("{form} (default)")
        } else {
            form.clone()
        }
    });
    let lines = [
        ("columns", columns.collect::<Vec<_>>().join(" ")),
        ("estimates", entry.parameters.join(", ")),
        (
            "--known",
            entry
                .constants
                .iter()
                .map(|name| format!("{name}="))
                .collect::<Vec<_>>()
                .join(","),
        ),
        ("--prior", priors.collect::<Vec<_>>().join("  or  ")),
    ];
    let lines = lines
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(heading, text)| format!("  {heading:<10} {text}\n"));
    format!("{}\n{}", entry.name, lines.collect::<String>())
}
