//! The files that the rows came from, and the warnings that arose while reading them.

use std::collections::{BTreeMap, HashMap};

use conjugate_table::{Column, Format, Kind, Receipt};

use crate::results::{Check, Filter, Quantity, Rank, Source, Warning};
use crate::saved::fingerprint;

/// The topic of a warning that a saved fit brought with it.
pub const SAVED_DOUBT: &str = "saved-doubt";

const MOST_LABELS_SHOWN: usize = 8;

#[derive(Default)]
pub struct Provenance {
    /// The first spelling of each label, by its column and its plainest form.
    spellings: HashMap<(usize, String), String>,
    pub sources: Vec<Source>,
    pub warnings: Vec<Warning>,
    /// Set if a condition chose the rows.
    pub filter: Option<Filter>,
    /// The fingerprint of each table counted, and the source that brought it.
    counted: BTreeMap<String, String>,
}

impl Provenance {
    /// Warns of the first label that is only another spelling of one before it.
    pub fn enter_label(&mut self, column: usize, label: &str) {
        const TOPIC: &str = "similar-labels";
        let plain = plainest(label);
        let first = self
            .spellings
            .entry((column, plain))
            .or_insert_with(|| label.to_owned());
        if first != label && self.warnings.iter().all(|one| one.topic != TOPIC) {
            let warning = Warning {
                rank: Rank::Cause,
                ..Warning::new("other-labels", TOPIC, Quantity::Text(first.clone()))
            };
            self.warnings
                .push(warning.with("other", Quantity::Text(label.to_owned())));
        }
    }

    /// Warns again of each check, by its code, that some rows failed when they were saved.
    pub fn enter_doubts(&mut self, codes: &[String]) {
        for check in codes.iter().filter_map(|code| Check::named(code)) {
            let warning = Warning::new(check.into(), SAVED_DOUBT, Quantity::Check(check));
            if self.warnings.iter().all(|known| known.code != warning.code) {
                self.warnings.push(Warning {
                    rank: Rank::Cause,
                    ..warning
                });
            }
        }
    }

    pub fn fingerprints(&self) -> Vec<String> {
        self.counted.keys().cloned().collect()
    }

    /// Enters a table, or a saved fit with the tables that it holds.
    pub fn enter(&mut self, source: Source, tables: Vec<String>) {
        if let Some(earlier) = tables.iter().find_map(|table| self.counted.get(table)) {
            let warning = Warning::new(
                "duplicate-data",
                "duplicate-data",
                Quantity::Text(source.name.clone()),
            );
            self.warnings
                .push(warning.with("earlier", Quantity::Text(earlier.clone())));
        }
        self.counted
            .extend(tables.into_iter().map(|table| (table, source.name.clone())));
        self.sources.push(source);
    }

    pub fn enter_table(
        &mut self,
        name: String,
        columns: &[Column],
        format: &Format,
        receipt: Receipt,
    ) {
        let file = || Quantity::Text(name.clone());
        if let Some(condition) = &format.filter {
            let filter = self.filter.get_or_insert_with(|| Filter {
                condition: condition.clone(),
                kept: 0,
                left_out: 0,
            });
            filter.kept += receipt.rows;
            filter.left_out += receipt.left_out;
        }
        if let Some(line) = receipt.first_skipped {
            let warning = Warning::new(
                "skipped-rows",
                "skipped-rows",
                Quantity::Count(receipt.skipped),
            );
            self.warnings.push(
                warning
                    .with("file", file())
                    .with("line", Quantity::Count(line)),
            );
        }
        if !receipt.durations.is_empty() && self.warnings.iter().all(|one| one.code != "durations")
        {
            let columns = Quantity::Text(receipt.durations.join(", "));
            self.warnings.push(Warning {
                rank: Rank::Cause,
                ..Warning::new("durations", "durations", columns)
            });
        }
        if let Some(success) = &format.success {
            let success = Quantity::Text(success.clone());
            if columns.iter().all(|column| column.kind != Kind::Outcome) {
                let is_told = self
                    .warnings
                    .iter()
                    .any(|warning| warning.code == "unused-option");
                self.warnings.extend(
                    (!is_told).then(|| Warning::new("unused-option", "unused-success", success)),
                );
            } else if receipt.failures.len() > 1 {
                let warning = Warning::new(
                    "other-labels",
                    "other-labels",
                    Quantity::Count(receipt.failures.len() as u64),
                );
                self.warnings.push(
                    warning
                        .with("file", file())
                        .with("success", success)
                        .with("labels", Quantity::Text(list(&receipt.failures))),
                );
            }
        }
        // Another column, sheet or stretch of the same file holds other data.
        let part = [
            columns.first().map(|column| &column.name),
            format.sheet.as_ref(),
        ]
        .map(|name| name.map_or(String::new(), |name| name.trim().to_lowercase()));
        let lines = [format.first_line, format.last_line].map(|line| line.unwrap_or(0).to_string());
        let place = [receipt.sha256.clone(), part.join("\n"), lines.join("\n")];
        let table =
            fingerprint(&Vec::from_iter(place.into_iter().chain(format.filter.clone())).join("\n"));
        self.enter(
            Source {
                name,
                sha256: receipt.sha256,
            },
            Vec::from_iter((receipt.rows > 0).then_some(table)),
        );
    }
}

/// Without its letter case, a final full stop, or what only parts a word from the rest, as in `trt 2`.
fn plainest(label: &str) -> String {
    let letters = Vec::from_iter(label.trim_end_matches('.').to_lowercase().chars());
    let parts_word =
        |index: usize| match index.checked_sub(1).and_then(|at| letters.get(at..at + 3)) {
            Some(&[before, ' ' | '_' | '-', after]) => {
                before.is_alphabetic() && after.is_alphanumeric()
                    || before.is_numeric() && after.is_alphabetic()
            }
            _ => false,
        };
    let kept = (0..letters.len()).filter(|&index| !parts_word(index));
    kept.map(|index| letters[index]).collect()
}

fn list(labels: &[String]) -> String {
    let shown = labels.iter().take(MOST_LABELS_SHOWN).map(|label| {
        let kept = &label[..label.floor_char_boundary(60)];
        format!(
            "“{kept}{}”",
            if kept.len() < label.len() { "…" } else { "" }
        )
    });
    let more = (labels.len() > MOST_LABELS_SHOWN).then(|| "…".to_owned());
    Vec::from_iter(shown.chain(more)).join(", ")
}
